"""References that are damaged, or of another assembly, are found without any families."""

import numpy as np
import pytest
from enrichment.made import genes_only, make_nodes, with_login, write

from cospex.config import complete
from cospex.enrichment.checkup import check_references, lay_references
from cospex.enrichment.plan import make_plan
from cospex.errors import InputError
from cospex.profiles.study import Nodes

NODES = make_nodes(40)
FILES = {
    "gene_ids": "ids",
    "go": {"ontology": "obo", "annotations": "gaf"},
    "corum": "corum",
    "tf_targets": "gmt",
    "genome": "fasta",
    "tf_motifs": "jaspar",
    "splicing_motifs": "meme",
    "interactions": "edges",
}


def write_genome(folder, shift=0):
    bases = ["C"] * 201_000
    for exon in NODES.exons.itertuples():
        before, after = ("AG", "GT") if exon.strand == "+" else ("AC", "CT")
        bases[exon.start - 3 : exon.start - 1], bases[exon.end : exon.end + 2] = before, after
    write(folder / "fasta", ">chr1", "C" * shift + "".join(bases))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "ids", ["symbol", "entrez_id"], ["SYM1", 1], ["SYM2", 2], ["SYM3", 3])
    write(tmp_path / "obo", "format-version: 1.2\n\n[Term]\nid: GO:1\nname: root")
    write(tmp_path / "gaf", ["DB", "P1", "SYM1", "", "GO:1", *[""] * 7, "taxon:9606"])
    columns = [
        "complex_id",
        "complex_name",
        "organism",
        "subunits_gene_name",
        "subunits_uniprot_id",
    ]
    write(tmp_path / "corum", columns, [1, "pair", "Human", "SYM1;SYM2", "P1;P2"])
    write(tmp_path / "gmt", ["YY1", "", 1, 2])
    write(tmp_path / "jaspar", ">MA0001.1 CTCF", "A [1]", "C [0]", "G [0]", "T [0]")
    write(tmp_path / "meme", "MEME version 4", "MOTIF NOVA1", "1 0 0 0")
    write(tmp_path / "edges", "YY1 NOVA1")
    write_genome(tmp_path)
    return tmp_path


def check(nodes=NODES, references=FILES, **more):
    return check_references(
        complete({"datasets": "sheet", "references": references, **more}), nodes
    )


@pytest.mark.parametrize("nodes", [NODES, None])
def test_sound_references_pass_and_nothing_is_written(folder, nodes):
    before = set(folder.rglob("*"))
    found = check(nodes)
    assert (found.problems, found.skipped, found.unfetched) == ([], {}, [])
    assert set(folder.rglob("*")) == before


@pytest.mark.parametrize("nodes", [NODES, None])
@pytest.mark.parametrize(
    "name", ["ids", "obo", "gaf", "corum", "gmt", "fasta", "jaspar", "meme", "edges"]
)
def test_each_bad_or_missing_file_is_one_problem(folder, name, nodes):
    write(folder / name, "nonsense")
    (problem,) = check(nodes).problems
    assert problem.startswith(name)
    (folder / name).unlink()
    (problem,) = check(nodes).problems
    assert problem.startswith(f"{name} does not exist")


def test_the_workflow_raises_all_problems_at_once(folder):
    write(folder / "gmt", ["YY1", "", "OTHER"])
    write(folder / "corum", "nonsense")
    config = complete({"datasets": "sheet", "references": FILES})
    plan = make_plan(config["references"], config["enrichment"], has_exons=True)
    with pytest.raises(InputError, match="corum has no column.*\ngmt matches only 0"):
        lay_references(list(plan.analyses.values()), NODES)


def test_interactions_without_the_factors_are_a_problem(folder):
    write(folder / "edges", "101 102")
    (problem,) = check().problems
    assert "edges matches only 0" in problem and "CTCF, NOVA1, YY1" in problem


def test_skipped_analyses_come_with_their_reason():
    reason = "It needs a study with exons."
    assert check(genes_only(NODES)).skipped == {"splicing_motifs": reason, "interactions": reason}


def test_an_address_is_named_but_not_fetched(folder, served):
    _, address = served
    write(folder / "corum", "nonsense")
    found = check(references=FILES | {"gene_ids": with_login(f"{address}/ids")})
    assert found.unfetched == [address.replace("://", "://***@") + "/ids?t=***"]
    assert [problem.split()[0] for problem in found.problems] == ["corum"]
    assert not (folder / "results").exists()


@pytest.mark.parametrize("address", ["s3://me:SECRET@bucket/a", "http://me:SECRET/x@127.0.0.1/a"])
def test_an_address_that_cannot_work_is_a_problem(address):
    (problem,) = check(references={"corum": address}).problems
    assert "is no http, https or ftp address" in problem and "SECRET" not in problem


def test_a_gene_only_studys_genome_is_checked_against_the_annotation(folder):
    names = 'gene_id "g{0}"; transcript_id "t{0}";'
    rows = [
        ["1", "x", "exon", exon.start, exon.end, ".", exon.strand, ".", names.format(exon.host)]
        for exon in NODES.exons.itertuples()
    ]
    write(folder / "genes.gtf", *rows)
    assert not check(genes_only(NODES), annotation="genes.gtf").problems
    write_genome(folder, shift=7)
    (problem,) = check(genes_only(NODES), annotation="genes.gtf").problems
    assert "not the assembly" in problem


def test_retained_introns_do_not_make_a_genome_wrong():
    exons = NODES.exons.query("strand == '+'")
    introns = exons.assign(start=exons["end"] + 1, end=exons["start"].shift(-1, fill_value=0) - 1)
    assert not check(Nodes(NODES.genes, introns.iloc[:-1])).problems


@pytest.mark.parametrize(
    ("moved_chromosomes", "settings", "refused"),
    [(0, {}, False), (8, {}, True), (7, {}, True), (8, {"min_peak_excess": 0}, False)],
)
def test_peaks_of_another_assembly_are_refused(folder, moved_chromosomes, settings, refused):
    rng, nodes = np.random.default_rng(1), make_nodes(2000)
    chrom, tss = rng.integers(1, 9, 2000), rng.integers(10**5, 3 * 10**7, 2000)
    nodes = Nodes(nodes.genes.assign(chrom=chrom.astype(str), tss=tss), nodes.exons)
    on = np.append(chrom[:1000], rng.integers(1, 9, 5000))
    at = np.append(tss[:1000], rng.integers(10**5, 3 * 10**7, 5000))
    at += np.where(on <= moved_chromosomes, 64_000 * on, 0)
    write(folder / "a.bed", *([f"chr{c}", p - 150, p + 150] for c, p in zip(on, at, strict=True)))
    problems = check(nodes, {"tf_targets": {"YY1": "a.bed"}}, enrichment=settings).problems
    assert ["a.bed do not gather" in problem for problem in problems] == [True] * refused
