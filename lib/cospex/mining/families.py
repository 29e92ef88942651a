"""The search for coupled families: modules, and their cores at each point of the grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cospex.mining.growth.grow import Grown
from cospex.mining.model import Family, Layers, Point, Search
from cospex.mining.paper.cores import families_of
from cospex.mining.paper.definition import FAILURES
from cospex.mining.paper.uniform_start import search_uniformly
from cospex.mining.search import Harvest, grown_modules, limits_of
from cospex.mining.significance.stability import Resampling
from cospex.runtime.workers import in_order


@dataclass(frozen=True)
class FamilySearch:
    """Its views of a study are the networks and, for the uniform start, the sampled ones."""

    search: Search
    points: Sequence[Point]
    failures = FAILURES

    def findings(self, views: Sequence[Layers], resampling: Resampling, cores: int) -> Harvest:
        """With their stability."""
        found, limits = self._search(views, cores), limits_of(views[0], self.search)
        regrown = resampling.regrown(views[0], [each.module for each in found.families], limits)
        families = [
            replace(family, stability=again.stability(family.module, family.core))
            for family, again in zip(found.families, regrown, strict=True)
        ]
        return Harvest(families, found.funnel)

    def families(self, views: Sequence[Layers]) -> list[Family]:
        return self._search(views).families

    def _search(self, views: Sequence[Layers], cores: int = 1) -> Harvest:
        layers, search = views[0], self.search
        if search.start == "local":
            return self.of_modules(layers, grown_modules(layers, limits_of(layers, search), search))
        with in_order(
            lambda point: search_uniformly(layers, views[1], point, search), self.points, cores
        ) as found:
            return sum(found, Harvest()).merged(search.merge_overlap)

    def of_modules(self, layers: Layers, modules: Iterable[Grown]) -> Harvest:
        findings = Harvest()
        for grown in modules:
            for outcome in families_of(layers, grown, self.points, self.search):
                findings.add(outcome)
        return findings.merged(self.search.merge_overlap)
