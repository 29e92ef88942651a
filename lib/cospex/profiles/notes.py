"""Say which of a table's ids did not meet the annotation's as they were written."""

import logging

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import event_ids
from cospex.profiles.synonyms import as_date
from cospex.readers.table import first_few

log = logging.getLogger(__name__)


def note_unmatched(ids: pd.Index, rows: NDArray, catalogue: Catalogue, source: str) -> None:
    """`rows` holds each id's transcript in the catalogue, or -1."""
    parts = []
    if strangers := ids[rows < 0].tolist():
        parts.append(f"{_count(strangers, 'transcript')} not annotated and left out")
    absent = np.setdiff1d(np.arange(len(catalogue.transcripts)), rows)
    if len(absent):
        names = catalogue.transcripts["id"].iloc[absent].tolist()
        touched = catalogue.links["split"][catalogue.links["transcript"].isin(absent)].unique()
        events = catalogue.hosted_events[catalogue.events["split"].isin(touched)]
        parts.append(
            f"{_count(names, 'annotated transcript')} not listed and taken as 0, which touches "
            + _count(event_ids(events[:2]), "event", len(events))
        )
    if parts:
        log.warning("%s: %s.", source, "; ".join(parts))


def note_dates(ids: list[str], symbols: list[str], source: str) -> None:
    dates = [
        f"{name} (taken as {symbol})" if symbol else f"{name} (not restored: write its symbol)"
        for name, symbol in zip(ids, symbols, strict=True)
        if as_date(name)
    ]
    if dates:
        log.warning("%s: a spreadsheet made dates of genes: %s.", source, first_few(dates, 30))


def _count(names: list[str], kind: str, total: int = 0) -> str:
    """With a `total`, the `names` are only the first."""
    examples = f" ({names[0]}{', ...' * (len(names) > 1)})" if names else ""
    return f"{total or len(names):,} {kind}{'s' * (len(names) != 1)}{examples}"
