"""Read a matrix of inclusion levels, whose ids and columns may describe the events."""

import re
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.readers.ids import named
from cospex.readers.matrix import Matrix, frame_matrix, measured_rows, read_matrix
from cospex.readers.sample_spellings import Listed
from cospex.readers.splicing.events import EVENT_TYPES, Event, Inclusion, event_frame, event_type
from cospex.readers.splicing.suppa import SUPPA_EVENT, suppa_inclusion
from cospex.readers.table import Table

TYPE_KEYS = ("type", "event_type", "splice_type")
_HOST_AND_PLACE = re.compile(
    rf"(.+?)(?::({'|'.join(EVENT_TYPES)}))?:([^:]+):(\d+)-(\d+)(?::(\d+)-(\d+))?(?::([-+]))?"
)
_HOST_AND_SITES = re.compile(r"(.+):(AF|AL):([^:]+):(\d+):(\d+)")
_MARKS_OF_MISSING = (-1, -9, -99, -999)
_MIN_CELLS = 100


def read_plain(table: Table, wanted: Collection[str] | None) -> Inclusion:
    matrix = read_matrix(table, _respelled(wanted, table.header), of_events=True)
    return _described(matrix, str(table.path))


def frame_inclusion(frame: pd.DataFrame, source: str, wanted: Collection[str] | None) -> Inclusion:
    wanted = _respelled(wanted, map(str, frame.columns))
    return _described(frame_matrix(frame, source, wanted), source)


def _respelled(wanted: Collection[str] | None, names: Iterable[str]) -> set[str] | None:
    return None if wanted is None else {*wanted, *filter(Listed(wanted).__contains__, names)}


def _described(matrix: Matrix, source: str) -> Inclusion:
    found = _from_ids(measured_rows(matrix.values), source)
    if found.format == "matrix":
        for key in ("gene", "gene_id"):
            if key in matrix.labels:
                found.events["gene"] = matrix.labels[key].map(named)
        if keys := [key for key in TYPE_KEYS if key in matrix.labels]:
            kinds = matrix.labels[keys[0]]
            found.events.update(kinds[kinds != ""].map(event_type).rename("type"))
    return found


def _from_ids(values: pd.DataFrame, source: str) -> Inclusion:
    """Levels whose ids are SUPPA's, those of cospex's results, or say nothing."""
    names = values.index.tolist()
    if any(map(SUPPA_EVENT.match, names)):
        return suppa_inclusion(as_shares(values.mask(values == -1), source), source)
    events = event_frame([_from_id(name) for name in names], values.index)
    return Inclusion(as_shares(values, source), events, source)


def _from_id(name: str) -> Event:
    if match := _HOST_AND_PLACE.fullmatch(name):
        places = (int(place or 0) for place in match.group(4, 5, 6, 7))
        return Event(match[1], "", match[3], match[8] or "", match[2] or "SE", *places)
    if match := _HOST_AND_SITES.fullmatch(name):
        site, rival = int(match[4]), int(match[5])
        strand = "+" if (site < rival) == (match[2] == "AF") else "-"
        return Event(match[1], "", match[3], strand, match[2], site, site, rival, rival)
    return Event()


def as_shares(values: pd.DataFrame, source: str) -> pd.DataFrame:
    """Percentages become shares, and read counts are refused. Any other scale stays."""
    cells = values.to_numpy()
    known = cells[cells >= 0]
    highest, negative = known.max(initial=0), np.unique(cells[cells < 0])
    bounded = 0 < highest <= 1 or 50 < highest <= 100
    if len(negative) == 1 and negative[0] in _MARKS_OF_MISSING and bounded and (known % 1).any():
        values = values.mask(values < 0)
    elif len(negative):
        return values
    if highest > 1 and _are_counts(known):
        row, column = np.argwhere(cells == highest)[0]
        raise InputError(
            f"{source} seems to hold read counts (`{values.index[row]}` is {highest:g} in sample "
            f"`{values.columns[column]}`), which follow expression, not splicing. Give inclusion "
            "levels from 0 to 1: each event's including reads over all its reads."
        )
    return values / 100 if 50 < highest <= 100 else values


def _are_counts(known: NDArray[np.float64]) -> bool:
    whole, highest = not (known % 1).any(), known.max()
    skewed = np.median(known) < highest / 10
    if highest > 100:
        return whole or bool(skewed)
    # Whole percentages reach 100, or do not crowd near 0.
    shallow = skewed and highest < 100 and len(known) >= _MIN_CELLS
    return whole and bool(shallow)
