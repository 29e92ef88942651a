"""A study in memory: one index of genes and exons, and every dataset's values on that index."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.files import atomic
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind

GENE_COLUMNS = ("id", "symbol", "chrom", "tss", "strand", "level", "presence", "band")
EXON_COLUMNS = ("id", "host", "chrom", "start", "end", "strand", "presence", "type")
_ARRAYS = ("genes", "expression", "exons", "inclusion", "host_abundance")
# Format version 1 has none of these.
_SCALARS = ("group", "fitted_terms")
_FLAGS = ("hosts_only", "exons_only")


@dataclass(frozen=True)
class Nodes:
    """The shared index. A node's number is its row, and rows are sorted by id.

    `host` is a row of `genes`. `level` is mean log expression and `presence` a count of
    datasets. Coordinates are 1-based and inclusive, and `band` is a cytoband such as 8q24.3.
    Unknown text is "" and an unknown place 0.
    `exons` holds events of any `type`, with the stretch whose inclusion is measured as their
    place. A gene-only study has no rows in it.

    With `hosts_only`, coupled families are sought among the genes that host an exon. With
    `exons_only`, the genes are not searched.
    """

    genes: pd.DataFrame
    exons: pd.DataFrame
    hosts_only: bool = False
    exons_only: bool = False

    @property
    def hosts(self) -> NDArray[np.int32]:
        return self.exons["host"].to_numpy(np.int32, copy=True)

    def genes_of(self, kind: Kind) -> NDArray[np.int32]:
        """Each gene's number in a kind's `part`, or -1."""
        kept = np.ones(len(self.genes), bool)
        if len(self.exons) and (kind == SPLICING or (kind == FAMILIES and self.hosts_only)):
            kept = np.bincount(self.hosts, minlength=len(kept)) > 0
        return np.where(kept, kept.cumsum() - 1, -1).astype(np.int32)

    def part(self, kind: Kind) -> "Nodes":
        """The nodes among which findings of a kind are sought. Exons keep their numbers."""
        numbers = self.genes_of(kind)
        exons = self.exons.assign(host=numbers[self.hosts])
        return Nodes(
            self.genes[numbers >= 0].reset_index(drop=True),
            exons[:0] if kind == EXPRESSION else exons,
            exons_only=kind == SPLICING or (kind == FAMILIES and self.exons_only),
        )


@dataclass(frozen=True)
class Dataset:
    """The nodes present in one dataset, as ascending node numbers, and their values by sample.

    Missing values are NaN. `host_abundance` is each exon's host on a linear scale. Datasets of
    one `group` are not independent, and one without stands alone. `fitted_terms` is the number
    of samples that regressing out its covariates used up.
    """

    name: str
    samples: tuple[str, ...]
    genes: NDArray[np.int32]
    expression: NDArray[np.float64]
    exons: NDArray[np.int32]
    inclusion: NDArray[np.float64]
    host_abundance: NDArray[np.float64]
    group: str = ""
    fitted_terms: int = 0

    def renumbered(self, genes: NDArray, exons: NDArray) -> "Dataset":
        """With gene g as `genes[g]`, and exon e as `exons[e]`. Those that get -1 are left out."""

        def arrange(numbers: NDArray) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
            distinct, rows = np.unique(numbers, return_index=True)
            return distinct[distinct >= 0].astype(np.int32), rows[distinct >= 0]

        gene_numbers, gene_rows = arrange(genes[self.genes])
        exon_numbers, exon_rows = arrange(exons[self.exons])
        return replace(
            self,
            genes=gene_numbers,
            expression=self.expression[gene_rows],
            exons=exon_numbers,
            inclusion=self.inclusion[exon_rows],
            host_abundance=self.host_abundance[exon_rows],
        )


@dataclass(frozen=True)
class Study:
    """Datasets are sorted by name, so that the order of the sheet changes nothing."""

    nodes: Nodes
    datasets: tuple[Dataset, ...]

    @property
    def names(self) -> list[str]:
        return [dataset.name for dataset in self.datasets]

    @property
    def groups(self) -> NDArray[np.int64]:
        """Each dataset's group, numbered from 0 in order of appearance."""
        return _numbered([dataset.group for dataset in self.datasets])

    def part(self, kind: Kind) -> "Study":
        """The study on the nodes of one kind of finding."""
        genes, datasets = self.nodes.genes_of(kind), []
        for dataset in self.datasets:
            part, kept = dataset, genes[dataset.genes] >= 0
            if (genes < 0).any():
                expression = dataset.expression[kept]
                part = replace(part, genes=genes[dataset.genes[kept]], expression=expression)
            if kind == EXPRESSION:
                part = replace(part, **{name: getattr(part, name)[:0] for name in _ARRAYS[2:]})
            datasets.append(part)
        return Study(self.nodes.part(kind), tuple(datasets))


