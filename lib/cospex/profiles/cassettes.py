"""Find an annotation's cassette exons, and the transcripts that include and skip each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

Interval = tuple[int, int]


@dataclass(frozen=True)
class Cassette:
    """The exons of one gene that the same transcripts include and skip, from left to right."""

    intervals: list[Interval]
    including: tuple[int, ...]
    skipping: tuple[int, ...]


def gene_cassettes(transcripts: dict[int, list[Interval]], covering: bool) -> Iterator[Cassette]:
    """A cassette exon is internal in one transcript and lies within an intron of another.

    `transcripts` holds sorted exons. A transcript includes the exon when it has that very exon,
    or, with `covering`, any exon that covers it.
    """
    owners: dict[Interval, list[int]] = defaultdict(list)
    introns: dict[Interval, list[int]] = defaultdict(list)
    for number, exons in transcripts.items():
        for exon in exons:
            owners[exon].append(number)
        for left, right in pairwise(exons):
            introns[left[1], right[0]].append(number)
    groups = defaultdict(list)
    for start, end in sorted({exon for exons in transcripts.values() for exon in exons[1:-1]}):
        skipping = [t for (a, b), held in introns.items() if a < start and end < b for t in held]
        if not skipping:
            continue
        including = owners[start, end]
        if covering:
            covers = (held for (a, b), held in owners.items() if a <= start and end <= b)
            including = [t for held in covers for t in held]
        groups[tuple(sorted(including)), tuple(sorted(skipping))].append((start, end))
    for (included_by, skipped_by), intervals in groups.items():
        yield Cassette(intervals, included_by, skipped_by)


def find_cassettes(
    exons: pd.DataFrame, transcripts: pd.Index, covering: bool
) -> Iterator[tuple[tuple[str, str, str], Cassette]]:
    """Every cassette with its gene, chromosome and strand. Transcripts are numbered as given."""
    ordered = exons.assign(number=transcripts.get_indexer(exons["transcript"])).sort_values("start")
    loci: dict[tuple[str, str, str], dict[int, list[Interval]]] = {}
    columns = (
        ordered[name].tolist() for name in ["gene", "chrom", "strand", "number", "start", "end"]
    )
    for gene, chrom, strand, number, start, end in zip(*columns, strict=True):
        loci.setdefault((gene, chrom, strand), {}).setdefault(number, []).append((start, end))
    for locus in sorted(loci):
        for cassette in gene_cassettes(loci[locus], covering):
            yield locus, cassette
