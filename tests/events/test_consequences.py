"""What events do, on written genes of both strands and on real annotations."""

import numpy as np
import pandas as pd
import pytest
from consequences import compare
from readers.public import FORMATS, needs_public

from cospex.events.catalogue import make_catalogue
from cospex.events.consequences import event_effects
from cospex.events.isoforms import gather_isoforms
from cospex.events.plain_words import rising_form, with_rival_numbers
from cospex.mining.tables.inclusion_changes import inclusion_changes
from cospex.readers.annotation import read_annotation

A, B, C, D, E = (1, 100), (201, 254), (401, 500), (701, 800), (901, 1000)
WHOLE = [A, B, C, D, E]


def effects(folder, strand, kind, *transcripts, syntax="gtf"):
    """Of the gene's one event of a kind. A transcript is its exons, its CDS with the stop codon,
    and a biotype, all from 5' to 3'."""
    lines = [f"gene\t1\t2000\t.\t{strand}\t.\tID=g"] * (syntax == "gff3")
    for name, (exons, cds, biotype) in enumerate(transcripts):
        features = [("exon", exon) for exon in exons]
        if cds:
            last = cds[1] - 3 * (syntax == "gtf")
            features += [("CDS", (max(a, cds[0]), min(b, last))) for a, b in exons]
            features += [("stop_codon", (cds[1] - 2, cds[1]))] * (syntax == "gtf")
        text = f'gene_id "g"; transcript_id "t{name}"; transcript_biotype "{biotype}";'
        if syntax == "gff3":
            lines.append(
                f"transcript\t1\t2000\t.\t{strand}\t.\tID=t{name};Parent=g;biotype={biotype}"
            )
            text = f"Parent=t{name}"
        for feature, (a, b) in features:
            start, end = (a, b) if strand == "+" else (2000 - b, 2000 - a)
            lines += [f"{feature}\t{start}\t{end}\t.\t{strand}\t.\t{text}"] * (a <= b)
    (folder / "genes").write_text("".join(f"1\t.\t{line}\n" for line in lines))
    catalogue = make_catalogue(read_annotation(folder / "genes"), "ratio", "genes")
    events = catalogue.hosted_events.query("type == @kind")
    isoforms = gather_isoforms(catalogue, pd.Series({"g": "g"}))
    (row,) = events.join(event_effects(events, isoforms)).to_dict("records")
    return row


def coding(exons, cds=(51, 950)):
    return exons, cds, ""


SKIPPED = [A, C, D, E]
CASES = {
    "coding": ("SE", coding(WHOLE), coding(SKIPPED), "kept", "coding"),
    "5' UTR": ("SE", coding(WHOLE, (410, 950)), coding(SKIPPED, (410, 950)), "", "5_prime_utr"),
    "start codon": ("SE", coding(WHOLE, (210, 950)), coding(SKIPPED, (410, 950)), "", "coding"),
    "stop 50 nt from the junction": (
        *("SE", coding([A, B, D], (51, 204)), coding([A, D], (51, 750))),
        *("kept", "coding"),
    ),
    "stop 51 nt from the junction": (
        *("SE", coding([A, B, D], (51, 203)), coding([A, D], (51, 750))),
        *("kept", "nmd_on_inclusion"),
    ),
    "biotypes alone": (
        *("SE", (WHOLE, None, "protein_coding"), ([A, B, D, E], None, "nonsense_mediated_decay")),
        *("shifted", "nmd_on_skipping"),
    ),
    "biotypes that tell nothing": (
        *("SE", (WHOLE, None, "protein_coding"), (SKIPPED, None, "protein_coding")),
        *("kept", ""),
    ),
    "lncRNA": ("SE", (WHOLE, None, "lncRNA"), (SKIPPED, None, "lncRNA"), "", "noncoding"),
    "exons alone": ("SE", (WHOLE, None, ""), (SKIPPED, None, ""), "kept", ""),
    "exclusive": ("MXE", coding([A, B, D, E]), coding(SKIPPED), "shifted", "coding"),
    "retained": (
        *("RI", ([A, (201, 500), D, E], None, "retained_intron"), coding(WHOLE)),
        *("shifted", "noncoding"),
    ),
    "3' UTR": (
        *("RI", coding([A, (701, 1000)], (51, 780)), coding([A, D, E], (51, 780))),
        *("", "3_prime_utr"),
    ),
    "acceptor": ("A3", coding([A, (189, 254), E]), coding([A, B, E]), "kept", "coding"),
    "donor": ("A5", coding([A, (201, 258), E]), coding([A, B, E]), "shifted", "coding"),
    "first": ("AF", coding([A, E], (910, 950)), coding([B, E], (910, 950)), "", "5_prime_utr"),
    "first that codes": (
        "AF",
        coding([A, E], (910, 950)),
        coding([B, E], (210, 950)),
        "",
        "coding",
    ),
    "last": ("AL", coding([A, E]), coding([A, D], (51, 750)), "", "coding"),
}
WORDS = {
    "coding": ("exon 2, 54 nt, included", "exon 2, 54 nt, skipped"),
    "exclusive": (
        "exon 2 in place of the downstream exon",
        "the downstream exon in place of exon 2",
    ),
    "retained": ("intron 2, 146 nt, retained", "intron 2, 146 nt, spliced out"),
    "acceptor": ("exon 2, 12 nt longer at its acceptor", "exon 2, 12 nt shorter at its acceptor"),
    "donor": ("exon 2, 4 nt longer at its donor", "exon 2, 4 nt shorter at its donor"),
    "first": ("the distal first exon", "the proximal first exon"),
    "last": ("the distal last exon", "the proximal last exon"),
}


