"""The findings' cores as node and dataset numbers, which the tables give as ids."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.mining.results import Results
from cospex.profiles.study import Nodes, Study
from cospex.runtime.files import split_list


@dataclass(frozen=True)
class Members:
    """A core's nodes in one layer, with their columns of members.tsv."""

    nodes: NDArray[np.intp]
    membership: NDArray[np.float64]
    signs: NDArray[np.int64]
    stability: NDArray[np.float64]

    def take(self, rows: NDArray) -> "Members":
        return Members(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Core:
    """`layers` has `genes`, `exons` or both. `datasets` are the active."""

    family: str
    layers: dict[str, Members]
    datasets: NDArray[np.intp]


def gene_labels(nodes: Nodes) -> NDArray[np.object_]:
    """Each gene's symbol, or its id if it has none."""
    symbols = nodes.genes["symbol"]
    return symbols.where(symbols != "", nodes.genes["id"]).to_numpy(object)


def typed(name: str, kind: str) -> str:
    """An event's name, with its type unless that is a cassette exon or the name shows it."""
    return name if kind == "SE" or re.search(f"(^|[:_]){kind}($|[:_])", name) else f"{name}|{kind}"


def exon_labels(nodes: Nodes) -> list[str]:
    """Each exon's typed id, with its host's symbol in place of the host's id or else after it."""
    ids, labels = nodes.genes["id"].to_numpy()[nodes.hosts], gene_labels(nodes)[nodes.hosts]
    names = map(typed, nodes.exons["id"], nodes.exons["type"])
    return [
        label + exon.removeprefix(host) if exon.startswith(host) else f"{exon} ({label})"
        for exon, host, label in zip(names, ids, labels, strict=True)
    ]


def find_cores(study: Study, results: Results) -> list[Core]:
    """A core for each row of `results.families`, of any kind, in the numbers of `study`: the
    whole, or that kind's part."""
    by_layer = {}
    for layer in ("genes", "exons"):
        table = results.members[results.members["layer"] == layer.removesuffix("s")]
        everyone = Members(
            _numbers(pd.Index(getattr(study.nodes, layer)["id"]), table["id"].tolist()),
            table["membership"].to_numpy(float),
            table["sign"].to_numpy(np.int64),
            table["stability"].to_numpy(float),
        )
        groups = table.groupby("family").indices
        by_layer[layer] = {family: everyone.take(rows) for family, rows in groups.items()}
    names = pd.Index(study.names)
    return [
        Core(
            family,
            {layer: members[family] for layer, members in by_layer.items() if family in members},
            _numbers(names, split_list(datasets)),
        )
        for family, datasets in results.families[["family", "datasets"]].to_numpy()
    ]


def heaviness_grid(results: Results, datasets: list[str], layer: str) -> NDArray[np.float64]:
    """activity.tsv as families x datasets."""
    column = f"{layer.removesuffix('s')}_heaviness"
    grid = results.activity.pivot(index="family", columns="dataset", values=column)
    return grid.reindex(index=results.families["family"], columns=datasets).to_numpy(float)


def _numbers(known: pd.Index, names: list[str]) -> NDArray[np.intp]:
    numbers = known.get_indexer(names)
    if (numbers < 0).any():
        raise InputError(
            f"families.tsv names `{names[numbers.argmin()]}`, which the study's profiles do "
            "not hold, so the two are from different runs. Run the workflow again."
        )
    return numbers
