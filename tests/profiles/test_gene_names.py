"""An absent name is absent, and an id meets its annotation whatever stands around it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same, index
from tool_files.written import expression, gtf, ready, save, sheet

from cospex.enrichment.gene_index import GeneIndex
from cospex.profiles.synonyms import read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.ids import match_ids
from cospex.readers.inclusion import read_inclusion
from cospex.readers.references.factor_names import factors_of
from cospex.readers.references.gene_table import GeneNames, read_gene_table
from cospex.readers.references.peaks import read_peaks

pytestmark = pytest.mark.usefixtures("folder")


def test_na_is_no_symbol_and_no_host():
    columns = "ID,GeneID,geneSymbol,chr,strand,exonStart_0base,exonEnd,IJC_SAMPLE_1,SJC_SAMPLE_1"
    Path("SE.csv").write_text(f"{columns},IncLevel1\n0,AT1,NA,1,+,9,20,10,10,0.5\n")
    assert read_inclusion([Path("SE.csv")], 10).events["symbol"].tolist() == [""]
    Path("psi.csv").write_text("event,gene,a,b\ne1,NA,0.1,0.2\ne2,G,0.3,0.4\n")
    assert read_inclusion([Path("psi.csv")], 10).events["gene"].tolist() == ["", "G"]
    line = '1\t.\texon\t1\t9\t.\t+\t.\tgene_id "{0}"; transcript_id "t{0}"; gene_name "{1}";\n'
    Path("a.gtf").write_text("".join(map(line.format, "abc", ["NA", "na", "nan"])))
    assert read_annotation("a.gtf")["symbol"].tolist() == ["", "na", "nan"]


@pytest.mark.parametrize(
    "name, symbol",
    [("NA", ""), ("STAT", ""), ("GBA", "GBA1"), ("PU.1", "SPI1"), ("OLD", "XK")],
)
def test_a_doubtful_former_name_names_no_gene(name, symbol):
    rows = ["XK,NA|OLD,", "SOAT1,STAT,", "SPI1,,PU.1", "GBA1,GBA,"]
    rows += [f"{family},," for family in ("STAT1", "STAT2", "STAT3", "GBA2", "GBA3")]
    lines = "".join(f"{number},{row}\n" for number, row in enumerate(rows))
    Path("hgnc.csv").write_text(f"entrez_id,symbol,prev_symbol,alias_symbol\n{lines}")
    genes = GeneIndex(pd.DataFrame({"id": [], "symbol": []}), read_gene_table("hgnc.csv", 9606))
    assert genes.symbols([name]) == [symbol] * bool(symbol)
    assert read_synonyms("hgnc.csv", 9606).symbol(name) == symbol


def test_a_factor_is_not_taken_for_a_gene_by_a_contested_name():
    table = [GeneNames("CSTA", [], ["STF1", "STFA"], []), GeneNames("PDX1", [], [], ["STF-1"])]
    genes = pd.DataFrame({"id": ["CSTA"], "symbol": [""]})
    known = GeneIndex(genes, table)
    assert [known.symbol(name) for name in ("STF1", "STFA")] == ["STF1", "CSTA"]
    assert [known.protein_rows(name) for name in ("STF1", "STFA")] == [[], [0]]


@pytest.mark.parametrize(
    "label, factors",
    [
        ("RNA polymerase II", ""),
        ("RNA_Pol_II_K562", ""),
        ("Histone H3", ""),
        ("NA", ""),
        ("RNASEL_K562", "RNASEL"),
        ("PU.1", "PU.1"),
        ("PU.1:IRF8(ETS:IRF)/pDC", "PU.1 IRF8"),
        ("Nkx2.5_heart", "Nkx2.5"),
        ("CTCF.1", "CTCF"),
        ("STF1_HUMAN.H11MO.0.B", "NR5A1"),
    ],
)
def test_a_factor_is_a_whole_name(label, factors):
    assert factors_of(label) == tuple(factors.split())


def test_antigens_of_several_words_stay_apart():
    row = "1\t1\t9\tID=SRX1;Name=RNA%20polymerase%20{}%20(@%20HeLa);Title=x\n"
    Path("atlas.bed").write_text("".join(map(row.format, ["II", "II", "III", "III"])))
    assert set(read_peaks("atlas.bed")["factor"]) == {"RNA polymerase II", "RNA polymerase III"}


@pytest.mark.parametrize("annotated", [False, True])
@pytest.mark.parametrize("prefix", ["gene:", "gene-"])
def test_hosts_with_a_prefix_meet_their_genes(prefix, annotated, reference):
    def prefixed(name, data):
        levels = save(data.inclusion.add_prefix(prefix, axis=0), f"{name}.psi")
        return expression(name, data) | {"inclusion": levels}

    study = index(sheet(prefixed), **{"annotation": gtf()} if annotated else {}).study
    np.testing.assert_array_equal(study.nodes.hosts, reference.nodes.hosts)


def test_genes_with_a_prefix_meet_those_without(reference):
    def prefixed(name, data):
        genes = save(data.genes.add_prefix("gene:", axis=0), f"{name}.prefixed.tsv")
        return ready(name, data) | {"expression": genes}

    assert_same(index(sheet(prefixed, ready)).study, reference)


def test_ids_of_two_parts_match_by_either():
    known, symbols = ["MSTRG.1", "MSTRG.2", "MSTRG.3", "AT4", "MSTRG.5"], list("ABCDE")
    ids = ["MSTRG.1|B", "MSTRG.2", "new|C", "D (AT4)", "MSTRG.9|A", "x|E", "y|E", "z|NA"]
    assert match_ids(ids, known, symbols).tolist() == [0, 1, 2, 3, -1, -1, -1, -1]
    assert match_ids(["MSTRG.2", "A"], ["MSTRG.1|A", "MSTRG.2|B"]).tolist() == [1, 0]
