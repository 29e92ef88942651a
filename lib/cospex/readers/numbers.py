"""Read a table's number columns, however the numbers are spelled."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.readers.plain_numbers import read_plain_numbers
from cospex.readers.table import Table, no_rows, open_table

MISSING = frozenset(["", "na", "nan", "n/a", "#n/a", "<na>", "null", "none", ".", "-", "–", "—"])
SIGNS = {"1": 1, "+1": 1, "+": 1, "up": 1, "-1": -1, "\u22121": -1, "-": -1, "down": -1}
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, '’\xa0\u202f]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. '’\xa0\u202f]\d{3})+(,\d*)?"),
}


def open_values(path: str | Path) -> Table:
    """A table of ids and their values."""
    return replace(open_table(path), is_data=_holds_values)


def read_numbers(
    table: Table, ids: int, columns: Sequence[int], labels: Sequence[int] = (), unique: bool = True
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The `columns` as numbers, NaN where missing, and the `labels` as text under their keys.

    Both are indexed by the column `ids`, which must be filled and distinct if `unique`.
    """
    found = read_plain_numbers(table, [ids, *labels], columns, MISSING)
    # What is wrong is told by its line, which only the reading by rows knows.
    if not found or np.isinf(found[1]).any() or (unique and len({*found[0][0]}) < len(found[1])):
        found = _read_rows(table, ids, columns, labels, unique)
    (names, *texts), matrix = found
    index, keys = pd.Index(names, dtype=str), table.keys
    described = pd.DataFrame(dict(enumerate(texts)), index, dtype=str)
    return (
        pd.DataFrame(matrix, index, [table.header[column] for column in columns], copy=False),
        described.set_axis([keys[column] for column in labels], axis=1),
    )


def _read_rows(
    table: Table, ids: int, columns: Sequence[int], labels: Sequence[int], unique: bool
) -> tuple[list[list[str]], NDArray[np.float64]]:
    try:
        lines, text, matrix = _read(table, [ids, *labels], columns, None)
    except ValueError:
        cells = ((line, table.header[c], row[c]) for line, row in full_rows(table) for c in columns)
        mark = _decimal_mark(str(table.path), cells)
        lines, text, matrix = _read(table, [ids, *labels], columns, mark)
    index = pd.Index([cells[0] for cells in text], dtype=str)
    if index.empty:
        raise no_rows(table)
    if unique and "" in index:
        line = lines[np.argmax(index == "")]
        raise InputError(
            f"{table.path}, line {line}: the row has no id. Add it, or remove the row."
        )
    if unique and index.has_duplicates:
        name = index[index.duplicated()][0]
        first, second = np.array(lines)[index == name][:2]
        raise InputError(
            f"{table.path}, lines {first} and {second}: duplicate id `{name}`. "
            "Keep one row for each id."
        )
    if np.isinf(matrix).any():
        row, place = np.argwhere(np.isinf(matrix))[0]
        raise _infinite(table.path, lines[row], table.header[columns[place]])
    return [list(column) for column in zip(*text, strict=True)], matrix


def text_numbers(text: pd.DataFrame, source: str, whole: Sequence[str] = ()) -> pd.DataFrame:
    """Cells of `Table.text` as numbers, NaN where missing. In the `whole` columns, such as
    places, a comma can only part the thousands."""
    text = text.assign(**{name: text[name].str.replace(",", "") for name in whole})
    try:
        numbers = text.mask(text.isin(["", "NA"]), "nan").astype(float)
    except ValueError:
        cells = ((line, name, cell) for name in text for line, cell in text[name].items())
        mark = _decimal_mark(source, cells)
        numbers = text.map(lambda cell: parse_number(cell, mark)).astype(float)
    for row, column in np.argwhere(np.isinf(numbers.to_numpy())):
        raise _infinite(source, text.index[row], text.columns[column])
    return numbers


def _infinite(source: str | Path, line: int, column: str) -> InputError:
    return InputError(
        f"{source}, line {line}, column `{column}`: the value is infinite. Write a number, or NA "
        "if it is missing."
    )


