"""Networks as their factors: a matrix of nodes x samples determines every edge."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.matrices import FULL_WEIGHT
from cospex.networks.stack import Oriented, Stack, kernel_list
from cospex.networks.weights import Moments, Values, weight_bands
from cospex.networks.whitening import among_samples


@dataclass(frozen=True)
class Factors:
    """One dataset's network of one layer, with a row for each of its `nodes`.

    `values` and `moments` give the weights. The cosine of two `whitened` rows is their
    similarity, and `neighbours` lists the rows most similar to each.
    """

    nodes: NDArray[np.int32]
    signed: bool
    values: Values
    moments: Moments
    whitened: NDArray[np.float32]
    dimension: float
    neighbours: NDArray[np.int32]


class FactorStack(Stack):
    def __init__(self, networks: Sequence[Factors], hosts: NDArray) -> None:
        super().__init__([network.nodes for network in networks], hosts, networks[0].signed)
        self._networks = networks
        self.dimensions = np.array([network.dimension for network in networks])
        self._n_hosts = int(self.hosts.max(initial=0)) + 1
        self._whitened = kernel_list(network.whitened for network in networks)

    def _bands(self, dataset: int, rows: NDArray) -> Iterator[tuple[int, NDArray[np.float32]]]:
        network = self._networks[dataset]
        for first, band in weight_bands(network.values, network.moments, rows):
            yield first, band if self.signed else np.maximum(band, 0)

    def _block(self, dataset: int, rows: NDArray) -> NDArray[np.float32]:
        upper = np.zeros((len(rows), len(rows)), np.float32)
        for first, band in self._bands(dataset, rows):
            upper[first : first + len(band), first:] = band
        return upper + upper.T

    def matrix(self, dataset: int, nodes: NDArray) -> NDArray[np.uint8]:
        square = np.zeros((len(nodes), len(nodes)), np.uint8)
        for first, band in self._bands(dataset, self.rows[dataset, nodes]):
            stored = np.rint(np.abs(band) * FULL_WEIGHT).astype(np.uint8)
            square[first : first + len(band), first:] = stored
            square[first:, first : first + len(band)] += stored.T
        return square

    def coherence(self, members: Oriented) -> tuple[NDArray[np.float64], NDArray]:
        return _coherence(self._whitened, self.rows, members.nodes, members.signed_weights)

    def coherences(self, dataset: int, sets: NDArray, signs: NDArray) -> NDArray[np.float64]:
        """The `coherence` of many sets of one dataset's rows, which all have these signs."""
        return _coherences(self._networks[dataset].whitened, sets, signs)

    def loadings(self, dataset: int, members: Oriented) -> NDArray[np.float32]:
        whitened, hosts = self._networks[dataset].whitened, self._networks[dataset].values.hosts
        rows = self.rows[dataset, members.nodes]
        return _loadings(whitened, hosts, self._n_hosts, rows, members.signed_weights)

    def resampled(self, kept: Sequence[NDArray[np.bool_]]) -> "FactorStack":
        """With the similarities of each dataset's `kept` samples. Weights and neighbours stay."""
        other = copy(self)
        other._networks = [
            replace(network, whitened=among_samples(network.whitened, own))
            for network, own in zip(self._networks, kept, strict=True)
        ]
        other._whitened = kernel_list(network.whitened for network in other._networks)
        other.dimensions = self.dimensions * [(own.sum() - 1) / (len(own) - 1) for own in kept]
        return other

    def whitened(self, dataset: int) -> NDArray[np.float32]:
        return self._networks[dataset].whitened

    def edge_sums(self, members: Oriented) -> NDArray[np.float64]:
        """Over the members' edges in every dataset: their number, the sum of their squared
        similarities, and that sum with a minus where an edge goes against its ends' signs."""
        return _edge_sums(self._whitened, self.rows, members.nodes, members.signs)

    def neighbour_edges(self, dataset: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The nodes at the two ends of each edge from a node to one of its neighbours."""
        return _neighbour_edges(self._networks[dataset].neighbours, self.nodes[dataset])

    def shared_neighbours(self, groups: NDArray, most: int) -> tuple[NDArray, NDArray]:
        """The edges from each node to at most so many that it has as neighbours in several
        `groups` of datasets, those of the most groups first."""
        lists = kernel_list(network.neighbours for network in self._networks)
        order = np.argsort(groups, kind="stable")
        return _shared_neighbours(lists, self.rows, self.nodes, order, groups, most)

    def similarities(self, dataset: int, heads: NDArray, tails: NDArray) -> NDArray[np.float32]:
        """Of each of `heads` with its node in `tails`, and 0 where the dataset lacks either."""
        return _similarities(self._networks[dataset].whitened, self.rows[dataset], heads, tails)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _coherence(
    whitened: Any, rows: NDArray, members: NDArray, signs: NDArray
) -> tuple[NDArray, NDArray]:
    found, counts = np.zeros(len(rows)), np.zeros(len(rows))
    for k in range(len(rows)):
        found[k], counts[k] = _mean_similarity(whitened[k], rows[k][members], signs)
    return found, counts


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _coherences(unit: NDArray, sets: NDArray, signs: NDArray) -> NDArray:
    found = np.empty(len(sets))
    for number in range(len(sets)):
        found[number] = _mean_similarity(unit, sets[number], signs)[0]
    return found


@njit(inline="always")
def _mean_similarity(unit: NDArray, rows: NDArray, signs: NDArray) -> tuple[Any, Any]:
    direction, own = np.zeros(unit.shape[1], np.float32), np.float32(0)
    total = squares = 0.0
    for place in range(len(rows)):
        if rows[place] >= 0:
            row, sign = unit[rows[place]], np.float32(signs[place])
            total, squares = total + float(abs(sign)), squares + float(sign * sign)
            for c in range(len(row)):
                direction[c] += sign * row[c]
                own += (sign * row[c]) ** 2
    if total * total <= 1.001 * squares:
        return 0.0, 1.0 * (total > 0)
    return (_dot(direction, direction) - own) / (total * total - squares), total * total / squares


@njit(cache=True, nogil=True, fastmath=True)
def _edge_sums(whitened: Any, rows: NDArray, members: NDArray, signs: NDArray) -> NDArray:
    sums = np.zeros((3, len(rows)))
    for k in range(len(rows)):
        unit, own = whitened[k], rows[k][members]
        for one in np.flatnonzero(own >= 0):
            for other in range(one):
                if own[other] >= 0:
                    edge = signs[one] * signs[other] * _dot(unit[own[one]], unit[own[other]])
                    sums[0, k] += 1
                    sums[1, k] += edge * edge
                    sums[2, k] += edge * abs(edge)
    return sums


@njit(inline="always")
def _dot(one: NDArray, other: NDArray) -> np.float32:
    total = np.float32(0)
    for c in range(len(one)):
        total += one[c] * other[c]
    return total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _loadings(
    unit: NDArray, hosts: NDArray, n_hosts: int, members: NDArray, signs: NDArray
) -> NDArray:
    # Row 0 is the members' direction, and each further row that without one host's members.
    directions = np.zeros((len(members) + 1, unit.shape[1]), np.float32)
    slots = np.zeros(n_hosts, np.uint16)
    for place, member in enumerate(members):
        if member >= 0:
            if not slots[hosts[member]]:
                slots[hosts[member]] = place + 1
            for c in range(unit.shape[1]):
                directions[0, c] += signs[place] * unit[member, c]
                directions[slots[hosts[member]], c] -= signs[place] * unit[member, c]
    for slot in range(len(members), -1, -1):
        direction = directions[slot]
        for c in range(len(direction) if slot else 0):
            direction[c] += directions[0, c]
        scale = np.float32(1 / max(np.sqrt(_dot(direction, direction)), 1e-3))
        for c in range(len(direction)):
            direction[c] *= scale
    cosines = unit @ directions[0]
    for row in range(len(hosts)):
        if slots[np.uint32(hosts[row])]:
            cosines[row] = _dot(unit[row], directions[slots[hosts[row]]])
    return cosines


@njit(cache=True, nogil=True)
def _neighbour_edges(neighbours: NDArray, nodes: NDArray) -> tuple[NDArray, NDArray]:
    heads, tails = np.empty(neighbours.size, np.int64), np.empty(neighbours.size, np.int64)
    count = 0
    for row in range(len(neighbours)):
        for place in range(neighbours.shape[1]):
            if neighbours[row, place] >= 0:
                heads[count], tails[count] = nodes[row], nodes[np.uint32(neighbours[row, place])]
                count += 1
    return heads[:count], tails[:count]


@njit(cache=True, nogil=True)
def _shared_neighbours(
    lists: Any, rows: NDArray, nodes: NDArray, order: NDArray, groups: NDArray, most: int
) -> tuple[NDArray, NDArray]:
    n_nodes, count = rows.shape[1], 0
    heads, tails = np.empty(n_nodes * most, np.int64), np.empty(n_nodes * most, np.int64)
    # For each neighbour: the last node and group that listed it, and how many groups did.
    listers, votes = np.full(n_nodes, -1), np.zeros(n_nodes, np.int32)
    shared = np.empty(n_nodes, np.int64)
    for node in range(n_nodes):
        first, found, top = node * len(groups), 0, 2
        for k in order:
            if rows[k, node] >= 0:
                for row in lists[k][rows[k, node]]:
                    if row >= 0 and listers[nodes[k, row]] != first + groups[k]:
                        other = nodes[k, row]
                        votes[other] = votes[other] + 1 if listers[other] >= first else 1
                        listers[other], shared[found] = first + groups[k], other
                        found, top = found + (votes[other] == 2), max(top, votes[other])
        end = count + most
        for wanted in range(top, 1, -1):
            for other in shared[:found]:
                if votes[other] == wanted and count < end:
                    heads[count], tails[count] = node, other
                    count += 1
    return heads[:count], tails[:count]


@njit(cache=True, nogil=True, fastmath=True)
def _similarities(unit: NDArray, rows: NDArray, heads: NDArray, tails: NDArray) -> NDArray:
    found = np.zeros(len(heads), np.float32)
    for edge in range(len(heads)):
        head, tail = rows[np.uint64(heads[edge])], rows[np.uint64(tails[edge])]
        if head >= 0 and tail >= 0:
            total = np.float32(0)
            for c in range(unit.shape[1]):
                total += unit[np.uint32(head), c] * unit[np.uint32(tail), c]
            found[edge] = total
    return found
