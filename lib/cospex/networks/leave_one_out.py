"""Leave-one-out Pearson correlation of a band of nodes with all later nodes.

The kernels take samples x nodes, so that their inner loops run along memory. They give
(1 + r) / (1 - r), whose logarithm numpy takes far faster than a compiled loop does.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

MIN_SHARED_SAMPLES = 6
MAX_CORRELATION = 0.9999
# A fold is constant when it keeps less than this share of its node's sum of squares.
_CONSTANT = 1e-12
_TILE = 128
# Fused multiply-adds and vector selects, without reordering any sum.
_FAST = {"contract", "nnan", "nsz"}


@dataclass(frozen=True)
class Prepared:
    """Nodes centred and scaled to unit length, with 0 where a value is missing.

    `extra` is 1 where a value was observed or, if all were, the inverse length of the node
    without that sample.
    """

    unit: NDArray[np.float64]
    extra: NDArray[np.float64]
    complete: bool


def prepare(values: NDArray[np.float64]) -> Prepared:
    unit, extra = np.zeros((2, *values.shape[::-1]))
    return Prepared(unit, extra, _prepare(np.ascontiguousarray(values, np.float64), unit, extra))


def band_correlation(
    nodes: Prepared, first: int, last: int
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """atanh(r) and the shared samples of nodes first..last against nodes first..end."""
    shape = (last - first, nodes.unit.shape[1] - first)
    odds = np.empty(shape, np.float32)
    shared = np.empty(shape, np.float32)
    kernel = _complete_band if nodes.complete else _gapped_band
    kernel(nodes.unit, nodes.extra, first, odds, shared)
    np.log(odds, out=odds)
    odds *= 0.5
    return odds, shared


@njit(cache=True, nogil=True, error_model="numpy")
def _prepare(values: NDArray, unit: NDArray, extra: NDArray) -> bool:
    n_nodes, n_samples = values.shape
    complete = True
    for node in range(n_nodes):
        count, shift, total, squares = 0, 0.0, 0.0, 0.0
        for s in range(n_samples):
            if np.isfinite(values[node, s]):
                # Shifting by an observed value makes a constant node exactly 0.
                shift = shift if count else values[node, s]
                unit[s, node], extra[s, node] = values[node, s] - shift, 1
                count, total = count + 1, total + unit[s, node]
        complete &= count == n_samples
        for s in range(n_samples if count else 0):
            unit[s, node] -= extra[s, node] * total / count
            squares += unit[s, node] * unit[s, node]
        for s in range(n_samples if squares > 0 else 0):
            unit[s, node] /= np.sqrt(squares)
    for s in range(n_samples if complete else 0):
        for node in range(n_nodes):
            rest = 1 - n_samples / (n_samples - 1) * unit[s, node] * unit[s, node]
            extra[s, node] = 1 / np.sqrt(rest) if rest > _CONSTANT else 0
    return complete


@njit(inline="always", error_model="numpy")
def _odds(r: float) -> float:
    r = min(max(r, -MAX_CORRELATION), MAX_CORRELATION)
    return (1 + r) / (1 - r)


@njit(inline="always")
def _weaker(new: float, old: float, allowed: float) -> float:
    """As a sum, since a choice becomes a masked store, which is slow on AMD processors."""
    chosen = allowed * (abs(new) < abs(old))
    return chosen * new + (1 - chosen) * old


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _complete_band(
    unit: NDArray, inverse: NDArray, first: int, odds: NDArray, shared: NDArray
) -> None:
    # Without sample s, r = (r - c u_s v_s) / sqrt((1 - c u_s^2) (1 - c v_s^2)), c = n / (n - 1).
    n_samples, n_nodes = unit.shape
    c = n_samples / (n_samples - 1)
    whole, weakest = np.empty(2 * _TILE), np.empty(2 * _TILE)
    for start in range(first, n_nodes, 2 * _TILE):
        width = min(2 * _TILE, n_nodes - start)
        for row in range(odds.shape[0]):
            for j in range(width):
                whole[j], weakest[j] = 0.0, 2.0
            for s in range(n_samples):
                u, v = unit[s, first + row], unit[s, start:]
                for j in range(width):
                    whole[j] += u * v[j]
            for s in range(n_samples):
                cu, v = c * unit[s, first + row], unit[s, start:]
                u_inverse, v_inverse = inverse[s, first + row], inverse[s, start:]
                for j in range(width):
                    r = (whole[j] - cu * v[j]) * u_inverse * v_inverse[j]
                    weakest[j] = _weaker(r, weakest[j], 1.0)
            odds_out, shared_out = odds[row, start - first :], shared[row, start - first :]
            for j in range(width):
                odds_out[j], shared_out[j] = _odds(weakest[j]), n_samples


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _gapped_band(unit: NDArray, seen: NDArray, first: int, odds: NDArray, shared: NDArray) -> None:
    # A loop gets vectors only if it has few arrays, so the pairs' sums are rows of one.
    sums, weakest = np.empty((7, _TILE)), np.empty(_TILE)
    n, c, mean_u, mean_v, uu, vv, uv = 0, 1, 2, 3, 4, 5, 6
    n_samples, n_nodes = unit.shape
    for start in range(first, n_nodes, _TILE):
        width = min(_TILE, n_nodes - start)
        for row in range(odds.shape[0]):
            for place in range(7):
                for j in range(width):
                    sums[place, j] = 0.0
            for s in range(n_samples):
                if seen[s, first + row] == 0:
                    continue
                u, v, both = unit[s, first + row], unit[s, start:], seen[s, start:]
                for j in range(width):
                    known, value = both[j], v[j]
                    sums[n, j] += known
                    sums[mean_u, j] += u * known
                    sums[uu, j] += u * u * known
                    sums[mean_v, j] += value
                    sums[vv, j] += value * value
                    sums[uv, j] += u * value
            for j in range(width):
                count = max(sums[n, j], 2.0)
                ours, theirs = sums[mean_u, j] / count, sums[mean_v, j] / count
                sums[uu, j] -= count * ours * ours
                sums[vv, j] -= count * theirs * theirs
                sums[uv, j] -= count * ours * theirs
                sums[mean_u, j], sums[mean_v, j] = ours, theirs
                sums[c, j], weakest[j] = count / (count - 1), 4.0
            for s in range(n_samples):
                if seen[s, first + row] == 0:
                    continue
                u, v, both = unit[s, first + row], unit[s, start:], seen[s, start:]
                for j in range(width):
                    du, dv, factor = u - sums[mean_u, j], v[j] - sums[mean_v, j], sums[c, j]
                    fold_uu = sums[uu, j] - factor * du * du
                    fold_vv = sums[vv, j] - factor * dv * dv
                    fold_uv = sums[uv, j] - factor * du * dv
                    # r |r| orders the folds as r does, and needs no root.
                    square = fold_uv * abs(fold_uv) / max(fold_uu * fold_vv, 1e-300)
                    square = square if min(fold_uu, fold_vv) > _CONSTANT else 0.0
                    weakest[j] = _weaker(square, weakest[j], both[j])
            odds_out, shared_out = odds[row, start - first :], shared[row, start - first :]
            for j in range(width):
                odds_out[j] = _odds(np.copysign(np.sqrt(abs(weakest[j])), weakest[j]))
                shared_out[j] = sums[n, j]
