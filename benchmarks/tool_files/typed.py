"""A simulated study with every type of event on both strands, as each tool would write it.

Each gene has two isoforms. The writers work from their exons, by each tool's own conventions.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from tool_files.written import expression, save

FIRST, LAST = (1, 100), (901, 1000)
# The including and the skipping isoform, from 5' to 3'.
FORMS = {
    "SE": ([FIRST, (301, 400), LAST], [FIRST, LAST]),
    "MXE": ([FIRST, (301, 400), LAST], [FIRST, (601, 700), LAST]),
    "RI": ([(1, 1000)], [FIRST, LAST]),
    "A3": ([FIRST, (861, 1000)], [FIRST, LAST]),
    "A5": ([(1, 140), LAST], [FIRST, LAST]),
    "AF": ([FIRST, LAST], [(301, 400), LAST]),
    "AL": ([FIRST, LAST], [FIRST, (601, 700)]),
}
READS = 2000


@dataclass(frozen=True)
class Gene:
    """Exons are sorted by coordinate."""

    id: str
    type: str
    strand: str
    including: list
    skipping: list

    def own(self, form):
        """The first exon that only this form has."""
        return next(e for e in form if not (e in self.including and e in self.skipping))


def gene(number):
    kind, strand = list(FORMS)[number % 7], "+-"[number // 7 % 2]
    origin = 10_000 * (number + 1)
    forms = (
        sorted(
            (origin + a, origin + b) if strand == "+" else (origin - b, origin - a) for a, b in f
        )
        for f in FORMS[kind]
    )
    return Gene(f"ENSG{number:05d}", kind, strand, *forms)


def rows(data):
    return [(gene(number), levels) for number, levels in enumerate(data.inclusion.to_numpy())]


def introns(form):
    """As the borders of the exons on both sides."""
    return [(left[1], right[0]) for left, right in pairwise(form)]


def gtf(n_genes):
    Path("genes.gtf").write_text(
        "".join(
            f'1\t.\texon\t{a}\t{b}\t.\t{g.strand}\t.\tgene_id "{g.id}"; '
            f'transcript_id "{g.id}{form}";\n'
            for g in map(gene, range(n_genes))
            for form in ("including", "skipping")
            for a, b in getattr(g, form)
        )
    )
    return "genes.gtf"


def write(path, lines, separator="\t"):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))
    return path


def transcripts(name, data):
    levels = data.inclusion.to_numpy()
    including = (data.genes * levels).rename(index="{}including".format)
    skipping = (data.genes * (1 - levels)).rename(index="{}skipping".format)
    return {"transcripts": save(pd.concat([including, skipping]), f"{name}.tsv")}


def suppa(name, data):
    files = {}
    for g, levels in rows(data):
        forms = [g.including, g.skipping]
        if g.type in ("MXE", "AF", "AL") and g.own(g.including) > g.own(g.skipping):
            forms, levels = forms[::-1], 1 - levels
        joins = [":".join(f"{a}-{b}" for a, b in introns(form)) for form in forms]
        if g.type == "SE":
            joins = joins[:1]
        elif g.type == "RI":
            joins = [f"{forms[0][0][0]}:{joins[1]}:{forms[0][0][1]}"]
        elif g.type in ("AF", "AL"):
            left = forms[0][0] != forms[1][0]
            joins = [
                f"{form[0][0]}:{join}" if left else f"{join}:{form[1][1]}"
                for form, join in zip(forms, joins, strict=True)
            ]
        event = f"{g.id};{g.type[:2]}:1:{':'.join(joins)}:{g.strand}"
        files.setdefault(g.type, [data.inclusion.columns]).append([event, *levels])
    for kind, lines in files.items():
        write(f"{name}/{kind}.psi", lines)
    return expression(name, data) | {"inclusion": name}


def rmats(name, data):
    long = "longExonStart_0base longExonEnd shortES shortEE flankingES flankingEE"
    columns = {
        "SE": "exonStart_0base exonEnd",
        "MXE": "1stExonStart_0base 1stExonEnd 2ndExonStart_0base 2ndExonEnd",
        "RI": "riExonStart_0base riExonEnd upstreamES upstreamEE downstreamES downstreamEE",
        "A3": long,
        "A5": long,
    }
    header = "ID GeneID geneSymbol chr strand {} IJC_SAMPLE_1 SJC_SAMPLE_1 IncLevel1"
    files = {kind: [header.format(names).split()] for kind, names in columns.items()}
    for g, levels in rows(data):
        if g.type in files:
            exons = [g.own(g.including)]
            if g.type == "MXE":
                exons = sorted([*exons, g.own(g.skipping)])
            elif g.type != "SE":
                exons += sorted(g.skipping, key=lambda exon: exon in g.including)
            places = [place for start, end in exons for place in (start - 1, end)]
            counts = np.rint([READS * levels, READS * (1 - levels)]).astype(int).tolist()
            lists = [",".join(map(str, items)) for items in (*counts, levels.round(3).tolist())]
            files[g.type].append(
                [len(files[g.type]), g.id, "NA", "chr1", g.strand, *places, *lists]
            )
    for kind, lines in files.items():
        write(f"{name}/{kind}{'SS' * (kind[0] == 'A')}.MATS.JC.txt", lines)
    samples = ",".join(data.inclusion.columns)
    return expression(name, data) | {"inclusion": name, "inclusion_samples": samples}


def vast_tools(name, data):
    lines = [["GENE", "EVENT", "COORD", "LENGTH", "FullCO", "COMPLEX"]]
    lines[0] += [sample + end for sample in data.inclusion for end in ("", "-Q")]

    def add(g, event, coord, full, kind, levels):
        cells = [cell for level in (100 * levels).round(2).tolist() for cell in (level, "OK,OK")]
        lines.append([g.id, g.id + event, f"chr1:{coord}", 0, f"chr1:{full}", kind, *cells])

    for g, levels in rows(data):
        along = 1 if g.strand == "+" else -1
        if g.type in ("SE", "MXE"):
            forms = [(g.including, levels), (g.skipping, 1 - levels)][: 1 + (g.type == "MXE")]
            for (left, (start, end), right), shares in forms:
                donor, acceptor = (left[1], right[0])[::along]
                add(
                    g,
                    f"EX{start}",
                    f"{start}-{end}",
                    f"{donor},{start}-{end},{acceptor}",
                    "S",
                    shares,
                )
        elif g.type == "RI":
            flanks = "=".join(f"{a}-{b}" for a, b in g.skipping[::along])
            add(g, "INT", "", f"{flanks}:{g.strand}", "IR", levels)
        elif g.type in ("A3", "A5"):
            borders = zip(g.own(g.skipping), g.own(g.including), strict=True)
            exon = "-".join(f"{a}" if a == b else f"{a}+{b}" for a, b in borders)
            donor, acceptor = introns(g.skipping)[0][::along]
            full = f"{exon},{acceptor}" if g.type == "A5" else f"{donor},{exon}"
            add(g, "ALT-1/2", "", full, f"Alt{g.type[1]}", 1 - levels)
            add(g, "ALT-2/2", "", full, f"Alt{g.type[1]}", levels)
    return expression(name, data) | {"inclusion": write(f"{name}.tab", lines)}


def leafcutter(name, data, second=False):
    """LeafCutter2 ends an intron one base earlier. `second` also writes counts as fractions."""
    lines = [["chrom"] * second + [f"{sample}.bam" for sample in data.inclusion]]
    for number, (g, levels) in enumerate(rows(data)):
        counts = {
            f"chr1:{left}:{right - second}:clu_{number}_{g.strand}": np.rint(READS * shares)
            for form, shares in ((g.including, levels), (g.skipping, 1 - levels))
            for left, right in introns(form)
        }
        total = sum(counts.values()).tolist()
        style = "{:.0f}/{:.0f}" if second else "{:.0f}"
        if len(counts) > 1:
            lines += [[key, *map(style.format, own.tolist(), total)] for key, own in counts.items()]
    return expression(name, data) | {"inclusion": write(f"{name}.counts", lines, " ")}


def leafcutter2(name, data):
    return leafcutter(name, data, second=True)


def whippet(name, data):
    nodes = []
    for g, levels in rows(data):
        kind = {"SE": "CE", "MXE": "CE", "A3": "AA", "A5": "AD"}.get(g.type, g.type)
        start, end = g.own(g.including)
        for a, b in g.skipping if g.type in ("RI", "A3", "A5") else ():
            start, end = b + 1 if a == start else start, a - 1 if b == end else end
        # The outermost first or last exon has neither a type nor a level.
        own = ("NA", levels * np.nan) if g.type in ("AF", "AL") else (kind, levels)
        nodes.append(([g.id, 1, f"chr1:{start}-{end}", g.strand, own[0]], own[1]))
        if g.type in ("MXE", "AF", "AL"):
            place = "chr1:{}-{}".format(*g.own(g.skipping))
            nodes.append(([g.id, 2, place, g.strand, kind], 1 - levels))
    header = ["Gene", "Node", "Coord", "Strand", "Type", "Psi", "Total_Reads"]
    for k, sample in enumerate(data.inclusion):
        lines = [[*node, f"{levels[k]:.4f}", READS] for node, levels in nodes]
        write(f"{name}/{sample}.psi", [header, *lines])
    return expression(name, data) | {"inclusion": name}


def majiq(name, data):
    variations = []
    for g, levels in rows(data):
        one, other = (introns(form)[:1] for form in (g.including, g.skipping))
        retained = ""
        if g.type == "RI":
            one, other, levels = other, [(other[0][0] + 1, other[0][1] - 1)], 1 - levels
            retained = "{}-{}".format(*other[0])
        junctions = ";".join(f"{a}-{b}" for a, b in one + other)
        variations.append(([g.id, f"{g.id}:s:1-2", junctions, retained], levels))
    header = ["gene_id", "lsv_id", "junctions_coords", "ir_coords", "mean_psi_per_lsv_junction"]
    for k, sample in enumerate(data.inclusion):
        lines = [[*lsv, f"{levels[k]:.4f};{1 - levels[k]:.4f}"] for lsv, levels in variations]
        write(f"{name}/{sample}.psi.tsv", [header, *lines])
    return expression(name, data) | {"inclusion": name}


def spliceseq(name, data):
    codes = dict(zip(FORMS, ["ES", "ME", "RI", "AA", "AD", "AP", "AT"], strict=True))
    lines = [["symbol", "as_id", "splice_type", "exons", "psi_range", *data.inclusion, ""]]
    for g, levels in rows(data):
        for shares in (levels, 1 - levels)[: 1 + (g.type in ("AF", "AL"))]:
            lines.append([g.id, len(lines), codes[g.type], 2.1, 0.5, *shares.round(4).tolist()])
    return expression(name, data) | {"inclusion": write(f"{name}.txt", lines)}


def typed_matrix(name, data):
    table = data.inclusion.copy()
    table.insert(0, "gene", [g.id for g, _ in rows(data)])
    table.insert(1, "type", [g.type for g, _ in rows(data)])
    return expression(name, data) | {"inclusion": save(table, f"{name}.psi", index_label="event")}
