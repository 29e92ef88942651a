"""Which introns measure an annotated event, and such events from LeafCutter's and MAJIQ's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import PLACE_COLUMNS, event_ids
from cospex.events.placing import require_annotated
from cospex.events.quantify import Values
from cospex.readers.chromosomes import bare_name
from cospex.readers.splicing.events import Inclusion, varies_at_end

# Without read counts, a ratio of two rare introns would pass for a measurement.
_MIN_SHARE = 0.1

# An intron's row, and the exon borders to its left and right.
Intron = tuple[int, int, int]
# Each exon's row, start and end.
Cassettes = list[tuple[int, int, int]]
# By whether two sites are exon ends, and the sites in order: the events, with their included site.
Choices = dict[tuple[bool, int, int], list[tuple[int, int]]]


class Forms(NamedTuple):
    """An event's row, the rows of its two forms' introns, and the weight of an including read."""

    event: int
    including: list[int]
    skipping: list[int]
    weight: float = 1


def with_annotated_hosts(inclusion: Inclusion, catalogue: Catalogue) -> Inclusion:
    """An intron goes to the gene that has its splice sites, or else to its cluster's gene."""
    assert inclusion.clusters is not None
    events, genes = inclusion.events.reset_index(drop=True), catalogue.genes
    introns = events.assign(
        chrom=events["chrom"].map({name: bare_name(name) for name in events["chrom"].unique()}),
        cluster=inclusion.clusters,
    ).reset_index(names="row")[["row", "cluster", "chrom", "strand", "start", "end"]]
    exons = catalogue.exons.assign(
        chrom=genes["chrom"].map(bare_name).to_numpy()[catalogue.exons["gene"]],
        sense=genes["strand"].to_numpy()[catalogue.exons["gene"]],
    )

    def meeting(border: str, positions: pd.Series) -> pd.DataFrame:
        sites = exons[["chrom", "sense", "gene"]].assign(at=exons[border]).drop_duplicates()
        met = introns.assign(at=positions).merge(sites, on=["chrom", "at"])
        return met[(met["strand"] == "") | (met["strand"] == met["sense"])]

    # LeafCutter ends an intron at the next exon's first base, and LeafCutter2 one base before.
    rights = [meeting("start", introns["end"] + 1 + shift) for shift in (0, 1)]
    shift = int(len(rights[1]) > len(rights[0]))
    met = pd.concat([meeting("end", introns["start"] - 1), rights[shift]])
    require_annotated(met["row"].nunique() / len(introns), "introns", catalogue, inclusion.source)
    met["own"] = met.groupby(["row", "gene"])["at"].transform("size")
    met["shared"] = met.groupby(["cluster", "gene"])["at"].transform("size")
    met = met.sort_values(["shared", "own", "gene"], ascending=[False, False, True])
    of_cluster = met.drop_duplicates("cluster").set_index("cluster")["gene"]
    of_intron = met.sort_values("own", ascending=False, kind="stable").drop_duplicates("row")
    hosts = of_intron.set_index("row")["gene"].reindex(introns.index)
    rows = hosts.fillna(introns["cluster"].map(of_cluster)).fillna(-1).to_numpy(np.intp)
    placed = events.assign(
        gene=np.where(rows >= 0, genes["id"].to_numpy()[rows], ""), end=events["end"] + shift
    )
    return replace(inclusion, events=placed.set_axis(inclusion.values.index))


def with_annotated_events(
    events: pd.DataFrame, inclusion: Inclusion, catalogue: Catalogue, min_reads: int
) -> tuple[pd.DataFrame, Values, Values]:
    """The events, levels and reads, once annotated events replace the introns that measure them.

    `events` has the `host` of each row of `inclusion`.
    """
    known = catalogue.hosted_events
    known = known[known["host"].isin(events["host"].unique()) & (known["type"] != "RI")]
    forms = list(_forms(events, inclusion, known))
    shares = np.nan_to_num(inclusion.values.to_numpy())
    amounts = shares if inclusion.reads is None else shares * inclusion.reads.to_numpy()
    least = _MIN_SHARE if inclusion.reads is None else least_reads(min_reads)
    levels, support = form_levels(forms, amounts, least)
    typed = known.iloc[[form.event for form in forms]].assign(name="")
    typed = typed.assign(gene=typed["host"], symbol="", event=event_ids(typed))
    # An intron that the annotation's events do not use may be a novel event.
    left = ~_same_introns(events, [r for form in forms for r in form.including + form.skipping])
    reads = shares if inclusion.reads is None else inclusion.reads.to_numpy()
    hosts = catalogue.genes.set_index("id")[["chrom", "strand"]].reindex(events["host"]).fillna("")
    events = events.assign(
        **{name: events[name].where(events[name] != "", hosts[name].to_numpy()) for name in hosts}
    )
    return (
        pd.concat([typed[events.columns], events[left]], ignore_index=True),
        np.concatenate([levels, inclusion.values.to_numpy()[left]]),
        np.concatenate([support, reads[left]]),
    )


