"""Pearson's correlation of rows with gaps, and its test."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, ndtri_exp

_LEAST_FREEDOM = 2
_NEGLIGIBLE = 1e-10


def correlate(patterns: NDArray, rows: NDArray, paired: bool = False) -> tuple[NDArray, NDArray]:
    """Pearson's r and the number of samples that both have, as patterns x rows, or for each
    pattern with its own row. NaN where either is constant."""
    dot: Callable = (lambda a, b: (a * b).sum(axis=1)) if paired else (lambda a, b: a @ b.T)
    has_x, has_y = np.isfinite(patterns), np.isfinite(rows)
    x, y = np.where(has_x, patterns, 0), np.where(has_y, rows, 0)
    has_x, has_y = has_x.astype(float), has_y.astype(float)
    counts, sum_x, sum_y = dot(has_x, has_y), dot(x, has_y), dot(has_x, y)

    def spread(sums: NDArray, squares: NDArray) -> NDArray:
        left = counts * squares - sums**2
        return np.where(left > _NEGLIGIBLE * counts * (squares + _NEGLIGIBLE), left, np.nan)

    spreads = spread(sum_x, dot(x * x, has_y)) * spread(sum_y, dot(has_x, y * y))
    return np.clip((counts * dot(x, y) - sum_x * sum_y) / np.sqrt(spreads), -1, 1), counts


def row_correlations(one: NDArray, other: NDArray) -> NDArray[np.float64]:
    """Of each row with its own in `other`. NaN where they share fewer than three samples."""
    r, counts = correlate(one, other, paired=True)
    return np.where(counts >= 3, r, np.nan)


def sampling_z(r: NDArray, freedom: NDArray) -> NDArray:
    """The normal deviate of r's t test, by Wallace's approximation. It is at most that of one
    order of the samples among all. NaN where too few are left."""
    freedom = np.where(freedom >= _LEAST_FREEDOM, freedom, np.nan)
    most = -ndtri_exp(-gammaln(np.arange(int(np.nanmax(freedom, initial=0)) + 1) + 3))
    size = np.sqrt((0.5 - freedom) * np.log(np.maximum(1 - r**2, 1e-300)))
    return np.sign(r) * np.minimum(size, most[np.nan_to_num(freedom).astype(int)])
