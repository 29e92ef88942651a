"""A gene or an exon is a node under any of its names, or is counted as dropped."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from profiles.indexed import assert_same, index
from tool_files import written
from tool_files.written import expression, gtf, matrix, ready, save, sheet

from cospex.cli.check import check
from cospex.events.catalogue import make_catalogue
from cospex.profiles.synonyms import Synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.chromosomes import one_style
from cospex.readers.references.gene_table import GeneNames

pytestmark = pytest.mark.usefixtures("folder")


def named(gene, host=None):
    """Write genes, and hosts if `host` is given, under the names of their numbers."""

    def write(name, data):
        genes = data.genes.rename(index=lambda old: gene(int(old[4:])))
        row = {"expression": save(genes, f"{name}.tsv")}
        if host:
            levels = data.inclusion.rename(index=lambda old: host(int(old[4:9])) + old[9:])
            row["inclusion"] = save(levels, f"{name}.psi")
        return row

    return write


def gene_ids():
    forms = {
        "symbol": "SYM{}",
        "entrez_id": "90{}",
        "ensembl_gene_id": "ENSG{:05d}",
        "prev_symbol": "OLD{}",
        "alias_symbol": "AKA{}|SHARED",
    }
    table = pd.DataFrame({key: map(form.format, range(120)) for key, form in forms.items()})
    return {"gene_ids": save(table, "hgnc.txt", index=False)}


@pytest.mark.parametrize("annotated", [False, True])
def test_old_symbols_aliases_and_ids_meet(annotated, reference):
    datasets = sheet(
        named("OLD{}".format, "SYM{}".format),
        named("90{}".format, "AKA{}".format),
        named("ENSG{:05d}.3".format, "OLD{}".format),
    )
    found = index(datasets, references=gene_ids(), **{"annotation": gtf()} if annotated else {})
    assert found.dropped.empty
    assert set(found.exons["presence"]) == set(found.genes["presence"]) == {4}
    rows = pd.Index(found.genes["symbol"]).get_indexer(reference.nodes.genes["symbol"])
    for ours, theirs in zip(found.study.datasets, reference.datasets, strict=True):
        np.testing.assert_allclose(ours.expression[rows], theirs.expression)


def test_ids_stay_the_users_and_the_symbol_is_filled():
    old = index(sheet(named("OLD{}".format, "SYM{}".format)), references=gene_ids())
    assert old.genes.iloc[0][["id", "symbol"]].tolist() == ["OLD0", "SYM0"]
    versions = sheet(named("ENSG{:05d}.1".format), named("ENSG{:05d}.2".format))
    assert index(versions, references=gene_ids()).genes["id"][0] == "ENSG00000"


def test_a_gene_beside_its_own_alias_stays_two_rows():
    writer = named(lambda number: "AKA0" if number == 1 else f"SYM{number}")
    assert index(sheet(writer), references=gene_ids()).genes["id"][:2].tolist() == ["AKA0", "SYM0"]


def test_the_most_trusted_meaning_of_a_name_wins():
    synonyms = Synonyms([GeneNames("A", [], ["P"], ["B", "X"]), GeneNames("B", [], [], ["P", "X"])])
    assert [synonyms.symbol(name) for name in "bPXY"] == ["B", "A", "", ""]


@pytest.mark.parametrize("date", ["2-Sep", "Sep-02", "02. Sep", "2024-09-02 00:00:00"])
def test_a_date_meets_its_symbol(date, caplog):
    def spelled(*names):
        return named(lambda number: names[number] if number < 2 else f"SYM{number}")

    writers = spelled(date, "1-Mar"), spelled("SEPT2", "MARCH1"), spelled("SEPTIN2", "MARCH1")
    genes = index(sheet(*writers)).genes.set_index("id")
    assert genes.loc[["SEPTIN2", "MARCH1"], "presence"].tolist() == [4, 2]
    assert f"{date} (taken as SEPTIN2), 1-Mar (not restored" in caplog.text


def test_a_gene_may_start_with_a_hash():
    found = index(sheet(named(lambda n: "#hash" if n == 5 else f"g{n}")))
    assert found.genes["id"][0] == "#hash"


def test_pooled_hosts_need_no_annotation(reference):
    def pooled(name, data):
        table = written.suppa_table(data).rename(index="ENSG99999_and_{}".format)
        return expression(name, data) | {"inclusion": save(table, f"{name}.psi")}

    assert_same(index(sheet(pooled)).study, reference)


def test_chromosomes_are_named_in_one_style():
    def half(name, data):
        return ready(name, data) | {"inclusion": save(data.inclusion[:50], f"{name}.psi")}

    assert set(index(sheet(half, written.rmats)).exons["chrom"]) == {"chr1"}
    names = ["chr2", "chrM", "X", "KI270728.1"]
    assert list(one_style(names, ["1", "2"]).values()) == ["2", "MT", "X", "KI270728.1"]
    assert list(one_style(["MT", "X"], ["chr1"]).values()) == ["chrM", "chrX"]


@pytest.mark.parametrize("suffix", ["", "_2"])
def test_copies_on_alternative_contigs_do_not_move_a_gene(suffix):
    isoforms = {"NM_1.1": (100, 300, 500), "NM_2.1": (100, 500)}
    copies = [("chr6_GL000250v2_alt", f"NM_1.1{suffix}", (10, 30, 50))]
    copies += [("chr6_GL000250v2_alt", "NM_3.1", (10, 50))]
    copies += [("chr6", name, starts) for name, starts in isoforms.items()]
    Path("genes.gtf").write_text(
        "".join(
            f'{chrom}\t.\texon\t{start}\t{start + 9}\t.\t+\t.\tgene_id "A"; '
            f'transcript_id "{name}";\n'
            for chrom, name, starts in copies
            for start in starts
        )
    )
    catalogue = make_catalogue(read_annotation("genes.gtf"), "ratio", "genes.gtf")
    assert catalogue.genes[["chrom", "tss"]].to_numpy().tolist() == [["chr6", 100]]
    assert catalogue.hosted_events[["chrom", "start"]].to_numpy().tolist() == [["chr6", 300]]
    assert catalogue.transcripts["id"].tolist() == ["NM_1.1", "NM_2.1", "NM_3.1"]


def test_check_counts_what_is_dropped_or_not_quantified():
    def events(name, data):
        table = written.suppa_table(data)
        strangers = table[:3].rename(index=lambda event: "X" + event.replace(":1:", ":2:"))
        introns = table[:2].rename(index=lambda event: event.replace(";SE:", ";RI:"))
        levels = save(pd.concat([table, strangers, introns]), f"{name}.psi")
        return expression(name, data) | {"inclusion": levels}

    def transcripts(name, data):
        return {"transcripts": save(data.transcripts.drop("ENST00000"), f"{name}.tsv")}

    Path("config").mkdir()
    datasets = sheet(events, matrix, transcripts)
    Path("config/config.yaml").write_text(
        f"datasets: {datasets}\nannotation: {gtf()}\nprofiles: {{events: [SE]}}\n"
    )
    output = CliRunner().invoke(check, ["."]).output
    assert "3 events: its host gene is not known" in output
    assert "2 events: its type is not in profiles.events" in output
    assert "1 annotated transcript (ENST00000) not listed and taken as 0" in output
    assert "touches 1 event (ENSG00000:1:10500-10599)" in output
