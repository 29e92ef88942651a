from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from enrichment.made import analyses, genes_only, make_nodes, make_results, write
from scipy.sparse import csr_array
from scipy.stats import binom, hypergeom

from cospex.config import complete
from cospex.enrichment.checkup import lay_references
from cospex.enrichment.figure import fold_figure, save_figure
from cospex.enrichment.folds import design_effect, fold_interval
from cospex.enrichment.pipeline import enrich
from cospex.enrichment.reference_store import load_laid, save_laid
from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.profiles.study import Nodes

NODES = make_nodes()
RNG = np.random.default_rng


def run(tmp_path, terms, results, nodes=NODES, seed=1, kind=FAMILIES, **settings):
    rows = ([f"T{n}", "", *nodes.genes["symbol"].iloc[list(term)]] for n, term in enumerate(terms))
    planned = analyses(gene_sets={"own": write(tmp_path / "own.gmt", *rows)})
    save_laid(lay_references(list(planned.values()), nodes), tmp_path / "laid.npz")
    config = complete({"datasets": "", "seed": seed, "enrichment": settings})
    found = enrich(load_laid(tmp_path / "laid.npz"), {}, nodes, kind, results, config)
    return found.table("own"), vars(found)


def row(folds, subset="all", draw="matched", min_datasets=2, min_heaviness=0.4):
    keys = ["subset", "draw", "min_datasets", "min_heaviness"]
    return folds.set_index(keys).loc[subset, draw, min_datasets, min_heaviness]


@pytest.mark.parametrize("families", [5, 40, 300])
@pytest.mark.parametrize(("share", "random_share"), [(0.01, 0.01), (0.3, 0.02), (0.9, 0.6)])
def test_the_interval_covers_the_true_fold(families, share, random_share):
    rng = RNG(1)
    counts = zip(
        rng.binomial(families, share, 500),
        rng.binomial(100 * families, random_share, 500),
        strict=True,
    )
    limits = np.array([fold_interval(k, families, r, 100 * families)[1:] for k, r in counts])
    truth = share / random_share
    assert ((limits[:, 0] > truth) | (limits[:, 1] < truth)).mean() <= 0.06


def test_with_a_known_random_share_the_interval_is_the_exact_binomial_one():
    fold, low, high = fold_interval(8, 40, 10**10, 10**12)
    assert fold == pytest.approx(20)
    assert binom.sf(7, 40, low / 100) == pytest.approx(0.025, rel=1e-3)
    assert binom.cdf(8, 40, high / 100) == pytest.approx(0.025, rel=1e-3)


def test_no_enriched_random_family_gives_a_bound():
    fold, low, high = fold_interval(3, 10, 0, 1000)
    assert (fold, np.isnan(high)) == (300, True)
    assert 1 < low < fold
    assert np.isnan(fold_interval(0, 10, 0, 1000)[0])


def test_random_families_have_a_fold_near_one(tmp_path):
    rng = RNG(4)
    terms = [rng.choice(600, 120, replace=False) for _ in range(60)]
    cores = [list(rng.choice(600, 30, replace=False)) for _ in range(300)]
    clusters = [(n, core[k : k + 20]) for n, core in enumerate(cores) for k in (0, 10)]
    results = make_results(NODES, cores, clusters)
    _, tables = run(tmp_path, terms, results, random_families=20, max_q=0.3)
    for draw in ("matched", "plain"):
        found = row(tables["folds"], draw=draw)
        assert 0.4 < found["fold_low"] < 1 < found["fold_high"] < 2


def test_what_expression_explains_is_enriched_only_in_the_papers_test(tmp_path):
    rng = RNG(1)
    cores = [list(540 + rng.choice(60, 8, replace=False)) for _ in range(30)]
    table, tables = run(tmp_path, [range(480, 600)], make_results(NODES, cores))
    assert table.empty
    assert row(tables["folds"])[["enriched", "random_share"]].tolist() == [0, 0]
    plain = row(tables["folds"], draw="plain")
    assert plain["enriched"] == 30 and plain["fold_low"] > 10


def test_few_matched_families_are_enriched_however_many_sets_they_have(tmp_path):
    rng = RNG(2)
    terms = [np.flatnonzero(rng.random(600) < np.linspace(0.1, 0.8, 600)) for _ in range(10)]
    cores = [list(300 + rng.choice(300, 120, replace=False)) for _ in range(10)]
    clusters = [(n, core[k : k + 30]) for n, core in enumerate(cores) for k in range(0, 91, 10)]
    _, tables = run(tmp_path, terms, make_results(NODES, cores, clusters))
    assert 0 < row(tables["folds"])["random_share"] <= 0.05
    assert row(tables["folds"], draw="plain")["random_share"] > 0.1


def test_copies_of_a_family_do_not_narrow_the_interval(tmp_path):
    cores = [list(range(start, 600, 60)) for start in range(10)]
    terms = [*cores[:5], *(RNG(n).choice(600, 150, replace=False) for n in range(30))]
    once, copied = (
        row(run(tmp_path, terms, make_results(NODES, cores * copies))[1]["folds"])
        for copies in (1, 8)
    )
    assert once["enriched_share"] == copied["enriched_share"] == 0.5
    assert copied["fold_low"] / copied["fold"] < 0.45


def test_the_design_effect_is_that_of_summing_all_pairs():
    members = RNG(1).random((12, 200)) < np.geomspace(0.6, 0.01, 200)
    shared = members.astype(int) @ members.T
    sizes = np.outer(shared.diagonal(), shared.diagonal())
    correlation = (shared - sizes / 200) / np.sqrt(sizes)
    np.fill_diagonal(correlation, 1)
    assert design_effect(csr_array(members)) == pytest.approx(correlation.sum() / 12)
    assert design_effect(csr_array(np.eye(12, 200))) == 1


