"""The networks that queries run on: a study's, or a user's own edge lists."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.files import read_result
from cospex.networks.build import layer_groups
from cospex.networks.stack import Stack, stack_networks
from cospex.networks.store import Network, open_network
from cospex.paths import NETWORK_FILE, STUDY_FILE, file_key
from cospex.profiles.study import Nodes, load_dataset, load_names, load_nodes
from cospex.query.growth import Background, background
from cospex.query.null import strata_of

DROPPED_FILE = "results/profiles/dropped.tsv"
FAMILIES_FILE = "results/families.tsv"


@dataclass(frozen=True)
class Layer:
    """`nodes` has the columns id, symbol and host. An exon's symbol is its host's.

    Nulls exchange nodes of one of `strata`, which is datasets x nodes.
    """

    stack: Stack
    nodes: pd.DataFrame
    strata: NDArray[np.int64]

    @cached_property
    def background(self) -> Background:
        return background(self.stack)


@dataclass(frozen=True)
class Networks:
    """`layers` has `genes` and perhaps `exons`, or for edge lists `nodes`.

    `host_strata` sorts genes by expression and number of exons. `dropped` and `families` are
    the study's tables of those names, if it has them.
    """

    datasets: Sequence[str]
    layers: Mapping[str, Layer]
    host_strata: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    dropped: pd.DataFrame | None = None
    families: pd.DataFrame | None = None


def study_networks(
    nodes: Nodes,
    datasets: Sequence[str],
    stacks: Mapping[str, Stack],
    dropped: pd.DataFrame | None = None,
    families: pd.DataFrame | None = None,
) -> Networks:
    """The networks of a study in memory. `stacks` has `genes`, and may have `exons`."""
    genes, levels = nodes.genes, strata_of(nodes.genes["level"].to_numpy())
    layers = {}
    for name, stack in stacks.items():
        table = genes[["id", "symbol"]].iloc[stack.groups].reset_index(drop=True).assign(host="")
        if name == "exons":
            table = table.assign(host=table["id"], id=nodes.exons["id"].to_numpy())
        layers[name] = Layer(stack, table, np.where(stack.rows >= 0, levels[stack.groups], -1))
    hosted = np.bincount(nodes.hosts, minlength=len(genes))
    host_strata = 4 * levels + np.digitize(hosted, [1, 2, 4])
    return Networks(datasets, layers, host_strata, dropped, families)


def open_study(study: str | Path, with_families: bool = True) -> Networks:
    """Map the built networks of a study folder."""
    folder = Path(study)
    if not (folder / STUDY_FILE).is_file():
        raise _unbuilt(folder, f"{folder / STUDY_FILE} does not exist")
    nodes, datasets = load_nodes(folder / STUDY_FILE), load_names(folder / STUDY_FILE)
    stacks = {}
    for layer in ("genes", "exons") if len(nodes.exons) else ("genes",):
        networks = [_current_network(folder, name, layer) for name in datasets]
        stacks[layer] = stack_networks(networks, layer_groups(nodes, layer))
    dropped = _table(folder, DROPPED_FILE, ["layer", "id", "symbol", "reason"])
    families = (
        _table(folder, FAMILIES_FILE, ["family", "genes", "exons"]) if with_families else None
    )
    return study_networks(nodes, datasets, stacks, dropped, families)


def _current_network(folder: Path, dataset: str, layer: str) -> Network:
    path = folder / NETWORK_FILE.format(key=file_key(dataset), layer=layer)
    if not path.is_file():
        raise _unbuilt(folder, f"{path} does not exist")
    network = open_network(path)
    # An interrupted run can leave new profiles beside old networks, whose numbers mean other nodes.
    if not np.array_equal(
        network.nodes, getattr(load_dataset(folder / STUDY_FILE, dataset), layer)
    ):
        raise _unbuilt(folder, f"{path} is out of date")
    return network


def _unbuilt(folder: Path, problem: str) -> InputError:
    command = f"cospex run {shlex.quote(str(folder))} --cores 2 networks"
    return InputError(f"{problem}. Build the networks with `{command}`.")


def _table(folder: Path, name: str, text: Sequence[str]) -> pd.DataFrame | None:
    return read_result(folder / name, text) if (folder / name).is_file() else None
