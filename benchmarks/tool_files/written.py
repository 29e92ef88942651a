"""One simulated study, written as each tool would write it."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.simulate.modules import Design, simulate

DESIGN = Design(
    genes=120,
    exons=140,
    datasets=4,
    samples=(12, 12, 12),
    modules=3,
    sizes=(8, 12),
    recurrences=(4,),
    correlations=(0.9,),
    decoys=0,
    missing=0,
)


@dataclass(frozen=True)
class Tables:
    genes: pd.DataFrame
    transcripts: pd.DataFrame
    inclusion: pd.DataFrame


@cache
def models():
    """The cassette exons, and an isoform for each choice of a gene's cassettes."""
    hosts = simulate(DESIGN, 1).study.nodes.hosts
    exons, isoforms = [], {}
    for number in range(DESIGN.genes):
        gene, origin, own = (
            f"ENSG{number:05d}",
            10_000 * (number + 1),
            np.flatnonzero(hosts == number),
        )
        fixed = [(origin + 1000 * k, origin + 1000 * k + 99) for k in range(len(own) + 1)]
        cassettes = [(start + 500, end + 500) for start, end in fixed[:-1]]
        exons += [(gene, f"SYM{number}", *place) for place in cassettes]
        for choice in product((False, True), repeat=len(own)):
            held = [place for place, taken in zip(cassettes, choice, strict=True) if taken]
            isoforms[f"ENST{len(isoforms):05d}"] = number, own, choice, sorted(fixed + held)
    return pd.DataFrame(exons, columns=["gene", "symbol", "start", "end"]), isoforms


@cache
def tables():
    exons, isoforms = models()
    made = {}
    for dataset in simulate(DESIGN, 1).study.datasets:
        tpm = 2**dataset.expression
        tpm *= 1e6 / tpm.sum(axis=0)
        levels = dataset.inclusion
        shares = [
            tpm[gene] * np.where(np.array(choice)[:, None], levels[own], 1 - levels[own]).prod(0)
            for gene, own, choice, _ in isoforms.values()
        ]
        samples = list(dataset.samples)
        made[dataset.name] = Tables(
            pd.DataFrame(tpm, exons["gene"].unique(), samples),
            pd.DataFrame(shares, list(isoforms), samples),
            pd.DataFrame(
                levels, [f"{e.gene}:1:{e.start}-{e.end}" for e in exons.itertuples()], samples
            ),
        )
    return made


