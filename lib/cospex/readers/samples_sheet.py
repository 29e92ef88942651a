"""Apply the samples sheet: split tables into datasets, leave samples out, attach covariates."""

import math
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
        f"`{name}` is no row of the datasets sheet. Name one under `dataset`, or, to split one "
        "into new datasets, under `source`",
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
        mark = "," if any("," in cell for cell in cells.values()) else "."
        covariates[column] = {
            sheet.rows[line]["sample"]: _value(sheet, line, column, mark if numeric else "")
            for line in lines
        }
    return covariates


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
