"""The built-in example, checked against its own input files."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from studies import cospex, run

from cospex.profiles.study import load_study


def read(study, name):
    return pd.read_csv(study / "results" / name, sep="\t")


def items(cell):
    return set(cell.split(","))


def weights_of(values, hosts):
    """The method's four steps, with a correlation matrix for each fold."""
    folds = np.array([np.corrcoef(np.delete(values, s, axis=1)) for s in range(values.shape[1])])
    r = np.take_along_axis(folds, np.abs(folds).argmin(axis=0)[None], axis=0)[0]
    z = np.where(hosts[:, None] != hosts, np.arctanh(np.clip(r, -0.9999, 0.9999)), np.nan)
    signed = np.tanh((z - np.nanmean(z)) / np.nanstd(z) / np.sqrt(7))
    return pd.DataFrame(signed, values.index, values.index)


@pytest.fixture(scope="module")
def networks(example_study):
    """Each dataset's gene and exon weights, from the GTF and the transcript tables alone."""
    gtf = pd.read_csv(example_study / "results/example/genes.gtf", sep="\t", header=None)
    gtf[["gene", "transcript"]] = gtf[8].str.extract(r'gene_id "(\w+)"; transcript_id "(\w+)"')
    gtf["exon"] = gtf["gene"] + ":" + gtf[0].astype(str) + ":" + gtf[3].astype(str) + "-"
    gtf["exon"] += gtf[4].astype(str)
    gene_of = gtf.groupby("transcript")["gene"].first()
    made = {}
    for path in sorted((example_study / "results/example").glob("simulated_*.tsv")):
        tpm = pd.read_csv(path, sep="\t", index_col=0)
        genes = tpm.groupby(gene_of).sum()
        logs = np.log(genes)
        depth = np.exp(logs.sub(logs.mean(axis=1), axis=0).median())
        including = tpm.loc[gtf["transcript"]].groupby(gtf["exon"].to_numpy()).sum()
        hosts = including.index.str.split(":").str[0].to_numpy(str)
        inclusion = including / genes.loc[hosts].to_numpy()
        varying = inclusion.std(axis=1) >= 0.02
        made[path.stem] = (
            weights_of(np.log2(genes / depth + 1), genes.index.to_numpy(str)).clip(lower=0),
            weights_of(inclusion[varying], hosts[varying]).abs(),
        )
    return made


@pytest.mark.parametrize("table", ["families.tsv", "clusters.tsv"])
def test_every_cluster_meets_the_definition(example_study, networks, table):
    rows = read(example_study, table)
    assert len(rows) >= 6
    for row in rows.itertuples():
        genes, exons, datasets = (sorted(items(c)) for c in (row.genes, row.exons, row.datasets))
        hosts = [exon.split(":")[0] for exon in exons]
        assert min(len(genes), len(exons)) >= 5 and len(datasets) >= 2
        assert min(np.isin(genes, hosts).mean(), np.isin(hosts, genes).mean()) >= 0.7
        found = [
            np.nanmean(weights.loc[nodes, nodes])
            for dataset in datasets
            for weights, nodes in zip(networks[dataset], (genes, exons), strict=True)
        ]
        assert min(found) >= 0.4 - 0.005
        assert row.heaviness == pytest.approx(min(found), abs=0.005)


def test_no_cluster_of_a_family_contains_another(example_study):
    for _, rows in read(example_study, "clusters.tsv").groupby("family"):
        sets = [items(",".join(row)) for row in rows[["genes", "exons", "datasets"]].to_numpy()]
        assert not any(a <= b or b <= a for a, b in combinations(sets, 2))


def test_the_planted_modules_are_the_significant_families(example_study):
    families = read(example_study, "families.tsv").query("q_value <= 0.05 and not follows_host")
    modules = read(example_study, "example/truth.tsv")
    assert len(families) == len(modules)
    for module in modules.itertuples():
        best = max(families.itertuples(), key=lambda f: len(items(f.genes) & items(module.genes)))
        for found, planted in ((best.genes, module.genes), (best.exons, module.exons)):
            assert len(items(found) & items(planted)) >= 0.9 * len(items(found) | items(planted))
        assert best.datasets == module.datasets


