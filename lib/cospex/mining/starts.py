"""Where the search starts: each pair's best recurrent edge, grown to a small clique."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.mining.model import BACKGROUND, Layers
from cospex.networks.stack import Stack
from cospex.networks.weights import FULL_WEIGHT

# A clique grows in stages, and its datasets are chosen anew after each.
_SIZES = np.array([3, 4, 6])
_MOST_EDGES = 4000
_GUIDING_DATASETS = 5
_LIGHT = round(0.4 * FULL_WEIGHT)


def edge_starts(layers: Layers) -> NDArray[np.int64]:
    """A row of pairs for each start, the most promising first."""
    # Without exons the gene layer stands in for both, so an edge's excess is squared.
    second = layers.genes if layers.exons is None else layers.exons
    if len(np.unique(layers.hosts)) < _SIZES[-1]:
        return np.zeros((0, _SIZES[-1]), np.int64)
    partners, scores = _best_edges(layers.genes, second, layers.hosts, _LIGHT)
    best = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    edges = np.sort(np.column_stack([best, partners[best]]), axis=1)
    edges = edges[np.sort(np.unique(edges, axis=0, return_index=True)[1])][:_MOST_EDGES]
    cliques, promise = _grow_all(
        layers.genes, second, layers.hosts, edges, _SIZES, _GUIDING_DATASETS
    )
    return cliques[np.argsort(-promise, kind="stable")]


@njit(cache=True, nogil=True)
def _best_edges(genes: Stack, exons: Stack, hosts: NDArray, light: int) -> tuple[NDArray, NDArray]:
    """For each pair, the partner with the largest sum of its two edges' multiplied excesses."""
    n_datasets, n_pairs = exons.rows.shape
    # Each exon row's host as a gene row. An absent host points at row 0 and is masked.
    host_rows = np.zeros((n_datasets, n_pairs), np.uint32)
    hosted = np.zeros((n_datasets, n_pairs), np.uint8)
    for k in range(n_datasets):
        for row in range(len(exons.weights[k])):
            host_row = genes.rows[k, hosts[exons.nodes[k, row]]]
            host_rows[k, row], hosted[k, row] = max(host_row, 0), 255 * (host_row >= 0)
    partners, best = np.zeros(n_pairs, np.int64), np.zeros(n_pairs, np.int32)
    totals, excess = np.zeros(n_pairs, np.int32), np.empty(n_pairs, np.uint8)
    for a in range(n_pairs):
        for k in range(n_datasets):
            row = exons.rows[k, a]
            if row < 0 or not hosted[k, row]:
                continue
            exon_edges, gene_edges = exons.weights[k][row], genes.weights[k][host_rows[k, row]]
            columns, mask, nodes = host_rows[k], hosted[k], exons.nodes[k]
            for b in range(len(exon_edges)):
                excess[b] = max(min(exon_edges[b], mask[b]), light) - light
            for b in range(len(exon_edges)):
                totals[nodes[b]] += excess[b] * (max(gene_edges[columns[b]], light) - light)
        for b in range(n_pairs):
            if totals[b] > best[a]:
                partners[a], best[a] = b, totals[b]
            totals[b] = 0
    return partners, best


