"""Apply the samples sheet: split tables into datasets, leave samples out, attach covariates."""

import difflib
import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import pandas as pd

from cospex.errors import InputError
from cospex.paths import EXAMPLE_FOLDER
from cospex.readers.covariate_columns import PREFIXES, read_covariates
from cospex.readers.datasets_sheet import Entry, check_name
from cospex.readers.quality_columns import read_quality
from cospex.readers.sheet import Sheet, filled_cells, read_sheet, sheet_columns
from cospex.readers.table import column_key, open_table
from cospex.readers.trait_columns import (
    ADJUST,
    PREFIX,
    SUBJECT_NAMES,
    read_adjustments,
    read_subjects,
    read_traits,
)

logger = logging.getLogger(__name__)

Cell = TypeVar("Cell")

_YES = ("yes", "true", "y", "x", "1")
_NAMES = ("sample", "dataset", "source")
# As near to a prefix as a slip is, but words of their own.
_WORDS = ("treat", "train", "tract", "trail", "strait", "transit", "factory", "covariance")


def read_samples(path: str) -> Sheet:
    sheet = read_sheet(path, "samples")
    _check_prefixes(open_table(path, _NAMES).keys, path)
    return sheet


def as_sheet(frame: pd.DataFrame, name: str = "the samples frame") -> Sheet:
    """A frame with the sheet's columns. Its rows are numbered as lines under a header."""
    keys = [column_key(str(column)) for column in frame.columns]
    _check_prefixes(keys, name)
    if "sample" not in keys:
        raise InputError(f"{name} has no column `sample`. Add the samples' names under it.")
    columns, choices = sheet_columns(keys, "samples", name)
    rows = {
        line: filled_cells(
            {
                key: str(cell).strip().removesuffix(".0" if key == "exclude" else "")
                for key, cell in zip(keys, cells, strict=True)
                if key in columns and pd.notna(cell)
            }
        )
        for line, cells in enumerate(frame.itertuples(index=False), 2)
    }
    return Sheet(name, columns, {line: row for line, row in rows.items() if row}, choices)


def is_excluded(sheet: Sheet, line: int) -> bool:
    cell = sheet.rows[line].get("exclude", "")
    return bool(cell) and sheet.choice(line, "exclude", cell) in _YES


def apply_samples(entries: list[Entry], path: str) -> list[Entry]:
    if Path(path).is_relative_to(EXAMPLE_FOLDER):
        return entries  # The example's sheet is yet to be simulated, and holds only traits.
    return apply_sheet(entries, read_samples(path))


def apply_sheet(entries: list[Entry], sheet: Sheet) -> list[Entry]:
    """A row of the datasets sheet that is split gives way to its parts."""
    path = sheet.path
    quality, subjects = read_quality(sheet), read_subjects(sheet)
    # Such columns say something of samples, and choose none.
    describes = bool([*read_traits(sheet), *read_adjustments(sheet), *quality])
    sources = {entry.name: entry for entry in entries}
    parts: dict[str, tuple[str, list[int]]] = {}
    excluded: dict[str, list[str]] = {name: [] for name in sources}
    spellings: dict[str, str] = {}
    seen: dict[tuple[str, str], int] = {}
    for line, row in sheet.rows.items():
        if "sample" not in row:
            raise sheet.problem(line, "the row has no `sample`. Fill it in, or remove the row")
        # A row that only names traits finds its dataset by the sample's name.
        unplaced = len(sources) > 1 and "dataset" not in row and "source" not in row
        loose = unplaced and (describes or bool(subjects))
        source = "" if loose and not _shapes(row) else _source(sheet, line, sources)
        first = seen.setdefault((source, row["sample"]), line)
        if first != line:
            raise sheet.problem(
                line, f"duplicate sample `{row['sample']}`, as on line {first}. Keep one"
            )
        if not source:
            continue
        if is_excluded(sheet, line):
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
    split = {
        source
        for name, (source, lines) in parts.items()
        if not describes or name != source or any(_shapes(sheet.rows[line]) for line in lines)
    }
    whole = [
        replace(
            entry, excluded=sorted(excluded[name]), samples_sheet=path if excluded[name] else ""
        )
        for name, entry in sources.items()
        if name not in split
    ]
    divided = [
        replace(
            sources[source],
            name=name,
            samples=sorted(sheet.rows[line]["sample"] for line in lines),
            covariates=read_covariates(sheet, lines),
            samples_sheet=path,
        )
        for name, (source, lines) in parts.items()
        if source in split
    ]
    return [
        replace(
            entry,
            quality={column: _own(entry, sheet, cells) for column, cells in quality.items()},
            subjects=_own(entry, sheet, subjects),
        )
        for entry in whole + divided
    ]


def _own(entry: Entry, sheet: Sheet, cells: dict[int, Cell]) -> dict[str, Cell]:
    """By sample, from the rows that name its dataset, or none."""
    rows = sorted(
        ((sheet.rows[n], cell) for n, cell in cells.items()), key=lambda r: r[0]["sample"]
    )
    return {
        row["sample"]: cell
        for row, cell in rows
        if row.get("dataset", row.get("source", entry.name)) == entry.name
    }


def _shapes(row: dict[str, str]) -> bool:
    """Whether a row says more of its sample than traits. Those alone choose no samples."""
    return any(key == "exclude" or key.startswith(PREFIXES) for key in row)


def _check_prefixes(keys: list[str], place: str) -> None:
    """A slip in `trait_` is refused, since a sheet without traits drops its unlisted samples."""
    stems = [prefix.removesuffix("_") for prefix in (PREFIX, ADJUST, *PREFIXES)]
    for key in keys:
        head, name = re.findall(r"([a-z]*)[\W_]*(.*)", key)[0]
        if head in _WORDS or key in _NAMES:
            continue
        if glued := next((stem for stem in stems if head.startswith(stem)), None):
            stem, name = glued, name if len(head) <= len(glued) + 2 else key.removeprefix(glued)
        else:
            stem = next(iter(difflib.get_close_matches(head, stems, 1, 0.75)), "") * bool(name)
        if stem and not (name and key.startswith(f"{stem}_")):
            doubt = f"{place}: unknown column `{key}`. Did you mean `{stem}_{name or 'NAME'}`?"
            if PREFIX.startswith(stem):
                raise InputError(f"{doubt} Rename it, either way.")
            logger.warning("%s It is not used.", doubt)
    if "subject" not in keys and any(key.startswith(PREFIX) for key in keys):
        for key in filter(SUBJECT_NAMES.fullmatch, keys):
            logger.warning(
                "%s: `%s` is not used. If some have several samples, rename it `subject`.",
                place,
                key,
            )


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
