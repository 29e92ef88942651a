from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planting import planted_study
from scipy import stats

from cospex.associations import regulators
from cospex.associations.candidates import find_candidates
from cospex.associations.pipeline import associate
from cospex.associations.programme_links import find_links
from cospex.associations.regulators import find_regulators
from cospex.associations.tables import COLUMNS, read_associations
from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.paths import DEFAULT_PATHS
from cospex.runtime.files import write_result
from cospex.simulate.controls import mispaired
from cospex.simulate.modules import exon_signs
from cospex.stats.correlation import correlate, sampling_z

PLANTED, RESULTS = planted_study()
STUDY, GENES = PLANTED.study, PLANTED.study.nodes.genes


def edited(change, study=STUDY):
    return replace(study, datasets=tuple(replace(d, **change(d)) for d in study.datasets))


def row_of(table, gene, family="S1"):
    return table.set_index(["family", "gene"]).loc[family, GENES["id"][gene]]


def plain_score(dataset, exons):
    rows = stats.zscore(dataset.inclusion[exons], axis=1, nan_policy="omit") * exon_signs(exons)
    return stats.norm.ppf((stats.rankdata(np.nanmean(rows, axis=0)) - 0.5) / rows.shape[1])


def test_the_planted_regulator_and_link_are_first():
    table, links = find_regulators(STUDY, RESULTS), find_links(STUDY, RESULTS)
    assert row_of(table, PLANTED.regulator)["rank"] == 1
    assert row_of(table, PLANTED.regulator)["q_value"] < 0.01
    assert (table.query("family != 'S1'")["q_value"] > 0.05).all()
    assert links.query("q_value <= 0.05")[["splicing", "expression"]].values.tolist() == [
        ["S1", "G1"]
    ]
    for found in (table, links):
        assert np.allclose(found["q_value"], stats.false_discovery_control(found["p_value"]))


def test_correlations_are_pairwise_and_their_deviates_those_of_the_t_test():
    rng = np.random.default_rng(0)
    rows = np.where(rng.random((20, 15)) < 0.2, np.nan, 9 + rng.normal(size=(20, 15)))
    r, counts = correlate(rows[:5], rows[5:])
    assert np.allclose(r, pd.DataFrame(rows.T).corr().to_numpy()[:5, 5:])
    assert np.allclose(correlate(rows[:5], rows[5:10], paired=True)[0], r.diagonal())
    t = r * np.sqrt((counts - 2) / (1 - r**2))
    assert np.allclose(sampling_z(r, counts - 2), stats.norm.ppf(stats.t.cdf(t, counts - 2)), 0.02)
    assert sampling_z(np.ones(1), np.array([4])) == pytest.approx(stats.norm.isf(1 / 720))
    assert np.isnan(correlate(rows[:1], np.full((1, 15), 0.1))[0])


def test_the_correlation_is_without_the_candidates_own_events():
    host = STUDY.nodes.hosts[PLANTED.exons[0]]
    study, found, weights = edited(lambda d: {"fitted_terms": 3}), [], []
    for dataset in study.datasets:
        pair = np.c_[plain_score(dataset, PLANTED.exons[1:]), dataset.expression[host]]
        found.append(np.corrcoef(pair.T)[0, 1])
        rows = stats.zscore(dataset.inclusion[PLANTED.exons], 1, nan_policy="omit")
        score = np.nanmean(rows * exon_signs(PLANTED.exons), axis=0)
        variation = dataset.expression[host].std() / np.median(dataset.expression.std(axis=1))
        weights.append((len(pair) - 2 - 3) * variation**2 * score.var(ddof=1))
    own = row_of(find_regulators(study, RESULTS), host)["correlation"]
    assert own == pytest.approx(np.average(found, weights=weights), abs=2e-4)


def test_a_hidden_factor_or_mispaired_layers_give_no_calls():
    rng = np.random.default_rng(1)

    def confounded(dataset):
        loadings, score = rng.normal(size=(300, 1)), plain_score(dataset, PLANTED.exons)
        return {"expression": loadings * score + rng.normal(size=dataset.expression.shape)}

    for study in (edited(confounded), mispaired(STUDY, 1)):
        table = find_regulators(study, RESULTS)
        assert table["q_value"].min() > 0.05 and (table["p_value"] <= 0.05).mean() < 0.07
        assert find_links(study, RESULTS)["q_value"].min() > 0.05


