"""Apply the samples sheet: split tables into datasets, leave samples out, attach covariates."""

import math
import re
from dataclasses import replace

from cospex.readers.datasets_sheet import Entry, check_name
from cospex.readers.numbers import is_number, parse_number
from cospex.readers.sheet import Sheet, read_sheet

_YES = ("yes", "true", "y", "x", "1")


def apply_samples(entries: list[Entry], path: str) -> list[Entry]:
    """A row of the datasets sheet that is split gives way to its parts."""
    sheet = read_sheet(path, "samples")
    sources = {entry.name: entry for entry in entries}
    parts: dict[str, tuple[str, list[int]]] = {}
    excluded: dict[str, list[str]] = {name: [] for name in sources}
    spellings: dict[str, str] = {}
    seen: dict[tuple[str, str], int] = {}
    for line, row in sheet.rows.items():
        if "sample" not in row:
            raise sheet.problem(line, "the row has no `sample`. Fill it in, or remove the row")
        source = _source(sheet, line, sources)
        first = seen.setdefault((source, row["sample"]), line)
        if first != line:
            raise sheet.problem(
                line, f"duplicate sample `{row['sample']}`, as on line {first}. Keep one"
            )
        if sheet.choice(line, "exclude", row.get("exclude", "")) in _YES:
            excluded[source].append(row["sample"])
            continue
        name = row.get("dataset", source)
        check_name(sheet, line, name)
        other = spellings.setdefault(name.casefold(), name)
        if other != name and name not in sources:
            raise sheet.problem(line, f"`{name}` and `{other}` differ in case only. Use one")
        owner, lines = parts.setdefault(name, (source, []))
        if owner != source or (name in sources and name != source):
            raise sheet.problem(
                line,
                f"the dataset `{name}` draws on two rows of the datasets sheet. Rename one part",
            )
        lines.append(line)
    split = {source for source, _ in parts.values()}
    whole = [
        replace(
            entry, excluded=sorted(excluded[name]), samples_sheet=path if excluded[name] else ""
        )
        for name, entry in sources.items()
        if name not in split
    ]
    return whole + [
        replace(
            sources[source],
            name=name,
            samples=sorted(sheet.rows[line]["sample"] for line in lines),
            covariates=_covariates(sheet, lines),
            samples_sheet=path,
        )
        for name, (source, lines) in parts.items()
    ]


def _source(sheet: Sheet, line: int, sources: dict[str, Entry]) -> str:
    row = sheet.rows[line]
    name = row.get("source") or row.get("dataset", "")
    if name in sources:
        return name
    if len(sources) == 1 and "source" not in row:
        return next(iter(sources))
    raise sheet.problem(
        line,
        f"{f'`{name}` is' if name else 'the sample has'} no row of the datasets sheet. Name one "
        "under `dataset`, or, to split one into new datasets, under `source`",
    )


def _covariates(sheet: Sheet, lines: list[int]) -> dict[str, dict[str, float | str]]:
    """A column that is empty for all of a dataset's samples does not apply to it."""
    covariates = {}
    lines = sorted(lines, key=lambda line: sheet.rows[line]["sample"])
    for column in sorted(sheet.columns):
        cells = {line: sheet.rows[line].get(column, "") for line in lines}
        if not column.startswith(("covariate_", "factor_")) or not any(cells.values()):
            continue
        numeric = column.startswith("covariate_") and any(
            map(is_number, filter(None, cells.values()))
        )
        mark = _decimal_mark(sheet, column, cells) if numeric else ""
        covariates[column] = {
            sheet.rows[line]["sample"]: _value(sheet, line, column, mark) for line in lines
        }
    return covariates


def _decimal_mark(sheet: Sheet, column: str, cells: dict[int, str]) -> str:
    commas = {line: cell for line, cell in cells.items() if "," in cell}
    if commas and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in commas.values()):
        raise sheet.problem(
            min(commas),
            f"`{commas[min(commas)]}` in `{column}` may hold a decimal comma or a thousands "
            "separator. Write it with a decimal point, or without the comma",
        )
    return "," if commas else "."


def _value(sheet: Sheet, line: int, column: str, mark: str) -> float | str:
    cell = sheet.rows[line].get(column, "")
    if not cell:
        raise sheet.problem(line, f"`{column}` is empty. Fill it in, or exclude the sample")
    if not mark:
        return cell.casefold()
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
