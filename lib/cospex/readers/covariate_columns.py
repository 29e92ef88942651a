"""The `covariate_NAME` and `factor_NAME` columns of the samples sheet."""

import math
import re
from collections.abc import Mapping
from unicodedata import normalize

from cospex.readers.numbers import is_number, parse_number
from cospex.readers.sheet import Sheet

PREFIXES = ("covariate_", "factor_")


def read_covariates(sheet: Sheet, lines: list[int]) -> dict[str, dict[str, float | str]]:
    """A column that is empty for all of a dataset's samples does not apply to it."""
    covariates = {}
    lines = sorted(lines, key=lambda line: sheet.rows[line]["sample"])
    for column in sorted(sheet.columns):
        cells = {line: sheet.rows[line].get(column, "") for line in lines}
        if not column.startswith(PREFIXES) or not any(cells.values()):
            continue
        numeric = column.startswith("covariate_") and any(
            map(is_number, filter(None, cells.values()))
        )
        mark = decimal_mark(sheet, column, cells) if numeric else ""
        covariates[column] = {
            sheet.rows[line]["sample"]: _value(sheet, line, column, mark) for line in lines
        }
    return covariates


def decimal_mark(sheet: Sheet, column: str, cells: Mapping[int, str]) -> str:
    if any(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+\.\d+", cell) for cell in cells.values()):
        return "."
    commas = {line: cell for line, cell in cells.items() if "," in cell}
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas.values()):
        raise sheet.problem(
            min(commas),
            f"`{commas[min(commas)]}` in `{column}` may hold a decimal comma or a thousands "
            "separator. Write it with a decimal point, or without the comma",
        )
    return "," if commas else "."


def level_key(cell: str) -> str:
    """What the spellings of one category have in common."""
    return normalize("NFKC", cell).casefold().removesuffix(".")


def _value(sheet: Sheet, line: int, column: str, mark: str) -> float | str:
    cell = sheet.rows[line].get(column, "")
    if not cell:
        raise sheet.problem(line, f"`{column}` is empty. Fill it in, or exclude the sample")
    if not mark:
        return level_key(cell)
    try:
        number = parse_number(cell, mark)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise sheet.problem(
            line,
            f"`{cell}` in `{column}` is not a number like the other cells. Mend it, or rename the "
            f"column to `{column.replace('covariate_', 'factor_', 1)}` if it holds categories",
        )
    return number
