"""How strongly each node belongs with a core, judged against all other nodes of its layer.

Heaviness alone cannot rank families: where one factor dominates a dataset, thousands of nodes
are heavy together. What is rare is that the genes closest to a core host the exons closest to it.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.mining.model import Layers
from cospex.networks.stack import Stack
from cospex.networks.weights import FULL_WEIGHT

# The best dataset counts for at most this many times the second best.
_BEST_DATASET = 1.5
# A pair competes with a core's when it is present in this share of the core's datasets.
_PRESENCE = 0.75
_FEWEST_RIVALS = 8
_KNOTS = 6


@dataclass(frozen=True)
class Standing:
    """Every node's `fit`, its affinity to a core in standard deviations over the datasets.

    `capped` is the members' fit once the best dataset is capped, and `typical` their mean fit.
    """

    fit: NDArray[np.float32]
    capped: NDArray[np.float32]
    typical: float
    tail: NDArray[np.float64] | None

    def surprise(self, fit: NDArray) -> NDArray[np.float64]:
        """Minus the log chance that a rival fits as well, or without rivals a normal variate."""
        if self.tail is None:
            return np.maximum(fit, 0, dtype=np.float64) ** 2 / 2
        return _along(self.tail, fit)


@dataclass(frozen=True)
class Evidence:
    """The standing of all genes and exons towards one core. Without exons both are the genes'."""

    genes: Standing
    exons: Standing
    pairs: NDArray[np.float64]
    candidates: int
    score: float


def weigh(layers: Layers, genes: NDArray, exons: NDArray, datasets: NDArray) -> Evidence:
    """A pair's evidence is minus the log chance of doing as well in both layers."""
    hosts = layers.hosts
    if layers.exons is None:
        alone = _standing(layers.genes, genes, datasets, None)
        score = likelihood_ratio(alone.surprise(alone.capped).sum(), len(genes), len(hosts))
        return Evidence(alone, alone, alone.surprise(alone.fit), len(hosts), score)
    rivals, candidates = _rivals(layers.genes.rows, layers.exons.rows, hosts, genes, datasets)
    of_genes = _standing(layers.genes, genes, datasets, hosts[rivals])
    of_exons = _standing(layers.exons, exons, datasets, rivals)
    # Exons of one host share transcripts, so each host counts once, with its best.
    links = genes[:, None] == hosts[exons]
    best_exon = (links * of_exons.surprise(of_exons.capped)).max(axis=1)
    paired = 2 * np.minimum(of_genes.surprise(of_genes.capped), best_exon)[links.any(axis=1)]
    pairs = 2 * np.minimum(of_genes.surprise(of_genes.fit)[hosts], of_exons.surprise(of_exons.fit))
    score = likelihood_ratio(paired.sum(), len(paired), candidates)
    return Evidence(of_genes, of_exons, pairs, candidates, score)


@njit(cache=True)
def likelihood_ratio(evidence: float, size: int, candidates: int) -> float:
    """The Poisson log likelihood ratio of finding `size` pairs with this summed evidence."""
    # By chance the best m of M have a mean evidence of log(M / m) + 1.
    log_fold = evidence / max(size, 1) - np.log(max(candidates, 1) / max(size, 1)) - 1
    return np.sign(log_fold) * size * (abs(log_fold) + np.expm1(-abs(log_fold)))


def _standing(
    stack: Stack, members: NDArray, datasets: NDArray, rivals: NDArray | None
) -> Standing:
    fit, excess = _fit(stack, members, datasets)
    own = fit[members]
    tail = None if rivals is None else _tail(np.sort(fit[rivals]))
    return Standing(fit, own - np.float32(excess), float(own.sum()) / len(own), tail)


@njit(cache=True, nogil=True)
def _rivals(
    gene_rows: NDArray, exon_rows: NDArray, hosts: NDArray, genes: NDArray, datasets: NDArray
) -> tuple[NDArray, int]:
    """The pairs outside a core that could have been in it, and their number with its own."""
    presence = np.zeros(len(hosts), np.int32)
    for k in datasets:
        of_genes, of_exons = gene_rows[k], exon_rows[k]
        for pair in range(len(hosts)):
            presence[pair] += (of_exons[pair] >= 0) & (of_genes[np.uint64(hosts[pair])] >= 0)
    outside = np.ones(gene_rows.shape[1], np.bool_)
    for gene in genes:
        outside[gene] = False
    rivals, count, candidates = np.empty(len(hosts), np.int64), 0, 0
    for pair in range(len(hosts)):
        eligible = presence[pair] >= _PRESENCE * len(datasets)
        rivals[count] = pair
        candidates += eligible
        count += eligible & outside[np.uint64(hosts[pair])]
    return rivals[:count], candidates


