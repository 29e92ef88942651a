import gzip
import itertools
import struct

import numpy as np
import pandas as pd
import pytest
from enrichment.made import analyses, make_nodes, make_results, shared, write
from numpy.lib.stride_tricks import sliding_window_view

from cospex.enrichment.analysis import sets_to_test
from cospex.enrichment.loading import load_reference
from cospex.enrichment.regions import exon_windows, promoters
from cospex.enrichment.scanning import log_odds, scan, score_threshold
from cospex.errors import InputError
from cospex.events.placing import overlap_numbers
from cospex.profiles.study import Nodes
from cospex.readers.annotation import read_annotation
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.genome import read_sequences
from cospex.readers.references.motifs import Motif, read_motifs

COMPLEMENT = str.maketrans("ACGT", "TGCA")


def opposite(sequence):
    return sequence.translate(COMPLEMENT)[::-1]


def brute_force(sequences, motifs, p_value, both_strands):
    strands = [[s, opposite(s)] if both_strands else [s] for s in sequences]
    coded = [np.array(["ACGT".find(base) for base in "N".join(pair)]) for pair in strands]
    found = np.zeros((len(sequences), len(motifs)), bool)
    for column, motif in enumerate(motifs):
        if motif.words:
            found[:, column] = [any(w in s for w in motif.words for s in pair) for pair in strands]
            continue
        scores = log_odds(motif.frequencies)
        threshold = score_threshold(scores, p_value)
        for row, codes in enumerate(coded):
            if len(codes) >= len(scores):
                windows = sliding_window_view(codes, len(scores))
                totals = scores[np.arange(len(scores)), windows].sum(axis=1)
                found[row, column] = ((totals >= threshold) & (windows >= 0).all(axis=1)).any()
    return found


@pytest.mark.parametrize("p_value", [1e-2, 1e-3, 1e-6])
def test_the_threshold_is_that_of_listing_all_words(p_value):
    scores = log_odds(np.random.default_rng(1).dirichlet([0.5] * 4, 6))
    totals = np.array([sum(word) for word in itertools.product(*scores)])
    rare = [total for total in set(totals) if (totals >= total).mean() <= p_value]
    sites = totals >= score_threshold(scores, p_value)
    assert (sites == (totals >= min(rare, default=totals.max()))).all()


@pytest.mark.parametrize("both_strands", [False, True])
def test_the_scan_equals_brute_force(both_strands):
    rng = np.random.default_rng(2)
    letters, odds = list("ACGTNR"), [0.24] * 4 + [0.02] * 2
    sequences = ["".join(rng.choice(letters, size, p=odds)) for size in rng.integers(1, 90, 150)]
    motifs = [
        Motif(Term("matrix", ""), frequencies=rng.dirichlet([0.4] * 4, size))
        for size in (3, 8, 21, 40)
    ] + [Motif(Term("words", ""), words=("ACGG", "TTTAC"))]
    expected = brute_force(sequences, motifs, 0.005, both_strands)
    assert expected.any(axis=0)[:3].all() and not expected.all(axis=0).any()
    assert (scan(sequences, motifs, 0.005, both_strands).toarray() == expected).all()


def two_bit(name, bases):
    codes = ["TCAG".index(base) for base in bases.upper()] + [0] * (-len(bases) % 4)
    packed = bytes((np.reshape(codes, (-1, 4)) @ [64, 16, 4, 1]).tolist())
    head = struct.pack("<4IB", 0x1A412743, 0, 1, 0, len(name)) + name.encode()
    return head + struct.pack("<5I", len(head) + 4, len(bases), 0, 0, 0) + packed


@pytest.mark.parametrize(
    "content",
    [
        b">chr1 first\nAACcg\ntTAC\n",
        gzip.compress(b">1\r\nAACCGTTAC\r\n", mtime=0),
        two_bit("chr1", "AACCGTTAC"),
    ],
)
def test_genome_formats(tmp_path, content):
    (tmp_path / "genome").write_bytes(content)
    regions = pd.DataFrame(
        [
            ("1", 2, 5, "+"),
            ("chr1", 2, 5, "-"),
            ("1", -1, 2, "+"),
            ("1", 8, 11, "-"),
            ("2", 1, 2, "+"),
        ],
        columns=["chrom", "start", "end", "strand"],
    )
    assert read_sequences(tmp_path / "genome", regions) == ["ACCG", "CGGT", "NNAA", "NNGT", ""]
    with pytest.raises(InputError, match="none of the study's chromosomes.*study 2"):
        read_sequences(tmp_path / "genome", regions.tail(1))


def test_overlapping_regions_are_one_locus():
    regions = pd.DataFrame(
        [("1", 50, 60), ("2", 5, 9), ("1", 1, 50), ("1", 5, 9), ("1", 61, 70)],
        columns=["chrom", "start", "end"],
    )
    assert pd.factorize(overlap_numbers(regions))[0].tolist() == [0, 1, 0, 0, 2]


