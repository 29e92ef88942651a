"""How far each node of one layer stands out from the bulk of the nodes, along a module.

Real datasets share a continuum of directions, any of which recurs and so beats a scramble. Along
such a direction all nodes spread more widely, and none stands out. A programme has a tail.
"""

from itertools import islice

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import ndtri

from cospex.mining import tuning
from cospex.mining.growth.activity import Guides
from cospex.mining.growth.loadings import add_levels, centred, level_counts
from cospex.mining.model import Layers
from cospex.networks.factors import FactorStack
from cospex.networks.stack import LEVELS, LOADINGS, Oriented, kernel

# The bulk's spread is read at this quantile of the sizes. In a small network a module may hold more
# nodes than that leaves, so the spread is at most this many times that at the median.
_BULK, _MOST_OF_MEDIAN = 0.8, 1.5
_NORMAL_BULK, _NORMAL_MEDIAN = ndtri([(1 + _BULK) / 2, 0.75]).tolist()
# About normal by chance, also with few samples, where a cosine near 1 is rare.
_STRETCHED = np.copysign(np.sqrt(-np.log1p(-(LOADINGS**2))), LOADINGS)
# A dataset is compared with so many others, or the cost would be the square of the datasets.
_COMPARED = 4


def standing_out(
    layers: Layers, members: Oriented, guides: Guides
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Each node's pooled loading in units of the bulk's spread, and whether it is judged."""
    (stack,), (says,) = layers.stacks, guides.says
    sums = np.zeros((5, stack.n_nodes), np.float32)
    for k, say in zip(guides.datasets.tolist(), says.tolist(), strict=True):
        _add(sums, stack.loadings(k, members), stack.rows[k], say, _STRETCHED)
    z, judged = _pooled(sums, tuning.LEAST_PRESENCE * says.dot(says), tuning.LEAD)
    z = centred(layers, z, judged)
    if layers.spreads is not None:
        z /= layers.spreads
    z *= 1 / _bulk_spread(z, judged)
    return z, judged


def node_spreads(stack: FactorStack, groups: NDArray) -> NDArray[np.float32]:
    """Well-measured nodes follow every shared direction, and would fill every tail.

    A node's agreement is how its similarities to all others correlate between two datasets. Its
    loadings, pooled over K datasets, then have the variance 1 + (K - 1) x agreement.
    """
    count, (shared, whole) = stack.n_datasets, np.zeros((2, stack.n_nodes))
    pairs = {
        (min(k, other), max(k, other))
        for k in range(count)
        for other in islice(
            (o for o in np.roll(np.arange(count), -k).tolist() if groups[o] != groups[k]), _COMPARED
        )
    }
    for pair in sorted(pairs):
        both = np.flatnonzero((stack.rows[list(pair)] >= 0).all(axis=0))
        one, other = (_orthonormal(stack.whitened(k)[stack.rows[k, both]]) for k in pair)
        shared[both] += 2 * np.einsum("ij,ij->i", one @ (one.T @ other), other)
        whole[both] += np.einsum("ij,ij->i", one, one) + np.einsum("ij,ij->i", other, other)
    others = np.minimum((stack.rows >= 0).sum(axis=0) - 1, _COMPARED)
    return np.sqrt(1 + others * np.maximum(shared, 0) / np.maximum(whole, 1e-12)).astype(np.float32)


def _orthonormal(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    variances, axes = np.linalg.eigh(rows.T @ rows)
    kept = variances > 1e-4 * variances[-1]
    return rows @ (axes[:, kept] / np.sqrt(variances[kept]))


@kernel
def _add(sums: NDArray, levels: NDArray, rows: NDArray, weight: float, stretched: NDArray) -> None:
    """Add one dataset's loadings, over their own bulk's spread. `sums` has each node's total, its
    squared says, its two largest sizes, and the signed say of the largest."""
    counts, below, median, upper = level_counts(levels), 0, LEVELS // 2, LEVELS // 2
    for level in range(LEVELS // 2, LEVELS - 1):
        below += counts[level] + counts[LEVELS - 1 - level]
        median += below < 0.5 * (len(levels) - 1)
        upper += below < _BULK * (len(levels) - 1)
    values, say = np.zeros(len(rows), np.float32), np.float32(weight)
    scale = np.float32(1 / _spread(stretched[median], stretched[upper]))
    add_levels(values, stretched * scale, levels, rows)
    totals, squares, firsts, seconds, leaders = sums[0], sums[1], sums[2], sums[3], sums[4]
    # In one loop, or with min and max, this takes twice as long.
    half = np.float32(0.5)
    for node in range(len(rows)):
        totals[node] += say * values[node]
        squares[node] += say * say * np.float32(rows[node] >= 0)
    for node in range(len(rows)):
        leads = half + np.copysign(half, abs(values[node]) - firsts[node])
        leaders[node] += leads * (np.copysign(say, values[node]) - leaders[node])
    for node in range(len(rows)):
        size, first, second = abs(values[node]), firsts[node], seconds[node]
        lesser = half * (size + first - abs(size - first))
        seconds[node] = half * (lesser + second + abs(lesser - second))
        firsts[node] = size + first - lesser


@kernel
def _pooled(sums: NDArray, least: float, lead: float) -> tuple[NDArray, NDArray]:
    totals, squares, firsts, seconds, leaders = sums[0], sums[1], sums[2], sums[3], sums[4]
    # Of two equal datasets, one is not enough.
    bar, z = np.float32(least * 1.001), np.empty(len(totals), np.float32)
    for node in range(len(z)):
        beyond = max(firsts[node] - seconds[node] - np.float32(lead), np.float32(0))
        scale = np.float32(squares[node] > bar) / np.sqrt(max(squares[node], bar))
        z[node] = (totals[node] - leaders[node] * beyond) * scale
    return z, squares > bar


@kernel
def _bulk_spread(z: NDArray, judged: NDArray) -> float:
    """At least 1. Counting in vectors, to halve an interval, is quicker than a histogram."""
    count, quantiles = np.count_nonzero(judged), np.empty(2)
    for place, (share, low) in enumerate(((0.5, _NORMAL_MEDIAN / 2), (_BULK, _NORMAL_BULK))):
        step = 8.0
        while step > 0.004:
            step, above, bar = step / 2, np.float32(0), np.float32(low + step / 2)
            for node in range(len(z)):
                above += np.float32(abs(z[node]) > bar)
            low += step * (above > (1 - share) * count)
        quantiles[place] = low
    return max(_spread(quantiles[0], quantiles[1]), 1)


@njit(inline="always")
def _spread(median: float, upper: float) -> float:
    """The standard deviation of a normal bulk whose sizes have these quantiles."""
    return min(upper / _NORMAL_BULK, _MOST_OF_MEDIAN * median / _NORMAL_MEDIAN)
