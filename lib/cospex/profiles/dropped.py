"""List and count all that was read and is no node."""

from collections.abc import Collection, Sequence

import pandas as pd

from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import event_ids
from cospex.profiles.profile import Profile
from cospex.readers.junctions import FORMATS as JUNCTION_FORMATS

COLUMNS = ["layer", "id", "symbol", "reason", "cause"]
_UNLISTED = "in no dataset's table"
_MERGED = "in the same transcripts as another event"


def dropped_table(
    profiles: Sequence[Profile],
    genes: pd.DataFrame,
    exons: pd.DataFrame,
    catalogue: Catalogue | None,
    types: Collection[str],
) -> pd.DataFrame:
    """`genes` and `exons` are by key. `cause` is the gist of `reason`, for counting."""
    parts = [genes.assign(layer="genes"), exons.assign(layer="exons")]
    for profile in profiles:
        parts.append(
            profile.unused.assign(layer="exons", symbol="", cause=profile.unused["reason"])
        )
    if catalogue:
        unlisted = catalogue.genes[~catalogue.genes["id"].isin(genes.index)]
        parts.append(unlisted.assign(layer="genes", reason=_UNLISTED, cause=_UNLISTED))
        counted = any(p.format.rpartition("+")[2] in JUNCTION_FORMATS for p in profiles)
        absent = _UNLISTED + ", or with too few junction reads" * counted
        if not exons.empty:
            parts.append(_merged_events(catalogue, genes, exons, types, absent))
    table = pd.concat(part[COLUMNS] for part in parts).drop_duplicates(["layer", "id"])
    return table[table["reason"] != ""].sort_values(["layer", "id"], ascending=[False, True])


def describe_dropped(dropped: pd.DataFrame) -> list[str]:
    """A line for each layer and cause, with the count and an example."""
    lines = []
    for layer, rows in dropped.groupby("layer", sort=False):
        causes = rows.groupby("cause")["id"].agg(["size", "first"])
        for cause, count, example in causes.sort_values("size", ascending=False).itertuples():
            kind = ("gene" if layer == "genes" else "event") + "s" * (count > 1)
            lines.append(f"{count:,} {kind}: {cause} ({'such as ' * (count > 1)}`{example}`)")
    return lines


def _merged_events(
    catalogue: Catalogue,
    genes: pd.DataFrame,
    exons: pd.DataFrame,
    types: Collection[str],
    absent: str,
) -> pd.DataFrame:
    """The annotation's events that another stands for, or that no dataset lists."""
    events = catalogue.chosen_events(types)
    rows = exons.index.get_indexer(event_ids(events, with_chrom=False))
    events = events[rows < 0]
    nodes = rows[events["node"]]
    merged = pd.Series(nodes >= 0, events.index)
    keepers = pd.Series(exons["id"].array[nodes], events.index)
    return pd.DataFrame(
        {
            "layer": "exons",
            "id": event_ids(
                events.assign(host=events["host"].map(genes["id"]).fillna(events["host"]))
            ),
            "symbol": catalogue.genes["symbol"].array[events["gene"].to_numpy()],
            "reason": ("in the same transcripts as " + keepers).where(merged, absent),
            "cause": merged.map({True: _MERGED, False: absent}),
        }
    )
