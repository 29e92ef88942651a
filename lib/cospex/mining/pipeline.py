"""From a study and its networks to the tables of each kind of finding."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from cospex.errors import InputError
from cospex.kinds import FAMILIES, KINDS, Kind, kinds_of
from cospex.mining.families import FamilySearch
from cospex.mining.grid import Point, grid_points
from cospex.mining.model import Family, Layers, Module, Search
from cospex.mining.programmes import ProgrammeSearch
from cospex.mining.results import Results, no_results
from cospex.mining.search import Harvest
from cospex.mining.significance.nulls import Shuffles, Shuffling
from cospex.mining.significance.shuffles import make_layers
from cospex.mining.significance.stability import RESAMPLES, Regrown, Resampling
from cospex.mining.tables.describe import Describer
from cospex.mining.tables.joining import joined, of_search
from cospex.mining.tables.places import loci
from cospex.mining.tables.tabulate import tabulate
from cospex.networks.build import StudyFactors, build_networks, layer_names, stacks_of
from cospex.networks.factors import FactorStack
from cospex.networks.sampling import Sampling, sampled_network, sampled_stack
from cospex.networks.stack import Stack
from cospex.profiles.cohorts import ACROSS, halves, searches_of
from cospex.profiles.study import Study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

logger = logging.getLogger(__name__)

# By a resample's number, what each candidate grew to there.
Resamples = dict[int, list[Module]]


def study_layers(study: Study, stacks: Sequence[Stack]) -> Layers:
    return make_layers(stacks, study.groups, study.nodes.genes["level"].to_numpy())


def mine(
    study: Study,
    config: Mapping[str, Any],
    kind: Kind = FAMILIES,
    cores: int = 1,
    networks: StudyFactors | None = None,
) -> Results:
    """One kind's tables for a whole study, under a complete config. Its `networks` are built
    if they are not given."""
    if kind not in kinds_of(layer_names(study.nodes)):
        return no_results()
    networks = networks or build_networks(study, config["network"], cores=cores, kind=kind)
    searches = searches_of(study, kind, dict(config))
    found = [Miner(study, networks, kind, config, cores, name).run() for name in searches]
    return joined(found, kind, config["mining"]["merge_overlap"])


def mine_all(
    study: Study, config: Mapping[str, Any], cores: int = 1, networks: StudyFactors | None = None
) -> dict[Kind, Results]:
    networks = networks or build_networks(study, config["network"], cores=cores)
    return {kind: mine(study, config, kind, cores, networks) for kind in KINDS.values()}


class Miner:
    """The stages of one search, which `run` takes in turn and the workflow as jobs. It is across
    the datasets that serve the kind, or `within` the halves of the one so named."""

    def __init__(
        self,
        whole: Study,
        networks: StudyFactors,
        kind: Kind,
        config: Mapping,
        cores: int = 1,
        within: str = ACROSS,
    ) -> None:
        self._kind, self._config, self._cores, self._within = kind, config, cores, within
        serving = whole.serving(kind)
        searched = self._whole = Study(whole.nodes, tuple(whole.datasets[k] for k in serving))
        self._networks = {layer: [networks[layer][k] for k in serving] for layer in networks}
        own: StudyFactors = self._networks
        if within:
            cohort = whole.datasets[whole.names.index(within)]
            searched = Study(whole.nodes, halves(cohort, config["seed"]))
            own = build_networks(searched, config["network"], cores=cores, kind=kind)
            config = {**config, "mining": config["mining"] | {"min_datasets": 2}}
        self._part = searched.part(kind)
        self._layers = study_layers(self._part, stacks_of(own, whole.nodes, kind))
        self._finder = _finder(self._part, kind, config)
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
        layers, resampling = self._real, Resampling(self._part.datasets, self._config["seed"])

        def regrown(number: int) -> list[Module]:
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
        least = self._config["programmes"]["min_stability"]
        whole, layers, search = self._whole, self._layers, finder.search
        if self._within:
            # What recurs in the halves is described as a finding of their whole dataset.
            layers = study_layers(whole.part(kind), stacks_of(self._networks, whole.nodes, kind))
            search, home = replace(search, min_datasets=1), [whole.names.index(self._within)]
            families = [replace(own, datasets=np.array(home)) for own in findings.families]
            findings = Harvest(families, findings.funnel)
        describer = Describer(whole, kind, layers, search, least)
        results = tabulate(describer, kind, finder.failures, findings, nulls, self._cores)
        for step, count in results.funnel[["step", "candidates"]].to_numpy():
            logger.info("%s, %s: %d", f"{kind.name} {self._within}".strip(), step, count)
        return of_search(results, self._within)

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


def _finder(part: Study, kind: Kind, config: Mapping[str, Any]) -> FamilySearch | ProgrammeSearch:
    search = Search.from_settings(config["mining"])
    if not kind.layer:
        return FamilySearch(search)
    own = config["programmes"]
    if own["max_size"] < own["min_size"]:
        raise InputError("The config's programmes.max_size is below min_size. Raise it.")
    search = replace(search, max_size=own["max_size"])
    return ProgrammeSearch(
        search, loci(part.nodes, kind.layer), own["min_size"], own["min_stability"]
    )
