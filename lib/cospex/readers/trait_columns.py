"""What the samples sheet says of samples for the trait tests: `trait_`, `adjust_`, `subject`."""

import math
import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from cospex.readers.covariate_columns import decimal_mark, level_key
from cospex.readers.numbers import MISSING, is_number, parse_number
from cospex.readers.sheet import Sheet
from cospex.readers.survival_columns import looks_like_survival, read_events, survival_pairs

PREFIX, ADJUST = "trait_", "adjust_"
SUBJECT_NAMES = re.compile(r"(subject|patient|donor|individual|participant)(s|[._]?id)?")
_UNKNOWN = (MISSING - {"none", "-"}) | {
    *("?", "--", "'--", "n.a.", "n.d.", "missing", "unknown", "#value!", "#null!"),
    *("not available", "not applicable", "not reported", "not evaluated", "discrepancy"),
    *("not collected", "not provided"),
}
# Gaps among numbers. Among words, they are a treatment, non-diabetic, and the opposite of `+`.
_GAPS_OR_LEVELS = ("none", "nd", "-")
# Codes for a gap, where they stand apart from the other values. The second kind is often real.
_CODES, _DOUBTFUL_CODES = (-9999, -999, -99), (-9, 999, 9999)
_APART = 5
_ENDS = ("time", "event")


def read_traits(sheet: Sheet) -> pd.DataFrame:
    """A row for each line, and a column of numbers or of text for each trait, without the prefix.
    Survival is NAME_time with NAME_event, which is 0 or 1."""
    return _table(sheet, PREFIX)


def read_adjustments(sheet: Sheet) -> pd.DataFrame:
    """Likewise, for what the trait tests hold fixed."""
    return _table(sheet, ADJUST)


def read_subjects(sheet: Sheet) -> dict[int, str]:
    """The subject on each line that has one."""
    return as_levels(known_cells(sheet, "subject")).to_dict()


def reading_notes(sheet: Sheet, traits: pd.DataFrame, adjustments: pd.DataFrame) -> list[str]:
    """What could have been meant otherwise than it was read."""
    notes = []
    for prefix, table in ((PREFIX, traits), (ADJUST, adjustments)):
        for column, name in _names(sheet, prefix).items():
            cells = {row[column] for row in sheet.rows.values() if column in row}
            notes += [f"{sheet.path}: in `{column}`, {d}." for d in _doubts(cells, table[name])]
    paired = {f"{name}_{end}" for name in survival_names(traits.columns) for end in _ENDS}
    return notes + [
        f"{sheet.path}: `{PREFIX}{name}` is not survival, and no censoring is heeded. For that, "
        f"name a time `{PREFIX}NAME_time`, and its event `{PREFIX}NAME_event`."
        for name in traits
        if name not in paired and looks_like_survival(name)
    ]


def known_cells(sheet: Sheet, column: str) -> dict[int, str]:
    return {
        line: " ".join(row[column].split())
        for line, row in sheet.rows.items()
        if is_known(row.get(column, ""))
    }


def is_known(cell: str) -> bool:
    return cell.casefold().strip("[]") not in _UNKNOWN


def as_numbers(cells: Mapping[int, str]) -> pd.Series | None:
    """For cells that no user can mend: None unless all are plain numbers or gaps."""
    plain = pd.Series(_without_codes(_without_gaps(cells)), dtype=object)
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    return numbers if np.isfinite(numbers).all() else None


