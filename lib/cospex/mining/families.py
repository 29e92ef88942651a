"""The search for coupled families: at each point of the grid, modules and their cores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cospex.mining.grid import Point
from cospex.mining.growth.grow import regrow
from cospex.mining.model import Family, Layers, Module, Search
from cospex.mining.paper.cores import family_of
from cospex.mining.paper.definition import FAILURES
from cospex.mining.paper.uniform_start import search_uniformly
from cospex.mining.search import Harvest, grown_modules, limits_of
from cospex.mining.significance.stability import Regrown


@dataclass(frozen=True)
class FamilySearch:
    """Its views of a study are the networks and, for the uniform start, the sampled ones."""

    search: Search
    failures = FAILURES
    nesting = None

    def prepared(self, layers: Layers) -> Layers:
        return layers

    def at(self, views: Sequence[Layers], point: Point) -> Harvest:
        layers, found = replace(views[0], point=point), Harvest()
        if self.search.start == "uniform":
            return search_uniformly(layers, views[1], self.search)
        for grown in grown_modules(layers, limits_of(layers, self.search), self.search):
            found.add(family_of(layers, grown, self.search))
        return found

    def candidates(self, found: Harvest) -> Harvest:
        return found.merged(self.search.merge_overlap)

    def regrow(self, layers: Layers, family: Family) -> Module:
        return regrow(layers, family.module, limits_of(layers, self.search))

    def findings(self, layers: Layers, candidates: Harvest, regrown: Sequence[Regrown]) -> Harvest:
        """All, with their stability."""
        families = [
            replace(family, stability=again.stability(family.module, family.core))
            for family, again in zip(candidates.families, regrown, strict=True)
        ]
        return Harvest(families, candidates.funnel)
