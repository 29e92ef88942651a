"""Real junction files against a plain count, which shares no code with cospex.

python benchmarks/junction_files.py ../shared/data
"""

import gzip
import re
import sys
from collections import Counter, defaultdict
from itertools import pairwise, permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from cospex.config import defaults
from cospex.events.catalogue import Catalogue, make_catalogue
from cospex.events.event_ids import event_ids
from cospex.events.junction_levels import AnnotatedJunctions
from cospex.readers.annotation import read_annotation
from cospex.readers.junctions import read_junctions, with_sparse_parts

FILES = {
    "star": "star/*.gz",
    "regtools": "regtools/*.gz",
    "recount3": "recount3/human/data_sources/sra/junctions/88/*/*.MM.gz",
}
# Each sample's reads, by the exon borders on both sides. All the files are of chromosome 1.
Reads = list[Counter[tuple[int, int]]]


def _rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt") as file:
        return [line.split() for line in file]


def plain_reads(format: str, paths: list[Path]) -> Reads:
    if format == "recount3":
        introns = _rows(Path(str(paths[0]).replace(".MM.", ".RR.")))
        _, _, sizes, *entries = _rows(paths[0])
        samples: Reads = [Counter() for _ in range(int(sizes[1]))]
        for row, column, count in (map(int, entry) for entry in entries):
            samples[column - 1][int(introns[row][1]) - 1, int(introns[row][2]) + 1] += count
        return samples
    samples = [Counter() for _ in paths]
    for own, path in zip(samples, paths, strict=True):
        for cells in _rows(path):
            start = int(cells[1])
            if format == "star":
                own[start - 1, int(cells[2]) + 1] += int(cells[6])
            else:
                size, offset = int(cells[10].split(",")[0]), int(cells[11].split(",")[1])
                own[start + size, start + offset + 1] += int(cells[4])
    return samples


def annotation_around(reads: Reads) -> str:
    """A GTF with a gene on each strand for each two, three or four introns that make an event."""
    introns = sorted(set().union(*reads))
    from_left, to_right = defaultdict(list), defaultdict(list)
    for left, right in introns:
        from_left[left].append(right)
        to_right[right].append(left)
    genes = []
    for left, right in introns:
        inner = [(a, b) for a in from_left[left] for b in to_right[right] if a < b]
        forms = [[(left - 9, left), exon, (right, right + 9)] for exon in inner]
        genes += [[form, form[::2]] for form in forms]
        for other in (other for other in to_right[right] if other > left):
            for start in (left - 9, other):
                genes.append(
                    [[exon, (right, right + 9)] for exon in ((left - 9, left), (start, other))]
                )
        for other in (other for other in from_left[left] if other < right):
            for end in (right + 9, other):
                genes.append(
                    [[(left - 9, left), exon] for exon in ((right, right + 9), (other, end))]
                )
    joins = [right for right, lefts in to_right.items() if lefts[1:]]
    for left, starts in ((left, own) for left, own in from_left.items() if own[1:]):
        for right in (right for right in joins if 0 < right - left < 50_000):
            inner = [(a, b) for a in starts for b in to_right[right] if a < b]
            pairs = (pair for pair in permutations(inner, 2) if pair[0][1] < pair[1][0])
            genes += [[[(left - 9, left), e, (right, right + 9)] for e in pair] for pair in pairs]
    return "".join(
        f'1\t.\texon\t{start}\t{end}\t.\t{strand}\t.\tgene_id "g{n}{strand}"; '
        f'transcript_id "t{n}{strand}{k}";\n'
        for n, forms in enumerate(genes)
        for strand in "+-"
        for k, exons in enumerate(forms)
        for start, end in exons
    )


