"""From values to edge weights: Fisher's z, standardised within the network, as one byte each."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.correlation import (
    MAX_CORRELATION,
    MIN_SHARED_SAMPLES,
    band_correlation,
    prepare,
)

# A stored byte is its weight times this.
FULL_WEIGHT = 255
VIRTUAL_SAMPLES = 10
_BAND = 64
_NO_EDGE = -32768


@dataclass(frozen=True)
class Scores:
    """Fisher's z of the upper triangle in bands of rows, as multiples of `step`."""

    bands: list[NDArray[np.int16]]
    step: float
    mean: float
    deviation: float


def fisher_scores(
    values: NDArray[np.float64], groups: NDArray[np.int32], threads: int = 1
) -> Scores:
    """Score every pair of rows. Rows of one group share no edge."""
    n_nodes, n_samples = values.shape
    nodes = prepare(values)
    step = float(np.sqrt(max(n_samples - 3, 1)) * np.arctanh(MAX_CORRELATION) / 32_000)

    def score_band(first: int) -> tuple[NDArray[np.int16], tuple[int, int, int]]:
        atanh, shared = band_correlation(nodes, first, min(first + _BAND, n_nodes))
        band = np.empty(atanh.shape, np.int16)
        return band, _round_band(atanh, shared, groups[first:], np.float32(1 / step), band)

    with ThreadPoolExecutor(threads) as pool:
        scored = list(pool.map(score_band, range(0, n_nodes, _BAND)))
    # The sums are integers, so no order of threads can change them.
    count, total, squares = (sum(sums[i] for _, sums in scored) for i in range(3))
    mean = total / max(count, 1)
    deviation = (count * squares - total * total) ** 0.5 / max(count, 1)
    return Scores([band for band, _ in scored], step, mean * step, deviation * step)


def weight_rows(scores: Scores, positive: bool, threads: int = 1) -> Iterator[NDArray[np.uint8]]:
    """The square matrix of weights, a band of rows at a time. Uses up `scores.bands`."""
    z = np.arange(65_536, dtype=np.uint16).view(np.int16) * scores.step
    standard = (z - scores.mean) / (scores.deviation or np.inf)
    weights = np.tanh(standard / np.sqrt(VIRTUAL_SAMPLES - 3))
    weights = np.maximum(weights, 0) if positive else np.abs(weights)
    table = np.rint(weights * FULL_WEIGHT).astype(np.uint8)
    table[_NO_EDGE] = 0
    bands: list[NDArray] = scores.bands

    def convert(number: int) -> None:
        bands[number] = _look_up(table, bands[number].view(np.uint16))

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(convert, range(len(bands))))
    for number, band in enumerate(bands):
        first = number * _BAND
        rows = np.empty((len(band), first + band.shape[1]), np.uint8)
        rows[:, first:] = band
        rows[:, first : first + len(band)] += band[:, : len(band)].T
        for earlier in range(number):
            _mirror(bands[earlier], first - earlier * _BAND, rows, earlier * _BAND)
        yield rows


def weight_matrix(scores: Scores, positive: bool) -> NDArray[np.uint8]:
    """All of `weight_rows` at once."""
    return np.vstack(list(weight_rows(scores, positive)) or [np.zeros((0, 0), np.uint8)])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _round_band(
    atanh: NDArray, shared: NDArray, groups: NDArray, per_step: np.float32, band: NDArray
) -> tuple[int, int, int]:
    count = total = squares = np.int64(0)
    for i in range(band.shape[0]):
        for j in range(band.shape[1]):
            edge = (j > i) & (shared[i, j] >= MIN_SHARED_SAMPLES) & (groups[i] != groups[j])
            root = np.sqrt(max(shared[i, j] - np.float32(3), np.float32(0)))
            steps = np.int32(np.rint(root * atanh[i, j] * per_step)) if edge else np.int32(0)
            band[i, j] = steps if edge else _NO_EDGE
            count += edge
            total += steps
            squares += steps * steps
    return int(count), int(total), int(squares)


@njit(cache=True, nogil=True)
def _look_up(table: NDArray, band: NDArray) -> NDArray:
    weights = np.empty(band.shape, np.uint8)
    for i in range(band.shape[0]):
        for j in range(band.shape[1]):
            weights[i, j] = table[band[i, j]]
    return weights


@njit(cache=True, nogil=True)
def _mirror(band: NDArray, from_column: int, rows: NDArray, to_column: int) -> None:
    for i in range(band.shape[0]):
        source = band[i, from_column:]
        for j in range(rows.shape[0]):
            rows[j, np.uint64(to_column + i)] = source[j]
