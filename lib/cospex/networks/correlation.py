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
    observed = np.isfinite(values)
    first = np.take_along_axis(values, observed.argmax(axis=1)[:, None], axis=1)
    # Shifting by an observed value makes a constant node exactly 0.
    centred = np.where(observed, values - np.where(np.isfinite(first), first, 0), 0)
    centred -= centred.sum(1, keepdims=True) / np.maximum(observed.sum(1, keepdims=True), 1)
    centred *= observed
    length = np.linalg.norm(centred, axis=1, keepdims=True)
    unit = np.ascontiguousarray((centred / np.where(length > 0, length, 1)).T)
    if not observed.all():
        return Prepared(unit, np.ascontiguousarray(observed.T, dtype=np.float64), False)
    rest = 1 - len(unit) / (len(unit) - 1) * unit**2
    inverse = np.where(rest > _CONSTANT, 1 / np.sqrt(np.maximum(rest, _CONSTANT)), 0)
    return Prepared(unit, inverse, True)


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


@njit(inline="always", error_model="numpy")
def _odds(r: float) -> float:
    r = min(max(r, -MAX_CORRELATION), MAX_CORRELATION)
    return (1 + r) / (1 - r)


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
                    weakest[j] = r if abs(r) < abs(weakest[j]) else weakest[j]
            odds_out, shared_out = odds[row, start - first :], shared[row, start - first :]
            for j in range(width):
                odds_out[j], shared_out[j] = _odds(weakest[j]), n_samples


@njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")
def _gapped_band(unit: NDArray, seen: NDArray, first: int, odds: NDArray, shared: NDArray) -> None:
    n_samples, n_nodes = unit.shape
    n, c, weakest = np.empty(_TILE), np.empty(_TILE), np.empty(_TILE)
    mean_u, mean_v = np.empty(_TILE), np.empty(_TILE)
    uu, vv, uv = np.empty(_TILE), np.empty(_TILE), np.empty(_TILE)
    for start in range(first, n_nodes, _TILE):
        width = min(_TILE, n_nodes - start)
        for row in range(odds.shape[0]):
            for j in range(width):
                n[j] = mean_u[j] = mean_v[j] = uu[j] = vv[j] = uv[j] = 0.0
            for s in range(n_samples):
                if seen[s, first + row] == 0:
                    continue
                u, v, both = unit[s, first + row], unit[s, start:], seen[s, start:]
                for j in range(width):
                    n[j] += both[j]
                    mean_u[j] += u * both[j]
                    uu[j] += u * u * both[j]
                for j in range(width):
                    mean_v[j] += v[j]
                    vv[j] += v[j] * v[j]
                    uv[j] += u * v[j]
            for j in range(width):
                count = max(n[j], 2.0)
                mean_u[j] /= count
                mean_v[j] /= count
                uu[j] -= count * mean_u[j] * mean_u[j]
                vv[j] -= count * mean_v[j] * mean_v[j]
                uv[j] -= count * mean_u[j] * mean_v[j]
                c[j], weakest[j] = count / (count - 1), 4.0
            for s in range(n_samples):
                if seen[s, first + row] == 0:
                    continue
                u, v, both = unit[s, first + row], unit[s, start:], seen[s, start:]
                for j in range(width):
                    du, dv = u - mean_u[j], v[j] - mean_v[j]
                    fold_uu, fold_vv = uu[j] - c[j] * du * du, vv[j] - c[j] * dv * dv
                    fold_uv = uv[j] - c[j] * du * dv
                    # r |r| orders the folds as r does, and needs no root.
                    square = fold_uv * abs(fold_uv) / max(fold_uu * fold_vv, 1e-300)
                    square = square if min(fold_uu, fold_vv) > _CONSTANT else 0.0
                    weaker = (both[j] > 0) & (abs(square) < abs(weakest[j]))
                    weakest[j] = square if weaker else weakest[j]
            odds_out, shared_out = odds[row, start - first :], shared[row, start - first :]
            for j in range(width):
                odds_out[j] = _odds(np.copysign(np.sqrt(abs(weakest[j])), weakest[j]))
                shared_out[j] = n[j]