def save(table, path, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    table.to_csv(path, **{"sep": "\t", "na_rep": "NA", **options})
    return str(path)


def gtf(path="genes.gtf"):
    Path(path).write_text(
        "".join(
            f'1\t.\texon\t{start}\t{end}\t.\t+\t.\tgene_id "ENSG{gene:05d}"; '
            f'transcript_id "{name}"; gene_name "SYM{gene}";\n'
            for name, (gene, _, _, places) in models()[1].items()
            for start, end in places
        )
    )
    return path


def gff3(path="genes.gff3"):
    lines = [f"gene\t1\t2\t.\t+\t.\tID=gene:ENSG{n:05d};Name=SYM{n}" for n in range(DESIGN.genes)]
    for name, (gene, _, _, places) in models()[1].items():
        lines.append(f"mRNA\t1\t2\t.\t+\t.\tID=transcript:{name};Parent=gene:ENSG{gene:05d}")
        lines += [f"exon\t{a}\t{b}\t.\t+\t.\tParent=transcript:{name}" for a, b in places]
    Path(path).write_text("".join(f"chr1\t.\t{line}\n" for line in lines))
    return path


def isoform_lengths():
    return np.array([100 * len(places) for *_, places in models()[1].values()])[:, None]


def per_sample(file, ids, value, others, digits=None, role="transcripts"):
    def write(name, data):
        values = data.transcripts if role == "transcripts" else data.genes
        for number, sample in enumerate(values):
            column = values[sample] if digits is None else values[sample].round(digits)
            table = pd.DataFrame({**dict.fromkeys(others, 1), value: column})
            shuffled = table.sample(frac=1, random_state=number)
            save(shuffled, f"{name}/{file.format(sample)}", index_label=ids)
        return {role: name}

    return write


def stringtie_gtf(name, data):
    Path(name).mkdir()
    for sample, column in data.transcripts.items():
        lines = (
            f'1\tStringTie\ttranscript\t1\t2\t.\t+\t.\ttranscript_id "{t}"; TPM "{tpm:.6f}";\n'
            for t, tpm in column.items()
        )
        Path(f"{name}/{sample}.gtf").write_text("".join(lines))
    return {"transcripts": f"{name}/*.gtf"}


def matrix(name, data):
    return {"transcripts": save(data.transcripts, f"{name}.tsv")}


def expression(name, data):
    return {"expression": save(data.genes, f"{name}.genes.tsv")}


def ready(name, data):
    return expression(name, data) | {"inclusion": save(data.inclusion, f"{name}.psi.tsv")}


def nf_core(name, data):
    genes = [f"ENSG{gene:05d}" for gene, *_ in models()[1].values()]
    table = data.transcripts.rename(index="{}.3".format)
    table.insert(0, "gene_id", genes)
    return {"transcripts": save(table, f"{name}.tsv", index_label="tx")}


def suppa_table(data, shift=0):
    ids = [
        f"{e.gene};SE:1:{e.start - 401}-{e.start + shift}:{e.end + shift}-{e.end + 401}:+"
        for e in models()[0].itertuples()
    ]
    return data.inclusion.set_axis(ids)


def suppa(name, data, shift=0):
    path = save(suppa_table(data, shift), f"{name}.psi", index_label=False)
    return expression(name, data) | {"inclusion": path}


def rmats(name, data, counted="JC"):
    exons = models()[0]
    reads = data.genes.loc[exons["gene"]].to_numpy() / 10
    levels = data.inclusion.to_numpy()
    table = pd.DataFrame(
        {
            "GeneID": exons["gene"] + ".12",
            "geneSymbol": exons["symbol"],
            "chr": "chr1",
            "strand": "+",
            "exonStart_0base": exons["start"] - 1,
            "exonEnd": exons["end"],
        }
    )
    for group, samples in ((1, slice(0, 5)), (2, slice(5, None))):
        for column, values, style in (
            (f"I{counted}_SAMPLE_{group}", reads * levels, ".0f"),
            (f"S{counted}_SAMPLE_{group}", reads * (1 - levels), ".0f"),
            (f"IncLevel{group}", levels, ".3f"),
        ):
            table[column] = [",".join(format(v, style) for v in row) for row in values[:, samples]]
    # Each run numbers its events anew.
    table = table.sample(frac=1, random_state=int(name[-1])).reset_index(drop=True)
    return expression(name, data) | {"inclusion": save(table, f"{name}.SE.txt", index_label="ID")}


def vast_tools(name, data):
    exons = models()[0]
    places = exons["start"].astype(str) + "-" + exons["end"].astype(str)
    table = pd.DataFrame({"GENE": exons["symbol"], "EVENT": [f"EX{n}" for n in exons.index]})
    table = table.assign(COORD="chr1:" + places, LENGTH=100, FullCO="chr1:1," + places, COMPLEX="S")
    for sample, levels in data.inclusion.items():
        table[sample], table[f"{sample}-Q"] = (100 * levels).round(2).to_numpy(), "OK,OK,9=9=9,OK,S"
    genes = data.genes.round(2)
    genes.insert(0, "NAME", exons["symbol"].unique())
    return {
        "expression": save(genes, f"{name}.cRPKM.tab", index_label="ID"),
        "inclusion": save(table, f"{name}.tab", index=False),
    }


def with_preamble(preamble, path):
    Path(path).write_text(preamble + Path(path).read_text())
    return path


def gct(name, data):
    table = pd.concat([pd.DataFrame({"Description": "x"}, data.genes.index), data.genes], axis=1)
    path = save(table, f"{name}.gct", index_label="Name")
    return ready(name, data) | {"expression": with_preamble("#1.2\n120\t12\n", path)}


def featurecounts(name, data):
    length = np.linspace(500, 5000, len(data.genes)).round()
    described = {"Chr": "1;1", "Start": "1;5", "End": "3;9", "Strand": "+;+", "Length": length}
    counts = (data.genes.mul(length / 1000, axis=0)).round().rename(columns="bam/{}.bam".format)
    table = pd.concat([pd.DataFrame(described, counts.index), counts], axis=1)
    path = save(table, f"{name}.counts.txt", index_label="Geneid")
    return ready(name, data) | {"expression": with_preamble("# Program:featureCounts\n", path)}


salmon = per_sample("{}/quant.sf", "Name", "TPM", ["Length", "NumReads"])
LOSSLESS = {
    "salmon": salmon,
    "kallisto": per_sample("{}/abundance.tsv", "target_id", "tpm", ["est_counts"]),
    "ballgown": per_sample("{}/t_data.ctab", "t_name", "FPKM", ["t_id"]),
    "cufflinks": per_sample("{}/isoforms.fpkm_tracking", "tracking_id", "FPKM", ["FPKM_conf_lo"]),
    "csv.gz": lambda name, data: {"transcripts": save(data.transcripts, f"{name}.csv.gz", sep=",")},
    "nf-core": nf_core,
    "cuffnorm": lambda name, data: {
        "transcripts": save(data.transcripts / 3, f"{name}.fpkm_table", index_label="tracking_id")
    },
    "ready tables": ready,
    "gct": gct,
    "suppa": suppa,
}
ROUNDED = {
    "rsem": per_sample("{}.isoforms.results", "transcript_id", "TPM", ["expected_count"], 2),
    "stringtie": stringtie_gtf,
    "featurecounts": featurecounts,
    "rmats 4": rmats,
    "rmats 3": lambda name, data: rmats(name, data, "C"),
    "vast-tools": vast_tools,
}


def sheet(*writers):
    """Write the datasets to the working directory, by each of the writers in turn."""
    rows = [
        {"dataset": name, **writers[number % len(writers)](name, data)}
        for number, (name, data) in enumerate(tables().items())
    ]
    return save(pd.DataFrame(rows), "datasets.tsv", index=False, na_rep="")
