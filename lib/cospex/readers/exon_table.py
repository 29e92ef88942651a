"""Read the table that names each exon's host, and perhaps its place."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.readers.ids import named
from cospex.readers.numbers import MISSING
from cospex.readers.splicing.events import event_type
from cospex.readers.table import open_table

_ALIASES = {
    "exon_id": "exon",
    "gene_id": "gene",
    "host": "gene",
    "chr": "chrom",
    "chromosome": "chrom",
    "event": "exon",
    "event_id": "exon",
    "event_type": "type",
}

# Thousands separators, and the decimals that a spreadsheet adds.
_NOT_DIGITS = re.compile(r"[,.\s](?=\d{3}\b)|[.,]00?$")
_EXPONENT = re.compile(r"\d(?:\.(\d+))?([eE])\+?(\d\d?)")
_HASHED_ID = re.compile(r"#[^#\s]+")


def read_exon_table(path: str | Path) -> pd.DataFrame:
    """By exon: gene, type, chrom, start, end, strand and exon_number. Unknown is "" or 0."""
    table = open_table(path, ["exon", "gene", *_ALIASES])

    def is_data(row: list[str]) -> bool:
        return bool(_HASHED_ID.fullmatch(row[0])) and set(row).isdisjoint(table.header[1:])

    cells = replace(table, is_data=is_data).text()
    for alias, key in _ALIASES.items():
        if key not in cells and alias in cells:
            cells[key] = cells[alias]
    for key in ("exon", "gene"):
        if key not in cells:
            table.column(key)
    cells = cells.loc[:, ~cells.columns.duplicated()]
    # Only beside `from_exon` is a column `exons` sure to hold SpliceSeq's numbers.
    cells["exon_number"] = cells.get("exons", "") if "from_exon" in cells else ""
    columns = ["exon", "gene", "chrom", "start", "end", "strand", "type", "exon_number"]
    cells = cells.reindex(columns=columns, fill_value="")
    cells = cells.drop_duplicates()
    if cells.empty:
        raise InputError(f"{path} has a header and no rows. Add a row for each exon.")

    def refuse(bad: pd.Series, column: str, problem: str) -> None:
        if bad.any():
            line = bad.idxmax()
            raise InputError(f"{path}, line {line}: {problem.format(cells.at[line, column])}.")

    refuse(
        (cells["exon"] == "") | (cells["gene"] == ""), "exon", "an empty exon or gene. Fill it in"
    )
    cells["gene"] = cells["gene"].map(named)
    refuse(cells["exon"].duplicated(), "exon", "duplicate id `{}`. Give each exon one row")
    for column in ("start", "end"):
        digits = cells[column].map(_digits)
        refuse(~digits.str.isdecimal(), column, "`{}` is no position. Write a whole number")
        cells[column] = digits.astype(int)
    refuse(
        cells["start"] > cells["end"], "exon", "`{}` ends before it starts. Put the smaller first"
    )
    cells["strand"] = cells["strand"].replace({"1": "+", "-1": "-", ".": "", "NA": ""})
    refuse(~cells["strand"].isin(["+", "-", ""]), "strand", "`{}` is no strand. Write + or -")
    cells["type"] = cells["type"].map(lambda cell: cell and event_type(cell))
    return cells.set_index("exon")


def _digits(cell: str) -> str:
    if cell.lower() in MISSING:
        return "0"
    if match := _EXPONENT.fullmatch(cell):
        # R writes 1e+05 only where it is exact. A spreadsheet's 1.05E+07 has lost digits.
        exact = match[2] == "e" or len(match[1] or "") >= int(match[3])
        return str(round(float(cell))) if exact else cell
    return _NOT_DIGITS.sub("", cell)
