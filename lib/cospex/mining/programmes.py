"""The search for one layer's programmes, and their consensus over resamples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.grid import Point
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.empirical_null import node_spreads
from cospex.mining.growth.grow import chance_excess, regrow
from cospex.mining.merge import best_first
from cospex.mining.model import Family, Layers, Limits, Module, Scores, Search
from cospex.mining.paper.definition import TOO_SMALL, UNDIRECTED
from cospex.mining.search import Harvest, grown_modules
from cospex.mining.significance.stability import Regrown, is_same
from cospex.networks.factors import FactorStack

ONE_LOCUS = "at too few loci"
TOO_RARE = "coherent in fewer than min_datasets"
TOO_WEAK = "too close to chance to resample"
UNSTABLE = "below min_stability"


@dataclass(frozen=True)
class ProgrammeSearch:
    """The settings are the config's `programmes` section, and `loci` numbers each node's.
    Its resamples grow with the `chance_share` of `Limits`."""

    search: Search
    loci: NDArray[np.int64]
    min_size: int
    min_stability: float
    chance_share: float = 0
    failures = (TOO_SMALL, ONE_LOCUS, TOO_RARE, UNDIRECTED, TOO_WEAK, UNSTABLE)
    nesting = tuning.NESTING

    def prepared(self, layers: Layers) -> Layers:
        """The real study. In a scramble no node follows shared directions."""
        stack = cast(FactorStack, layers.stacks[0])
        return replace(layers, spreads=node_spreads(stack, layers.groups))

    def at(self, views: Sequence[Layers], point: Point) -> Harvest:
        (layers,), found = views, Harvest()
        limits = self._limits(layers)
        for grown in grown_modules(layers, limits, self.search, self.nesting):
            weak = grown.scores.recurrence <= limits.floor
            found.add(TOO_WEAK if weak else self._programme(layers, grown.module, grown.scores))
        return found

    def candidates(self, found: Harvest) -> Harvest:
        """Parts of larger ones stay, since only the resamples tell which is the better."""
        distinct: list[Family] = []
        for family in best_first(found.families):
            if not any(is_same(family.module[0], other.module[0]) for other in distinct):
                distinct.append(family)
        return Harvest(distinct, found.funnel)

    def regrow(self, layers: Layers, family: Family) -> Module:
        limits = replace(self._limits(layers), chance_share=self.chance_share)
        return regrow(layers, family.module, limits)

    def findings(self, layers: Layers, candidates: Harvest, regrown: Sequence[Regrown]) -> Harvest:
        """The stable ones."""
        stable = Harvest(funnel=candidates.funnel.copy())
        for family, again in zip(candidates.families, regrown, strict=True):
            stable.judge(self._consensus(layers, family.scores, again))
        return stable.merged(self.search.merge_overlap, self.nesting)

    def _limits(self, layers: Layers) -> Limits:
        floor = chance_excess(layers)
        return Limits(self.min_size, self.search.max_size, complete=False, floor=floor)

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
