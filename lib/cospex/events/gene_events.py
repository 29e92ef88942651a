"""Find a gene's splicing events, and the transcripts that include and skip each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, NamedTuple

from cospex.readers.splicing.events import Interval, rival_places

# Each transcript's sorted exons, by its number.
Transcripts = dict[int, list[Interval]]
# The transcripts that hold each exon or intron.
Owners = dict[Interval, list[int]]


class GeneEvent(NamedTuple):
    """`places` are the start and end of the included stretch, then of any rival exon."""

    type: str
    places: tuple[int, ...]
    including: frozenset[int]
    skipping: frozenset[int]


def gene_events(transcripts: Transcripts, strand: str, covering: bool) -> Iterator[GeneEvent]:
    """Events that differ only in their flanks are one, with the transcripts of all.

    With `covering`, any exon that covers a cassette exon includes it.
    """
    owners: Owners = defaultdict(list)
    for number, exons in transcripts.items():
        for exon in exons:
            owners[exon].append(number)
    yield from _cassettes(transcripts, owners, covering)
    yield from _exclusive_exons(transcripts, strand)
    yield from _retained_introns(transcripts, owners)
    at_ends, at_starts = ("A5", "AF"), ("A3", "AL")
    if strand == "-":
        at_ends, at_starts = at_starts, at_ends
    yield from _right_ends(transcripts, *at_ends)
    # Left ends are the right ends of the gene's mirror image.
    mirrored = {t: [(-b, -a) for a, b in reversed(exons)] for t, exons in transcripts.items()}
    for event in _right_ends(mirrored, *at_starts):
        at = event.places
        yield event._replace(places=tuple(-at[place ^ 1] for place in range(len(at))))


def _cassettes(transcripts: Transcripts, owners: Owners, covering: bool) -> Iterator[GeneEvent]:
    """An exon that is internal in one transcript, and lies within an intron of another."""
    introns: Owners = defaultdict(list)
    for number, exons in transcripts.items():
        for left, right in pairwise(exons):
            introns[left[1], right[0]].append(number)
    for start, end in {exon for exons in transcripts.values() for exon in exons[1:-1]}:
        skipping = [t for (a, b), held in introns.items() if a < start and end < b for t in held]
        if not skipping:
            continue
        including = owners[start, end]
        if covering:
            covers = (held for (a, b), held in owners.items() if a <= start and end <= b)
            including = [t for held in covers for t in held]
        yield GeneEvent("SE", (start, end), frozenset(including), frozenset(skipping))


class _Pool:
    """Gathers the transcripts of one type's events under their places."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._forms: dict[tuple[int, ...], tuple[set[int], set[int]]] = {}

    def add(self, places: tuple[int, ...], including: list[int], skipping: list[int]) -> None:
        forms = self._forms.setdefault(places, (set(), set()))
        forms[0].update(including)
        forms[1].update(skipping)

    def events(self) -> Iterator[GeneEvent]:
        for places, (including, skipping) in self._forms.items():
            yield GeneEvent(self._kind, places, frozenset(including), frozenset(skipping))


def _choices(by_site: dict[Any, Owners]) -> list[Owners]:
    """Most sites are joined to one exon only."""
    return [owners for owners in by_site.values() if len(owners) > 1]


def _exclusive_exons(transcripts: Transcripts, strand: str) -> Iterator[GeneEvent]:
    """Two exons that do not overlap, each alone between the same two splice sites."""
    between: dict[Interval, Owners] = defaultdict(dict)
    for number, exons in transcripts.items():
        for left, exon, right in zip(exons, exons[1:], exons[2:], strict=False):
            between[left[1], right[0]].setdefault(exon, []).append(number)
    pool = _Pool("MXE")
    for owners in _choices(between):
        for left, right in combinations(sorted(owners), 2):
            if left[1] < right[0]:
                at = rival_places("MXE", strand, left, right)
                pool.add(at, owners[at[0], at[1]], owners[at[2], at[3]])
    return pool.events()


def _retained_introns(transcripts: Transcripts, owners: Owners) -> Iterator[GeneEvent]:
    """An intron that, with the exons on both sides, is one exon of another transcript."""
    pool = _Pool("RI")
    for number, exons in transcripts.items():
        for left, right in pairwise(exons):
            if (left[0], right[1]) in owners and left[1] + 1 < right[0]:
                pool.add((left[1] + 1, right[0] - 1), owners[left[0], right[1]], [number])
    return pool.events()


def _right_ends(transcripts: Transcripts, site_type: str, exon_type: str) -> Iterator[GeneEvent]:
    """Two exon ends that are joined to one site: of overlapping exons, or of leftmost ones."""
    before: dict[int, Owners] = defaultdict(dict)
    leftmost: dict[int, Owners] = defaultdict(dict)
    for number, exons in transcripts.items():
        for exon, following in pairwise(exons):
            before[following[0]].setdefault(exon, []).append(number)
        if len(exons) > 1:
            leftmost[exons[1][0]].setdefault(exons[0], []).append(number)
    sites, ends = _Pool(site_type), _Pool(exon_type)
    for owners in _choices(before):
        for short, long in combinations(sorted(owners, key=lambda exon: exon[1]), 2):
            if long[0] < short[1] < long[1]:
                sites.add((short[1] + 1, long[1]), owners[long], owners[short])
    yield from sites.events()
    starts: dict[Interval, Interval] = {}
    for owners in _choices(leftmost):
        for outer, inner in combinations(sorted(owners), 2):
            if outer[1] < inner[0]:
                key = outer[1], inner[1]
                ends.add(key, owners[outer], owners[inner])
                known = starts.get(key, key)
                starts[key] = min(known[0], outer[0]), min(known[1], inner[0])
    for event in ends.events():
        outer_end, inner_end = event.places
        outer_start, inner_start = starts[outer_end, inner_end]
        yield event._replace(places=(outer_start, outer_end, inner_start, inner_end))
