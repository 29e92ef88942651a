"""The search for coupled families: modules, and their cores at each point of the grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cospex.mining.cores import families_of
from cospex.mining.definition import FAILURES
from cospex.mining.growth import Grown
from cospex.mining.model import Family, Layers, Point, Search
from cospex.mining.search import Harvest, grown_modules, limits_of
from cospex.mining.uniform.search import search_uniformly
from cospex.workers import in_order


@dataclass(frozen=True)
class FamilySearch:
    """Its views of a study are the networks and, for the uniform start, the sampled ones."""

    search: Search
    points: Sequence[Point]
    failures = FAILURES

    def findings(self, views: Sequence[Layers], cores: int = 1) -> Harvest:
        layers, search = views[0], self.search
        if search.start == "local":
            return self.of_modules(layers, grown_modules(layers, limits_of(layers, search), search))
        with in_order(
            lambda point: search_uniformly(layers, views[1], point, search), self.points, cores
        ) as found:
            return sum(found, Harvest()).merged(search.merge_overlap)

    def families(self, views: Sequence[Layers]) -> list[Family]:
        return self.findings(views).families

    def of_modules(self, layers: Layers, modules: Iterable[Grown]) -> Harvest:
        findings = Harvest()
        for grown in modules:
            for outcome in families_of(layers, grown, self.points, self.search):
                findings.add(outcome)
        return findings.merged(self.search.merge_overlap)
