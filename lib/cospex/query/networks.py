"""The networks that queries run on: a study's, or a user's own edge lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cospex.files import read_result
from cospex.finished import find_results, require_whole
from cospex.kinds import FAMILIES
from cospex.mining.model import Layers
from cospex.mining.pipeline import study_layers
from cospex.networks.build import StudyFactors, build_networks, stacks_of
from cospex.networks.stack import Stack
from cospex.networks.store import stored_networks
from cospex.paths import ResultPaths
from cospex.profiles.study import Study, load_study
from cospex.settings import settings_used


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
    """`layers` has `genes` and perhaps `exons`, or for edge lists `nodes`.

    `dropped` and `families` are the study's tables of those names, if it has them.
    """

    datasets: Sequence[str]
    layers: Mapping[str, Layer]
    study: Study | None = None
    dropped: pd.DataFrame | None = None
    families: pd.DataFrame | None = None


def study_networks(
    study: Study,
    stacks: Mapping[str, Stack],
    dropped: pd.DataFrame | None = None,
    families: pd.DataFrame | None = None,
) -> Networks:
    """The networks of a study in memory. `stacks` has `genes`, and may have `exons`."""
    layers, genes = {}, study.nodes.genes[["id", "symbol"]]
    for name, stack in stacks.items():
        table = genes.iloc[stack.hosts].reset_index(drop=True).assign(host="")
        if name == "exons":
            table = table.assign(host=table["id"], id=study.nodes.exons["id"].to_numpy())
        layers[name] = Layer(study_layers(study, [stack]), table)
    return Networks(study.names, layers, study, dropped, families)


def open_study(
    study: str | Path, with_families: bool = True, results: str | Path | None = None
) -> Networks:
    """Open the networks of a study folder. `results` stands for the config's folder of results."""
    folder = Path(study)
    paths = find_results(folder, results)
    require_whole(folder, paths, [paths.study], "networks")
    whole = load_study(folder / paths.study, None)
    values, networks = whole.part(FAMILIES), study_factors(folder, paths, whole)
    stacks = dict(zip(networks, stacks_of(networks, whole.nodes, FAMILIES), strict=True))

    def table(name: str, text: Sequence[str], target: str) -> pd.DataFrame | None:
        if not (folder / paths.table(name)).is_file():
            return None
        require_whole(folder, paths, [paths.table(name)], target)
        return read_result(folder / paths.table(name), text)

    dropped = table("profiles/dropped", ["layer", "id", "symbol", "reason"], "networks")
    families = (
        table("families", ["family", "genes", "exons"], "families") if with_families else None
    )
    return study_networks(values, stacks, dropped, families)


def study_factors(folder: Path, results: ResultPaths, study: Study) -> StudyFactors:
    """From the store if that fits the profiles, which otherwise give all that a reader needs."""
    if networks := stored_networks(folder, results, study):
        return networks
    return build_networks(study, settings_used(folder, results)["network"], starts=False)