def plain_introns(gtf: str) -> dict[str, set[tuple[int, int]]]:
    exons, introns = defaultdict(list), defaultdict(set)
    for cells in (line.split("\t") for line in gtf.splitlines()):
        names = (re.search(f'{key}_id "(.*?)"', cells[8])[1] for key in ("gene", "transcript"))
        exons[tuple(names)].append((int(cells[3]), int(cells[4])))
    for (gene, _), own in exons.items():
        introns[gene] |= {(one[1], other[0]) for one, other in pairwise(sorted(own))}
    return introns


def plain_levels(
    name: str, strand: str, introns: set[tuple[int, int]], reads: Reads
) -> list[float]:
    """From an event's id, as docs/method/profiles.md defines it."""
    kind = name.split(":")[1] if name.count(":") > 2 else "SE"
    at = [int(site) for site in re.findall(r"\d+", name.partition(":1:")[2])]

    def choice(side: int, included: int, other: int) -> list[tuple]:
        """Pairs of introns that differ on this side only."""
        ones, others = ([i for i in introns if i[side] == site] for site in (included, other))
        return [(a, b) for a in ones for b in others if a[1 - side] == b[1 - side]]

    if kind == "SE":
        including = [(a, b) for a, b in introns if b == at[0] or a == at[1]]
        skipping = [(a, b) for a, b in introns if a < at[0] and at[1] < b]
    else:
        side = int((kind in ("A5", "AF")) == (strand == "-"))
        if kind == "MXE":
            pairs = choice(1, at[0], at[2]) + choice(0, at[1], at[3])
        elif kind in ("AF", "AL"):
            pairs = choice(side, *at)
        else:
            pairs = choice(1, at[0], at[1] + 1) if side else choice(0, at[1], at[0] - 1)
        including, skipping = [a for a, _ in pairs], [b for _, b in pairs]
    sums = [
        [sum(own[intron] for intron in form) for form in (including, skipping)] for own in reads
    ]
    sides = 2 if kind == "SE" else 1
    return [i / sides / (i / sides + s) if i + s >= 10 else np.nan for i, s in sums]


def compare(folder: Path, format: str, gtf: str = "") -> pd.DataFrame:
    """A row for each event that either count measures: its type, strand, and whether they agree.
    Without a `gtf`, one is written around the files' own introns."""
    paths = sorted(folder.glob(FILES[format]))
    reads = plain_reads(format, paths)
    gtf = gtf or annotation_around(reads)
    catalogue, introns = _catalogue(gtf), plain_introns(gtf)
    types = set(defaults("profiles")["events"]) - {"RI"}
    events = catalogue.chosen_events(types).query("node == index")
    events = events.set_axis(event_ids(events))
    rows = events[["strand", "host"]].itertuples()
    plain = np.array(
        [plain_levels(name, strand, introns[host], reads) for name, strand, host in rows]
    )
    junctions = AnnotatedJunctions(catalogue, types)
    counts = read_junctions(with_sparse_parts(paths), junctions)
    junctions.check_build(counts)
    ours = junctions.levels(counts.reads, 10, 1)[0].reindex(events.index).to_numpy()
    agree = np.isclose(ours, plain, rtol=0, atol=1e-12, equal_nan=True).all(axis=1)
    return events[["type", "strand"]].assign(agree=agree)[
        np.isfinite(np.fmax(ours, plain)).any(axis=1)
    ]


def _catalogue(gtf: str) -> Catalogue:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "genes.gtf")).write_text(gtf)
        return make_catalogue(read_annotation(path), "ratio", "the annotation")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    with gzip.open(data / "compendium/ensembl107_protein_coding.exons.gtf.gz", "rt") as file:
        ensembl = "".join(line for line in file if line.startswith("1\t"))
    for format, gtf in [
        *((name, "") for name in FILES),
        ("regtools", ensembl),
        ("recount3", ensembl),
    ]:
        found = compare(data / "formats/junctions", format, gtf)
        print(
            f"\n{format}, {'Ensembl 107' if gtf else 'an annotation around its introns'}:", end=" "
        )
        print(f"{found['agree'].sum():,} of {len(found):,} events agree")
        print(pd.crosstab(found["strand"], found["type"]).to_string())
