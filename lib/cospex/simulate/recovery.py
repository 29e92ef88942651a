"""How well the cores that were found match the modules that were planted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.profiles.study import Study
from cospex.runtime.files import split_list
from cospex.simulate.modules import Module

RECOVERED = 0.7
RELATED = 0.3


@dataclass(frozen=True)
class NodeSets:
    """Node and dataset numbers. A method that sees genes only has no exons."""

    genes: Collection[int]
    exons: Collection[int] = ()
    datasets: Collection[int] = ()


@dataclass(frozen=True)
class Recovery:
    """For each module its closest core, and for each core whether it is near no module."""

    recovered: NDArray[np.bool_]
    closest: NDArray[np.int64]
    false: NDArray[np.bool_]
    dataset_jaccards: list[float]


def cores_of(families: pd.DataFrame, study: Study) -> list[NodeSets]:
    """The rows of `families.tsv` as numbers."""
    indexes = [
        pd.Index(ids) for ids in (study.nodes.genes["id"], study.nodes.exons["id"], study.names)
    ]
    return [
        NodeSets(
            *(ids.get_indexer(split_list(cell)) for ids, cell in zip(indexes, row, strict=True))
        )
        for row in families[["genes", "exons", "datasets"]].to_numpy()
    ]


def jaccard(one: Collection, other: Collection) -> float:
    return len(set(one) & set(other)) / len(set(one) | set(other))


def recovery(cores: Sequence[NodeSets], modules: Sequence[Module]) -> Recovery:
    """A core's likeness to a module is the Jaccard index in the layer where that is lower."""
    likeness = np.zeros((len(modules), len(cores)))
    for row, module in enumerate(modules):
        for column, core in enumerate(cores):
            of_exons = jaccard(core.exons, module.exons) if len(core.exons) else 1
            likeness[row, column] = min(jaccard(core.genes, module.genes), of_exons)
    recovered = likeness.max(axis=1, initial=0) >= RECOVERED
    closest = likeness.argmax(axis=1) if cores else np.zeros(len(modules), np.int64)
    return Recovery(
        recovered,
        closest,
        likeness.max(axis=0, initial=0) < RELATED,
        [
            jaccard(cores[closest[row]].datasets, modules[row].gene_datasets)
            for row in np.flatnonzero(recovered).tolist()
        ],
    )
