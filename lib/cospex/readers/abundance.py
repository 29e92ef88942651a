"""Read transcript or gene abundances as each quantifier writes them."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.readers.annotation import feature_lines, gtf_attributes
from cospex.readers.headers import (
    counts_with_header,
    with_sample_names,
    without_gct_metadata,
    without_units,
)
from cospex.readers.ids import NO_NAME, unversioned
from cospex.readers.matrix import SYMBOL_KEYS, frame_matrix, read_matrix
from cospex.readers.numbers import open_values, read_numbers
from cospex.readers.sample_files import sample_names
from cospex.readers.table import Table, first_few
from cospex.readers.unlisted import align_samples


@dataclass(frozen=True)
class Abundance:
    """Features by samples. `scale` and `level` are empty where the format does not tell."""

    values: pd.DataFrame
    source: str
    format: str = "matrix"
    scale: str = ""
    level: str = ""
    symbols: dict[str, str] = field(default_factory=dict)
    lengths: pd.Series | None = None
    samples: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Layout:
    """A file of one sample: the keys of its id and value columns, and others that mark it."""

    format: str
    level: str
    id: str
    value: str
    marks: tuple[str, ...]


_LAYOUTS = (
    _Layout("salmon", "", "name", "tpm", ("numreads",)),
    _Layout("kallisto", "transcripts", "target_id", "tpm", ("est_counts",)),
    _Layout("rsem", "transcripts", "transcript_id", "tpm", ("expected_count",)),
    _Layout("rsem", "genes", "gene_id", "tpm", ("expected_count",)),
    _Layout("stringtie", "transcripts", "t_name", "fpkm", ("t_id",)),
    _Layout("stringtie", "genes", "gene_id", "tpm", ("coverage", "fpkm")),
    _Layout("cufflinks", "", "tracking_id", "fpkm", ("fpkm_conf_lo",)),
    _Layout("gdc", "genes", "gene_id", "tpm_unstranded", ("stranded_first",)),
)


def read_abundance(
    paths: Sequence[Path],
    format: str = "",
    wanted: Collection[str] | None = None,
    scale: str = "",
    of_genes: bool = False,
) -> Abundance:
    """Read one matrix, or a file for each sample. `wanted` limits the samples that are read.

    `scale` is the sheet's, and chooses among the units of a table that has several. A matrix
    `of_genes` keeps rows whose symbol is repeated or missing.
    """
    if len(paths) == 1:
        return _read_file(paths[0], format, wanted, scale, not of_genes)
    files = dict(zip(sample_names(paths), paths, strict=True))
    chosen = [name for name in files if wanted is None or name in wanted] or list(files)[:1]
    return replace(
        _join({name: files[name] for name in chosen}, format, scale), samples=tuple(files)
    )


def frame_abundance(
    frame: pd.DataFrame, source: str, wanted: Collection[str] | None, scale: str
) -> Abundance:
    """As `read_abundance` reads a matrix of genes."""
    matrix = frame_matrix(frame, source, wanted, scale, unique=False)
    return Abundance(
        matrix.values,
        source,
        symbols=_symbols(matrix.labels),
        samples=matrix.samples,
        passed_over=matrix.passed_over,
    )


def _read_file(
    path: Path, format: str, wanted: Collection[str] | None, scale: str, unique: bool = True
) -> Abundance:
    if format in ("", "stringtie") and ".gtf" in path.suffixes:
        return _read_stringtie_gtf(path)
    table = counts_with_header(open_values(path))
    for layout in _LAYOUTS:
        marked = format == layout.format if format else table.has(*layout.marks)
        if marked and table.has(layout.id, layout.value):
            return _read_sample(table, layout)
    for layout in _LAYOUTS:
        if format == layout.format:
            raise InputError(
                f"{path} lacks the columns `{layout.id}` and `{layout.value}` of {format}. "
                "Mend the sheet's `format`, or leave it empty."
            )
    if format != "matrix":
        _refuse_other_tables(table)
    return _read_matrix(table, format or _matrix_format(table), wanted, scale, unique)


def _read_sample(table: Table, layout: _Layout) -> Abundance:
    labels = [
        table.column(key)
        for key in ("gene_name", "gene_short_name", "fpkm_status")
        if table.has(key)
    ]
    # StringTie and Cufflinks give a gene a row for each of its separate loci.
    split = layout.format in ("stringtie", "cufflinks")
    values, text = read_numbers(
        table, table.column(layout.id), [table.column(layout.value)], labels, unique=not split
    )
    if "fpkm_status" in text:
        values[text["fpkm_status"].isin(["FAIL", "HIDATA"]).to_numpy()] = math.nan
    values.columns = pd.Index(sample_names([table.path]))
    return Abundance(
        sum_rows(values), str(table.path), layout.format, "linear", layout.level, _symbols(text)
    )


def _read_stringtie_gtf(path: Path) -> Abundance:
    names, values = [], []
    for line, cells in feature_lines(path):
        if cells[2] != "transcript":
            continue
        attributes = gtf_attributes(cells[8])
        try:
            values.append(float(attributes.get("TPM") or attributes["FPKM"]))
            names.append(attributes.get("reference_id") or attributes["transcript_id"])
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{path}, line {line}: a transcript without an id, or with neither TPM nor FPKM. "
                "Give the GTF that `stringtie -e` wrote for a sample; an annotation goes under "
                "`annotation`."
            ) from error
    if not names:
        raise InputError(f"{path} has no transcript lines. Give the GTF that StringTie wrote.")
    table = pd.DataFrame({sample_names([path])[0]: values}, index=names)
    return Abundance(sum_rows(table), str(path), "stringtie", "linear", "transcripts")


def _refuse_other_tables(table: Table) -> None:
    if table.has("tracking_id") and any(key.endswith("_conf_lo") for key in table.keys):
        reason = "is cuffdiff's table, with a column a condition. Give cuffnorm's fpkm_table"
    elif table.has("tracking_id", "class_code"):
        reason = "is cuffnorm's attribute table, which has no abundances. Give its fpkm_table"
    elif table.has("event_id", "total_transcripts"):
        reason = "is SUPPA's list of events, which has no values. Give its .psi as `inclusion`"
    elif table.has("inclevel1") or table.has("event", "fullco"):
        reason = "holds inclusion levels. Name it under `inclusion`"
    else:
        return
    raise InputError(f"{table.path} {reason}.")


def _matrix_format(table: Table) -> str:
    if table.preamble and table.preamble[0][0] in ("#1.2", "#1.3"):
        return "gct"
    if table.has("geneid", "chr", "start", "end", "strand", "length"):
        return "featurecounts"
    return "cuffnorm" if table.keys[0] == "tracking_id" else "matrix"


def _read_matrix(
    table: Table, format: str, wanted: Collection[str] | None, stated: str, unique: bool
) -> Abundance:
    if format == "featurecounts":
        table = with_sample_names(table)
    elif format == "gct":
        table = without_gct_metadata(table)
    else:
        table = without_units(table)
    if not any(name.endswith("-Counts") for name in table.header):
        # vast-tools puts the unit after each sample's name.
        table = replace(table, header=tuple(name.removesuffix("-cRPKM") for name in table.header))
    matrix = read_matrix(table, wanted, scale=stated, unique=unique)
    lengths = None
    if format == "featurecounts":
        lengths = read_numbers(table, 0, [table.column("length")])[0].iloc[:, 0]
    labels = matrix.labels
    if format == "gct":
        labels = labels.rename(columns={"description": "gene_name"})
    scale = {"featurecounts": "counts", "cuffnorm": "linear"}.get(format, "")
    return Abundance(
        matrix.values,
        str(table.path),
        format,
        scale,
        symbols=_symbols(labels),
        lengths=lengths,
        samples=matrix.samples,
        passed_over=matrix.passed_over,
    )


def _symbols(labels: pd.DataFrame) -> dict[str, str]:
    for key in SYMBOL_KEYS:
        if key in labels:
            column = labels.loc[:, [key]].iloc[:, 0]
            return column[~column.isin(NO_NAME)].to_dict()
    return {}


def sum_rows(values: pd.DataFrame) -> pd.DataFrame:
    """Add up rows that share an id. A missing term makes the sum missing."""
    if not values.index.has_duplicates:
        return values
    total = values.groupby(level=0, sort=False).sum()
    return total.mask(values.isna().groupby(level=0, sort=False).any())


def _join(files: dict[str, Path], format: str, scale: str) -> Abundance:
    """Align samples by id."""
    first = None
    columns = {}
    symbols: dict[str, str] = {}
    spelling: dict[str, str] = {}
    for name, path in files.items():
        part = _read_file(path, format, None, scale)
        first = first or part
        if part.values.shape[1] != 1:
            raise InputError(
                f"{path} has several number columns ({first_few(part.values.columns.tolist())}), "
                "so it is not one sample's file of a known tool. Name one matrix in the sheet, or "
                "files that have one column of values each."
            )
        if (part.format, part.level) != (first.format, first.level):
            raise InputError(
                f"{path} is not one sample's file of the same kind as {first.source}. Narrow the "
                "pattern in the sheet to one tool's files, or to one matrix."
            )
        column = part.values.iloc[:, 0]
        if part is not first and column.index.equals(first.values.index):
            column.index = first.values.index  # share the memory
        else:
            respelled = pd.Index([spelling.setdefault(unversioned(i), i) for i in column.index])
            column.index = column.index if respelled.has_duplicates else respelled
        columns[name] = column
        symbols |= part.symbols
    assert first is not None
    local = sum(bool(re.match(r"(STRG|CUFF)\.\d", name)) for name in first.values.index)
    if 2 * local > len(first.values):
        raise InputError(
            f"{first.source} has ids that were made for that sample alone. Quantify all samples "
            "against one annotation (`stringtie -e -G`, `cufflinks -G`)."
        )
    values = align_samples(columns, files, first.format)
    return replace(first, values=values, symbols=symbols, source=f"{first.source} (and the others)")
