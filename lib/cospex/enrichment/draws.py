"""Draw random families: each real member is replaced by a node of its stratum."""

from collections.abc import Sequence

import numpy as np
from numba import njit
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
        # Each member takes one of the nodes that the earlier ones of its stratum have left.
        order = np.argsort(strata, kind="stable")
        earlier = np.empty(len(members), np.intp)
        earlier[order] = np.arange(len(members)) - np.searchsorted(strata[order], strata[order])
        firsts, left = self._starts[strata] + earlier, self._sizes[strata] - earlier
        return _partial_shuffles(
            self._nodes.copy(), firsts, left, rng.random((draws, len(members)))
        )


@njit(cache=True, nogil=True)
def _partial_shuffles(nodes: NDArray, firsts: NDArray, left: NDArray, uniform: NDArray) -> NDArray:
    """Fisher and Yates's shuffle, which is as quick for a set that fills its strata."""
    drawn = np.empty(uniform.shape, np.intp)
    for draw in range(len(uniform)):
        for member, first in enumerate(firsts):
            other = first + int(uniform[draw, member] * left[member])
            nodes[first], nodes[other] = nodes[other], nodes[first]
            drawn[draw, member] = nodes[first]
    return drawn