def _numbered(groups: list[str]) -> NDArray[np.int64]:
    labels = [group or number for number, group in enumerate(groups)]
    return pd.factorize(np.array(labels, dtype=object))[0].astype(np.int64)


def save_study(study: Study, path: str | Path) -> None:
    arrays = {"names": np.array(study.names)}
    arrays |= {flag: getattr(study.nodes, flag) for flag in _FLAGS}
    for layer, table in (("genes", study.nodes.genes), ("exons", study.nodes.exons)):
        for column in table:
            numeric = pd.api.types.is_numeric_dtype(table[column])
            values = table[column].to_numpy()
            arrays[f"{layer}/{column}"] = values if numeric else values.astype(str)
    for number, dataset in enumerate(study.datasets):
        arrays[f"{number}/samples"] = np.array(dataset.samples)
        arrays |= {f"{number}/{field}": getattr(dataset, field) for field in _ARRAYS + _SCALARS}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_names(path: str | Path) -> list[str]:
    with np.load(path) as stored:
        return stored["names"].tolist()


def load_groups(path: str | Path) -> NDArray[np.int64]:
    """`Study.groups`, without reading any values."""
    with np.load(path) as stored:
        return _numbered([str(stored.get(f"{k}/group", "")) for k in range(len(stored["names"]))])


def load_nodes(path: str | Path, kind: Kind | None = FAMILIES) -> Nodes:
    """A kind's part, or with None all nodes."""
    with np.load(path) as stored:
        # Format version 1 has no types. It took every event for a cassette exon.
        exons = {column: stored.get(f"exons/{column}", "SE") for column in EXON_COLUMNS}
        nodes = Nodes(
            genes=pd.DataFrame(
                {column: stored.get(f"genes/{column}", "") for column in GENE_COLUMNS}
            ),
            exons=pd.DataFrame(exons),
            **{flag: bool(stored.get(flag, False)) for flag in _FLAGS},
        )
    return nodes.part(kind) if kind else nodes


def load_dataset(path: str | Path, name: str) -> Dataset:
    """Read one dataset and none of the others."""
    with np.load(path) as stored:
        return _dataset(stored, name)


def load_study(path: str | Path, kind: Kind | None = FAMILIES) -> Study:
    """A kind's part, or with None the whole study."""
    with np.load(path) as stored:
        datasets = tuple(_dataset(stored, name) for name in stored["names"].tolist())
    study = Study(load_nodes(path, None), datasets)
    return study.part(kind) if kind else study


def _dataset(stored: np.lib.npyio.NpzFile, name: str) -> Dataset:
    number = stored["names"].tolist().index(name)
    arrays: dict[str, Any] = {field: stored[f"{number}/{field}"] for field in _ARRAYS}
    keys = {field: f"{number}/{field}" for field in _SCALARS}
    scalars = {field: stored[key].item() for field, key in keys.items() if key in stored}
    return Dataset(name, tuple(stored[f"{number}/samples"].tolist()), **arrays, **scalars)