def test_a_copy_in_one_group_adds_no_evidence():
    first = replace(STUDY.datasets[0], group="twice")
    study = replace(STUDY, datasets=(first, *STUDY.datasets[1:], replace(first, name="z")))
    families = RESULTS[SPLICING].families
    copied = replace(RESULTS[SPLICING], families=families.assign(datasets=",".join(study.names)))
    once, twice = (
        row_of(find_regulators(*arguments), PLANTED.regulator)
        for arguments in ((STUDY, RESULTS), (study, {SPLICING: copied}))
    )
    assert twice["p_value"] == pytest.approx(once["p_value"], 1e-3) and twice["n_datasets"] == 5


def test_a_gene_family_does_not_list_its_own_members():
    table = find_regulators(STUDY, {FAMILIES: RESULTS[EXPRESSION]}).query("family == 'G1'")
    assert set(table["gene"]) == set(GENES["id"].drop(PLANTED.genes))


def test_a_cut_list_is_corrected_over_all_that_were_tested(monkeypatch):
    whole = find_regulators(STUDY, RESULTS)
    monkeypatch.setattr(regulators, "_ALL_LISTED", 299)
    assert find_regulators(STUDY, RESULTS).equals(whole.query("rank <= 100").reset_index(drop=True))


def test_candidates_come_from_the_list_or_else_go_or_are_all(tmp_path):
    files = {
        "ids.tsv": "symbol\tprev_symbol\tensembl_gene_id\nNEW7\tG00007\tENSG7\n",
        "list.csv": 'My factors\n"gene";"note"\n"new7";"a b"\n\ng00009;\nUNSEEN;\n',
        "other.txt": "UNSEEN\n",
        "go.obo": "[Term]\nid: GO:0008380\nname: a\n\n[Term]\nid: GO:1\nname: b\n"
        "is_a: GO:0008380\n\n[Term]\nid: GO:2\nname: c\n",
        "go.gaf": "".join(
            f"X\tP{n}\tG0000{n}\t\tGO:{n}" + "\t" * 8 + "taxon:9606\n" for n in (1, 2)
        ),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    ids, listed, other, ontology, annotations = (str(tmp_path / name) for name in files)
    references = {"taxon": 9606, "gene_ids": ids}
    assert len(find_candidates(references, GENES).rows) == 300
    references["go"] = {"ontology": ontology, "annotations": annotations}
    assert find_candidates(references, GENES).rows.tolist() == [1]
    assert find_candidates(references | {"regulators": listed}, GENES).rows.tolist() == [7, 9]
    with pytest.raises(InputError, match="other.txt names none of the study's genes"):
        find_candidates(references | {"regulators": other}, GENES)


def test_the_tables_are_read_back_and_are_empty_without_expression(tmp_path):
    bare = edited(lambda d: {"genes": d.genes[:0], "expression": d.expression[:0]})
    found = associate(bare, {SPLICING: RESULTS[SPLICING]}, samples=PLANTED.samples)
    for name, path in DEFAULT_PATHS.associations.items():
        write_result(getattr(found, name), tmp_path / path)
    back = read_associations(DEFAULT_PATHS, tmp_path)
    assert back.regulators.empty and back.links.columns.tolist() == COLUMNS["links"]
    for name in ("traits", "sample_traits"):
        pd.testing.assert_frame_equal(getattr(back, name), getattr(found, name), check_dtype=False)


def test_the_example_shows_its_regulator_link_and_traits(example_study):
    def read(name):
        return pd.read_csv(example_study / f"results/{name}.tsv", sep="\t")

    truth, found = (
        read("example/regulation").iloc[0],
        read_associations(DEFAULT_PATHS, example_study),
    )
    regulator, link = found.regulators.nsmallest(1, "q_value").iloc[0], found.links.iloc[0]
    assert regulator["gene"] == truth["regulator"] and regulator["family"] == link["splicing"]
    for kind in (SPLICING, EXPRESSION):
        members = read(f"{kind.name}/members").set_index("family").loc[link[kind.name], "id"]
        assert len(set(members) ^ set(truth[kind.layer].split(","))) <= 2
    first = (
        found.traits.query("dataset == '' and q_value <= 0.05").groupby("trait")["family"].first()
    )
    assert first.to_dict() == dict.fromkeys(["response", "size", "survival"], link["splicing"])
