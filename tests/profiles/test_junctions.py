"""Inclusion from junction counts."""

import gzip
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from junction_files import FILES, compare
from profiles.indexed import index
from readers.public import FORMATS, needs_public

from cospex.errors import InputError

# Each type's two forms, as exons in hundreds of bases. The names hold on the plus strand.
FORMS = {
    "SE": ([(1, 2), (3, 4), (5, 6)], [(1, 2), (5, 6)]),
    "MXE": ([(1, 2), (3, 4), (7, 8)], [(1, 2), (5, 6), (7, 8)]),
    "A5": ([(1, 3), (5, 6)], [(1, 2), (5, 6)]),
    "A3": ([(1, 2), (4, 6)], [(1, 2), (5, 6)]),
    "AF": ([(1, 2), (5, 6)], [(3, 4), (5, 6)]),
    "AL": ([(1, 2), (5, 6)], [(1, 2), (3, 4)]),
    "RI": ([(1, 4)], [(1, 2), (3, 4)]),
}
TRANSCRIPTS = {
    f"{kind}{strand}{form}": [(1000 * gene + 100 * a, 1000 * gene + 100 * b) for a, b in exons]
    for gene, (kind, strand) in enumerate((kind, strand) for kind in FORMS for strand in "+-")
    for form, exons in enumerate(FORMS[kind])
}
SAMPLES = [f"s{k}" for k in range(8)]
COPIES = pd.DataFrame(
    np.random.default_rng(1).integers(10, 200, (len(TRANSCRIPTS), 8)), list(TRANSCRIPTS), SAMPLES
)


def reads(sample, shift=0):
    """One for each copy of a transcript, by the intron's outer bases."""
    found = Counter()
    for name, exons in TRANSCRIPTS.items():
        for (_, end), (start, _) in pairwise(exons):
            found[end + 1 + shift, start - 1 + shift] += COPIES.loc[name, sample]
    return found


def save(path, text):
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Path(path).write_bytes(gzip.compress(text.encode()) if path.endswith(".gz") else text.encode())


def star():
    for sample in SAMPLES:
        rows = (f"chr1\t{a}\t{b}\t0\t1\t1\t{n}\t77\t30\n" for (a, b), n in reads(sample).items())
        save(f"star/{sample}/SJ.out.tab", "".join(rows))
        save(f"star/{sample}/_STARpass1/SJ.out.tab", "")
    return "star"


def regtools():
    """Of a stranded library, which lists a junction once for each strand."""
    for sample in SAMPLES:
        rows = (
            f"chr1\t{a - 21}\t{b + 35}\tJ\t{part}\t{strand}\t0\t0\t0,0,0\t2"
            f"\t20,35\t0,{b - a + 21}\n"
            for (a, b), n in reads(sample).items()
            for part, strand in ((n - 1, "+"), (1, "-"))
        )
        save(f"junc/{sample}.bam.junc.gz", "track name=junctions\n" + "".join(rows))
    return "junc/*.gz"


def gct():
    table = pd.DataFrame({sample: reads(sample) for sample in SAMPLES})
    table = table.set_axis([f"chr1_{a}_{b}" for a, b in table.index]).rename_axis("Name")
    table.insert(0, "Description", "ENSG1")
    table = pd.concat([table, table[:1].assign(Description="ENSG2")])
    save("junctions.gct", f"#1.2\n{len(table)}\t8\n" + table.to_csv(sep="\t"))
    return "junctions.gct"


def recount3():
    introns, stem = list(reads("s0")), "r/junctions/01/SRP01/sra.junctions.SRP01.ALL"
    entries = [
        f"{introns.index(intron) + 1}\t{column}\t{n}\n".replace("\t", " ")
        for column, sample in enumerate(SAMPLES, 1)
        for intron, n in reads(sample).items()
    ]
    sizes = (
        f"%%MatrixMarket matrix coordinate integer general\n%\n{len(introns)} 8 {len(entries)}\n"
    )
    save(f"{stem}.MM.gz", sizes + "".join(entries))
    save(
        f"{stem}.RR.gz",
        "chromosome\tstart\tend\n" + "".join(f"chr1\t{a}\t{b}\n" for a, b in introns),
    )
    save(f"{stem}.ID.gz", "rail_id\n" + "".join(f"{k}\n" for k in range(8)))
    runs = "rail_id\texternal_id\n" + "".join(f"{k}\ts{k}\n" for k in reversed(range(8)))
    save("r/metadata/01/SRP01/sra.recount_project.SRP01.MD.gz", runs)
    return "r/junctions/01/SRP01"


