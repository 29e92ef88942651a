"""Lay the events that another tool reports on those of the annotation."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import PLACE_COLUMNS, event_ids
from cospex.events.quantify import Values

# Tools find unannotated events too, but on another genome build next to none would match.
_MIN_ANNOTATED_SHARE = 0.2


def check_build(events: pd.DataFrame, catalogue: Catalogue, source: str) -> None:
    """The chromosome is left out, since sources name it differently."""
    hosted = pd.Index(catalogue.genes["id"]).get_indexer(events["host"]) >= 0
    placed = events[hosted & (events["start"] > 0) & (events["name"] == "")]
    starts, ends = catalogue.exons["start"], catalogue.exons["end"]
    annotated = placed["start"].isin(starts) | placed["end"].isin(ends)
    annotated |= (placed["start"] - 1).isin(ends) | (placed["end"] + 1).isin(starts)
    if len(placed):
        require_annotated(annotated.mean(), "events", catalogue, source)


def require_annotated(share: float, noun: str, catalogue: Catalogue, source: str) -> None:
    if share < _MIN_ANNOTATED_SHARE:
        raise InputError(
            f"{source}: only {share:.0%} of the {noun} have a splice site of {catalogue.source}, "
            "so the two seem to be on different genome builds. Use one build for all datasets "
            "and the annotation."
        )


def with_hosts_by_place(events: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """An event without a `host` takes that of the annotated event in its place."""
    lost = events[(events["host"] == "") & (events["start"] > 0)]
    if lost.empty:
        return events
    known = catalogue.hosted_events
    hosts = dict(zip(event_ids(known.assign(host="")), known["host"].tolist(), strict=True))
    found = pd.Series([hosts.get(place, "") for place in event_ids(lost)], lost.index)
    return events.assign(host=found.reindex(events.index).fillna(events["host"]))


def on_annotated_nodes(
    events: pd.DataFrame, levels: Values, catalogue: Catalogue, types: Collection[str]
) -> tuple[pd.DataFrame, Values]:
    """Describe each event as the annotation does, and move a cassette exon to its node.

    Other events stay where they are: reads can tell apart what the annotation's transcripts cannot.
    """
    known = catalogue.chosen_events(types)
    # Ids are slow to spell, and events of one id have a site in common.
    near = known[np.isin(known[["start", "end"]], events[["start", "end"]]).any(axis=1)]
    numbers = dict(zip(event_ids(near, with_chrom=False), near.index, strict=True))
    rows = np.array([numbers.get(key, -1) for key in event_ids(events, with_chrom=False)], np.intp)
    if not (rows >= 0).any():
        return events, levels
    targets = known["node"].to_numpy()[rows]
    # A user's own id keeps the type and direction that the user gave it.
    free = (events["name"] == "").to_numpy() | (known["type"].to_numpy()[targets] == "SE")
    moved = (rows >= 0) & (events["type"] == "SE").to_numpy() & free
    turned = moved & known["turned"].to_numpy()[rows]
    nodes = known.iloc[np.where(moved, targets, rows)].set_axis(events.index)
    columns = ("type", "chrom", "strand", *PLACE_COLUMNS)
    described = {name: events[name].mask(rows >= 0, nodes[name]) for name in columns}
    if turned.any():
        levels = np.where(turned[:, None], 1 - levels, levels)
    return events.assign(**described), levels


def overlap_numbers(regions: pd.DataFrame, keys: Sequence[str] = ("chrom",)) -> NDArray[np.int64]:
    """A number for each region, shared by those that overlap and agree in `keys`. From 0
    to 0 is no place."""
    ordered = regions.reset_index(drop=True).sort_values([*keys, "start"], kind="stable")
    groups = [ordered[key] for key in keys]
    reach = ordered["end"].groupby(groups).cummax().groupby(groups).shift()
    unplaced = (ordered["start"] == 0) & (ordered["end"] == 0)
    return (unplaced | ~(ordered["start"] <= reach)).cumsum().sort_index().to_numpy(np.int64)
