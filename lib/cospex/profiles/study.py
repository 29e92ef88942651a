"""A study in memory: one index of genes and exons, and every dataset's values on that index."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import compress
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.events.consequences import EFFECTS
from cospex.events.isoforms import Isoforms
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind
from cospex.profiles.stored_rows import Rows, RowsField
from cospex.runtime.arrays import MappedArrays, save_arrays
from cospex.stats.rows import rows_among, standardised

GENE_COLUMNS = ("id", "symbol", "chrom", "tss", "strand", "level", "presence", "band", "length")
EXON_COLUMNS = ("id", "host", "chrom", "start", "end", "strand", "presence", "type")
# Further columns of events, with what stands for unknown. Older profiles have none of them.
DETAILS = {"rival_start": 0, "rival_end": 0} | EFFECTS
_VALUES = ("expression", "inclusion", "host_abundance")
# Format version 1 has none of these.
_SCALARS = ("group", "fitted_terms")
_FLAGS = ("hosts_only", "exons_only")


@dataclass(frozen=True)
class Nodes:
    """The shared index. A node's number is its row, and rows are sorted by id.

    `host` is a row of `genes`. `level` is mean log expression and `presence` a count of
    datasets. Coordinates are 1-based and inclusive, and `band` is a cytoband such as 8q24.3.
    `length` is a gene's longest transcript's. Unknown text is "", and an unknown place or length 0.
    `exons` holds events of any `type`, with the stretch whose inclusion is measured as their
    place. A gene-only study has no rows in it. An MXE, AF or AL has the other form's exon from
    `rival_start` to `rival_end`. `length`, `frame`, `consequence` and `exon_number` are the
    `EFFECTS` of `events.consequences`.

    With `hosts_only`, coupled families are sought among the genes that host an exon. With
    `exons_only`, the genes are not searched. `isoforms` are the hosts', by their ids, if there is
    an annotation. A `part` has none.
    """

    genes: pd.DataFrame
    exons: pd.DataFrame
    hosts_only: bool = False
    exons_only: bool = False
    isoforms: Isoforms | None = None

    def __post_init__(self) -> None:
        if lacking := {name: none for name, none in DETAILS.items() if name not in self.exons}:
            object.__setattr__(self, "exons", self.exons.assign(**lacking))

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
    of samples that regressing out its covariates used up. `quality` has the sheet's `qc_` columns.
    `subjects` has each sample's, or "" if it stands alone. It may be empty if all do. `design` is
    samples x terms, where covariates were regressed out. `norms` has, by layer, the mean and SD
    that stand for each row's own where samples are too few, or NaN.
    """

    name: str
    samples: tuple[str, ...]
    genes: NDArray[np.int32]
    expression: RowsField = RowsField()
    exons: NDArray[np.int32]  # type: ignore[misc]
    inclusion: RowsField = RowsField()
    host_abundance: RowsField = RowsField(kept=False)
    group: str = ""
    fitted_terms: int = 0
    quality: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    subjects: tuple[str, ...] = ()
    design: NDArray[np.float64] | None = None
    norms: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)

    @property
    def subject_names(self) -> tuple[str, ...]:
        return self.subjects or ("",) * len(self.samples)

    def stored(self, name: str) -> Rows:
        """A field of values as rows of the dataset's profile. Without one, it is its own."""
        values = vars(self)[name]
        return values if isinstance(values, Rows) else Rows(values, np.arange(len(values)))

    def rows(self, layer: str) -> Rows:
        """Its expression or inclusion. Only the rows that are asked for are read."""
        return self.stored("expression" if layer == "genes" else "inclusion")

    def values(self, layer: str, nodes: NDArray, standard: bool = False) -> NDArray[np.float64]:
        """Of any nodes, with NaN for an absent one. If `standard`, with mean 0 and SD 1."""
        rows, found = rows_among(getattr(self, layer), nodes)
        own = self.rows(layer)[rows]
        if standard and layer in self.norms:
            means, sds = self.norms[layer][rows].T[..., None]
            own = np.where(np.isnan(means + sds), standardised(own), (own - means) / sds)
        elif standard:
            own = standardised(own)
        values = np.full((len(nodes), len(self.samples)), np.nan)
        values[found] = own
        return values

    def with_samples(self, kept: NDArray[np.bool_]) -> "Dataset":
        return self.changed(
            samples=tuple(compress(self.samples, kept)),
            subjects=tuple(compress(self.subjects, kept)),
            quality={name: own[kept] for name, own in self.quality.items()},
            design=None if self.design is None else self.design[kept],
            **{name: self.stored(name)[:][:, kept] for name in _VALUES},
        )

    def changed(self, **fields: Any) -> "Dataset":
        """As `replace` makes it, but still with its profile, and without reading any values."""
        return Dataset(**vars(self) | fields)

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

    def serving(self, kind: Kind) -> list[int]:
        """The datasets that have each layer of a kind of finding."""
        layers = (
            [kind.layer] if kind.layer else ["genes", "exons"][: 1 + bool(len(self.nodes.exons))]
        )
        has = (all(len(getattr(dataset, layer)) for layer in layers) for dataset in self.datasets)
        return list(compress(range(len(self.datasets)), has))

    def part(self, kind: Kind) -> "Study":
        """The study on the nodes of one kind of finding."""
        genes, datasets = self.nodes.genes_of(kind), []
        for dataset in self.datasets:
            part, kept = dataset, genes[dataset.genes] >= 0
            if (genes < 0).any():
                expression = dataset.stored("expression").among(kept)
                part = part.changed(genes=genes[dataset.genes[kept]], expression=expression)
            if kind == EXPRESSION:
                none = np.empty((0, len(dataset.samples)))
                part = part.changed(exons=part.exons[:0], inclusion=none, host_abundance=none)
            datasets.append(part)
        return Study(self.nodes.part(kind), tuple(datasets))