@pytest.mark.parametrize("strand, syntax", [("+", "gtf"), ("-", "gtf"), ("-", "gff3")])
@pytest.mark.parametrize("case", CASES)
def test_frame_consequence_and_words(tmp_path, case, strand, syntax):
    kind, including, skipping, *expected = CASES[case]
    row = effects(tmp_path, strand, kind, including, skipping, syntax=syntax)
    assert [row["frame"], row["consequence"]] == expected
    if case in WORDS:
        assert (rising_form(row, True), rising_form(row, False)) == WORDS[case]


def test_spliceseqs_numbers_give_words_and_a_mirror_tells_the_distal_end():
    events = pd.DataFrame(
        [("SE", "4.1:5"), ("MXE", "2|3"), ("A3", "6.1"), ("AL", "9.2"), ("AL", "12"), ("AF", "1")],
        list("abcdef"),
        ["type", "exon_number"],
    ).assign(id=list("ABCDEF"), length=0, start=0, rival_start=0, strand="")
    events["exon_number"] = with_rival_numbers(events, pd.Series({"e": "D"}))
    rows = events.drop("e").to_dict("records")
    assert [(rising_form(row, True), rising_form(row, False)) for row in rows] == [
        ("exons 4.1:5, included", "exons 4.1:5, skipped"),
        ("exon 2 in place of exon 3", "exon 3 in place of exon 2"),
        ("exon 6, longer at its acceptor by 6.1", "exon 6, shorter at its acceptor by 6.1"),
        ("the proximal last exon, 9.2", "the distal last exon, 12"),
        ("first exon 1", "a first exon other than 1"),
    ]


def test_a_change_is_the_mean_over_the_datasets_that_measure_both_quarters():
    score, levels = np.arange(8.0), np.tile(np.arange(8) / 10, (3, 1))
    levels[1, 7], levels[2, :2] = np.nan, np.nan
    unscored = (levels, np.full(8, np.nan))
    changes = inclusion_changes([(levels, score), (levels / 2, score), unscored])
    np.testing.assert_allclose(changes, [0.75 * 0.6, 0.75 * 0.55, np.nan])


@needs_public
@pytest.mark.parametrize("name", ["ensembl_human.gtf", "gencode.gff3", "gencode_human.gtf"])
def test_real_annotations_agree_with_their_cds_rows(name):
    exons, events, decay = compare(FORMATS / "annotation" / name)
    assert len(exons) and exons["consequence"].tolist() == exons["region"].tolist()
    phased = exons[exons["phased"] != ""]
    assert phased["frame"].tolist() == phased["phased"].tolist()
    assert decay["rule"].tolist() == decay["biotype"].tolist()
    told = events[events["expected"] != ""]
    assert told["consequence"].tolist() == told["expected"].tolist()
