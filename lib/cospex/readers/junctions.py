"""Read junction counts as a stream, and keep only their sums in the rows that a caller names."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.readers.plain_numbers import arrow_chunks
from cospex.readers.references.source import data_lines, named_cells
from cospex.readers.sample_files import sample_names
from cospex.readers.table import Table, distinct_samples, no_rows, open_table

FORMATS = ("star", "regtools", "junction-matrix", "recount3")
_SPARSE_PART = re.compile(r"\.(MM|RR|ID)(\.gz)?$")
_JUNCTION_ID = r"^(.+?)[_:](\d+)[-_:](\d+)(?:[_:][-+?.*])?$"
_TEXT, _WHOLE, _NUMBER = pa.string(), pa.int64(), pa.float64()


class Tally(Protocol):
    """Gives each junction one of `size` rows. `start` and `end` are its intron's outer bases."""

    @property
    def size(self) -> int: ...

    def rows(self, chrom: pd.Series, start: pd.Series, end: pd.Series) -> NDArray[np.intp]: ...


class JunctionCounts(NamedTuple):
    """`reads` has the tally's rows, and a column a sample. `files` has each column's file."""

    reads: pd.DataFrame
    files: list[str]
    format: str

    @property
    def source(self) -> str:
        return self.files[0] + " (and the others)" * (len(set(self.files)) > 1)


def with_sparse_parts(paths: Sequence[Path]) -> list[Path]:
    """Any one of the three files of a recount3 matrix stands for all, and for the table of its
    runs if that lies beside them, or where a mirror has it."""
    if not all(_SPARSE_PART.search(path.name) for path in paths):
        return list(paths)
    matrices = sorted({_SPARSE_PART.sub(r".MM\2", str(path)) for path in paths})
    if len(matrices) > 1:
        raise InputError(f"{matrices[0]} and {matrices[1]} are two matrices. Name one in a row.")
    parts = [Path(_SPARSE_PART.sub(rf".{part}\2", matrices[0])) for part in ("MM", "RR", "ID")]
    for part in parts:
        if not part.is_file():
            raise InputError(
                f"{part} does not exist. Keep a matrix's MM, RR and ID files together."
            )
    name = re.sub(r"\.junctions\.(\w+)\.\w+\.MM\b", r".recount_project.\1.MD", parts[0].name)
    mirrored = re.sub(r"junctions(?=/\w\w/\w+$)", "metadata", str(parts[0].parent))
    tables = (Path(folder, name) for folder in (parts[0].parent, mirrored))
    return parts + [table for table in tables if table.is_file() and table not in parts][:1]


def read_junctions(
    paths: Sequence[Path],
    tally: Tally,
    wanted: Collection[str] | None = None,
    excluded: Collection[str] = (),
) -> JunctionCounts:
    """A file for each sample, a matrix, or the files of `with_sparse_parts`. An `excluded` sample's
    own file may be damaged, so it is not opened, and has no reads."""

    def chosen(names: Sequence[str]) -> list[str]:
        return [name for name in names if wanted is None or name in wanted] or list(names[:1])

    if _SPARSE_PART.search(paths[0].name):
        runs = dict(named_cells(paths[3], ["rail_id", "external_id"])) if paths[3:] else {}
        ids = {runs.get(rail_id, rail_id): rail_id for rail_id in rail_ids(paths[2])}
        return read_sparse(paths[:3], tally, {ids[name]: name for name in chosen(list(ids))})
    if len(paths) == 1 and not _format_of(table := open_table(paths[0])):
        names = [name for name in table.header[1:] if name.lower() != "description"]
        return _read_matrix(table, tally, chosen(distinct_samples(table, names).tolist()))
    files = dict(zip(sample_names(paths), paths, strict=True))
    samples = chosen(list(files))
    reads, format = _no_reads(tally, len(samples)), ""
    for column, sample in enumerate(samples):
        if sample in excluded:
            continue
        table = open_table(files[sample])
        format = format or _format_of(table)
        for *place, counts in _sample_junctions(table):
            np.add.at(reads[:, column], tally.rows(*place), _as_reads(counts, files[sample]))
    frame = pd.DataFrame(reads, columns=samples, copy=False)
    return JunctionCounts(frame, [str(files[sample]) for sample in samples], format)


def rail_ids(path: str | Path) -> list[str]:
    """recount3's numbers of the runs, in the order of a matrix's columns."""
    return [rail_id for (rail_id,) in named_cells(path, ["rail_id"])]


def read_sparse(
    paths: Sequence[Path], tally: Tally, sample_of: Mapping[str, str]
) -> JunctionCounts:
    """recount3's MM, RR and ID files. The runs in `sample_of` are added up by sample."""
    matrix, junctions, ids = paths
    samples = pd.Index(list(dict.fromkeys(sample_of.values())))
    columns = samples.get_indexer([sample_of.get(rail_id) for rail_id in rail_ids(ids)])
    table = open_table(junctions, ["chromosome"])
    kinds = {table.column("chromosome"): _TEXT} | {
        table.column(k): _WHOLE for k in ("start", "end")
    }
    found = [tally.rows(*place) for place in _columns(table, table.header_line, kinds)]
    rows = np.concatenate([np.zeros(0, np.intp), *found])
    skip, sizes = next(((n, text) for n, text in data_lines(matrix) if text[0] != "%"), (0, ""))
    unfit = InputError(
        f"{matrix} is cut short, or not of the {len(rows):,} junctions and {len(columns):,} runs "
        f"of {junctions.name} and {ids.name}. Download the three again."
    )
    if sizes.split()[:2] != [str(len(rows)), str(len(columns))]:
        raise unfit
    reads, n_entries = _no_reads(tally, len(samples)), 0
    entries = Table(matrix, " ", (), ("row", "column", "reads"), skip)
    for row, column, counts in _columns(entries, skip, {0: _WHOLE, 1: _WHOLE, 2: _NUMBER}):
        if not (row.between(1, len(rows)).all() and column.between(1, len(columns)).all()):
            raise unfit
        n_entries += len(row)
        own = columns[column.to_numpy() - 1]
        cells = rows[row.to_numpy() - 1] + own * tally.size
        np.add.at(reads.T.reshape(-1), cells[own >= 0], _as_reads(counts, matrix)[own >= 0])
    if sizes.split()[2:] != [str(n_entries)]:
        raise unfit
    frame = pd.DataFrame(reads, columns=samples, copy=False)
    return JunctionCounts(frame, [str(matrix)] * len(samples), "recount3")