def _numbered(groups: list[str]) -> NDArray[np.int64]:
    labels = [group or number for number, group in enumerate(groups)]
    return pd.factorize(np.array(labels, dtype=object))[0].astype(np.int64)


def save_study(study: Study, path: str | Path, profiles: Sequence[str] = ()) -> None:
    """Given the files of the `profiles` that it was indexed from, it holds none of their values."""
    arrays: dict[str, Any] = {"names": np.array(study.names, str)}
    arrays |= {flag: getattr(study.nodes, flag) for flag in _FLAGS}
    for layer, table in (("genes", study.nodes.genes), ("exons", study.nodes.exons)):
        for column in table:
            numeric = pd.api.types.is_numeric_dtype(table[column])
            values = table[column].to_numpy()
            arrays[f"{layer}/{column}"] = values if numeric else values.astype(str)
    if study.nodes.isoforms:
        arrays |= {f"isoforms/{name}": own for name, own in vars(study.nodes.isoforms).items()}
    for number, dataset in enumerate(study.datasets):
        own = {name: getattr(dataset, name) for name in ("samples", "genes", "exons", *_SCALARS)}
        own |= {"measures": np.array(list(dataset.quality), str)}
        own |= {"quality": np.reshape(list(dataset.quality.values()), (-1, len(dataset.samples)))}
        own["subjects"] = np.array(dataset.subjects, str)
        if dataset.design is not None:
            own["design"] = dataset.design
        if profiles:
            own["profile"] = os.path.relpath(profiles[number], Path(path).parent)
            own["checksum"] = MappedArrays(profiles[number]).checksum
            own["gene_rows"] = dataset.stored("expression").rows
            own["exon_rows"] = dataset.stored("inclusion").rows
        else:
            own |= {name: getattr(dataset, name) for name in _VALUES}
        arrays |= {f"{number}/{name}": value for name, value in own.items()}
    save_arrays(path, arrays)


def load_nodes(path: str | Path, kind: Kind | None = FAMILIES) -> Nodes:
    """A kind's part, or with None all nodes."""
    stored = MappedArrays(path)
    # Format version 1 has no types. It took every event for a cassette exon.
    exons = {column: stored.get(f"exons/{column}", "SE") for column in EXON_COLUMNS}
    exons |= {name: stored[f"exons/{name}"] for name in DETAILS if f"exons/{name}" in stored}
    # Versions 1 and 2 have no lengths.
    genes = {c: stored.get(f"genes/{c}", 0 if c == "length" else "") for c in GENE_COLUMNS}
    hosts_only, exons_only = (bool(stored.get(flag, False)) for flag in _FLAGS)
    isoforms = None
    if "isoforms/genes" in stored:
        isoforms = Isoforms(*(stored[f"isoforms/{own.name}"] for own in fields(Isoforms)))
    nodes = Nodes(pd.DataFrame(genes), pd.DataFrame(exons), hosts_only, exons_only, isoforms)
    return nodes.part(kind) if kind else nodes


def load_datasets(path: str | Path) -> tuple[Dataset, ...]:
    """Those of the whole study. Their values are mapped, and read only where they are used."""
    stored = MappedArrays(path)
    return tuple(_dataset(stored, number, Path(path)) for number in range(len(stored["names"])))


def load_study(path: str | Path, kind: Kind | None = FAMILIES) -> Study:
    """A kind's part, or with None the whole study."""
    study = Study(load_nodes(path, None), load_datasets(path))
    return study.part(kind) if kind else study


def _dataset(stored: MappedArrays, number: int, path: Path) -> Dataset:
    def own(name: str) -> Any:
        return stored[f"{number}/{name}"]

    if f"{number}/profile" in stored:
        profile = _profile(path.parent / own("profile").item(), own("checksum").item())
        hosts, rows = profile["hosts"], own("exon_rows")
        values: list[Any] = [
            Rows(profile["expression"], own("gene_rows")),
            Rows(profile["inclusion"], rows, hosts),
            Rows(profile["host_abundance"], hosts[rows]),
        ]
    else:
        values = [own(name) for name in _VALUES]
    measures = stored.get(f"{number}/measures", np.array([])).tolist()
    return Dataset(
        stored["names"][number].item(),
        tuple(own("samples").tolist()),
        genes=own("genes"),
        exons=own("exons"),
        **dict(zip(_VALUES, values, strict=True)),
        **{name: own(name).item() for name in _SCALARS if f"{number}/{name}" in stored},
        quality={name: own("quality")[row] for row, name in enumerate(measures)},
        subjects=tuple(stored.get(f"{number}/subjects", np.array([])).tolist()),
        design=stored.get(f"{number}/design"),
    )


def _profile(path: Path, checksum: str) -> MappedArrays:
    if not is_zipfile(path) or (profile := MappedArrays(path)).checksum != checksum:
        raise InputError(
            f"{path} is missing, damaged or of another run. Write it again with `cospex run`."
        )
    return profile
