"""Ways to number strata of like items, and random draws within them."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

# In a smaller stratum, a random set would hold too many of the real one's members.
LEAST_STRATUM = 50
_MAX_BINS = 10
# In standard deviations of a covariate. Narrower strata cost a conditional test its power.
_MAX_RANGE = 0.5


def quantile_strata(covariates: Sequence[NDArray[np.float64]]) -> NDArray[np.intp]:
    """Quantile bins of the first covariate, each split by the next."""
    count = len(covariates[0])
    bins = int(np.clip((count / LEAST_STRATUM) ** (1 / len(covariates)), 1, _MAX_BINS))
    strata = np.zeros(count, np.intp)
    for values in covariates:
        split = strata * bins
        for stratum in np.unique(strata):
            inside = strata == stratum
            # Equal values share a bin, so that the order of the items means nothing.
            below = np.searchsorted(np.sort(values[inside]), values[inside])
            split[inside] += below * bins // inside.sum()
        strata = split
    return strata


def narrow_strata(covariates: Sequence[NDArray[np.float64]], least: int) -> NDArray[np.intp]:
    """Cut at the mean of a covariate until all strata are narrow, or would fall below `least`.

    Quantile bins would be widest in the tails, where items differ most.
    """
    values = np.array(covariates, float)
    spread = values.std(axis=1, keepdims=True)
    values /= np.where(spread > 0, spread, 1)
    strata = np.zeros(values.shape[1], np.intp)
    pending, count = [np.arange(len(strata))], 1
    while pending:
        items = pending.pop()
        upper = _upper_part(values[:, items], least)
        if upper is not None:
            strata[items[upper]] = count
            count += 1
            pending += [items[upper], items[~upper]]
    return strata


def _upper_part(values: NDArray[np.float64], least: int) -> NDArray[np.bool_] | None:
    """The items above the cut, or None if there is none to make. Equal values stay together."""
    if values.shape[1] < 2 * least:
        return None
    for covariate in values[np.argsort(-values.std(axis=1), kind="stable")]:
        ranked = np.sort(covariate)
        inner = ranked[least - 1 : len(ranked) - least + 1]
        cuts = inner[:-1][np.diff(inner) > 0]
        if len(cuts) and np.ptp(ranked) > _MAX_RANGE:
            return covariate > cuts[np.abs(cuts - ranked.mean()).argmin()]
    return None


def halved_strata(features: NDArray, least: int = LEAST_STRATUM) -> NDArray[np.int64]:
    """Halve the rows along the direction of most variance, down to `least`."""
    numbers, pending = np.zeros(len(features), np.int64), [np.arange(len(features))]
    while pending:
        rows = pending.pop()
        if len(rows) < 2 * least:
            numbers[rows] = numbers.max(initial=0) + 1
            continue
        centred = features[rows] - features[rows].mean(axis=0)
        direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        direction *= np.sign(direction[np.abs(direction).argmax()])
        # Rounded, so that equal rows stay in order on any machine.
        order = np.argsort(np.round(centred @ direction, 9), kind="stable")
        pending += np.array_split(rows[order], 2)
    return numbers


class Trade:
    """Random permutations in which every item takes the place of one of its stratum."""

    def __init__(self, strata: NDArray) -> None:
        self._order = np.argsort(strata, kind="stable")
        self._pools = np.split(self._order, np.flatnonzero(np.diff(strata[self._order])) + 1)

    def draw(self, rng: np.random.Generator) -> NDArray[np.int64]:
        labels = np.empty(len(self._order), np.int64)
        labels[self._order] = np.concatenate([rng.permutation(pool) for pool in self._pools])
        return labels


class Sampler:
    """Random sets in which each member gives way to an item of its stratum."""

    def __init__(self, strata: NDArray[np.intp]) -> None:
        self._strata = strata
        self._items = np.argsort(strata, kind="stable")
        self._sizes = np.bincount(strata)
        self._starts = np.cumsum(self._sizes) - self._sizes

    def replace(
        self, members: NDArray[np.intp], draws: int, rng: np.random.Generator
    ) -> NDArray[np.intp]:
        """draws × members, without repeats in a row. `members` are distinct."""
        strata = self._strata[members]
        # Each member takes one of the items that the earlier ones of its stratum have left.
        order = np.argsort(strata, kind="stable")
        earlier = np.empty(len(members), np.intp)
        earlier[order] = np.arange(len(members)) - np.searchsorted(strata[order], strata[order])
        firsts, left = self._starts[strata] + earlier, self._sizes[strata] - earlier
        return _partial_shuffles(
            self._items.copy(), firsts, left, rng.random((draws, len(members)))
        )


@njit(cache=True, nogil=True)
def _partial_shuffles(items: NDArray, firsts: NDArray, left: NDArray, uniform: NDArray) -> NDArray:
    """Fisher and Yates's shuffle, which is as quick for a set that fills its strata."""
    drawn = np.empty(uniform.shape, np.intp)
    for draw in range(len(uniform)):
        for member, first in enumerate(firsts):
            other = first + int(uniform[draw, member] * left[member])
            items[first], items[other] = items[other], items[first]
            drawn[draw, member] = items[first]
    return drawn
