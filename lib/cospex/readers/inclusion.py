"""Recognise a dataset's files of inclusion levels, and read them as one table."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.readers.numbers import open_values
from cospex.readers.sample_files import sample_names
from cospex.readers.splicing.events import Inclusion
from cospex.readers.splicing.leafcutter import holds_intron_counts, read_leafcutter
from cospex.readers.splicing.majiq import read_majiq
from cospex.readers.splicing.plain import read_plain
from cospex.readers.splicing.rmats import read_rmats
from cospex.readers.splicing.spliceseq import read_spliceseq
from cospex.readers.splicing.vast_tools import read_vast_tools
from cospex.readers.splicing.whippet import read_whippet
from cospex.readers.table import Table

_MARKS = {
    "rmats": ("inclevel1",),
    "vast-tools": ("event", "coord", "fullco"),
    "spliceseq": ("symbol", "as_id", "splice_type"),
    "whippet": ("node", "coord", "psi"),
    "majiq": ("lsv_id",),
}


def read_inclusion(
    paths: Sequence[Path], min_reads: int, format: str = "", wanted: Collection[str] | None = None
) -> Inclusion:
    """Levels from 0 to 1. The files are a tool's for each sample, or for each type of event."""
    tables = [open_values(path) for path in paths]
    formats = [format or format_of(table) for table in tables]
    for table, other in zip(tables, formats, strict=True):
        if other != formats[0]:
            raise InputError(
                f"{table.path} and {paths[0]} are not of one tool. Narrow the pattern in the "
                "sheet's `inclusion`."
            )
    if formats[0] in ("whippet", "majiq"):
        samples = dict(zip(sample_names(paths), tables, strict=True))
        parts = [read_majiq(samples) if formats[0] == "majiq" else read_whippet(samples, min_reads)]
    else:
        # A tool writes a header alone for a type of which it found no event.
        filled = [table for table in tables if next(table.rows(), None)] or tables[:1]
        parts = [_read_table(table, formats[0], min_reads, wanted) for table in filled]
    if parts[0].values.index.empty:
        raise InputError(f"{paths[0]} has no events. Give the tool's whole output.")
    return parts[0] if len(parts) == 1 else _stacked(parts)


def format_of(table: Table) -> str:
    marked = (format for format, keys in _MARKS.items() if table.has(*keys))
    return next(marked, "") or ("leafcutter" if holds_intron_counts(table) else "matrix")


def _read_table(
    table: Table, format: str, min_reads: int, wanted: Collection[str] | None
) -> Inclusion:
    if format == "rmats":
        return read_rmats(table, min_reads)
    if format == "vast-tools":
        return read_vast_tools(table, min_reads)
    if format == "leafcutter":
        return read_leafcutter(table, min_reads)
    if format == "spliceseq":
        return read_spliceseq(table)
    if table.has("event_id", "total_transcripts"):
        raise InputError(
            f"{table.path} is SUPPA's list of events, which has no values. Give the .psi file that "
            "`suppa.py psiPerEvent` makes from it."
        )
    return read_plain(table, wanted)


def _stacked(parts: list[Inclusion]) -> Inclusion:
    first = parts[0]
    advice = "Name one run's files: one table, or one for each type of event."
    for part in parts[1:]:
        if part.clusters is not None or part.format != first.format:
            raise InputError(f"{part.source} and {first.source} cannot be joined. {advice}")
        if set(part.values.columns) != set(first.values.columns):
            raise InputError(f"{part.source} and {first.source} have different samples. {advice}")
    values = pd.concat(part.values for part in parts)
    if values.index.has_duplicates:
        name = values.index[values.index.duplicated()][0]
        holders = " and ".join([part.source for part in parts if name in part.values.index][:2])
        raise InputError(f"{holders}: the event `{name}` occurs twice. {advice}")
    return replace(
        first,
        values=values,
        events=pd.concat(part.events for part in parts),
        reads=None if first.reads is None else pd.concat(part.reads for part in parts),
        unread=tuple(name for part in parts for name in part.unread),
        source=f"{first.source} (and the others)",
    )
