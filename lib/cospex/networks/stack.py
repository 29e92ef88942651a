"""One layer's networks in all datasets, addressed by the study's node numbers."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import njit, typeof
from numba.typed import List
from numpy.typing import NDArray

from cospex.networks.store import Network, open_network
from cospex.networks.weights import FULL_WEIGHT


class Stack(NamedTuple):
    """`weights[k]` is dataset k's matrix. Its row i is node `nodes[k, i]`, and node v is its
    row `rows[k, v]`, or -1 if absent. Nodes of one of `groups` share no edge.
    """

    weights: Any
    nodes: NDArray[np.uint32]
    rows: NDArray[np.int32]
    groups: NDArray[np.int32]

    @property
    def n_datasets(self) -> int:
        return self.rows.shape[0]

    @property
    def n_nodes(self) -> int:
        return self.rows.shape[1]


def stack_networks(networks: Sequence[Network], groups: NDArray) -> Stack:
    """`groups` has an entry for each node of the study: its host, or for a gene itself."""
    nodes = np.zeros((len(networks), len(groups)), np.uint32)
    rows = np.full(nodes.shape, -1, np.int32)
    weights = None
    for k, network in enumerate(networks):
        nodes[k, : len(network.nodes)] = network.nodes
        rows[k, network.nodes] = np.arange(len(network.nodes))
        matrix = network.weights.view()
        matrix.flags.writeable = False
        weights = _new_list(matrix) if weights is None else _appended(weights, matrix)
    stack = Stack(weights, nodes, rows, np.array(groups, np.int32))
    # All stacks have one type, which numba would otherwise work out anew in each call.
    Stack._numba_type_ = typeof(stack)  # type: ignore[attr-defined]
    return stack


def open_stack(paths: Iterable[str | Path], groups: NDArray) -> Stack:
    return stack_networks([open_network(path) for path in paths], groups)


def matrix(stack: Stack, dataset: int) -> NDArray[np.uint8]:
    return _item(stack.weights, dataset)


def relabelled(stack: Stack, labels: NDArray) -> Stack:
    """The stack in which dataset k calls node v `labels[k, v]`. No weight is copied."""
    rows = np.empty_like(stack.rows)
    np.put_along_axis(rows, labels, stack.rows, axis=1)
    nodes = np.take_along_axis(labels, stack.nodes, axis=1).astype(np.uint32, order="C")
    return stack._replace(nodes=nodes, rows=rows)


def subnetworks(stack: Stack, members: NDArray, datasets: NDArray | None = None) -> NDArray:
    """Weights among `members` as datasets x members x members. An absent edge is 0."""
    return _gather(stack, members.astype(np.int64), _chosen(stack, datasets))


def heaviness(stack: Stack, members: NDArray) -> NDArray[np.float64]:
    """The mean edge weight of a set in every dataset. Pairs within a group are left out."""
    totals, pairs = _edge_totals(stack, members.astype(np.int64))
    return totals / (FULL_WEIGHT * max(pairs, 1))


def affinity(stack: Stack, members: NDArray, datasets: NDArray | None = None) -> NDArray:
    """Every node's mean weight to the members outside its own group, as datasets x nodes."""
    return _affinity(stack, members.astype(np.int64), _chosen(stack, datasets))


def _chosen(stack: Stack, datasets: NDArray | None) -> NDArray[np.int64]:
    return np.arange(stack.n_datasets) if datasets is None else datasets.astype(np.int64)


# A typed list's own methods are compiled anew in every process; these three are cached.
@njit(cache=True)
def _new_list(first: NDArray) -> Any:
    items = List()
    items.append(first)
    return items


@njit(cache=True)
def _appended(items: Any, item: NDArray) -> Any:
    items.append(item)
    return items


@njit(cache=True)
def _item(items: Any, number: int) -> NDArray:
    return items[number]


@njit(cache=True, nogil=True)
def _gather(stack: Stack, members: NDArray, datasets: NDArray) -> NDArray:
    size = len(members)
    gathered = np.zeros((len(datasets), size, size), np.float32)
    for d, k in enumerate(datasets):
        weights, rows = stack.weights[k], stack.rows[k]
        for a in range(size):
            if rows[members[a]] >= 0:
                edges = weights[rows[members[a]]]
                for b in range(a):
                    if rows[members[b]] >= 0:
                        weight = edges[rows[members[b]]] * np.float32(1 / FULL_WEIGHT)
                        gathered[d, a, b] = gathered[d, b, a] = weight
    return gathered


@njit(cache=True, nogil=True)
def _edge_totals(stack: Stack, members: NDArray) -> tuple[NDArray, int]:
    totals = np.zeros(len(stack.weights), np.int64)
    for k in range(len(totals)):
        weights, rows = stack.weights[k], stack.rows[k]
        for a in range(len(members)):
            if rows[members[a]] >= 0:
                edges = weights[rows[members[a]]]
                for b in range(a):
                    if rows[members[b]] >= 0:
                        totals[k] += edges[rows[members[b]]]
    pairs = 0
    for a in range(len(members)):
        for b in range(a):
            pairs += stack.groups[members[a]] != stack.groups[members[b]]
    return totals, pairs


@njit(cache=True, nogil=True, error_model="numpy")
def _affinity(stack: Stack, members: NDArray, datasets: NDArray) -> NDArray:
    n_nodes = len(stack.groups)
    in_group = np.zeros(stack.groups.max() + 1, np.int32)
    for member in members:
        in_group[stack.groups[member]] += 1
    per_edge = np.empty(n_nodes, np.float32)
    for node in range(n_nodes):
        per_edge[node] = 1 / (FULL_WEIGHT * max(len(members) - in_group[stack.groups[node]], 1))
    means = np.zeros((len(datasets), n_nodes), np.float32)
    for d, k in enumerate(datasets):
        weights, nodes = stack.weights[k], stack.nodes[k]
        totals = np.zeros(len(weights), np.float32)
        for member in members:
            if stack.rows[k, member] >= 0:
                edges = weights[stack.rows[k, member]]
                for row in range(len(totals)):
                    totals[row] += edges[row]
        for row in range(len(totals)):
            means[d, nodes[row]] = totals[row] * per_edge[nodes[row]]
    return means


@njit(cache=True, nogil=True, fastmath=True)
def products(stack: Stack, vector: NDArray, negligible: float) -> NDArray:
    """Every dataset's matrix times `vector`, whose entries up to `negligible` are skipped."""
    result = np.zeros(stack.rows.shape)
    for k in range(len(result)):
        weights, nodes = stack.weights[k], stack.nodes[k]
        totals = np.zeros(len(weights), np.float32)
        for column in range(len(weights)):
            if vector[nodes[column]] > negligible:
                edges, entry = weights[column], np.float32(vector[nodes[column]])
                for row in range(len(totals)):
                    totals[row] += entry * np.float32(edges[row])
        for row in range(len(totals)):
            result[k, nodes[row]] = totals[row] / FULL_WEIGHT
    return result