def _no_reads(tally: Tally, n_samples: int) -> NDArray[np.uint32]:
    return np.zeros((tally.size, n_samples), np.uint32, order="F")


def _format_of(table: Table) -> str:
    """Of one sample's file, or "". Such a file has no header, unless someone added one."""
    _, cells = next(table.rows(), (0, list(table.header)))
    cells = [cell.strip() for cell in cells[: len(table.header)]]
    if re.match(_JUNCTION_ID, cells[0]):
        return ""
    if len(cells) == 9 and all(map(str.isdecimal, cells[1:])):
        return "star"
    if len(cells) == 12 and (cells[1] + cells[2]).isdecimal() and cells[9] == "2":
        return "regtools"
    raise InputError(
        f"{table.path} holds no junction counts that cospex knows. Give STAR's SJ.out.tab, the "
        "BED12 of `regtools junctions extract`, recount3's matrix, or a matrix with ids such as "
        "chr1_12058_12178."
    )


def _sample_junctions(table: Table) -> Iterator[list[pd.Series]]:
    """The chromosome, start, end and reads."""
    format, skip = _format_of(table), table.header_line - table.header[1].isdecimal()
    place = {0: _TEXT, 1: _WHOLE, 2: _WHOLE}
    if format == "star":
        yield from _columns(table, skip, place | {6: _NUMBER})
    elif format == "regtools":
        # BED counts from 0, and its ends are those of the reads on both sides of the intron.
        for chrom, start, end, reads, sizes in _columns(
            table, skip, place | {4: _NUMBER, 10: _TEXT}
        ):
            if not sizes.str.fullmatch(r"\d+,\d+,?").all():
                raise _damaged(table.path, "a junction lacks the sizes of its two blocks")
            left, right = (
                sizes.str.replace(other, "", regex=True).astype(np.int64)
                for other in (",.*", r"^\d+,|,$")
            )
            yield [chrom, start + left + 1, end - right, reads]
    else:
        raise InputError(f"{table.path} is a matrix among other files. Name it alone.")


def _read_matrix(table: Table, tally: Tally, samples: list[str]) -> JunctionCounts:
    kinds = {0: _TEXT} | {table.header.index(sample, 1): _NUMBER for sample in samples}
    reads, seen = _no_reads(tally, len(samples)), set[str]()
    for ids, *columns in _columns(table, table.header_line, kinds):
        parts = ids.str.strip().str.extract(_JUNCTION_ID)
        for stranger in islice(ids[parts[0].isna()], 1):
            raise _damaged(table.path, f"`{stranger}` is no junction such as chr1_12058_12178")
        # A junction may be listed for each of two overlapping genes.
        new = ~ids.duplicated().to_numpy() & [name not in seen for name in ids]
        seen.update(ids)
        rows = tally.rows(parts[0], parts[1].astype(np.int64), parts[2].astype(np.int64))
        np.add.at(reads, rows[new], _as_reads(np.column_stack(columns), table.path)[new])
    if not seen:
        raise no_rows(table)
    frame = pd.DataFrame(reads, columns=samples, copy=False)
    return JunctionCounts(frame, [str(table.path)] * len(samples), "junction-matrix")


def _columns(
    table: Table, skip: int, kinds: Mapping[int, pa.DataType]
) -> Iterator[list[pd.Series]]:
    """Some columns, a few megabytes of rows at a time."""
    if not table.delimiter:
        raise _damaged(table.path, "it is not text")
    _, cells = next(table.rows(), (0, table.header))
    # A spreadsheet may end every row with a separator.
    padded = replace(table, header=table.header + ("",) * (len(cells) - len(table.header)))
    try:
        for chunk in arrow_chunks(padded, skip, kinds, [""]):
            frame = chunk.to_pandas()
            if any(column.null_count for column in chunk.columns):
                frame = frame.replace("", None).dropna(how="all")
                if frame.isna().any(axis=None):
                    raise _damaged(table.path, "a cell is empty")
                frame = frame.astype({str(c): int for c, kind in kinds.items() if kind == _WHOLE})
            yield [frame[str(column)] for column in kinds]
    except pa.ArrowInvalid as error:
        raise _damaged(table.path, re.sub(r"Row #\d+: ", "", str(error))[:200]) from error


def _as_reads(counts: pd.Series | NDArray, path: Path) -> NDArray[np.uint32]:
    values = np.asarray(counts)
    if not ((values >= 0) & (values < 2**31) & (values == np.rint(values))).all():
        raise _damaged(path, "some values are no counts of reads")
    return values.astype(np.uint32)


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} cannot be read: {cause}. Give the file as its tool wrote it.")