def least_reads(min_reads: int) -> float:
    """Reads that were worked out from shares may be a rounding error short."""
    return max(min_reads, 1) - 1e-6


def form_levels(forms: list[Forms], amounts: np.ndarray, least: float) -> tuple[Values, Values]:
    """The levels, missing where both forms' introns hold less than `least`, and that sum."""
    included = _selector([form.including for form in forms], len(amounts)) @ amounts
    skipped = _selector([form.skipping for form in forms], len(amounts)) @ amounts
    support = included + skipped
    included *= np.array([form.weight for form in forms]).reshape(-1, 1)
    return included / np.where(support >= least, included + skipped, np.nan), support


def forms_among(
    clusters: Iterable[tuple[str, list[Intron]]], known: pd.DataFrame, sides_needed: int
) -> Iterator[Forms]:
    """The `known` events that each cluster of a host's introns measures."""
    cassettes, choices = _by_sites(known)
    for host, introns in clusters:
        yield from _skipped(introns, cassettes.get(host, []), sides_needed)
        yield from _chosen(introns, choices.get(host, {}))


def _same_introns(events: pd.DataFrame, chosen: list[int]) -> np.ndarray:
    """MAJIQ lists an intron once from each of its ends."""
    numbers = events.groupby(["host", "type", "start", "end"]).ngroup().to_numpy()
    return np.isin(numbers, numbers[chosen])


def _selector(rows: list[list[int]], n_introns: int) -> csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.array([row for group in rows for row in group], dtype=np.intp)
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), n_introns))


def _forms(events: pd.DataFrame, inclusion: Inclusion, known: pd.DataFrame) -> Iterator[Forms]:
    assert inclusion.clusters is not None
    clusters: dict[tuple[int, str], list[Intron]] = defaultdict(list)
    columns = (events[name].tolist() for name in ("host", "type", "start", "end"))
    rows = zip(inclusion.clusters.tolist(), *columns, strict=True)
    for row, (cluster, host, kind, start, end) in enumerate(rows):
        if kind == "other":
            clusters[cluster, host].append((row, start - 1, end + 1))
    # A cluster holds both sides of an exon, and a variation of MAJIQ only one.
    sides_needed = 2 if inclusion.format == "leafcutter" else 1
    return forms_among(((host, own) for (_, host), own in clusters.items()), known, sides_needed)


def _by_sites(known: pd.DataFrame) -> tuple[dict[str, Cassettes], dict[str, Choices]]:
    cassettes: dict[str, Cassettes] = defaultdict(list)
    choices: dict[str, Choices] = defaultdict(dict)
    columns = (known[name].tolist() for name in ("host", "type", "strand", *PLACE_COLUMNS))
    for row, (host, kind, strand, start, end, *rival) in enumerate(zip(*columns, strict=True)):
        if kind == "SE":
            cassettes[host].append((row, start, end))
            continue
        for at_end in (False, True) if kind == "MXE" else (varies_at_end(kind, strand),):
            site, other = (end, rival[1] or start - 1) if at_end else (start, rival[0] or end + 1)
            key = at_end, min(site, other), max(site, other)
            choices[host].setdefault(key, []).append((row, site))
    return cassettes, choices


def _skipped(introns: list[Intron], cassettes: Cassettes, sides_needed: int) -> Iterator[Forms]:
    """An included exon has an intron on each side, so its reads count half."""
    for event, start, end in cassettes:
        entering = [row for row, _, right in introns if right == start]
        leaving = [row for row, left, _ in introns if left == end]
        sides = bool(entering) + bool(leaving)
        if sides >= sides_needed:
            skipping = [row for row, left, right in introns if left < start and end < right]
            if skipping:
                yield Forms(event, entering + leaving, skipping, 1 / sides)


def _chosen(introns: list[Intron], choices: Choices) -> Iterator[Forms]:
    """Two introns that share one border choose between their other borders."""
    found: dict[int, tuple[list[int], list[int]]] = {}
    for one, other in combinations(introns, 2):
        at_end = one[2] == other[2]
        if at_end or one[1] == other[1]:
            sites = (one[1], other[1]) if at_end else (one[2], other[2])
            for event, site in choices.get((at_end, min(sites), max(sites)), ()):
                including, skipping = found.setdefault(event, ([], []))
                including.append((one if site == sites[0] else other)[0])
                skipping.append((other if site == sites[0] else one)[0])
    for event, (including, skipping) in found.items():
        yield Forms(event, including, skipping)
