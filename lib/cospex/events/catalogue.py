"""What all datasets need of an annotation, worked out once."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from cospex.events.event_ids import PLACE_COLUMNS
from cospex.events.gene_events import GeneEvent, Transcripts, gene_events
from cospex.readers.annotation import CODING_COLUMNS
from cospex.readers.chromosomes import remoteness
from cospex.readers.splicing.events import EVENT_TYPES

# Of the events that split a gene's transcripts alike, the first stands for the others. The exons of
# an MXE are cassette exons too, so it would never be seen if it came after them.
_PRECEDENCE = ("MXE", *(kind for kind in EVENT_TYPES if kind != "MXE"))


@dataclass(frozen=True)
class Catalogue:
    """`gene` and `transcript` are row numbers. A split is a choice of including and skipping
    transcripts, and its `mirror` the split with the two exchanged, or itself if there is none.

    genes: id, symbol, chrom, tss, strand. transcripts: id, gene, length, `CODING_COLUMNS`.
    exons: gene, transcript, start, end; a row for each exon of each transcript.
    events: gene, type, strand, the `PLACE_COLUMNS`, split, mirror; in order of precedence.
    links: split, transcript, includes.
    """

    source: str
    genes: pd.DataFrame
    transcripts: pd.DataFrame
    exons: pd.DataFrame
    events: pd.DataFrame
    links: pd.DataFrame

    @property
    def named_genes(self) -> pd.DataFrame:
        """id and symbol, for matching. A copy on another contig leaves the symbol to its gene."""
        ranks = self.genes["chrom"].map(remoteness)
        copies = ranks > ranks.groupby(self.genes["symbol"]).transform("min")
        return self.genes[["id"]].assign(symbol=self.genes["symbol"].mask(copies, ""))

    @property
    def hosted_events(self) -> pd.DataFrame:
        """`events` with their gene's id as `host`, and its `chrom`."""
        rows = self.events["gene"].to_numpy()
        genes = self.genes
        return self.events.assign(host=genes["id"].array[rows], chrom=genes["chrom"].array[rows])

    def chosen_events(self, types: Collection[str]) -> pd.DataFrame:
        """The `hosted_events` of these types, each with the row of the `node` that stands for it.

        `turned` marks an event whose level is 1 minus its node's.
        """
        events = self.hosted_events
        events = events[events["type"].isin(types)].reset_index(drop=True)
        splits, rows = events["split"].to_numpy(), events.index.to_series()
        nodes = rows.groupby(np.minimum(splits, events["mirror"])).transform("first").to_numpy()
        # Two cassette exons that exclude each other, without being an MXE, are both kept.
        cassette = (events["type"] == "SE").to_numpy()
        nodes = np.where(cassette & cassette[nodes], rows.groupby(splits).transform("first"), nodes)
        return events.assign(node=nodes, turned=splits != splits[nodes])


def make_catalogue(exons: pd.DataFrame, inclusion_rule: str, source: str) -> Catalogue:
    """From the frame of `read_annotation`, whose `CODING_COLUMNS` may be left out."""
    exons = exons.assign(**{name: exons.get(name, none) for name, none in CODING_COLUMNS.items()})
    on_home = exons["chrom"] == exons.groupby("gene")["chrom"].transform("first")
    spans = (
        exons[on_home]
        .groupby("gene")
        .agg(
            symbol=("symbol", "first"),
            chrom=("chrom", "first"),
            strand=("strand", "first"),
            start=("start", "min"),
            end=("end", "max"),
        )
    )
    spans["tss"] = np.where(spans["strand"] == "-", spans["end"], spans["start"])
    transcripts = (
        exons.assign(length=exons["end"] - exons["start"] + 1)
        .groupby("transcript")
        .agg({"gene": "first", "length": "sum"} | dict.fromkeys(CODING_COLUMNS, "first"))
    )
    transcripts["gene"] = spans.index.get_indexer(transcripts["gene"])
    numbered = exons[on_home].assign(
        gene=spans.index.get_indexer(exons["gene"][on_home]),
        transcript=transcripts.index.get_indexer(exons["transcript"][on_home]),
    )
    events, links = _events_and_links(numbered, of_host=inclusion_rule == "paper")
    return Catalogue(
        source=source,
        genes=spans.reset_index(names="id")[["id", "symbol", "chrom", "tss", "strand"]],
        transcripts=transcripts.reset_index(names="id"),
        exons=numbered[["gene", "transcript", "start", "end"]].reset_index(drop=True),
        events=events,
        links=links,
    )


def _events_and_links(exons: pd.DataFrame, of_host: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Levels that are shares `of_host` do not add up to 1, so they have no mirrors."""
    rows = []
    links: list[int] = []
    n_splits = 0
    for (gene, strand), transcripts in _loci(exons):
        found = sorted(gene_events(transcripts, strand, covering=of_host), key=_precedence)
        forms = dict.fromkeys((event.including, event.skipping) for event in found)
        splits = {form: split for split, form in enumerate(forms, n_splits)}
        n_splits += len(splits)
        for kind, places, including, skipping in found:
            split = splits[including, skipping]
            mirror = split if of_host else splits.get((skipping, including), split)
            rows.append((gene, kind, strand, *(*places, 0, 0)[:4], split, mirror))
        for (including, skipping), split in splits.items():
            for includes, holders in ((1, including), (0, skipping)):
                for transcript in sorted(holders):
                    links += split, transcript, includes
    columns = ["gene", "type", "strand", *PLACE_COLUMNS, "split", "mirror"]
    kinds = {name: str if name in ("type", "strand") else int for name in columns}
    linked = np.array(links, np.int32).reshape(-1, 3)
    return (
        pd.DataFrame(rows, columns=columns).astype(kinds),
        pd.DataFrame(linked, columns=["split", "transcript", "includes"]),
    )


def _precedence(event: GeneEvent) -> tuple[int, tuple[int, ...]]:
    return _PRECEDENCE.index(event.type), event.places


def _loci(exons: pd.DataFrame) -> Iterator[tuple[tuple[int, str], Transcripts]]:
    """Each gene and strand that has several transcripts."""
    ordered = exons.sort_values(["gene", "strand", "start"])
    columns = (ordered[name].tolist() for name in ("gene", "strand", "transcript", "start", "end"))
    for locus, rows in groupby(zip(*columns, strict=True), key=lambda row: row[:2]):
        transcripts: Transcripts = {}
        for _, _, number, start, end in rows:
            transcripts.setdefault(number, []).append((start, end))
        if len(transcripts) > 1:
            yield locus, transcripts
