"""The form of an event that rises, in plain words."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from cospex.readers.splicing.events import includes_left

_ENDS = {"AF": "first exon", "AL": "last exon"}
_SITES = {"A3": "acceptor", "A5": "donor"}


def rising_form(event: Mapping[Any, Any], up: bool) -> str:
    """Of a row of `Nodes.exons`, as its level goes `up` or down. "" for an event of no known type.

    SpliceSeq's `exon_number` joins exons by `:`, and has those of the other form after `|`.
    """
    kind, size = event["type"], f"{event['length']} nt" if event["length"] else ""
    own, _, other = event["exon_number"].partition("|")
    if kind == "SE":
        return _listed(_exon(own), size, "included" if up else "skipped")
    if kind == "RI":
        name = f"intron {own}" if own else "the intron"
        return _listed(name, size, "retained" if up else "spliced out")
    if kind in _SITES:
        change = f"{size} {'longer' if up else 'shorter'} at its {_SITES[kind]}".lstrip()
        parts = f" by {own}" if own and not event["start"] else ""
        return _listed(_exon(own.split(":")[0].split(".")[0]), change + parts)
    if kind == "MXE":
        sides = _ordered(event, "the upstream exon", "the downstream exon")
        sides = sides or ("the exon", "the other exon")
        names = _exon(own, sides[0]), _exon(other, sides[1])
        return f"{names[not up]} in place of {names[up]}"
    return _end(event, own, other, up) if kind in _ENDS else ""


def _end(event: Mapping[Any, Any], own: str, other: str, up: bool) -> str:
    noun, sides = _ENDS[event["type"]], _ordered(event, "distal", "proximal")
    if own and other:
        outer = (_position(own) > _position(other)) == (event["type"] == "AL")
        return f"the {'distal' if outer == up else 'proximal'} {noun}, {own if up else other}"
    if sides:
        return f"the {sides[not up]} {noun}"
    if own:
        return f"{noun} {own}" if up else f"a {noun} other than {own}"
    return f"this {noun}" if up else f"another {noun}"


def _ordered(event: Mapping[Any, Any], usual: str, other: str) -> tuple[str, str] | None:
    """The words for the included exon and its rival. A user's own id may name either first."""
    if not (event["rival_start"] and event["strand"]):
        return None
    left = event["start"] < event["rival_start"]
    return (
        (usual, other) if left == includes_left(event["type"], event["strand"]) else (other, usual)
    )


def _position(number: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", number)))


def _exon(number: str, unknown: str = "the exon") -> str:
    return f"exon{'s' * (':' in number)} {number}" if number else unknown


def _listed(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def with_rival_numbers(events: pd.DataFrame, twins: pd.Series) -> pd.Series:
    """Their `exon_number`. SpliceSeq lists each first and last exon alone, and one whose levels
    mirror another's is its only rival. `twins` are those of `find_twins`."""
    numbers = events["exon_number"]
    ends = events[events["type"].isin(_ENDS) & (numbers != "")]
    mirrors = ends.assign(id=twins).dropna(subset="id").drop_duplicates(["id", "type"], keep=False)
    pairs = ends.reset_index(names="key").merge(mirrors, on=["id", "type"]).set_index("key")
    both = pairs["exon_number_x"] + "|" + pairs["exon_number_y"]
    return both.reindex(events.index).fillna(numbers)
