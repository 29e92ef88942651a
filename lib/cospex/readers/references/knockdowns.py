"""Read the events that change when a splicing factor is knocked down."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.readers.ids import named
from cospex.readers.numbers import SIGNS, text_numbers
from cospex.readers.splicing.events import event_type
from cospex.readers.splicing.rmats import PLACES, mark_of, typed_places
from cospex.readers.table import Table, open_table

MAX_FDR, MIN_CHANGE = 0.05, 0.05
_TEXT = ["factor", "cell_line", "gene_id", "gene", "chrom", "strand", "type", "coordinates", "sign"]
_NUMBERS = ["start", "end", "delta_psi", "fdr"]
_ALIASES = {
    "geneid": "gene_id",
    "genesymbol": "gene",
    "symbol": "gene",
    "chr": "chrom",
    "chromosome": "chrom",
    **dict.fromkeys(("dpsi", "deltapsi", "incleveldifference"), "delta_psi"),
    **dict.fromkeys(("padj", "p_adj", "p.adj", "adj.p.val", "q_value", "qvalue", "qval"), "fdr"),
}
# By type, the mark of its rMATS table, and where that table's `PLACES` begin among its coordinates.
_IN_RMATS = {
    "SE": ("exonstart_0base", 0),
    "MXE": ("1stexonstart_0base", 0),
    "RI": ("riexonstart_0base", 3),
    "A3": ("longexonstart_0base", 0),
    "A5": ("longexonstart_0base", 0),
}


def read_knockdowns(path: str | Path, factor: str = "") -> pd.DataFrame:
    """`factor cell_line gene_id gene chrom type start end sign`, from a table or one of rMATS's.

    `sign` is that of knockdown minus control. What is unknown is "" or 0. `factor` stands in
    where the file names none.
    """
    table = open_table(path, [*_TEXT, *_NUMBERS, *_ALIASES])
    text = table.text().rename(columns=_ALIASES)
    text = text.loc[(text != "").sum(axis=1) > 1, ~text.columns.duplicated()]
    _require_columns(table, set(text.columns), factor)
    rows = text.reindex(columns=[*_TEXT, *_NUMBERS], fill_value="")
    numbers = text_numbers(rows[_NUMBERS], str(path), ["start", "end"])
    events = rows[["cell_line", "gene_id", "gene", "chrom"]].map(named)
    events["factor"] = rows["factor"].mask(rows["factor"] == "", factor)
    events["type"] = rows["type"].map({t: event_type(t or "SE") for t in set(rows["type"])})
    events[["start", "end"]] = numbers[["start", "end"]].fillna(0).astype(int)
    signs = rows["sign"].str.lower().str.removesuffix(".0").map(SIGNS)
    events["sign"] = signs if "sign" in text else np.sign(numbers["delta_psi"])
    changed = ~(numbers["fdr"] > MAX_FDR) & ~(numbers["delta_psi"].abs() < MIN_CHANGE)
    events = events[changed & ("sign" in text or events["sign"].notna())]
    for wrong, problem in (
        (events["factor"] == "", "`factor` is empty. Name the factor in every row"),
        (events["sign"].isna(), "`sign` is no sign. Write 1 or -1: knockdown minus control"),
        (events["end"] < events["start"], "`end` is before `start`. Mend it"),
    ):
        if wrong.any():
            raise InputError(f"{path}, line {wrong.idxmax()}: {problem}.")
    if "coordinates" in text or table.has("inclevel1"):
        placed = list(_rmats_places(table, text.loc[events.index], events["type"]))
        events[["type", "start", "end"]] = pd.DataFrame(placed, events.index, range(3))
    return events.astype({"sign": int, "start": int, "end": int}).reset_index(drop=True)


def _require_columns(table: Table, keys: set[str], factor: str) -> None:
    needs = {
        "`factor`, unless it is given as {FACTOR: file}": bool(factor) or "factor" in keys,
        "`sign` or `delta_psi`, as knockdown minus control": bool(keys & {"sign", "delta_psi"}),
        "`gene` or `gene_id`, or else `chrom`, `start` and `end`": (
            bool(keys & {"gene", "gene_id"}) or keys >= {"chrom", "start", "end"}
        ),
        "`chrom` beside the places": "chrom" in keys or not keys & {"start", "coordinates"},
        "`end` beside `start`": "end" in keys or "start" not in keys,
        "`strand` beside `coordinates`": "strand" in keys or "coordinates" not in keys,
    }
    for need, met in needs.items():
        if not met:
            raise InputError(f"{table.path}, line {table.header_line}: add the column {need}.")


def _rmats_places(
    table: Table, text: pd.DataFrame, types: pd.Series
) -> Iterator[tuple[str, int, int]]:
    """From rMATS's own columns, or from `coordinates`, which joins them by colons."""
    own = "" if "coordinates" in text else mark_of(table)
    keys = [table.keys[table.column(key)] for key in PLACES.get(own, ())]
    cells = text[keys].to_numpy() if own else text["coordinates"].str.split(":")
    for line, kind, strand, at in zip(text.index, types, text["strand"], cells, strict=True):
        try:
            mark, first = (own, 0) if own else _IN_RMATS[kind]
            kind, places = typed_places(mark, strand, [int(cell) for cell in at[first:]])
        except (KeyError, IndexError, ValueError) as error:
            raise InputError(
                f"{table.path}, line {line}: these are not rMATS's coordinates of an event. Give "
                "them as rMATS wrote them, or give `start` and `end`."
            ) from error
        yield kind, places[0], places[1]