@njit(cache=True, nogil=True, error_model="numpy")
def _fit(stack: Stack, members: NDArray, datasets: NDArray) -> tuple[NDArray, float]:
    """Standardised affinities summed over datasets, and the part of the members' mean that the
    best dataset adds beyond its cap. A dataset's say is the members' mean there."""
    n_nodes = len(stack.groups)
    totals = np.zeros((len(datasets), n_nodes), np.uint32)
    for d, k in enumerate(datasets):
        sums = totals[d]
        for member in members:
            if stack.rows[k, member] >= 0:
                edges = stack.weights[k][stack.rows[k, member]]
                for row in range(len(edges)):
                    sums[row] += edges[row]
    # A member has no edge to itself, nor an exon to those of its own host.
    in_group = np.zeros(stack.groups.max() + 1, np.int32)
    for member in members:
        in_group[stack.groups[member]] += 1
    for node in range(n_nodes):
        partners = len(members) - in_group[np.uint32(stack.groups[node])]
        if 0 < partners < len(members):
            for d, k in enumerate(datasets):
                row = stack.rows[k, node]
                if row >= 0:
                    totals[d, row] = totals[d, row] * len(members) // partners
    mean, spread, level = np.empty(len(datasets)), np.empty(len(datasets)), np.empty(len(datasets))
    best = second = 0.0
    for d, k in enumerate(datasets):
        sums, present = totals[d], len(stack.weights[k])
        total = squares = np.int64(0)
        for row in range(present):
            total += np.int64(sums[row])
            squares += np.int64(sums[row]) * np.int64(sums[row])
        mean[d] = total / max(present, 1)
        least = 1e-3 * FULL_WEIGHT * len(members)
        spread[d] = np.sqrt(max(squares / max(present, 1) - mean[d] ** 2, least**2))
        own = 0.0
        for member in members:
            if stack.rows[k, member] >= 0:
                own += sums[stack.rows[k, member]]
        level[d] = max((own / len(members) - mean[d]) / spread[d], 1e-3)
        best, second = max(best, level[d]), max(second, min(best, level[d]))
    length = 0.0
    for d in range(len(datasets)):
        length += min(level[d], second) ** 2
    length = np.sqrt(length)
    fit, offset = np.zeros(n_nodes, np.float32), 0.0
    for d, k in enumerate(datasets):
        scale = np.float32(min(level[d], second) / length / spread[d])
        offset += scale * mean[d]
        sums, nodes = totals[d], stack.nodes[k]
        for row in range(len(stack.weights[k])):
            fit[nodes[row]] += scale * np.float32(sums[row])
    for node in range(n_nodes):
        fit[node] -= np.float32(offset)
    return fit, second / length * max(best - _BEST_DATASET * second, 0)


@njit(cache=True, nogil=True)
def _tail(rising: NDArray) -> NDArray:
    """Fits, and minus the log share of rivals above each. The last column lies far beyond them."""
    tail = np.zeros((2, _KNOTS + 1))
    count = len(rising)
    if count < _FEWEST_RIVALS:
        return tail
    step = np.log(count / max(count / 200, 3)) / (_KNOTS - 1)
    for knot in range(_KNOTS):
        rank = int(count * np.exp(-knot * step) + 1e-9)
        tail[0, knot], tail[1, knot] = rising[count - rank], np.log(count / rank)
    # Past the top ranks the tail is taken as exponential, with the best rivals' mean excess.
    top = min(max(count // 25, 30), count // 2)
    slope = 1 / max(rising[count - top :].mean() - rising[count - top - 1], 0.05)
    tail[0, -1], tail[1, -1] = tail[0, -2] + 1000, tail[1, -2] + 1000 * slope
    return tail


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _along(tail: NDArray, fits: NDArray) -> NDArray:
    """Linear interpolation, as a sum of ramps, which needs no search for each fit."""
    surprise = np.zeros(len(fits), np.float32)
    for knot in range(tail.shape[1] - 1):
        start, width = (
            np.float32(tail[0, knot]),
            np.float32(max(tail[0, knot + 1] - tail[0, knot], 1e-6)),
        )
        slope = np.float32((tail[1, knot + 1] - tail[1, knot]) / width)
        for node in range(len(fits)):
            surprise[node] += slope * min(max(fits[node] - start, np.float32(0)), width)
    return surprise