@pytest.fixture
def study(folder):
    lines = (
        f'1\t.\texon\t{a}\t{b}\t.\t{name[-2]}\t.\tgene_id "{name[:-1]}"; transcript_id "{name}";\n'
        for name, exons in TRANSCRIPTS.items()
        for a, b in exons
    )
    save("genes.gtf", "".join(lines))
    COPIES.to_csv("copies.csv")

    def read(junctions, transcripts="copies.csv", **settings):
        scale = "linear" * bool(transcripts)
        save(
            "sheet.csv", f"dataset,transcripts,junctions,scale\nd,{transcripts},{junctions},{scale}"
        )
        found = index("sheet.csv", annotation="genes.gtf", **settings).study
        (dataset,) = found.datasets
        ids = found.nodes.exons["id"][dataset.exons]
        return pd.DataFrame(dataset.inclusion, ids, list(dataset.samples))

    return read


@pytest.mark.parametrize("writer", [star, regtools, gct, recount3])
def test_junctions_give_the_ids_and_levels_of_transcripts_but_no_retained_intron(study, writer):
    expected = study("")
    expected = expected[~expected.index.str.contains(":RI:")]
    assert len(expected) == 12
    pd.testing.assert_frame_equal(study(writer()), expected)


def test_too_few_reads_are_missing_and_the_samples_sheet_chooses(study):
    save("samples.csv", "sample,exclude\ns0,yes\n" + "".join(f"{s},\n" for s in SAMPLES[1:]))
    support = COPIES.loc[["A5+0", "A5+1"], SAMPLES[1:]].sum()
    settings = {"profiles": {"min_event_reads": int(support.nsmallest(2).max())}}
    levels = study(star(), "", samples="samples.csv", **settings).filter(like="A5+", axis=0)
    assert levels.columns.tolist() == SAMPLES[1:]
    assert levels.columns[levels.isna().iloc[0]].tolist() == [support.idxmin()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("".join(f"1\t{a}\t{b}\t1\t1\t1\t9\t0\t9\n" for a, b in reads("s3", 7)), "genome builds"),
        ("1\t201\t299\t1\t1\t1\t9\t0\t9\n" * 2 + "1\t401\t4", "Expected 9 columns"),
        (
            "1\t201\t299\t1\t1\t1\t9\t0\t9\n" * 2 + "1\t1\t4\t1\t1\t1\t-9\t0\t9\n",
            "no counts of reads",
        ),
        ("1\t200\t299\t.\t9\t+\n", "no junction counts"),
        ("", "is empty"),
    ],
    ids=["another assembly", "cut", "negative", "BED6", "empty"],
)
def test_one_bad_sample_is_named(study, text, cause):
    star()
    save("star/s3/SJ.out.tab", text)
    with pytest.raises(InputError, match=f"s3/SJ.out.tab.*{cause}"):
        study("star")
    save("samples.csv", "sample,exclude\ns3,yes\n")
    assert "s3" not in study("star", samples="samples.csv").columns


def test_a_failed_library_has_no_levels(study):
    star()
    save("star/s3/SJ.out.tab", "chrM\t201\t299\t1\t1\t1\t9\t0\t9\n" * 2)
    missing = study("star").isna().all()
    assert missing.index[missing].tolist() == ["s3"]


@pytest.mark.parametrize("part", ["MM", "RR", "ID"])
def test_a_sparse_matrix_that_lacks_a_line_is_refused(study, part):
    (path,) = Path(place := recount3()).glob(f"*.{part}.gz")
    save(str(path), gzip.decompress(path.read_bytes()).decode().rsplit("\n", 2)[0] + "\n")
    with pytest.raises(InputError, match="cut short"):
        study(place)


@needs_public
@pytest.mark.parametrize("format", [name for name in FILES if name != "regtools"])
def test_real_files_give_the_levels_of_a_plain_count(format):
    events = compare(FORMATS / "junctions", format)
    assert events.groupby(["type", "strand"]).ngroups == 12 and events["agree"].all()
