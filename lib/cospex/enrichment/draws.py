"""Draw random families: each real member is replaced by a node of its stratum."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

DRAWS = ("matched", "plain")
_MAX_BINS = 10
# In a smaller stratum, a random family would hold too many of the real one's members.
_MIN_STRATUM = 50


def stratify(covariates: Sequence[NDArray[np.float64]]) -> NDArray[np.intp]:
    """Number the nodes' strata: quantile bins of the first covariate, each split by the next."""
    count = len(covariates[0])
    bins = int(np.clip((count / _MIN_STRATUM) ** (1 / len(covariates)), 1, _MAX_BINS))
    strata = np.zeros(count, np.intp)
    for values in covariates:
        split = strata * bins
        for stratum in np.unique(strata):
            inside = strata == stratum
            # Equal values share a bin, so that the order of the nodes means nothing.
            below = np.searchsorted(np.sort(values[inside]), values[inside])
            split[inside] += below * bins // inside.sum()
        strata = split
    return strata


class Sampler:
    def __init__(self, strata: NDArray[np.intp]) -> None:
        self._strata = strata
        self._nodes = np.argsort(strata, kind="stable")
        self._sizes = np.bincount(strata)
        self._starts = np.cumsum(self._sizes) - self._sizes

    def replace(
        self, members: NDArray[np.intp], draws: int, rng: np.random.Generator
    ) -> NDArray[np.intp]:
        """draws × members, without repeats in a row. `members` are distinct."""
        strata = self._strata[members]
        starts, sizes = self._starts[strata], self._sizes[strata]
        places = starts + rng.integers(sizes, size=(draws, len(members)))
        pending = np.arange(draws)
        while len(pending):
            order = np.argsort(places[pending], axis=1, kind="stable")
            ranked = np.take_along_axis(places[pending], order, axis=1)
            rows, ranks = np.nonzero(ranked[:, 1:] == ranked[:, :-1])
            repeats = order[rows, ranks + 1]
            places[pending[rows], repeats] = starts[repeats] + rng.integers(sizes[repeats])
            pending = pending[np.unique(rows)]
        return self._nodes[places]
