"""The search for one layer's programmes, and their consensus over resamples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.empirical_null import node_spreads
from cospex.mining.growth.grow import beyond_chance
from cospex.mining.merge import best_first
from cospex.mining.model import Family, Layers, Limits, Module, Scores, Search
from cospex.mining.paper.definition import TOO_SMALL, UNDIRECTED
from cospex.mining.search import Harvest, grown_modules
from cospex.mining.significance.stability import Regrown, Resampling, is_same
from cospex.networks.factors import FactorStack

ONE_LOCUS = "at too few loci"
TOO_RARE = "coherent in fewer than min_datasets"
TOO_WEAK = "too close to chance to resample"
UNSTABLE = "below min_stability"


@dataclass(frozen=True)
class ProgrammeSearch:
    """The settings are the config's `programmes` section, and `loci` numbers each node's."""

    search: Search
    loci: NDArray[np.int64]
    min_size: int
    min_stability: float
    failures = (TOO_SMALL, ONE_LOCUS, TOO_RARE, UNDIRECTED, TOO_WEAK, UNSTABLE)

    def findings(self, views: Sequence[Layers], resampling: Resampling, cores: int) -> Harvest:
        """The stable ones."""
        (stack,), groups = views[0].stacks, views[0].groups
        layers = replace(views[0], spreads=node_spreads(cast(FactorStack, stack), groups))
        found, distinct = self._candidates(layers), list[Family]()
        for family in best_first(found.families):
            if not beyond_chance(layers, family.scores.recurrence):
                found.funnel[TOO_WEAK] += 1
            elif not any(is_same(family.module[0], other.module[0]) for other in distinct):
                distinct.append(family)
        regrown = resampling.regrown(layers, [each.module for each in distinct], self._limits)
        stable = Harvest(funnel=found.funnel)
        for family, again in zip(distinct, regrown, strict=True):
            stable.judge(self._consensus(layers, family.scores, again))
        return stable.merged(self.search.merge_overlap, tuning.NESTING)

    def families(self, views: Sequence[Layers]) -> list[Family]:
        """Those of a shuffle. It keeps its unstable ones, which only makes q-values larger."""
        found = self._candidates(views[0])
        return found.merged(self.search.merge_overlap, tuning.NESTING).families

    @property
    def _limits(self) -> Limits:
        return Limits(self.min_size, self.search.max_size, complete=False)

    def _candidates(self, layers: Layers) -> Harvest:
        found = Harvest()
        for grown in grown_modules(layers, self._limits, self.search, tuning.NESTING):
            found.add(self._programme(layers, grown.module, grown.scores))
        return found

    def _consensus(self, layers: Layers, scores: Scores, again: Regrown) -> Family | str:
        module = (again.consensus(layers.hosts)[: self.search.max_size],)
        stability = again.stability(module, module)
        if stability.whole < self.min_stability:
            return UNSTABLE
        outcome = self._programme(layers, module, scores)
        return outcome if isinstance(outcome, str) else replace(outcome, stability=stability)

    def _programme(self, layers: Layers, module: Module, scores: Scores) -> Family | str:
        (members,) = module
        if len(members) < self.min_size:
            return TOO_SMALL
        if len(np.unique(self.loci[members.nodes])) < self.min_size:
            return ONE_LOCUS
        if scores.direction < tuning.LEAST_DIRECTION:
            return UNDIRECTED
        active = np.flatnonzero(guides_of(layers, module).active)
        if len(np.unique(layers.groups[active])) < self.search.min_datasets:
            return TOO_RARE
        return Family(scores, module, module, active)
