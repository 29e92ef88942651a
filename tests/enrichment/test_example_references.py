import pandas as pd
import pytest

from cospex.simulate.references import EXAMPLE_REFERENCES


def read(path):
    return pd.read_csv(path, sep="\t", dtype=str)


@pytest.fixture
def planted(example_study):
    """Each planted module's terms, by the family that shares the most genes with it."""
    families = read(example_study / "results/families.tsv").set_index("family")["genes"]
    modules = read(example_study / "results/example/truth.tsv").set_index("module")["genes"]
    terms = read(example_study / EXAMPLE_REFERENCES["planted"])

    def closest(module):
        genes = set(modules[module].split(","))
        return families.map(lambda cell: len(genes & set(cell.split(",")))).idxmax()

    assert len(terms) >= 3
    return terms.assign(family=terms["module"].map(closest))


@pytest.mark.parametrize(
    "reference", ["go", "corum", "tf_targets", "tf_motifs", "splicing_motifs", "interactions"]
)
def test_each_planted_term_is_its_familys_best(example_study, planted, reference):
    best = read(example_study / f"results/enrichment/{reference}.tsv").groupby("family").first()
    best = best.loc[planted["family"]]
    assert best["term"].tolist() == planted[reference].tolist()
    assert (best["q_value"].astype(float) < 0.05).all()
    summary = read(example_study / "results/enrichment/summary.tsv").set_index("reference")
    assert float(summary.loc[reference, "fold_low"]) > 1


def test_the_planted_mediators_are_named_and_the_hub_is_not(example_study, planted):
    paths = read(example_study / "results/enrichment/interactions.tsv")
    significant = paths[paths["q_value"].astype(float) < 0.05]
    assert set(planted["mediator"]) <= set(significant["mediator"])
    assert "SIMHUB" not in set(significant["mediator"])


def test_all_lines_of_evidence_name_the_planted_regulator(example_study):
    results = example_study / "results"
    first = read(results / "regulators.tsv").query("family == 'S1'").iloc[0]
    assert first["gene"] == read(results / "example/regulation.tsv")["regulator"].item()
    assert first["support"] == "expression,motif,targets"
    assert first["motif_agreement"] == first["targets_agreement"] == "True"
    word = read(results / "splicing/enrichment/words.tsv").query("family == 'S1'").iloc[0]
    assert word[["word", "factors"]].tolist() == ["TGCATG", first["symbol"]]
