"""The networks that queries run on: a study's, or a user's own edge lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.kinds import KINDS
from cospex.mining.model import Layers
from cospex.mining.significance.shuffles import make_layers
from cospex.networks.build import StudyFactors, build_networks, layer_hosts
from cospex.networks.factors import FactorStack
from cospex.networks.stack import Stack
from cospex.networks.store import stored_networks
from cospex.paths import ResultPaths
from cospex.profiles.study import Study
from cospex.query.names import node_table
from cospex.query.stored import finding_table, open_profiles
from cospex.runtime.freshness import find_results
from cospex.runtime.settings import settings_used


@dataclass(frozen=True)
class Layer:
    """One layer as the search takes it. `nodes` has the columns id, symbol and host, and an
    exon's symbol is its host's."""

    alone: Layers
    nodes: pd.DataFrame

    @property
    def stack(self) -> Stack:
        return self.alone.stacks[0]


@dataclass(frozen=True)
class Networks:
    """`layers` has `genes`, `exons` or both, or for edge lists `nodes`.

    `dropped` and `families` are the study's tables of those names, if it has them, and `programmes`
    has the rows of both layers' families.tsv.
    """

    datasets: Sequence[str]
    layers: Mapping[str, Layer]
    study: Study | None = None
    dropped: pd.DataFrame | None = None
    families: pd.DataFrame | None = None
    programmes: pd.DataFrame | None = None


def study_networks(study: Study, stacks: Mapping[str, Stack]) -> Networks:
    """The networks of a study in memory, from a stack for each layer."""
    level = study.nodes.genes["level"].to_numpy()
    layers = {
        name: Layer(make_layers([stack], study.groups, level), node_table(study.nodes, name))
        for name, stack in stacks.items()
    }
    return Networks(study.names, layers, study)


def whole_networks(whole: Study, factors: StudyFactors) -> Networks:
    """Those of all expressed genes, whichever of them families are sought among."""
    stacks = {}
    for layer, networks in factors.items():
        hosts = layer_hosts(whole.nodes, layer)
        numbers = np.arange(len(hosts), dtype=np.int32)
        stacks[layer] = FactorStack([each.factors(numbers, hosts) for each in networks], hosts)
    return study_networks(whole, stacks)


def open_study(
    study: str | Path, with_families: bool = True, results: str | Path | None = None
) -> Networks:
    """Open the networks of a study folder. `results` stands for the config's folder of results."""
    folder = Path(study)
    paths = find_results(folder, results)
    whole, dropped = open_profiles(folder, paths)
    networks = replace(whole_networks(whole, study_factors(folder, paths, whole)), dropped=dropped)
    if not with_families:
        return networks
    families, *programmes = (finding_table(folder, paths, kind) for kind in KINDS.values())
    found = [table for table in programmes if table is not None]
    return replace(networks, families=families, programmes=pd.concat(found) if found else None)


def study_factors(folder: Path, results: ResultPaths, study: Study) -> StudyFactors:
    """From the store if that fits the profiles, which otherwise give all that a reader needs."""
    if networks := stored_networks(folder, results, study):
        return networks
    return build_networks(study, settings_used(folder, results)["network"], starts=False)
