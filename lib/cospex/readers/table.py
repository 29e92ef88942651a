"""The one reader of delimited text, as tools write it and as spreadsheets save it."""

import csv
import io
import re
import zipfile
import zlib
from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from typing import IO

import pandas as pd
from xopen import xopen

from cospex.errors import InputError
from cospex.paths import DOWNLOADS
from cospex.readers.containers import BINARY_SUFFIXES, binary_rows, choose_member

_HEAD_LINES = 60
_DETECTED_CHARACTERS = 50_000
_GCT_VERSION = re.compile(r"#1\.[23]")
_GEO_NOTES = ("!Series_", "!Sample_", "!series_matrix_")
_MAX_LINES_IN_A_ROW = 100
# featureCounts lists every exon of a gene in one cell.
csv.field_size_limit(2**31 - 1)


@contextmanager
def open_text(path: str | Path, errors: str = "strict") -> Iterator[IO[str]]:
    """Open UTF-8 text, plain, compressed or zipped."""
    try:
        if Path(path).suffix.lower() == ".zip":
            with (
                zipfile.ZipFile(path) as archive,
                archive.open(choose_member(path, archive)) as packed,
            ):
                yield io.TextIOWrapper(packed, encoding="utf-8-sig", errors=errors)
        else:
            with xopen(path, "rt", encoding="utf-8-sig", errors=errors, threads=0) as file:
                yield file
    except FileNotFoundError as error:
        raise missing_file(path) from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 TSV or CSV.") from error
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read: {error}. Name a whole, readable file.") from error


def missing_file(path: str | Path) -> InputError:
    if Path(path).is_relative_to(DOWNLOADS):
        return InputError(f"{path} is yet to be downloaded, which only `cospex run` does.")
    return InputError(
        f"{path} does not exist. Mend the path: a relative one starts at the study folder."
    )


def column_key(name: str) -> str:
    """A column's name without the differences of case and spacing that people type."""
    return re.sub(r"[\s_-]+", "_", name.strip().lstrip("#").strip().lower())


@dataclass(frozen=True)
class Table:
    """A file's layout. Rows are read on demand, so a reader keeps only the columns it needs.

    A row that starts with `#` is a comment, unless it fills the columns and `is_data`. A file that
    is not text has no `delimiter`.
    """

    path: Path
    delimiter: str
    preamble: tuple[tuple[str, ...], ...]
    header: tuple[str, ...]
    header_line: int
    is_data: Callable[[list[str]], bool] | None = None

    @property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    def has(self, *keys: str) -> bool:
        return set(keys) <= set(self.keys)

    def column(self, key: str) -> int:
        if key not in self.keys:
            raise InputError(
                f"{self.path}, line {self.header_line}: no column `{key}` among "
                f"{', '.join(self.header[:12])}. Add it, or check the file's format."
            )
        return self.keys.index(key)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each line's number and cells, without empty rows and comments."""
        width = len(self.header)
        for line, cells in _records(self.path, self.delimiter, self.header_line):
            if cells[0].startswith("#") and not (
                self.is_data and _extent(cells) <= width <= len(cells) and self.is_data(cells)
            ):
                continue
            if len(cells) > width and "".join(cells[width:]).strip():
                raise InputError(
                    f"{self.path}, line {line}: {len(cells)} cells under {width} columns. "
                    "Remove the extra cells, or quote the one that holds the separator."
                )
            yield line, cells

    def text(self) -> pd.DataFrame:
        """All cells as trimmed text, indexed by line, under `column_key` names."""
        width = len(self.header)
        rows = {
            line: [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))
            for line, cells in self.rows()
        }
        return pd.DataFrame(list(rows.values()), index=list(rows), columns=self.keys, dtype=str)


def read_table(path: str | Path, expected: Collection[str] = ()) -> pd.DataFrame:
    """A small table as text: see `open_table` and `Table.text`."""
    return open_table(path, expected).text()


