"""The steps of mining. The workflow runs each as jobs, and `mine` runs them all in one process."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.mining.merge import merge
from cospex.mining.model import Family, Layers, Search, grid_points, make_layers
from cospex.mining.results import Results
from cospex.mining.search import Findings, Starts, gene_modules, search_locally, search_uniformly
from cospex.mining.significance import like_genes, shuffled
from cospex.mining.starts import edge_starts
from cospex.mining.tables import tabulate
from cospex.networks.build import build_stack, layer_groups, sample_stack
from cospex.networks.stack import open_stack
from cospex.profiles.study import Nodes, Study

logger = logging.getLogger(__name__)
_SHUFFLE_STREAM = 2


def open_layers(nodes: Nodes, genes: Sequence[str | Path], exons: Sequence[str | Path]) -> Layers:
    """Map stored networks, given in the study's order of datasets."""
    return make_layers(
        open_stack(genes, layer_groups(nodes, "genes")),
        open_stack(exons, layer_groups(nodes, "exons")) if exons else None,
    )


@dataclass(frozen=True)
class Miner:
    """A study's networks under the config's `mining` settings. Only the uniform start reads
    `sampled`."""

    layers: Layers
    sampled: Layers
    settings: Mapping[str, Any]

    @property
    def search(self) -> Search:
        return Search.from_settings(self.settings)

    @property
    def points(self) -> list[tuple[float, float]]:
        return grid_points(self.settings, self.layers.exons is not None)

    @property
    def can_recur(self) -> bool:
        return self.layers.genes.n_datasets >= self.search.min_datasets

    def modules(self) -> list[NDArray[np.int64]]:
        """The starts that all shuffles share."""
        wanted = self.search.start == "local" and self.layers.exons is not None
        return gene_modules(self.layers, self.search) if wanted and self.can_recur else []

    def cliques(self) -> NDArray[np.int64]:
        """The starts that all grid points share."""
        return edge_starts(self.layers) if self.search.start == "local" else np.zeros(0, np.int64)

    def at_point(self, starts: Starts, point: tuple[float, float]) -> Findings:
        if not self.can_recur:
            logger.info("The study has fewer datasets than mining.min_datasets.")
            return Findings()
        if self.search.start == "local":
            found = search_locally(self.layers, starts, point, self.search)
        else:
            found = search_uniformly(self.layers, self.sampled, point, self.search)
        logger.info("lambda %g, mu %g: %d clusters", *point, len(found.families))
        return found

    def merged(self, found: Iterable[Findings]) -> list[Family]:
        """The distinct families of several grid points, best first."""
        pooled = (family for findings in found for family in findings.families)
        return merge(pooled, self.search.merge_overlap)

    def families(self, starts: Starts) -> list[Family]:
        """The distinct families of the whole grid."""
        return self.merged(self.at_point(starts, point) for point in self.points)

    def null_scores(
        self, modules: list[NDArray[np.int64]], level: NDArray, seed: int, shuffles: Iterable[int]
    ) -> dict[int, NDArray[np.float64]]:
        """The families' scores in each numbered shuffle, after the very same search."""
        groups, scores = like_genes(self.layers, level), {}
        for number in shuffles:
            logger.info("shuffle %d", number + 1)
            layers, sampled = (
                shuffled(real, groups, np.random.default_rng([seed, _SHUFFLE_STREAM, number]))
                for real in (self.layers, self.sampled)
            )
            miner = Miner(layers, sampled, self.settings)
            families = miner.families(Starts(miner.cliques(), modules))
            scores[number] = np.array([family.score for family in families])
        return scores

    def results(
        self, study: Study, found: Sequence[Findings], null_scores: Mapping[int, NDArray]
    ) -> Results:
        results = tabulate(
            study,
            self.layers,
            self.merged(found),
            [null_scores[number] for number in sorted(null_scores)],
            sum((findings.funnel for findings in found), Counter()),
            self.search,
        )
        for step, count in results.funnel.itertuples(index=False):
            logger.info("%s: %d", step, count)
        return results


def miner_in_memory(study: Study, config: Mapping[str, Any]) -> Miner:
    """Build the networks without a store. They take a byte for each pair of nodes and dataset."""
    names = ("genes", "exons") if len(study.nodes.exons) else ("genes",)
    stacks = {name: build_stack(study, name, config["network"]) for name in names}
    layers = sampled = make_layers(stacks["genes"], stacks.get("exons"))
    if config["mining"]["start"] == "uniform":
        thinned = {
            name: sample_stack(
                stack, study.names, name, config["mining"]["sampling"], config["seed"]
            )
            for name, stack in stacks.items()
        }
        sampled = make_layers(thinned["genes"], thinned.get("exons"))
    return Miner(layers, sampled, config["mining"])


def mine(study: Study, config: Mapping[str, Any]) -> Results:
    """The workflow's tables for a study in memory, under a complete config."""
    miner = miner_in_memory(study, config)
    starts = Starts(miner.cliques(), miner.modules())
    found = [miner.at_point(starts, point) for point in miner.points]
    level = study.nodes.genes["level"].to_numpy()
    shuffles = range(config["significance"]["shuffles"])
    return miner.results(
        study, found, miner.null_scores(starts.modules, level, config["seed"], shuffles)
    )
