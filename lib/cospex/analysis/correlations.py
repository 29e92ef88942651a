"""How rows of values follow a pattern over the samples, in each dataset and over all of them.

A correlation is judged twice: against samples that do not belong together, and against the
dataset's other rows. Hidden factors make most rows follow any pattern somewhat, so the first
alone would call them all.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, ndtri, ndtri_exp

from cospex.query.pooling import Weighted, as_one

_LEAST_FREEDOM = 2
_NEGLIGIBLE = 1e-10
# Smaller strata would have their centre and spread set by one programme.
LEAST_STRATUM = 250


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


def sampling_z(r: NDArray, freedom: NDArray) -> NDArray:
    """The normal deviate of r's t test, by Wallace's approximation. It is at most that of one
    order of the samples among all. NaN where too few are left."""
    freedom = np.where(freedom >= _LEAST_FREEDOM, freedom, np.nan)
    most = -ndtri_exp(-gammaln(np.arange(int(np.nanmax(freedom, initial=0)) + 1) + 3))
    size = np.sqrt((0.5 - freedom) * np.log(np.maximum(1 - r**2, 1e-300)))
    return np.sign(r) * np.minimum(size, most[np.nan_to_num(freedom).astype(int)])


class Peers:
    """Each pattern's z with all rows of a dataset. Rows of one of `strata` are alike in noise."""

    def __init__(self, z: NDArray, strata: NDArray) -> None:
        known = np.isfinite(z)
        self._centre, self._spread = np.zeros((2, len(z), strata.max(initial=0) + 1))
        for number in range(self._centre.shape[1]):
            like = strata == number
            columns = like if like.sum() >= LEAST_STRATUM else slice(None)
            own, counts = np.nan_to_num(z[:, columns]), np.maximum(known[:, columns].sum(axis=1), 1)
            self._centre[:, number] = centre = own.sum(axis=1) / counts
            variance = (own**2).sum(axis=1) / counts - centre**2
            self._spread[:, number] = np.sqrt(np.maximum(variance, _NEGLIGIBLE))
        ordered = np.sort(self._standard(z, strata), axis=1)
        self._ordered = [row[:count] for row, count in zip(ordered, known.sum(axis=1), strict=True)]

    def _standard(self, z: NDArray, strata: NDArray) -> NDArray:
        return (z - self._centre.take(strata, 1, mode="clip")) / self._spread.take(
            strata, 1, mode="clip"
        )

    def place(self, z: NDArray, strata: NDArray) -> NDArray:
        """The normal score of each z's rank among its pattern's."""
        shares = np.empty(z.shape)
        for share, own, peers in zip(shares, self._standard(z, strata), self._ordered, strict=True):
            order = np.argsort(own)
            below = peers.searchsorted(own[order]) + peers.searchsorted(own[order], "right")
            share[order] = (below + 1) / (2 * len(peers) + 2)
        return ndtri(shares)


@dataclass(frozen=True)
class Following:
    """Over all datasets. `z` is the weaker of the two judgements, and NaN where untested."""

    correlation: NDArray
    z: NDArray
    n_datasets: NDArray
    n_groups: NDArray


class Pool:
    """Stouffer's weighted sums over groups of datasets, for patterns x rows."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._sums = np.zeros((6, *shape), np.float32)

    def add(self, patterns: NDArray | slice, group: Iterable[Weighted]) -> None:
        """Each dataset gives r, its `sampling_z` and its place among `Peers`."""
        weight, (r, sampling, place), counts = as_one(group)
        terms = weight**2, weight**2 * r, weight * sampling, weight * place, counts, counts > 0
        for sums, term in zip(self._sums, terms, strict=True):
            sums[patterns] += term

    def total(self) -> Following:
        squares, r, sampling, place, datasets, groups = self._sums
        squares = np.where(squares > 0, squares, np.nan)
        weaker = np.minimum(np.abs(sampling), np.abs(place)) * (sampling * place > 0)
        z = np.sign(sampling) * weaker / np.sqrt(squares)
        return Following(r / squares, z, datasets.astype(np.int32), groups.astype(np.int32))
