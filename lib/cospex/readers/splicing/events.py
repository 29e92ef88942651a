"""What every reader of inclusion returns: typed events, with levels in one direction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.readers.ids import named

EVENT_TYPES = ("SE", "MXE", "RI", "A3", "A5", "AF", "AL", "other")
_SPELLINGS = {
    "SE": "se es ex ce cassette cassetteexon skippedexon exonskip exonskipping exon mic",
    "MXE": "mxe mx me mutuallyexclusiveexon mutuallyexclusiveexons",
    "RI": "ri ir int retainedintron intronretention",
    "A3": "a3 a3ss aa alt3 alta alternativeacceptor",
    "A5": "a5 a5ss ad alt5 altd alternativedonor",
    "AF": "af afe ap alternativefirstexon alternativepromoter",
    "AL": "al ale at alternativelastexon alternativeterminator",
}
_TYPE_OF = {word: kind for kind, words in _SPELLINGS.items() for word in words.split()}

Interval = tuple[int, int]


class Event(NamedTuple):
    """Places are 1-based and inclusive, and what is unknown is "" or 0.

    `start` to `end` is the stretch whose inclusion the level measures. An MXE, AF or AL has a
    rival exon, which the other form holds in its place.
    """

    gene: str = ""
    symbol: str = ""
    chrom: str = ""
    strand: str = ""
    type: str = "SE"
    start: int = 0
    end: int = 0
    rival_start: int = 0
    rival_end: int = 0


@dataclass(frozen=True)
class Inclusion:
    """Events by samples, and a row of `Event` fields for each.

    `reads` is each level's support, where the tool gives it. `order_assumed` says that the samples
    were named by their position alone. `unread` lists the rows that give no level. With
    `clusters`, rows are introns, and those of one number share a denominator.
    """

    values: pd.DataFrame
    events: pd.DataFrame
    source: str
    format: str = "matrix"
    reads: pd.DataFrame | None = None
    order_assumed: bool = False
    unread: tuple[str, ...] = ()
    clusters: NDArray[np.intp] | None = None


def event_frame(events: Sequence[Event], index: pd.Index) -> pd.DataFrame:
    kinds = {name: type(default) for name, default in Event._field_defaults.items()}
    table = pd.DataFrame(events, index, list(kinds)).astype(kinds)
    return table.assign(**{key: table[key].map(named).astype(str) for key in ("gene", "symbol")})


def event_type(name: str) -> str:
    """The type that a tool or a person means by a name."""
    return _TYPE_OF.get(re.sub(r"[^a-z0-9]", "", normalize("NFKC", name).lower()), "other")


def includes_left(kind: str, strand: str) -> bool:
    """Whether, of two rival exons, the included one has the smaller coordinates.

    It is the upstream exon of an MXE, and the outer exon of an AF or AL.
    """
    return (strand != "-") != (kind == "AL")


def varies_at_end(kind: str, strand: str) -> bool:
    """Whether an A3, A5, AF or AL chooses between the right ends of exons, or their left ends."""
    return (strand != "-") == (kind in ("A5", "AF"))


def between_sites(kind: str, strand: str, one: int, other: int) -> Interval:
    """The stretch that only the longer exon of an A3 or A5 holds, from the two exons' borders."""
    low, high = sorted((one, other))
    return (low + 1, high) if varies_at_end(kind, strand) else (low, high - 1)


def rival_places(kind: str, strand: str, one: Interval, other: Interval) -> tuple[int, ...]:
    """The included exon's start and end, then its rival's."""
    included, rival = sorted((one, other), reverse=not includes_left(kind, strand))
    return *included, *rival
