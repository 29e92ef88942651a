"""The steps of mining. The workflow runs each as jobs, and `mine` runs them all in one process."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from cospex.kinds import FAMILIES
from cospex.mining.cores import families_of
from cospex.mining.growth import Grown
from cospex.mining.merge import merge
from cospex.mining.model import Family, Layers, Point, Search, grid_points
from cospex.mining.results import Results
from cospex.mining.search import Findings, grown_modules
from cospex.mining.shuffles import HostShuffle, Scramble, make_layers
from cospex.mining.significance import Nulls
from cospex.mining.tables import tabulate
from cospex.mining.uniform.search import search_uniformly
from cospex.networks.build import build_networks, layer_names, stacks_of
from cospex.networks.sampling import Sampling, sampled_network, sampled_stack
from cospex.networks.stack import Stack
from cospex.profiles.study import Study

logger = logging.getLogger(__name__)
_NULLS: dict[str, type[Scramble | HostShuffle]] = {"recurrence": Scramble, "coupling": HostShuffle}


@dataclass(frozen=True)
class Miner:
    """A study's networks under the config's `mining` settings. Only the uniform start has
    `sampled` ones."""

    layers: Layers
    settings: Mapping[str, Any]
    sampled: Layers | None = None

    @cached_property
    def search(self) -> Search:
        return Search.from_settings(self.settings)

    @property
    def points(self) -> list[Point]:
        return grid_points(self.settings, self.layers.coupled)

    @property
    def can_recur(self) -> bool:
        return len(np.unique(self.layers.groups)) >= self.search.min_datasets

    def modules(self) -> list[Grown]:
        """What all grid points share."""
        wanted = self.search.start == "local" and self.can_recur
        return grown_modules(self.layers, self.search) if wanted else []

    def at_points(self, modules: Iterable[Grown], points: Sequence[Point]) -> list[Findings]:
        if self.sampled and self.can_recur:
            return [search_uniformly(self.layers, self.sampled, p, self.search) for p in points]
        found = [Findings() for _ in points]
        for grown in modules:
            outcomes = families_of(self.layers, grown, points, self.search)
            for findings, outcome in zip(found, outcomes, strict=True):
                findings.add(outcome)
        return found

    def merged(self, found: Iterable[Findings]) -> list[Family]:
        """The distinct families of several grid points, best first."""
        pooled = (family for findings in found for family in findings.families)
        return merge(pooled, self.search.merge_overlap)

    def families(self, modules: Iterable[Grown]) -> list[Family]:
        """The distinct families of the whole grid."""
        return self.merged(self.at_points(modules, self.points))

    def nulls(self, seed: int, shuffles: Sequence[int]) -> Nulls:
        """The families' scores in each numbered shuffle of each kind, by the very same search."""
        nulls: Nulls = {}
        for stream, (kind, null) in enumerate(list(_NULLS.items())[: len(self.layers.stacks)]):
            shufflers = [null(real) for real in (self.layers, self.sampled) if real]
            nulls[kind] = {}
            for number in shuffles:
                logger.info("%s, shuffle %d", kind, number + 1)
                layers, *sampled = (
                    shuffler.draw(np.random.default_rng([seed, stream, number, *b"null"]))
                    for shuffler in shufflers
                )
                miner = Miner(layers, self.settings, *sampled)
                families = miner.families(miner.modules())
                nulls[kind][number] = np.array([getattr(f.scores, kind) for f in families])
        return nulls

    def results(self, study: Study, found: Sequence[Findings], nulls: Nulls) -> Results:
        if not self.can_recur:
            logger.info("The study has fewer independent datasets than mining.min_datasets.")
        funnel: Counter[str] = sum((findings.funnel for findings in found), Counter())
        results = tabulate(study, self.layers, self.merged(found), nulls, funnel, self.search)
        for step, count in results.funnel.itertuples(index=False):
            logger.info("%s: %d", step, count)
        return results


def study_layers(study: Study, stacks: Sequence[Stack]) -> Layers:
    return make_layers(stacks, study.groups, study.nodes.genes["level"].to_numpy())


def miner_in_memory(study: Study, config: Mapping[str, Any]) -> Miner:
    """Build the networks without a store."""
    names, mining = layer_names(study.nodes), config["mining"]
    whole = build_networks(study, config["network"])
    layers = study_layers(study.part(FAMILIES), stacks_of(whole, study.nodes, FAMILIES))
    if mining["start"] != "uniform":
        return Miner(layers, mining)
    sampling, stacks = Sampling(**mining["sampling"]), []
    for layer, stack in zip(names, layers.stacks, strict=True):
        matrices = [
            sampled_network(stack, k, sampling, config["seed"], f"{name}.{layer}")
            for k, name in enumerate(study.names)
        ]
        stacks.append(sampled_stack(stack, matrices))
    return Miner(layers, mining, replace(layers, stacks=tuple(stacks)))


def mine(study: Study, config: Mapping[str, Any]) -> Results:
    """The workflow's tables for a study in memory, under a complete config."""
    miner = miner_in_memory(study, config)
    found = miner.at_points(miner.modules(), miner.points)
    shuffles = range(config["significance"]["shuffles"])
    return miner.results(study.part(FAMILIES), found, miner.nulls(config["seed"], shuffles))
