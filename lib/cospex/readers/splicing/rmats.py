"""Read any of rMATS's five tables. Its levels already have cospex's directions."""

from array import array

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.readers.numbers import full_rows, parse_number
from cospex.readers.splicing.events import (
    Event,
    Inclusion,
    between_sites,
    event_frame,
    rival_places,
    varies_at_end,
)
from cospex.readers.table import Table

# By the column that marks a table, the columns that place its events. Starts are 0-based.
PLACES = {
    "exonstart_0base": ("exonstart_0base", "exonend"),
    "1stexonstart_0base": ("1stexonstart_0base", "1stexonend", "2ndexonstart_0base", "2ndexonend"),
    "riexonstart_0base": ("upstreamee", "downstreames"),
    "longexonstart_0base": (
        "longexonstart_0base",
        "longexonend",
        "shortes",
        "shortee",
        "flankinges",
    ),
}


def read_rmats(table: Table, min_reads: int) -> Inclusion:
    """Samples are numbered, those of `--b1` first: the file does not name them."""
    mark = mark_of(table)
    described = [table.column(key) for key in ("geneid", "genesymbol", "chr", "strand")]
    ids = table.column("id") if table.has("id") else 0
    placed = [table.column(key) for key in PLACES[mark]]
    counted = "ijc" if table.has("ijc_sample_1") else "ic"
    lists = [
        [table.column(f"{prefix}{group}") for group in (1, 2) if table.has(f"inclevel{group}")]
        for prefix in ("inclevel", f"{counted}_sample_", f"s{counted[1:]}_sample_")
    ]
    names, events, numbers, width = [], [], array("d"), 0
    for line, cells in full_rows(table):
        try:
            row = [
                [parse_number(item) for c in columns if cells[c] for item in cells[c].split(",")]
                for columns in lists
            ]
            at = [int(cells[column]) for column in placed]
        except ValueError as error:
            raise InputError(
                f"{table.path}, line {line}: text where rMATS writes a number ({error}). "
                "Give the file as rMATS wrote it."
            ) from error
        width = width or len(row[0])
        if {len(items) for items in row} != {width}:
            raise InputError(
                f"{table.path}, line {line}: the lists of counts and levels differ in length. A "
                "spreadsheet damages them: give the file as rMATS wrote it."
            )
        for items in row:
            numbers.fromlist(items)
        gene, symbol, chrom, strand = (cells[column].strip() for column in described)
        kind, places = typed_places(mark, strand, at)
        names.append(f"{kind}_{cells[ids].strip()}")
        events.append(Event(gene, symbol, chrom, strand, kind, *places))
    levels, including, skipping = np.array(numbers).reshape(len(names), 3, width).transpose(1, 0, 2)
    samples = [str(number + 1) for number in range(width)]
    reads = pd.DataFrame(np.nan_to_num(including + skipping), names, samples)
    values = pd.DataFrame(np.where(reads >= min_reads, levels, np.nan), names, samples)
    return Inclusion(values, event_frame(events, values.index), str(table.path), "rmats", reads)


def mark_of(table: Table) -> str:
    """The key of `PLACES` that tells which of the tables it is."""
    for mark in filter(table.has, PLACES):
        return mark
    raise InputError(
        f"{table.path} lacks the coordinates of rMATS's events. Give the folder with "
        "SE.MATS.JC.txt and the other four tables, as rMATS wrote them."
    )


def typed_places(mark: str, strand: str, at: list[int]) -> tuple[str, tuple[int, ...]]:
    """An event's type and the places of an `Event`, from the numbers in its `PLACES`."""
    if mark.startswith("1st"):
        return "MXE", rival_places("MXE", strand, (at[0] + 1, at[1]), (at[2] + 1, at[3]))
    if mark.startswith("long"):
        # The two tables have the same columns. A donor's flanking exon lies downstream.
        kind = "A5" if (at[4] > at[0]) == (strand != "-") else "A3"
        sites = (at[1], at[3]) if varies_at_end(kind, strand) else (at[0] + 1, at[2] + 1)
        return kind, between_sites(kind, strand, *sites)
    return "RI" if mark.startswith("ri") else "SE", (at[0] + 1, at[1])
