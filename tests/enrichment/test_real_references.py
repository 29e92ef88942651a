import gzip
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest
from enrichment.made import members, shared
from goatools.go_enrichment import GOEnrichmentStudy

from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import from_gene_sets
from cospex.readers.references.corum import read_corum
from cospex.readers.references.gene_table import read_gene_table
from cospex.readers.references.go import read_go, read_ontology


def test_go_agrees_with_goatools():
    obo = shared("references/go/go-basic.2021-12-15.obo.gz")
    gaf = shared("references/go/goa_human.2019-01.gaf.gz")
    dag = read_ontology(obo)
    direct = defaultdict(set)
    with gzip.open(gaf, "rt") as lines:
        for cells in (line.split("\t") for line in lines if line[0] != "!"):
            if "NOT" not in cells[3] and cells[4] in dag and cells[2].isupper():
                direct[cells[2]].add(dag[cells[4]].id)
    ribosome = [f"RPL{number}" for number in (3, 4, 5, 6, 7, 8, 9, 11)]
    names = sorted({*sorted(direct)[::15], *ribosome})
    theirs = GOEnrichmentStudy(
        names,
        {name: direct[name] for name in names},
        dag,
        relationships={"part_of"},
        alternative="greater",
        methods=["fdr_bh"],
        log=None,
    )

    genes = pd.DataFrame({"id": names, "symbol": "", "level": 0.0})
    sets = read_go(obo, gaf, 9606, max_genes=10**6)
    reference = from_gene_sets(sets, "", genes, GeneIndex(genes), "genes", 0).without_empty_terms()
    test = EnrichmentTest(reference.membership, 0.05, 1)

    study = sorted({*ribosome, *names[::200]})
    expected = {result.GO: result for result in theirs.run_study(study, prt=None)}
    results = [expected[term.id] for term in reference.terms]
    rows = np.searchsorted(names, study)
    found = test.overlapping(rows[np.newaxis])
    assert len(expected) == test.n_terms
    assert found.p_values.min() < 1e-9
    np.testing.assert_allclose(
        found.p_values, [results[t].p_uncorrected for t in found.terms], 1e-9
    )
    np.testing.assert_allclose(test.q_values(rows), [result.p_fdr_bh for result in results], 1e-9)


@pytest.mark.parametrize("table", ["hgnc_complete_set.txt.gz", "Homo_sapiens.gene_info.gz"])
def test_real_id_tables(table):
    genes = pd.DataFrame({"id": ["ENSG00000141510.18", "ENSG00000168385"], "symbol": ""})
    index = GeneIndex(genes, read_gene_table(shared(f"references/idmap/{table}"), 9606))
    assert [index.rows([name]) for name in ("TP53", "7157", "2-Sep")] == [[0], [0], [1]]


def test_real_corum():
    sets = read_corum(shared("references/corum/corum4_humanComplexes.txt.gz"), 9606)
    assert len(sets.terms) > 3000
    assert members(sets)["1"] == {"BCL6", "HDAC4"}