def test_hosts_and_clusters_are_tested_and_the_core_is_preferred(tmp_path):
    first, second = list(range(0, 600, 100)), list(range(50, 600, 100))
    cores = [([1, 2, 3, 4, 5], first), [7, 8, 9, 10, 11]]
    results = make_results(NODES, cores, [(0, first), (1, cores[1]), (1, second)])
    table, _ = run(tmp_path, [first, second], results)
    assert table[["family", "term", "tested_set", "overlap", "set_size"]].to_numpy().tolist() == [
        ["F1", "T0", "core", 6, 11],
        ["F2", "T1", "cluster 2", 6, 6],
    ]
    assert table["plain_p_value"][0] == pytest.approx(hypergeom.sf(5, 600, 6, 11))
    assert table["members"][0] == "g0000,g0100,g0200,g0300,g0400,g0500"


@pytest.fixture
def four_families(tmp_path):
    cores = [list(range(start, 600, 100)) for start in range(4)]
    results = make_results(
        NODES,
        cores,
        q_value=[0.01, 0.05, 0.01, 0.5],
        follows_host=[False, False, True, False],
        n_datasets=[3, 2, 2, 2],
        activity=[(0.7, 0.5, 0.4), (0.9, 0.41, 0.1), (0.46, 0.46, 0), (0.4, 0.4, 0)],
    )
    return run(tmp_path, [cores[0], cores[2]], results)[1]


def test_subsets_and_thresholds(four_families):
    folds = four_families["folds"]

    def counts(**where):
        return row(folds, **where)[["families", "enriched"]].tolist()

    assert counts() == [4, 2]
    assert counts(subset="significant") == [2, 1]
    assert counts(subset="follows_host") == [1, 1]
    assert counts(min_datasets=3) == counts(min_heaviness=0.5) == [1, 1]
    assert counts(min_heaviness=0.45) == [2, 2]
    assert folds["min_heaviness"].max() == 0.5
    summary = four_families["summary"].iloc[0]
    assert summary.equals(row(folds)[summary.index])
    frequent = four_families["terms"].query("subset == 'significant'")
    assert frequent[["term", "families"]].to_numpy().tolist() == [["T0", 1]]


def test_the_figure_shows_the_folds_and_keeps_names_as_text(four_families, tmp_path):
    folds = four_families["folds"].assign(reference=r"$\nothing{<b>$")
    figure = fold_figure(folds)
    expected = [row(folds, min_datasets=datasets)["fold"] for datasets in (2, 3)]
    assert list(figure.axes[1].lines[0].get_ydata()) == expected
    save_figure(figure, tmp_path / "folds.svg")
    assert ElementTree.parse(tmp_path / "folds.svg").getroot().tag.endswith("svg")


def test_the_seed_decides_the_draws(tmp_path):
    terms = [RNG(n).choice(600, 100, replace=False) for n in range(20)]
    results = make_results(NODES, [list(range(n, 600, 20)) for n in range(10)])
    first, again, other = (run(tmp_path, terms, results, seed=s)[1]["folds"] for s in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_no_families(tmp_path):
    table, tables = run(tmp_path, [range(9)], make_results(NODES, []))
    assert table.empty and tables["folds"].empty and tables["terms"].empty
    assert tables["summary"]["families"].tolist() == [0]
    assert not fold_figure(tables["folds"]).axes


def test_genes_only_and_no_shuffles(tmp_path):
    nodes, core = genes_only(NODES), list(range(0, 600, 100))
    results = make_results(nodes, [core], q_value=np.nan, follows_host=np.nan)
    table, tables = run(tmp_path, [core], results, nodes)
    assert table["overlap"].tolist() == [6]
    assert set(tables["folds"]["subset"]) == {"all"}


def test_each_kind_has_its_own_universe(tmp_path):
    nodes, core = Nodes(NODES.genes, NODES.exons[:400], hosts_only=True), list(range(0, 400, 50))
    term = [*core, *range(590, 600)]
    for kind, members, universe, size in (
        (FAMILIES, core, 400, 8),
        (SPLICING, ([], core), 400, 8),
        (EXPRESSION, (core, []), 600, 18),
    ):
        table, tables = run(tmp_path, [term], make_results(nodes, [members]), nodes, kind=kind)
        assert table[["overlap", "term_size", "universe"]].values.tolist() == [[8, size, universe]]
        assert table["plain_p_value"][0] == pytest.approx(hypergeom.sf(7, universe, size, 8))
        assert tables["matches"][["nodes", "matched_nodes"]].values.tolist() == [[universe, size]]


def test_hosts_of_many_events_are_compared_with_their_like(tmp_path):
    busy = np.arange(0, 600, 5)
    more = NODES.exons.loc[busy.repeat(9)].assign(id=[f"more{n}" for n in range(9 * len(busy))])
    nodes = Nodes(NODES.genes.assign(level=0.0), pd.concat([NODES.exons, more], ignore_index=True))
    cores = [([], RNG(n).choice(len(nodes.exons), 30, replace=False)) for n in range(10)]
    table, tables = run(tmp_path, [busy], make_results(nodes, cores), nodes, kind=SPLICING)
    assert table.empty and row(tables["folds"], draw="plain", min_heaviness=0)["enriched"] == 10


def test_a_kind_that_the_study_lacks_has_no_rows(tmp_path):
    nodes = genes_only(NODES)
    table, tables = run(tmp_path, [range(9)], make_results(nodes, []), nodes, kind=SPLICING)
    assert table.empty and tables["summary"].empty


def test_families_of_another_study_are_refused(tmp_path):
    with pytest.raises(InputError, match="g0650.*not in the networks"):
        run(tmp_path, [range(9)], make_results(make_nodes(700), [[1, 650]]))