def test_the_configs_query_gives_its_genes_module(example_study):
    found = items(
        pd.read_csv(next(example_study.glob("results/queries/*/summary.tsv")), sep="\t")["members"][
            0
        ]
    )
    assert found in [items(genes) for genes in read(example_study, "example/truth.tsv")["genes"]]


def test_the_tables_agree_with_each_other(example_study):
    families = read(example_study, "families.tsv").set_index("family")
    members, activity = read(example_study, "members.tsv"), read(example_study, "activity.tsv")
    assert set(members["type"][members["layer"] == "exon"]) == {"SE"}
    assert families["score"].is_monotonic_decreasing
    for family, row in families.iterrows():
        assert set(members["id"][members["family"] == family]) == items(f"{row.genes},{row.exons}")
        own = activity[activity["family"] == family]
        heavy = own[["gene_heaviness", "exon_heaviness"]].min(axis=1) >= 0.4
        assert (
            set(own["dataset"][heavy]) == set(own["dataset"][own["active"]]) == items(row.datasets)
        )


def test_an_events_change_and_words_follow_from_the_tables(example_study):
    members = read(example_study, "splicing/members.tsv").query("family == 'S1'")
    scores = read(example_study, "splicing/exports/sample_scores.exons.tsv")
    names = items(read(example_study, "splicing/families.tsv")["datasets"][0])
    study = load_study(example_study / "results/profiles/study.npz")
    nodes, changes = pd.Index(study.nodes.exons["id"]).get_indexer(members["id"]), []
    for dataset in (own for own in study.datasets if own.name in names):
        score = scores["S1"][scores["dataset"] == dataset.name].reset_index(drop=True)
        levels = pd.DataFrame(dataset.values("exons", nodes).T)
        top, bottom = score >= score.quantile(0.75), score <= score.quantile(0.25)
        changes.append(levels[top].mean() - levels[bottom].mean())
    np.testing.assert_allclose(members["inclusion_change"], pd.DataFrame(changes).mean(), atol=1e-5)
    assert (np.sign(members["inclusion_change"]) == members["sign"]).all()
    for row in members.itertuples():
        start, end = map(int, row.id.split(":")[2].split("-"))
        assert row.rises.endswith(f", {row.length} nt, {'included' if row.sign > 0 else 'skipped'}")
        assert (row.length, row.frame == "kept") == (end - start + 1, (end - start) % 3 == 2)


def test_a_second_run_does_nothing(example_study):
    assert "Nothing to be done" in run(example_study)


def test_a_mining_setting_rebuilds_no_network(example_study):
    plan = run(example_study, "--dry-run", "--config", "mining={min_datasets: 3}")
    assert "rule search:" in plan
    assert "rule prepare_dataset:" not in plan and "rule index:" not in plan


def test_a_new_grid_point_is_the_only_one_searched(example_study):
    grid = "mining={grid: [{lambda: 1, mu: 1}, {lambda: 4, mu: 1}]}"
    plan = run(example_study, "--dry-run", "--config", grid)
    assert plan.count("rule search:") == 1 and "point=lambda4.0_mu1.0" in plan


def test_other_cores_repeat_nothing_and_forceall_everything(example_study):
    assert "Nothing to be done" in run(example_study, "--dry-run", cores=64)
    plan = run(example_study, "--dry-run", "--forceall")
    assert plan.count("rule prepare_dataset:") == len(read(example_study, "profiles/datasets.tsv"))
    assert 'label = "search\\npoint: only\\nsearch: splicing' in run(example_study, "--dag", "dot")


def test_init_overwrites_nothing(example_study):
    before = (example_study / "config/config.yaml").read_text()
    assert "exists" in cospex("init", example_study).stderr
    assert (example_study / "config/config.yaml").read_text() == before
