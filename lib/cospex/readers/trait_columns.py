"""The `trait_NAME` columns of the samples sheet, as numbers, categories and survival."""

import math
from collections.abc import Mapping

import pandas as pd

from cospex.readers.covariate_columns import decimal_mark, level_key
from cospex.readers.numbers import MISSING, is_number, parse_number
from cospex.readers.sheet import Sheet

PREFIX = "trait_"
# `none` is a treatment more often than a gap, unless the other cells are numbers.
_UNKNOWN = (MISSING - {"none"}) | {
    *("?", "--", "'--", "n.a.", "n.d.", "nd", "missing", "unknown", "#value!", "#null!"),
    *("not available", "not applicable", "not reported", "not evaluated", "discrepancy"),
}
_EVENTS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "event", "dead", "deceased", "died"], 1.0),
    **dict.fromkeys(["death", "relapse", "relapsed", "recurred", "progressed"], 1.0),
    **dict.fromkeys(["0", "false", "f", "no", "n", "none", "censored", "alive", "living"], 0.0),
}


def read_traits(sheet: Sheet) -> pd.DataFrame:
    """A row for each line, and a column of numbers or of text for each trait, without the prefix.
    Survival is NAME_time with NAME_event, which is 0 or 1."""
    columns = [column for column in sheet.columns if column.startswith(PREFIX)]
    events = {
        column: f"{name}_event"
        for column in columns
        for name, _, ending in [column.rpartition("_")]
        if f"{name}_time" in columns
        and (ending == "event" or (ending == "status" and f"{name}_event" not in columns))
    }
    traits = {}
    for column in columns:
        cells = known_cells(sheet, column)
        if column in events:
            values = _events(sheet, column, cells)
        elif column.endswith("_time") and f"{column[:-5]}_event" in events.values():
            values = _times(sheet, column, cells)
        elif (values := numbers_in(sheet, column, cells)) is None:
            values = _categories(cells)
        traits[events.get(column, column).removeprefix(PREFIX)] = values
    table = pd.DataFrame(traits, index=list(sheet.rows))
    nameless = "trait_event" in events.values() and "survival_time" not in table
    return table.rename(columns={end: f"survival_{end}" for end in ("time", "event") if nameless})


def known_cells(sheet: Sheet, column: str) -> dict[int, str]:
    return {
        line: " ".join(row[column].split())
        for line, row in sheet.rows.items()
        if row.get(column, "").casefold().strip("[]") not in _UNKNOWN
    }


def numbers_in(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series | None:
    """None unless most cells are numbers. Then all must be."""
    numeric = 2 * sum(map(_is_measured, cells.values())) > len(cells) or not cells
    return _numbers(sheet, column, cells) if numeric else None


def survival_names(columns: pd.Index) -> list[str]:
    """Those with a time and an event among the columns of `read_traits`."""
    times = [column.removesuffix("_time") for column in columns if column.endswith("_time")]
    return [name for name in times if f"{name}_event" in columns]


def _is_measured(cell: str) -> bool:
    return is_number(cell) and cell.casefold() not in MISSING


def _numbers(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    mark, values = decimal_mark(sheet, column, cells), {}
    for line, cell in cells.items():
        try:
            values[line] = parse_number(cell, mark)
        except ValueError:
            values[line] = math.inf
        if math.isinf(values[line]):
            raise sheet.problem(
                line,
                f"`{cell}` in `{column}` is not a number. Mend it, or write NA. If the column "
                "holds categories, put a letter before the numbered ones",
            )
    return pd.Series(values, dtype=float)


def _times(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    times = _numbers(sheet, column, cells)
    for line in times.index[times < 0]:
        raise sheet.problem(
            line, f"`{cells[line]}` in `{column}` is negative. Mend it, or write NA"
        )
    return times


def _events(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    # cBioPortal writes 1:DECEASED, and pandas 1.0.
    words = {
        line: cell.casefold().partition(":")[0].removesuffix(".0") for line, cell in cells.items()
    }
    for line, word in words.items():
        if word not in _EVENTS:
            raise sheet.problem(
                line,
                f"`{cells[line]}` in `{column}` does not say whether the event happened. Write 1 "
                "or Dead where it did, 0 or Alive where the time is censored, and else NA",
            )
    return pd.Series(words, dtype=str).map(_EVENTS).astype(float)


def _categories(cells: Mapping[int, str]) -> pd.Series:
    """The spellings of a level are one, under the first of them in the alphabet."""
    text = pd.Series(cells, dtype=str)
    return text.groupby(text.map(level_key)).transform("min")
