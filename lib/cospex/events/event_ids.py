"""What tells one event from another, and how its id spells that."""

import pandas as pd

from cospex.readers.splicing.events import varies_at_end

PLACE_COLUMNS = ("start", "end", "rival_start", "rival_end")


def event_ids(events: pd.DataFrame, with_chrom: bool = True) -> list[str]:
    """For rows with `host` and the fields of an `Event`. "" where there are no coordinates.

    Flanks are no part of an id, nor is the outer end of a first or last exon: tools differ in them.
    """
    chroms = events["chrom"].tolist() if with_chrom else [""] * len(events)
    columns = (events[name].tolist() for name in ("host", "type", "strand", *PLACE_COLUMNS))
    return [_event_id(*row) for row in zip(chroms, *columns, strict=True)]


def _event_id(
    chrom: str,
    host: str,
    kind: str,
    strand: str,
    start: int,
    end: int,
    rival_start: int,
    rival_end: int,
) -> str:
    if not start:
        return ""
    if not rival_start:
        sites = f"{start}-{end}"
    elif kind == "MXE":
        sites = f"{start}-{end}:{rival_start}-{rival_end}"
    else:
        sites = f"{end}:{rival_end}" if varies_at_end(kind, strand) else f"{start}:{rival_start}"
    label = host if kind == "SE" else f"{host}:{kind}"
    return f"{label}:{chrom.removeprefix('chr')}:{sites}".replace(",", "_")
