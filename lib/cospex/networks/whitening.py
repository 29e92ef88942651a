"""Rows in which no direction dominates, and each row's nearest neighbours among them."""

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from cospex.stats.ranks import normal_scores
from cospex.stats.rows import centred_unit_rows, unit_rows

NEIGHBOURS = 30
# A tile of cosines stays in the cache.
_TILE = 256
# The first bar is one that this share of the tried rows would not fill their list above.
_TRIED_ROWS, _SHORT_SHARE = 128, 0.01
_NEGLIGIBLE = 1e-9


def whiten(values: NDArray[np.float64]) -> NDArray[np.float32]:
    """Unit rows whose strong components are shrunk to the median one. A constant row is 0.

    A column still stands for its sample, so a resample needs no new whitening.
    """
    rows = centred_unit_rows(normal_scores(values))
    variances, axes = np.linalg.eigh(rows.T @ rows)
    kept = variances > _NEGLIGIBLE * variances[-1]
    if not kept.any():
        return np.zeros(values.shape, np.float32)
    floored = np.maximum(variances[kept], np.median(variances[kept]))
    return unit_rows(rows @ (axes[:, kept] / np.sqrt(floored) @ axes[:, kept].T)).astype(np.float32)


def effective_dimension(rows: NDArray[np.float32]) -> float:
    """One over the mean square of the cosine between two of the rows."""
    spread = (rows.T @ rows).astype(np.float64)
    return float(np.trace(spread) ** 2 / (spread**2).sum()) if spread.any() else 1.0


def nearest(rows: NDArray[np.float32], hosts: NDArray, signed: bool) -> NDArray[np.int32]:
    """Each row's neighbours of other hosts, or -1. With `signed`, opposed rows are near too.

    Most of the time would go into neighbours that better ones replace. So each pair is first held
    to a bar that nearly all rows fill their list above, and the other rows are searched again.
    """
    rows, hosts, everyone = np.asarray(rows), np.array(hosts, np.int32), np.arange(len(rows))
    bar = 0.0
    if len(rows) > 8 * _TRIED_ROWS:
        tried = everyone[:: len(rows) // _TRIED_ROWS]
        bar = float(np.quantile(_nearest_of(tried, rows, hosts, signed)[1], _SHORT_SHARE))
    found, likeness, least = _empty_lists(len(rows), bar)
    tile = np.empty(_TILE * _TILE, np.float32)
    for first in range(0, len(rows), _TILE):
        for other in range(first, len(rows), _TILE):
            ours, theirs = everyone[first : first + _TILE], rows[other : other + _TILE]
            cosines = tile[: len(ours) * len(theirs)].reshape(len(ours), -1)
            np.matmul(rows[first : first + _TILE], theirs.T, out=cosines)
            _offer(cosines, ours, other, hosts, signed, True, first, found, likeness, least)
    if bar > 0:
        short = np.flatnonzero(found[:, 0] < 0)
        found[short] = _nearest_of(short, rows, hosts, signed)[0]
    return found


def _nearest_of(
    some: NDArray, rows: NDArray[np.float32], hosts: NDArray, signed: bool
) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The neighbours of `some` rows, and the likeness of the least of them."""
    found, likeness, least = _empty_lists(len(some), 0)
    for first in range(0, len(some), _TILE):
        ours = some[first : first + _TILE].copy()
        chosen = rows[ours]
        for other in range(0, len(rows), _TILE):
            cosines = chosen @ rows[other : other + _TILE].T
            _offer(cosines, ours, other, hosts, signed, False, first, found, likeness, least)
    return found, least


def _empty_lists(count: int, bar: float) -> tuple[NDArray[np.int32], NDArray, NDArray]:
    found = np.full((count, NEIGHBOURS), -1, np.int32)
    return found, np.full(found.shape, bar, np.float32), np.full(count, bar, np.float32)


@njit(cache=True, nogil=True, fastmath=True)
def _offer(
    tile: NDArray,
    ours: NDArray,
    other: int,
    hosts: NDArray,
    signed: bool,
    both: bool,
    first: int,
    found: NDArray,
    likeness: NDArray,
    least: NDArray,
) -> None:
    """Offer the rows from `other` on to `ours`, whose lists are those from `first` on. With `both`,
    each pair above the diagonal is offered to its other row too. `least` is a list's bar."""
    flip, width = np.float32(-1 if signed else 0), tile.shape[1]
    bars = least[other:] if both else np.full(width, 2, np.float32)
    # Few pairs pass, so they are marked in vectors, and looked for eight at a time.
    words = np.zeros(_TILE // 8, np.uint64)
    marks = words.view(np.uint8)
    for i in range(len(tile)):
        a, own, cosines, bar = ours[i], first + i, tile[i], least[first + i]
        for j in range(width):
            marks[j] = max(cosines[j], flip * cosines[j]) > min(bar, bars[j])
        for word in range(len(words)):
            while words[word]:
                j = 8 * word + np.int64(trailing_zeros(words[word])) // 8  # type: ignore
                words[word] &= words[word] - np.uint64(1)
                size, b = max(cosines[j], flip * cosines[j]), other + j
                if hosts[a] != hosts[b] and (a < b or not both):
                    if size > least[own]:
                        least[own] = _replace_least(found, likeness, own, b, size)
                    if size > bars[j]:
                        bars[j] = _replace_least(found, likeness, b, a, size)


@njit(inline="always")
def _replace_least(found: NDArray, likeness: NDArray, row: int, new: int, size: float) -> float:
    """A row's neighbours are a heap, with the least alike on top."""
    place, child = 0, 1
    while child < NEIGHBOURS:
        if child + 1 < NEIGHBOURS and likeness[row, child + 1] < likeness[row, child]:
            child += 1
        if likeness[row, child] >= size:
            break
        found[row, place], likeness[row, place] = found[row, child], likeness[row, child]
        place, child = child, 2 * child + 1
    found[row, place], likeness[row, place] = new, size
    return likeness[row, 0]
