"""How rows of values follow a pattern over the samples, in each dataset and over all of them.

A correlation is judged twice: against samples that do not belong together, and against the
dataset's other rows. Hidden factors make most rows follow any pattern somewhat, so the first
alone would call them all.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from cospex.stats.pooling import Weighted, stouffer_terms

_NEGLIGIBLE = 1e-10
# Smaller strata would have their centre and spread set by one programme.
LEAST_STRATUM = 250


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
        terms = stouffer_terms(group)
        for sums, term in zip(self._sums, [*terms, terms[-1] > 0], strict=True):
            sums[patterns] += term

    def total(self) -> Following:
        squares, r, sampling, place, datasets, groups = self._sums
        squares = np.where(squares > 0, squares, np.nan)
        weaker = np.minimum(np.abs(sampling), np.abs(place)) * (sampling * place > 0)
        z = np.sign(sampling) * weaker / np.sqrt(squares)
        return Following(r / squares, z, datasets.astype(np.int32), groups.astype(np.int32))