def sampled_numbers(table: Table, columns: Sequence[int], count: int) -> pd.DataFrame:
    """The first rows, for a look. A cell that is no number is NaN."""
    rows = [[cells[column] for column in columns] for _, cells in islice(full_rows(table), count)]
    marks = ".," if any("," in cell for cells in rows for cell in cells) else "."
    readings = [
        np.array([[_parsed(cell, mark) for cell in cells] for cells in rows], dtype=float)
        for mark in marks
    ]
    best = min(readings, key=lambda values: np.isnan(values).sum())
    return pd.DataFrame(best, columns=[table.header[column] for column in columns])


def parse_number(cell: str, mark: str = ".") -> float:
    """One cell, whose decimal mark is `mark`. Raises ValueError for text."""
    if mark == ".":
        try:
            return float(cell)
        except ValueError:
            pass
    cell = cell.strip().replace("−", "-")
    if cell.lower() in MISSING:
        return math.nan
    if cell.endswith("%"):
        return parse_number(cell[:-1], mark) / 100
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^-\d{mark}]", "", cell)
    if ("," if mark == "." else ".") in cell:
        raise ValueError(cell)
    return float(cell.replace(",", "."))


def is_number(cell: str) -> bool:
    """Whether a cell is a number, or missing, under either decimal mark."""
    return _parsed(cell, ".") is not None or _parsed(cell, ",") is not None


def full_rows(table: Table) -> Iterator[tuple[int, list[str]]]:
    """The rows of a table that a program wrote, in which a short row means damage."""
    for line, cells in table.rows():
        if len(cells) >= len(table.header):
            yield line, cells
        elif len(cells) > 1:  # a lone cell is a note
            raise InputError(
                f"{table.path}, line {line}: {len(cells)} cells under {len(table.header)} columns. "
                "If the file is cut short, copy it again; write NA for a missing value."
            )


def _holds_values(cells: list[str]) -> bool:
    """An id may start with `#`. A comment has a space after it, or no numbers."""
    numbers = (cell for cell in cells[1:] if cell.strip().lower() not in MISSING)
    return bool(re.match(r"#[^#\s]", cells[0])) and any(map(is_number, numbers))


def _read(
    table: Table, labels: Sequence[int], columns: Sequence[int], mark: str | None
) -> tuple[list[int], list[list[str]], NDArray[np.float64]]:
    """Without a `mark`, read the plain spelling only, which is fast, or raise ValueError."""
    lines, text, values = [], [], array("d")
    for line, cells in full_rows(table):
        chosen = [cells[column] for column in columns]
        if mark:
            row = [parse_number(cell, mark) for cell in chosen]
        else:
            try:
                row = list(map(float, chosen))
            except ValueError:
                row = [math.nan if cell.lower() in MISSING else float(cell) for cell in chosen]
        values.fromlist(row)
        lines.append(line)
        text.append([cells[column].strip() for column in labels])
    return lines, text, np.frombuffer(values).reshape(len(lines), len(columns))


def _parsed(cell: str, mark: str) -> float | None:
    try:
        return parse_number(cell, mark)
    except ValueError:
        return None


def _decimal_mark(source: str, cells: Iterable[tuple[int, str, str]]) -> str:
    """The mark under which every cell, after its line and column, is a number. `1,234` alone
    does not tell."""
    needs: dict[str, str] = {}
    doubtful = ""
    for line, column, cell in cells:
        point, comma = _parsed(cell, "."), _parsed(cell, ",")
        if point is not None and (point == comma or math.isnan(point)):
            continue
        place = f"line {line}, column `{column}`: `{cell.strip()}`"
        if point is None and comma is None:
            raise InputError(
                f"{source}, {place} is not a number. Write one, or NA if it is missing."
            )
        if point is None or comma is None:
            needs.setdefault("," if point is None else ".", place)
        elif "," in cell:
            doubtful = doubtful or place
    if len(needs) == 2:
        raise InputError(
            f"{source}, {needs[',']} has a decimal comma, but {needs['.']} a decimal point. "
            "Use one of them throughout."
        )
    if needs or not doubtful:
        return next(iter(needs), ".")
    raise InputError(
        f"{source}, {doubtful} may hold a decimal comma or a thousands separator. "
        "Save the table with decimal points and no thousands separators."
    )
