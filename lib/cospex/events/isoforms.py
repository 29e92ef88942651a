"""A gene's isoforms, and which of them have each form of an event."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.events.catalogue import Catalogue
from cospex.readers.splicing.events import Event, Interval, varies_at_end

PROTEIN, DECAY, NO_PROTEIN = "protein", "NMD", "no CDS"
# Ensembl's and GENCODE's curators know exceptions to the rule of distance.
_CURATED = {"protein_coding": PROTEIN, "nonsense_mediated_decay": DECAY, "non_stop_decay": ""}
_WITHOUT_CDS = re.compile(
    r"retained_intron|processed_transcript|CDS_not_defined|pseudogene|sense|(?<!^m)RNA"
)
# A stop codon further than this before the last junction triggers nonsense-mediated decay.
_DECAY_DISTANCE = 50


class Isoform(NamedTuple):
    """`exons` ascend. `cds` spans the coding sequence with its stop codon. `product` is `PROTEIN`,
    `DECAY`, `NO_PROTEIN`, or "" if the annotation does not tell."""

    name: str
    strand: str
    exons: list[Interval]
    cds: Interval | None
    product: str

    def exon_number(self, position: int) -> int:
        """Of the exon that holds a position, from the 5' end."""
        before = bisect_left(self.exons, (position + 1,))
        return len(self.exons) + 1 - before if self.strand == "-" else before


@dataclass(frozen=True)
class Isoforms:
    """Some genes' transcripts, as arrays that can be mapped from a file.

    The rows of `exons` (transcript, start, end) ascend within each of the sorted `genes`, and a
    gene's begin at its entry of `firsts`. `names`, `biotypes` (both UTF-8) and `cds` are by
    transcript.
    """

    genes: NDArray[np.str_]
    strands: NDArray[np.str_]
    firsts: NDArray[np.intp]
    exons: NDArray[np.integer]
    names: NDArray[np.bytes_]
    biotypes: NDArray[np.bytes_]
    cds: NDArray[np.integer]

    def of(self, gene: str) -> list[Isoform]:
        """Those that make protein first, then targets of decay, and each with most exons first."""
        row = self.genes.searchsorted(gene)
        if gene not in self.genes[row : row + 1]:
            return []
        grouped: dict[int, list[Interval]] = {}
        for number, start, end in self.exons[self.firsts[row] : self.firsts[row + 1]].tolist():
            grouped.setdefault(number, []).append((start, end))
        found, strand = [], self.strands[row].item()
        for number, exons in grouped.items():
            start, end = self.cds[number].tolist()
            cds = (start, end) if start else None
            product = _product(self.biotypes[number].decode(), exons, cds, strand)
            found.append(Isoform(self.names[number].decode(), strand, exons, cds, product))
        ranks = {PROTEIN: 0, DECAY: 1}
        return sorted(found, key=lambda own: (ranks.get(own.product, 2), -len(own.exons), own.name))


def gather_isoforms(catalogue: Catalogue, names: pd.Series) -> Isoforms:
    """Of the genes whose ids in the catalogue are the index of `names`, under those names."""
    genes = catalogue.genes.assign(name=catalogue.genes["id"].map(names)).dropna(subset="name")
    genes = genes.sort_values("name")
    exons = catalogue.exons.assign(gene=genes.index.get_indexer(catalogue.exons["gene"]))
    exons = exons[exons["gene"] >= 0].sort_values(["gene", "start"])
    numbers, rows = pd.factorize(exons["transcript"])
    places = np.column_stack([numbers, exons["start"], exons["end"]])
    transcripts = catalogue.transcripts.iloc[rows]
    return Isoforms(
        genes["name"].to_numpy(str),
        genes["strand"].to_numpy(str),
        exons["gene"].to_numpy().searchsorted(np.arange(len(genes) + 1)),
        places.astype(np.min_scalar_type(places.max(initial=0))),
        np.array([name.encode() for name in transcripts["id"]], bytes),
        np.array([biotype.encode() for biotype in transcripts["biotype"]], bytes),
        transcripts[["cds_start", "cds_end"]].to_numpy(),
    )


def _product(biotype: str, exons: list[Interval], cds: Interval | None, strand: str) -> str:
    if biotype in _CURATED:
        return _CURATED[biotype]
    if cds is None:
        return NO_PROTEIN if _WITHOUT_CDS.search(biotype) else ""
    if strand == "-":
        after = (min(end + 1, cds[0]) - start for start, end in exons[1:])
    else:
        after = (end - max(start - 1, cds[1]) for start, end in exons[:-1])
    return DECAY if sum(max(length, 0) for length in after) > _DECAY_DISTANCE else PROTEIN


def forms_of(event: Event, isoforms: list[Isoform]) -> tuple[list[Isoform], list[Isoform]]:
    """The isoforms with the included form, and those with the other, whatever their flanks. The
    event need not be in the catalogue: either list may be empty."""
    if not (isoforms and event.start) or event.type == "other":
        return [], []
    includes, skips = _tests(event, isoforms[0].strand)
    verdicts = [(own, includes(own.exons), skips(own.exons)) for own in isoforms]
    return [own for own, a, b in verdicts if a > b], [own for own, a, b in verdicts if b > a]


Test = Callable[[list[Interval]], bool]


def _tests(event: Event, strand: str) -> tuple[Test, Test]:
    """Whether a transcript's exons have the included form, and the other."""
    start, end = place = event.start, event.end
    rival = event.rival_start, event.rival_end
    if event.type == "SE":
        return lambda exons: place in exons, lambda exons: _intron(exons, place) is not None
    if event.type == "MXE":
        return lambda exons: place in exons, lambda exons: rival in exons
    if event.type == "RI":
        return (
            lambda exons: any(a < start and end < b for a, b in exons),
            lambda exons: _intron(exons, place) == place,
        )
    side = int(varies_at_end(event.type, strand))
    if event.type in ("AF", "AL"):
        outer = 0 if side else -1
        return (
            lambda exons: len(exons) > 1 and exons[outer][side] == place[side],
            lambda exons: len(exons) > 1 and exons[outer][side] == rival[side],
        )
    # A transcript's own end is no splice site.
    spliced = slice(-1) if side else slice(1, None)
    return (
        lambda exons: any(
            exon[side] == place[side] and exon[0] <= start and end <= exon[1]
            for exon in exons[spliced]
        ),
        lambda exons: (_intron(exons, place) or (0, 0))[1 - side] == place[1 - side],
    )


def _intron(exons: list[Interval], place: Interval) -> Interval | None:
    """The one that holds the whole place."""
    after = bisect_left(exons, place)
    if 0 < after < len(exons) and exons[after - 1][1] < place[0] and place[1] < exons[after][0]:
        return exons[after - 1][1] + 1, exons[after][0] - 1
    return None
