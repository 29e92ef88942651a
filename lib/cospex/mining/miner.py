"""One search across datasets, stage by stage."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

from cospex.errors import InputError
from cospex.kinds import Kind
from cospex.mining.families import FamilySearch
from cospex.mining.grid import Point, grid_points
from cospex.mining.model import Family, Layers, Module, Search
from cospex.mining.programmes import ProgrammeSearch
from cospex.mining.results import Results
from cospex.mining.search import Harvest
from cospex.mining.significance.nulls import Shuffles, Shuffling
from cospex.mining.significance.shuffles import make_layers
from cospex.mining.significance.stability import RESAMPLES, Regrown, Resampling
from cospex.mining.tables.describe import Describer
from cospex.mining.tables.joining import of_search
from cospex.mining.tables.places import loci
from cospex.mining.tables.tabulate import tabulate
from cospex.networks.build import StudyFactors, layer_names, stacks_of
from cospex.networks.factors import FactorStack
from cospex.networks.sampling import Sampling, sampled_network, sampled_stack
from cospex.networks.stack import Stack
from cospex.profiles.cohorts import ACROSS
from cospex.profiles.study import Study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

logger = logging.getLogger(__name__)

# By a resample's number, what each candidate grew to there.
Resamples = dict[int, list[Module]]


def study_layers(study: Study, stacks: Sequence[Stack]) -> Layers:
    return make_layers(stacks, study.groups, study.nodes.genes["level"].to_numpy())


class Miner:
    """The stages of one search, which `run` takes in turn and the workflow as jobs. All of the
    study's datasets have the kind's layers."""

    # Of a programme's members, the share that its resamples may take in by chance.
    chance_share = 0.0

    def __init__(
        self, whole: Study, networks: StudyFactors, kind: Kind, config: Mapping, cores: int = 1
    ) -> None:
        self._whole, self._kind, self._config, self._cores = whole, kind, config, cores
        self._part = whole.part(kind)
        self._layers = study_layers(self._part, stacks_of(networks, whole.nodes, kind))
        self._finder = _finder(self._part, kind, config, self.chance_share)
        self.points = grid_points(config["mining"], self._layers.coupled)

    def run(self) -> Results:
        with in_order(self.search, self.points, self._cores) as found:
            candidates = self.candidates(found)
        findings = self.findings(candidates, self.resample(candidates, range(RESAMPLES)))
        return self.tables(findings, {})

    @property
    def shuffling(self) -> Shuffling:
        seed, planned = self._config["seed"], self._config["significance"]["shuffles"]
        coupled = self._layers.coupled
        return Shuffling(coupled, self._views, self._shuffled, seed, planned, self._cores)

    def search(self, point: Point) -> Harvest:
        return self._finder.at([self._real, *self._views()[1:]], point)

    def candidates(self, searches: Iterable[Harvest]) -> Harvest:
        """The distinct ones of all points."""
        return self._finder.candidates(sum(searches, Harvest()))

    def resample(self, candidates: Harvest, numbers: Sequence[int]) -> Resamples:
        if not (families := candidates.families):
            return {number: [] for number in numbers}
        sources = self._resampled(numbers)

        def regrown(number: int) -> list[Module]:
            layers, resampling = sources[number]
            kept = resampling.kept(number)
            stacks = tuple(cast(FactorStack, stack).resampled(kept) for stack in layers.stacks)
            at = {point: replace(layers, stacks=stacks, point=point) for point in self.points}
            return [self._finder.regrow(at[family.point], family) for family in families]

        with in_order(regrown, numbers, self._cores) as found:
            return dict(zip(numbers, progress(found, "Resamples", len(numbers)), strict=True))

    def findings(self, candidates: Harvest, resamples: Resamples) -> Harvest:
        modules = zip(*(resamples[number] for number in range(RESAMPLES)), strict=True)
        return self._finder.findings(self._layers, candidates, list(map(Regrown, modules)))

    def tables(self, findings: Harvest, shuffles: Shuffles) -> Results:
        """Shuffles that are needed beyond the given ones are run."""
        kind, finder = self._kind, self._finder
        nulls = self.shuffling.nulls(findings.families, shuffles)
        results = tabulate(self._describer(), kind, finder.failures, findings, nulls, self._cores)
        for step, count in results.funnel[["step", "candidates"]].to_numpy():
            logger.info("%s, %s: %d", kind.name, step, count)
        return of_search(results, ACROSS)

    def _describer(self) -> Describer:
        least = self._config["programmes"]["min_stability"]
        return Describer(self._whole, self._kind, self._layers, self._finder.search, least)

    def _resampled(self, numbers: Sequence[int]) -> dict[int, tuple[Layers, Resampling]]:
        """What each of these resamples leaves samples out of."""
        resampling = Resampling(self._part.datasets, self._config["seed"])
        return dict.fromkeys(numbers, (self._real, resampling))

    @cached_property
    def _real(self) -> Layers:
        return self._finder.prepared(self._layers)

    def _views(self) -> list[Layers]:
        uniform = not self._kind.layer and self._finder.search.start == "uniform"
        return [self._layers, self._sampled] if uniform else [self._layers]

    @cached_property
    def _sampled(self) -> Layers:
        sampling, seed = Sampling(**self._config["mining"]["sampling"]), self._config["seed"]
        stacks = []
        for layer, stack in zip(layer_names(self._part.nodes), self._layers.stacks, strict=True):
            matrices = [
                sampled_network(stack, k, sampling, seed, f"{name}.{layer}")
                for k, name in enumerate(self._part.names)
            ]
            stacks.append(sampled_stack(stack, matrices))
        return replace(self._layers, stacks=tuple(stacks))

    def _shuffled(self, views: Sequence[Layers]) -> list[Family]:
        """A shuffle keeps its unstable findings, which only makes q-values larger."""
        found = sum((self._finder.at(views, point) for point in self.points), Harvest())
        return found.merged(self._finder.search.merge_overlap, self._finder.nesting).families


def _finder(
    part: Study, kind: Kind, config: Mapping[str, Any], share: float
) -> FamilySearch | ProgrammeSearch:
    search = Search.from_settings(config["mining"])
    if not kind.layer:
        return FamilySearch(search)
    own = config["programmes"]
    if own["max_size"] < own["min_size"]:
        raise InputError("The config's programmes.max_size is below min_size. Raise it.")
    search = replace(search, max_size=own["max_size"])
    return ProgrammeSearch(
        search, loci(part.nodes, kind.layer), own["min_size"], own["min_stability"], share
    )