@pytest.fixture
def planted(tmp_path):
    """Six genes of which five have sequence. Only exons 0 and 1 hold the word as RNA in reach."""
    nodes = make_nodes(6)
    bases = list("C" * 25000)
    for exon, gap, sense in zip(
        nodes.exons.itertuples(), (94, 94, 95, 95, 9), (1, 1, 1, 1, 0), strict=False
    ):
        word = "TGCATG" if sense else opposite("TGCATG")
        rna = "C" * 198 + "AG" + "C" * 100 + ("GT".ljust(gap, "C") + word).ljust(200, "C")
        bases[exon.start - 201 : exon.end + 200] = rna if exon.strand == "+" else opposite(rna)
    motifs = write(
        tmp_path / "attract",
        ["Gene_name", "Mutated", "Organism", "Motif", "Database", "Matrix_id"],
        ["RBFOX2", "no", "Homo_sapiens", "UGCAUG", "S", "1"],
    )

    def load(nodes=nodes, shift=""):
        genome = write(tmp_path / "genome.fa", ">chr1", shift + "".join(bases))
        analysis = analyses(genome=genome, splicing_motifs=motifs)["splicing_motifs"]
        return load_reference(analysis, nodes)

    return nodes, load


def test_splicing_motifs_are_on_the_sense_strand_within_the_flank(planted):
    reference = planted[1]()
    assert reference.membership.toarray().ravel().tolist() == [True, True, False, False, False]
    assert (reference.match.nodes, reference.match.universe) == (6, 5)


def test_overlapping_exons_count_once(planted):
    nodes, load = planted
    variant = nodes.exons.head(1).assign(id="variant", start=nodes.exons["start"][0] + 3)
    nodes = Nodes(nodes.genes, pd.concat([nodes.exons, variant], ignore_index=True))
    (family,) = sets_to_test(make_results(nodes, [([0], [0, 1, 5, 6])]), nodes, load(nodes))
    assert family["core"].tolist() == [0, 1]


def test_events_are_compared_with_their_own_type(planted):
    nodes, load = planted
    types = np.resize(["SE", "RI", "AF"], len(nodes.exons))
    reference = load(Nodes(nodes.genes, nodes.exons.assign(type=types)))
    assert reference.universe.tolist() == load(nodes).universe.tolist()
    assert set(pd.Series(types[reference.universe]).groupby(reference.strata).nunique()) == {1}


def test_another_assembly_and_absent_coordinates_are_refused(planted):
    nodes, load = planted
    with pytest.raises(InputError, match="only 0% of the exons border on a splice site"):
        load(shift="AAAAAAA")
    with pytest.raises(InputError, match="needs coordinates"):
        load(Nodes(nodes.genes, nodes.exons.assign(chrom="", start=0, end=0, strand="")))


@pytest.fixture(scope="module")
def chr1(tmp_path_factory):
    """The genome's path, its bases, and the annotation of its 10 Mb."""
    genome = shared("references/genome/hg38.chr1_1-10000000.fa.gz")
    with gzip.open(shared("compendium/ensembl107_protein_coding.exons.gtf.gz"), "rt") as gtf:
        lines = [s for s in gtf if s.startswith("1\t") and int(s.split("\t")[4]) < 9_990_000]
    exons = read_annotation(write(tmp_path_factory.mktemp("chr1") / "chr1.gtf", "".join(lines)))
    bases = gzip.decompress(genome.read_bytes()).decode().partition("\n")[2]
    return genome, bases.replace("\n", "").upper(), exons.sort_values(["transcript", "start"])


def internal(exons):
    transcript = exons["transcript"]
    inside = (transcript == transcript.shift(1)) & (transcript == transcript.shift(-1))
    return exons[inside].drop_duplicates(["start", "end", "strand"])


@pytest.mark.parametrize("strand", "+-")
def test_real_introns_begin_with_gt_and_end_with_ag(chr1, strand):
    genome, _, exons = chr1
    windows = read_sequences(genome, exon_windows(internal(exons).query("strand == @strand"), 100))
    assert len(windows) > 500
    assert np.mean([(s[98:100], s[-100:-98]) == ("AG", "GT") for s in windows]) >= 0.95


@pytest.mark.parametrize(
    ("name", "step"),
    [("rbp/ATtRACT.zip", 1), ("rbp/Ray2013_rbp_Homo_sapiens.dna_encoded.meme.gz", 3)],
)
def test_real_splicing_motifs_equal_brute_force(chr1, name, step):
    genome, bases, exons = chr1
    exons = internal(exons).iloc[::5]
    motifs = read_motifs(shared(f"references/{name}"), 9606, ["S"])[::step]
    expected = [
        (str if exon.strand == "+" else opposite)(bases[exon.start - 101 : exon.end + 100])
        for exon in exons.itertuples()
    ]
    found = scan(read_sequences(genome, exon_windows(exons, 100)), motifs, 1e-3, False).toarray()
    assert set(exons["strand"]) == {"+", "-"} and found.sum() > 1000
    assert (found == brute_force(expected, motifs, 1e-3, False)).all()


def test_real_promoter_motifs_equal_brute_force(chr1):
    genome, bases, exons = chr1
    genes = exons.groupby(["gene", "chrom", "strand"]).agg({"start": "min", "end": "max"})
    genes = genes.reset_index().assign(tss=lambda g: g["start"].where(g["strand"] == "+", g["end"]))
    jaspar = "references/jaspar/JASPAR2026_CORE_vertebrates_non-redundant_pfms_jaspar.txt.gz"
    motifs = read_motifs(shared(jaspar), 9606, [])[::25]
    expected = [
        bases[tss - 1001 : tss - 1] if strand == "+" else bases[tss : tss + 1000]
        for tss, strand in zip(genes["tss"], genes["strand"], strict=True)
    ]
    found = scan(read_sequences(genome, promoters(genes, 1000)), motifs, 1e-4, True).toarray()
    assert set(genes["strand"]) == {"+", "-"} and found.sum() > 500
    assert (found == brute_force(expected, motifs, 1e-4, True)).all()