def open_table(path: str | Path, expected: Collection[str] = ()) -> Table:
    """Find the separator and the header, which is the first row with an `expected` column key,
    or else the first that is about as wide as the table."""
    path = Path(path)
    delimiter = "" if path.suffix.lower() in BINARY_SUFFIXES else _delimiter(path)
    head = [
        (line, [cell.strip() for cell in cells])
        for line, cells in islice(_records(path, delimiter, 0), _HEAD_LINES)
    ]
    if not head:
        raise InputError(f"{path} is empty. Give a table with a header and rows.")
    place = _header_place([cells for _, cells in head], expected)
    line, header = head[place]
    if header[0] == "ID_REF" and place + 1 == len(head):
        raise InputError(
            f"{path} is a GEO series matrix without values, as those of RNA-seq are. Give the "
            "table from the series' supplementary files."
        )
    body = [cells for _, cells in head[place + 1 :] if not cells[0].startswith("#")]
    # R and SUPPA leave the column of ids out of the header.
    if body and not expected and _lacks_first_name(header, body):
        header = ["", *header]
    preamble = tuple(tuple(cells) for _, cells in head[:place])
    return Table(path, delimiter, preamble, tuple(header[: _extent(header)]), line)


def _records(path: Path, delimiter: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    """The rows after line `skip` that hold anything."""
    if delimiter:
        rows = _text_rows(path, delimiter, skip)
    elif path.is_file():
        rows = islice(enumerate(binary_rows(path), 1), skip, None)
    else:
        raise missing_file(path)
    for line, cells in rows:
        filled = cells and (cells[0].strip() or "".join(cells).strip())
        if filled and not cells[0].startswith(_GEO_NOTES):
            yield line, cells


def _text_rows(path: Path, delimiter: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    with open_text(path) as file:
        # A comment's quotes need not pair up.
        lines = (line.replace('"', "") if line[0] in "#!" else line for line in file)
        reader = csv.reader(
            islice(lines, skip, None), delimiter=delimiter, skipinitialspace=delimiter != "\t"
        )
        last = skip
        for cells in reader:
            first, last = last + 1, skip + reader.line_num
            if last - first > _MAX_LINES_IN_A_ROW:
                raise InputError(f"{path}, line {first}: an unclosed quote. Close or remove it.")
            yield last, cells


def _delimiter(path: Path) -> str:
    with open_text(path) as file:
        lines = list(islice((line for line in file if line.strip()), _HEAD_LINES))
    lines = [line for line in lines if line[0] != "#"]
    if any("\t" in line.strip() for line in lines):
        return "\t"
    import clevercsv  # Every workflow start imports this module, and most tables have tabs.

    # Detection takes time for each cell, so a wide table is judged by fewer rows.
    shown = max(3, bisect(list(accumulate(map(len, lines))), _DETECTED_CHARACTERS))
    dialect = clevercsv.Detector().detect("".join(lines[:shown]), delimiters=list(";,| "))
    return (dialect and dialect.delimiter) or " "


def _extent(cells: list[str]) -> int:
    return max((place + 1 for place, cell in enumerate(cells) if cell), default=0)


def _header_place(head: list[list[str]], expected: Collection[str]) -> int:
    if _GCT_VERSION.fullmatch(head[0][0]) and len(head) > 2:
        return 2
    known = [len(set(expected) & set(map(column_key, cells))) if expected else 0 for cells in head]
    plain = [place for place, cells in enumerate(head) if not cells[0].startswith("#")]
    for candidates in (plain, range(len(head))):
        if any(known[place] for place in candidates):
            return max(candidates, key=known.__getitem__)
    width = max((_extent(head[place]) for place in plain), default=0)
    # One sample's header may be an empty cell and its name.
    wide = [
        p for p in plain if 2 * sum(map(bool, head[p])) > width or _extent(head[p]) == width == 2
    ]
    if not wide:
        return plain[0] if plain else 0
    first = wide[0]
    commented = first > 0 and head[first - 1][0].startswith("#")
    return first - 1 if commented and _extent(head[first - 1]) == width else first


def _lacks_first_name(header: list[str], body: list[list[str]]) -> bool:
    longer = sum(len(cells) > _extent(header) for cells in body)
    return bool(header[0]) and max(map(_extent, body)) > _extent(header) and 2 * longer > len(body)


def first_few(items: Sequence[str], most: int = 10) -> str:
    """A list for a message."""
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def no_rows(table: Table) -> InputError:
    return InputError(f"{table.path} has a header and no rows. Give the whole table.")


def distinct_samples(table: Table, names: Sequence[str]) -> pd.Index:
    samples = pd.Index(names)
    if samples.has_duplicates:
        raise InputError(
            f"{table.path}, line {table.header_line}: duplicate sample "
            f"`{samples[samples.duplicated()][0]}`. Rename or remove one."
        )
    return samples
