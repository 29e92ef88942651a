"""From a study and its networks to the tables of each kind of finding."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cospex.errors import InputError
from cospex.kinds import FAMILIES, KINDS, Kind, kinds_of
from cospex.mining.families import FamilySearch
from cospex.mining.model import Layers, Search, grid_points
from cospex.mining.programmes import ProgrammeSearch
from cospex.mining.results import Results, no_results
from cospex.mining.search import Harvest
from cospex.mining.significance.nulls import Shuffling
from cospex.mining.significance.shuffles import make_layers
from cospex.mining.significance.stability import Resampling
from cospex.mining.tables.describe import Describer
from cospex.mining.tables.places import loci
from cospex.mining.tables.tabulate import tabulate
from cospex.networks.build import StudyFactors, build_networks, layer_names, stacks_of
from cospex.networks.sampling import Sampling, sampled_network, sampled_stack
from cospex.networks.stack import Stack
from cospex.profiles.study import Study

logger = logging.getLogger(__name__)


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
    networks = networks or build_networks(study, config["network"])
    part, search = study.part(kind), Search.from_settings(config["mining"])
    layers = study_layers(part, stacks_of(networks, study.nodes, kind))
    shuffling = Shuffling(config["seed"], config["significance"]["shuffles"], cores)
    finder, views, findings = _finder(part, kind, search, config), [layers], Harvest()
    if len(np.unique(layers.groups)) < search.min_datasets:
        logger.info("The study has fewer independent datasets than mining.min_datasets.")
    else:
        if not kind.layer and search.start == "uniform":
            views.append(_sampled(part, layers, config))
        findings = finder.findings(views, Resampling(part.datasets, config["seed"], cores), cores)
    nulls = shuffling.nulls(views, finder.families, findings.families)
    describer = Describer(study, kind, layers, finder.search, config["programmes"]["min_stability"])
    results = tabulate(describer, kind, finder.failures, findings, nulls, cores)
    for step, count in results.funnel.itertuples(index=False):
        logger.info("%s, %s: %d", kind.name, step, count)
    return results


def mine_all(
    study: Study, config: Mapping[str, Any], cores: int = 1, networks: StudyFactors | None = None
) -> dict[Kind, Results]:
    networks = networks or build_networks(study, config["network"])
    return {kind: mine(study, config, kind, cores, networks) for kind in KINDS.values()}


def _finder(
    part: Study, kind: Kind, search: Search, config: Mapping[str, Any]
) -> FamilySearch | ProgrammeSearch:
    if not kind.layer:
        return FamilySearch(search, grid_points(config["mining"], len(part.nodes.exons) > 0))
    own = config["programmes"]
    if own["max_size"] < own["min_size"]:
        raise InputError("The config's programmes.max_size is below min_size. Raise it.")
    search = replace(search, max_size=own["max_size"])
    return ProgrammeSearch(
        search, loci(part.nodes, kind.layer), own["min_size"], own["min_stability"]
    )


def _sampled(part: Study, layers: Layers, config: Mapping[str, Any]) -> Layers:
    sampling, stacks = Sampling(**config["mining"]["sampling"]), []
    for layer, stack in zip(layer_names(part.nodes), layers.stacks, strict=True):
        matrices = [
            sampled_network(stack, k, sampling, config["seed"], f"{name}.{layer}")
            for k, name in enumerate(part.names)
        ]
        stacks.append(sampled_stack(stack, matrices))
    return replace(layers, stacks=tuple(stacks))
