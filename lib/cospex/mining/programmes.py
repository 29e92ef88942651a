"""The search for one layer's programmes: as it is, and again without the broad ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.definition import TOO_SMALL, UNDIRECTED
from cospex.mining.growth import Grown
from cospex.mining.model import Family, Layers, Limits, Search
from cospex.mining.search import Harvest, grown_modules
from cospex.mining.standing import coherence_z
from cospex.networks.factors import FactorStack
from cospex.networks.stack import Oriented, Stack

ONE_LOCUS = "at too few loci"
TOO_RARE = "coherent in fewer than min_datasets"
# So many of the best members show whether a dataset has other signs.
_PROBED = 30


@dataclass(frozen=True)
class ProgrammeSearch:
    """The sizes are the config's `programmes` section, and `loci` numbers each node's.

    Its views of a study are its rounds. The null shuffles the real study's later rounds: a shuffle
    has no broad programme of its own, and would only repeat the first.
    """

    search: Search
    loci: NDArray[np.int64]
    min_size: int
    broad_size: int
    failures = (TOO_SMALL, ONE_LOCUS, TOO_RARE, UNDIRECTED)

    def findings(self, layers: Layers) -> tuple[Harvest, list[Layers]]:
        """And the rounds that gave them."""
        rounds, found = [layers], [self._round(layers, 1)]
        while len(rounds) < tuning.ROUNDS and self._broad(found[-1:]):
            rounds.append(without(layers, self._broad(found)))
            found.append(self._round(rounds[-1], len(rounds)))
        return self._joined(found), rounds

    def families(self, rounds: Sequence[Layers]) -> list[Family]:
        return self._joined([self._round(own, n) for n, own in enumerate(rounds, 1)]).families

    def _broad(self, rounds: Sequence[Harvest]) -> list[tuple[Oriented, NDArray]]:
        found = (programme for findings in rounds for programme in findings.families)
        return [
            (programme.core[0], cast(NDArray, programme.datasets))
            for programme in found
            if len(programme.core[0]) >= self.broad_size
        ]

    def _joined(self, rounds: Sequence[Harvest]) -> Harvest:
        return sum(rounds, Harvest()).merged(self.search.merge_overlap, tuning.NESTED_RATIO)

    def _round(self, layers: Layers, number: int) -> Harvest:
        findings = Harvest()
        limits = Limits(self.min_size, self.search.max_size)
        for grown in grown_modules(layers, limits, self.search):
            findings.add(self._programme(layers, grown, number))
        return findings.merged(self.search.merge_overlap)

    def _programme(self, layers: Layers, grown: Grown, number: int) -> Family | str:
        (members,), (stack,) = grown.module, layers.stacks
        if len(members) < self.min_size:
            return TOO_SMALL
        if len(np.unique(self.loci[members.nodes])) < self.min_size:
            return ONE_LOCUS
        if grown.scores.direction < tuning.LEAST_DIRECTION:
            return UNDIRECTED
        active = coherent_datasets(stack, members, grown.datasets[:2][-1])
        if len(np.unique(layers.groups[active])) < self.search.min_datasets:
            return TOO_RARE
        if stack.signed and _opposed(cast(FactorStack, stack), members, active):
            return UNDIRECTED
        # Its own score may rest on two or three members, as those of the null's best do.
        scores = replace(grown.scores, recurrence=min(grown.scores.recurrence, grown.peak))
        return Family(scores, grown.module, grown.module, active, number)


def coherent_datasets(stack: Stack, members: Oriented, second_best: int) -> NDArray[np.int64]:
    """Where a set is coherent beyond chance, and not far less so than in its second best group."""
    coherence, z = coherence_z(stack, members)
    least = tuning.ACTIVE_SHARE * coherence[second_best]
    return np.flatnonzero((z > tuning.GUIDING_Z[1]) & (coherence > least))


def _opposed(stack: FactorStack, members: Oriented, active: NDArray) -> bool:
    """Whether many datasets have the members go together, but with other signs.

    A family's heaviness would not tell: it also holds the broad programmes that were taken out.
    """
    one, other = (members[ends] for ends in np.triu_indices(min(len(members), _PROBED), 1))
    similarities = (one.signs * other.signs) * np.array(
        [stack.similarities(k, one.nodes, other.nodes) for k in range(stack.n_datasets)]
    )
    chance = (similarities != 0).sum(axis=1) / stack.dimensions
    excess = (similarities**2).sum(axis=1) - chance
    z = excess / np.sqrt(2 * chance / stack.dimensions + 1e-12)
    similar = (z > tuning.OPPOSED_Z) & (excess > tuning.OPPOSED_SHARE * np.median(excess[active]))
    opposed = similar & (similarities.sum(axis=1) < np.abs(similarities).sum(axis=1) / 2)
    return bool(
        opposed.sum() > tuning.CONTRADICTING_SHARE * len({*active, *np.flatnonzero(opposed)})
    )


def without(layers: Layers, broad: Sequence[tuple[Oriented, NDArray]]) -> Layers:
    """The layer with the sample scores of these programmes taken out of every row, each in its
    datasets. A small dataset loses only its most coherent ones."""
    stack, taken = cast(FactorStack, layers.stacks[0]), []
    coherence = np.array([stack.coherence(members)[0] for members, _ in broad])
    for k in range(stack.n_datasets):
        order = np.argsort(-coherence[:, k], kind="stable")
        active = [broad[n][0] for n in order if k in broad[n][1]]
        taken.append(active[: int(tuning.MOST_TAKEN * stack.dimensions[k])])
    return replace(layers, stacks=(stack.without(taken),))
