"""What an event does to its transcript and protein."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from cospex.events.event_ids import PLACE_COLUMNS
from cospex.events.isoforms import DECAY, NO_PROTEIN, PROTEIN, Isoform, Isoforms, forms_of
from cospex.readers.splicing.events import Event, Interval

KEPT, SHIFTED = "kept", "shifted"
CODING, UTR5, UTR3, NONCODING = "coding", "5_prime_utr", "3_prime_utr", "noncoding"
NMD_ON_INCLUSION, NMD_ON_SKIPPING = "nmd_on_inclusion", "nmd_on_skipping"
# The columns, with what stands for unknown.
EFFECTS = {"length": 0, "frame": "", "consequence": "", "exon_number": ""}


def placed_event(row: Mapping[Any, Any]) -> Event:
    """A row's type and places."""
    return Event(type=row["type"], **{name: row[name] for name in PLACE_COLUMNS})


def event_effects(events: pd.DataFrame, isoforms: Isoforms | None) -> pd.DataFrame:
    """The `EFFECTS` of rows with a `type`, places, and their gene's name as `host`."""
    of_gene = lru_cache(1)(isoforms.of if isoforms else lambda _: [])
    by_host = events[["host", "type", *PLACE_COLUMNS]].sort_values("host")
    rows = [
        _effects(placed_event(row), of_gene(row["host"]) if row["start"] else [])
        for row in by_host.to_dict("records")
    ]
    kinds = {name: type(unknown) for name, unknown in EFFECTS.items()}
    return pd.DataFrame(rows, by_host.index, list(EFFECTS)).astype(kinds).loc[events.index]


def _effects(event: Event, isoforms: list[Isoform]) -> tuple[int, str, str, str]:
    # An id may give a first or last exon by its splice site alone.
    site_only = event.type in ("AF", "AL") and event.start == event.end
    length = 0 if site_only or not event.start else event.end - event.start + 1
    including, skipping = forms_of(event, isoforms)
    frame = _frame(event, length) if _translated(event, isoforms, including, skipping) else ""
    if event.type == "SE" and not including:
        # Any place lies in some intron, also one of another genome build.
        skipping = []
    consequence = _consequence(event, including, skipping)
    return length, frame, consequence, _number(event, including, skipping)


def _frame(event: Event, length: int) -> str:
    if not length or event.type in ("AF", "AL", "other"):
        return ""
    if event.type == "MXE":
        if not event.rival_start:
            return ""
        length -= event.rival_end - event.rival_start + 1
    return SHIFTED if length % 3 else KEPT


def _translated(
    event: Event, isoforms: list[Isoform], including: list[Isoform], skipping: list[Isoform]
) -> bool:
    """Whether a ribosome reaches the event in some frame, for all that the annotation tells."""
    if isoforms and all(own.product == NO_PROTEIN for own in isoforms):
        return False
    witnesses = _with_cds(including) or _with_cds(skipping)
    if not witnesses:
        return True
    before = event.end + 1 if witnesses[0].strand == "-" else event.start - 1
    return any(_region(own, (before, before)) == CODING for own in witnesses)


def _consequence(event: Event, including: list[Isoform], skipping: list[Isoform]) -> str:
    included, skipped = ({own.product for own in form} for form in (including, skipping))
    if PROTEIN in skipped and PROTEIN not in included and DECAY in included:
        return NMD_ON_INCLUSION
    if PROTEIN in included and PROTEIN not in skipped and DECAY in skipped:
        return NMD_ON_SKIPPING
    if included == {NO_PROTEIN}:
        return NONCODING
    place = event.start, event.end
    regions = {_region(own, place) for own in _with_cds(including)}
    if event.rival_start:
        rival = event.rival_start, event.rival_end
        regions |= {_region(own, rival) for own in _with_cds(skipping)}
    elif not regions:
        regions = {_region(own, place) for own in _with_cds(skipping)}
    return CODING if CODING in regions else regions.pop() if len(regions) == 1 else ""


def _with_cds(isoforms: list[Isoform]) -> list[Isoform]:
    return [own for own in isoforms if own.cds and own.product == PROTEIN]


def _region(isoform: Isoform, place: Interval) -> str:
    assert isoform.cds
    if place[0] <= isoform.cds[1] and isoform.cds[0] <= place[1]:
        return CODING
    return UTR5 if (place[1] < isoform.cds[0]) == (isoform.strand != "-") else UTR3


def _number(event: Event, including: list[Isoform], skipping: list[Isoform]) -> str:
    """Of the exon in the first isoform that has it, or of a retained intron."""
    if event.type == "RI" and skipping:
        return str(min(skipping[0].exon_number(at) for at in (event.start - 1, event.end + 1)))
    if event.type in ("SE", "MXE", "A3", "A5") and including:
        return str(including[0].exon_number(event.start))
    return ""
