"""Read Whippet's `.psi` files, one for each sample."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from cospex.errors import InputError
from cospex.readers.numbers import read_numbers
from cospex.readers.splicing.events import (
    Event,
    Inclusion,
    Interval,
    event_frame,
    event_type,
    includes_left,
)
from cospex.readers.table import Table

_NODE = re.compile(r"(.+):([^:]+):(\d+)-(\d+):([-+])")
# The type of the nodes that start, or end, a transcript within a first or last exon.
_TANDEM = {"AF": "TS", "AL": "TE"}


class Node(NamedTuple):
    start: int
    end: int
    type: str


def read_whippet(tables: Mapping[str, Table], min_reads: int) -> Inclusion:
    """A node's level is its own inclusion. It has a type only in samples that have reads for it."""
    levels, reads = {}, {}
    types: dict[str, str] = {}
    listed: set[str] = set()
    for sample, table in tables.items():
        numbers = [table.column(key) for key in ("psi", "total_reads")]
        labels = [table.column(key) for key in ("coord", "strand", "type")]
        values, text = read_numbers(table, table.column("gene"), numbers, labels, unique=False)
        nodes = text.index + ":" + pd.Index(text["coord"] + ":" + text["strand"])
        typed = (text["type"] != "NA").to_numpy() & ~nodes.duplicated()
        types = dict(zip(nodes[typed].tolist(), text["type"][typed].tolist(), strict=True)) | types
        listed.update(nodes.tolist())
        values = values.set_axis(nodes)[typed]
        levels[sample], reads[sample] = values.iloc[:, 0], values.iloc[:, 1]
    source = f"{next(iter(tables.values())).path} (and the others)"
    support = pd.concat(reads, axis=1).fillna(0)
    found = pd.concat(levels, axis=1).where(support >= min_reads)
    events = [_event(node, types[node], source) for node in found.index.tolist()]
    inclusion = Inclusion(found, event_frame(events, found.index), source, "whippet", support)
    genes: dict[str, list[Node]] = {}
    for name in listed:
        if match := _NODE.fullmatch(name):
            node = Node(int(match[3]), int(match[4]), types.get(name, "NA"))
            genes.setdefault(match[1], []).append(node)
    return _with_rivals(inclusion, events, genes)


def _event(node: str, kind: str, source: str) -> Event:
    match = _NODE.fullmatch(node)
    if not match:
        raise InputError(
            f"{source}: `{node}` is no gene, chrom:start-end and strand. Give the files as Whippet "
            "wrote them."
        )
    return Event(match[1], "", match[2], match[5], event_type(kind), int(match[3]), int(match[4]))


def _with_rivals(
    inclusion: Inclusion, events: list[Event], genes: Mapping[str, list[Node]]
) -> Inclusion:
    """A gene's only two first exons, or last exons, are the one event that other tools report.

    Whippet types and measures the inner one alone, and the outer one has the rest.
    """
    levels = inclusion.values.to_numpy(copy=True)
    for row, event in enumerate(events):
        if event.type in _TANDEM and (outer := _only_rival(event, genes[event.gene])):
            events[row] = event._replace(
                start=outer[0], end=outer[1], rival_start=event.start, rival_end=event.end
            )
            levels[row] = 1 - levels[row]
    names = inclusion.values.index
    return replace(
        inclusion,
        values=pd.DataFrame(levels, names, inclusion.values.columns),
        events=event_frame(events, names),
    )


def _only_rival(inner: Event, nodes: list[Node]) -> Interval | None:
    """The gene's outermost exon, which tandem sites cut into nodes, if it has no third end."""
    tandem = _TANDEM[inner.type]
    nodes = sorted(nodes, reverse=not includes_left(inner.type, inner.strand))
    start, end, kind = nodes.pop(0)
    if kind not in ("NA", tandem):
        return None
    while nodes[0].start == end + 1 or nodes[0].end == start - 1:
        if nodes[0].type == inner.type:
            return None
        if nodes[0].type not in ("NA", tandem):
            break
        node = nodes.pop(0)
        start, end = min(start, node.start), max(end, node.end)
    return (start, end) if sum(node.type in (inner.type, tandem) for node in nodes) == 1 else None