@njit(cache=True, nogil=True, fastmath=True)
def _add_edges(stack: Stack, members: NDArray, count: int, sums: NDArray) -> None:
    """Add the edges of member number `count` with the members before it to `sums`."""
    for k in range(len(sums)):
        rows = stack.rows[k]
        if rows[members[count]] >= 0:
            edges = stack.weights[k][rows[members[count]]]
            for earlier in range(count):
                if rows[members[earlier]] >= 0:
                    sums[k] += edges[rows[members[earlier]]]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _standard_pull(stack: Stack, members: NDArray, say: NDArray, pull: NDArray) -> None:
    """Every node's edges to the members, weighted by each dataset's `say` and standardised."""
    for node in range(len(pull)):
        pull[node] = 0
    totals = np.empty(len(pull), np.uint16)
    for k in range(len(say)):
        if say[k] > 0:
            weights, nodes, weight = stack.weights[k], stack.nodes[k], np.float32(say[k])
            for row in range(len(weights)):
                totals[row] = 0
            for member in members:
                if stack.rows[k, member] >= 0:
                    edges = weights[stack.rows[k, member]]
                    for row in range(len(weights)):
                        totals[row] += edges[row]
            for row in range(len(weights)):
                pull[nodes[row]] += weight * np.float32(totals[row])
    for member in members:
        pull[member] *= len(members) / (len(members) - 1)
    total = squares = 0.0
    for node in range(len(pull)):
        total += pull[node]
        squares += pull[node] * pull[node]
    mean = np.float32(total / len(pull))
    scale = np.float32(1 / np.sqrt(max(squares / len(pull) - float(mean) ** 2, 1e-9)))
    for node in range(len(pull)):
        pull[node] = (pull[node] - mean) * scale


@njit(cache=True, nogil=True)
def _dataset_say(gene_sums: NDArray, exon_sums: NDArray, size: int, guiding: int) -> NDArray:
    """Weights for the heaviest datasets. The best has no more say than the second."""
    full = FULL_WEIGHT * size * (size - 1) / 2
    say, top = np.zeros(len(gene_sums)), -1
    for rank in range(min(guiding, len(say))):
        best, most = -1, -1.0
        for k in range(len(say)):
            if say[k] == 0 and min(gene_sums[k], exon_sums[k]) > most:
                best, most = k, min(gene_sums[k], exon_sums[k])
        if most / full <= BACKGROUND and rank > 1:
            break
        say[best] = max(most / full - BACKGROUND, 0.01)
        if rank == 0:
            top = best
        elif rank == 1:
            say[top] = say[best]
    return say


@njit(cache=True, nogil=True)
def _grow_all(
    genes: Stack, exons: Stack, hosts: NDArray, edges: NDArray, sizes: NDArray, guiding: int
) -> tuple[NDArray, NDArray]:
    """Grow each edge through `sizes`. Its promise is how far it stands out in the weaker layer."""
    n_datasets, n_pairs = exons.rows.shape
    cliques, promise = np.empty((len(edges), sizes[-1]), np.int64), np.zeros(len(edges))
    gene_pull, exon_pull = np.empty(len(genes.groups), np.float32), np.empty(n_pairs, np.float32)
    clique_hosts = np.empty(sizes[-1], np.int64)
    for number in range(len(edges)):
        clique, size, counted = cliques[number], 2, 0
        clique[0], clique[1] = edges[number, 0], edges[number, 1]
        gene_sums, exon_sums = np.zeros(n_datasets), np.zeros(n_datasets)
        for stage in range(len(sizes) + 1):
            for place in range(counted, size):
                clique_hosts[place] = hosts[clique[place]]
                _add_edges(genes, clique_hosts, place, gene_sums)
                _add_edges(exons, clique, place, exon_sums)
            counted = size
            say = _dataset_say(gene_sums, exon_sums, size, guiding)
            _standard_pull(genes, clique_hosts[:size], say, gene_pull)
            _standard_pull(exons, clique[:size], say, exon_pull)
            if stage == len(sizes):
                break
            for place in range(size):
                gene_pull[clique_hosts[place]] = -1e9
            while size < sizes[stage]:
                most = -np.inf
                for pair in range(n_pairs):
                    gene, exon = gene_pull[np.uint64(hosts[pair])], exon_pull[pair]
                    fit = gene + exon + min(gene, exon)
                    if fit > most:
                        most, clique[size] = fit, pair
                gene_pull[hosts[clique[size]]] = -1e9
                size += 1
        for place in range(size):
            promise[number] += min(gene_pull[clique_hosts[place]], exon_pull[clique[place]])
    return cliques, promise