def numbers_in(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series | None:
    """None unless most cells are numbers. Then all must be."""
    plain = _without_codes(_without_gaps(cells))
    numeric = 2 * sum(map(is_number, plain.values())) > len(plain) or not cells
    return _numbers(sheet, column, cells) if numeric else None


def survival_names(columns: pd.Index) -> list[str]:
    """Those with a time and an event among the columns of `read_traits`."""
    times = [column.removesuffix("_time") for column in columns if column.endswith("_time")]
    return [name for name in times if f"{name}_event" in columns]


def _names(sheet: Sheet, prefix: str) -> dict[str, str]:
    """Each column's name in the table."""
    names = [column.removeprefix(prefix) for column in sheet.columns if column.startswith(prefix)]
    renamed = {
        own: f"{name}_{end}"
        for name, pair in (survival_pairs(names) if prefix == PREFIX else {}).items()
        for own, end in zip(pair, _ENDS, strict=True)
    }
    return {prefix + name: renamed.get(name, name) for name in names}


def _table(sheet: Sheet, prefix: str) -> pd.DataFrame:
    names, table = _names(sheet, prefix), {}
    survival = survival_names(pd.Index(names.values())) if prefix == PREFIX else []
    for column, name in names.items():
        cells, (stem, _, end) = known_cells(sheet, column), name.rpartition("_")
        if stem in survival and end == "event":
            known = {n: c for n, c in _without_codes(cells).items() if c.lower() not in ("nd", "-")}
            table[name] = read_events(sheet, column, known)
        elif stem in survival and end == "time":
            table[name] = _times(sheet, column, cells)
        else:
            numbers = numbers_in(sheet, column, cells)
            table[name] = as_levels(_without_codes(cells)) if numbers is None else numbers
    return pd.DataFrame(table, index=list(sheet.rows))


def _without_gaps(cells: Mapping[int, str]) -> dict[int, str]:
    return {line: cell for line, cell in cells.items() if cell.casefold() not in _GAPS_OR_LEVELS}


def _without_codes(cells: Mapping[int, str]) -> dict[int, str]:
    codes = {f"{code}{end}" for code in _CODES for end in ("", ".0")}
    return {line: cell for line, cell in cells.items() if cell not in codes}


def _stands_apart(code: int, values: pd.Series) -> bool:
    """Whether a value occurs, and no other of its sign comes near it."""
    others = values.to_numpy()[values.to_numpy() != code]
    near = (others / code > 1 / _APART) & ~np.isin(others, _CODES)
    return len(others) < len(values) and not near.any()


def _doubts(cells: set[str], values: pd.Series) -> Iterator[str]:
    numeric, read = pd.api.types.is_numeric_dtype(values), set(values.dropna().tolist())
    for code in _CODES:
        if not cells.isdisjoint([f"{code}", f"{code}.0"]) and code not in read:
            yield f"{code} is read as missing"
    for code in _DOUBTFUL_CODES:
        if code in read and _stands_apart(code, values):
            yield f"{code} is read as a number. If it means missing, write NA"
    words = {} if numeric else {cell.casefold(): cell for cell in sorted(cells)}
    if "nd" in words:
        yield f"`{words['nd']}` is read as a level. If it means not determined, write NA"
    if "null" in words:
        yield f"`{words['null']}` is read as missing. If it is a level, spell it otherwise"


def _numbers(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    mark, values = decimal_mark(sheet, column, cells), {}
    for line, cell in _without_gaps(cells).items():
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
    numbers = pd.Series(values, dtype=float)
    return numbers.mask(numbers.isin([code for code in _CODES if _stands_apart(code, numbers)]))


def _times(sheet: Sheet, column: str, cells: Mapping[int, str]) -> pd.Series:
    times = _numbers(sheet, column, cells)
    for line in times.index[times < 0]:
        raise sheet.problem(
            line, f"`{cells[line]}` in `{column}` is negative. Mend it, or write NA"
        )
    return times


def as_levels(cells: Mapping[int, str]) -> pd.Series:
    """The spellings of a level are one, under the first of them in the alphabet. `-` is a level
    only beside `+`."""
    spellings = sorted(set(cells.values()), reverse=True)
    first = {level_key(cell): cell for cell in spellings}
    levels = {cell: first[level_key(cell)] for cell in spellings}
    if not any(cell.startswith("+") for cell in spellings):
        levels.pop("-", None)
    return pd.Series({n: levels[cell] for n, cell in cells.items() if cell in levels}, dtype=str)
