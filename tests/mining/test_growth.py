from dataclasses import replace

import numpy as np
import pytest
from plain import plain_coherence, plain_loadings, plain_whitened
from scipy.stats import norm, rankdata

from cospex.config import defaults
from cospex.mining.growth.grow import grow
from cospex.mining.growth.loadings import weigh
from cospex.mining.growth.ranking import Ranking, by_z, judged_pairs, rank, score
from cospex.mining.growth.starts import ranked_starts
from cospex.mining.miner import study_layers
from cospex.mining.model import Limits
from cospex.networks.build import build_stack
from cospex.networks.stack import Oriented, aligned
from cospex.simulate.modules import Design, exon_signs, simulate

DESIGN = Design(genes=300, exons=400, datasets=6, samples=(20, 24, 30), modules=1, decoys=5)
PLANTED = simulate(replace(DESIGN, sizes=(12, 16), correlations=(0.85,)), 2)
MODULE = PLANTED.modules[0]


@pytest.fixture(scope="module")
def layers():
    stacks = [build_stack(PLANTED.study, name, defaults("network")) for name in ("genes", "exons")]
    return study_layers(PLANTED.study, stacks)


def oriented(module):
    return aligned(module.genes), Oriented(module.exons, exon_signs(module.exons)[:, 0].astype(int))


def decoy(kind):
    return next(module for module in PLANTED.modules if module.kind == kind)


def test_z_is_the_weighted_sum_of_signed_normal_scores(layers):
    module, standings = oriented(MODULE), weigh(layers, oriented(MODULE))
    assert sorted(standings.guides.datasets) == MODULE.exon_datasets.tolist()
    says, scores = [], []
    for k in standings.guides.datasets:
        rows, exons = plain_whitened(PLANTED.study.datasets[k].inclusion), module[1]
        dimension = 1 / ((rows @ rows.T) ** 2).mean()
        says.append(np.sqrt(plain_coherence(rows, exons.nodes, exons.signs) * dimension))
        loadings = plain_loadings(rows, layers.hosts, exons.nodes, exons.signs)
        scores.append(np.sign(loadings) * norm.ppf(0.5 + (rankdata(np.abs(loadings)) - 0.5) / 800))
    says = np.minimum(says, np.sort(says)[-2])
    difference = standings.layers[1].z - says @ scores / np.linalg.norm(says)
    assert np.abs(difference).mean() < 0.02 and np.abs(difference).max() < 0.15


def test_the_excess_is_a_poisson_log_likelihood_ratio():
    sizes, expected = np.arange(1, 5), np.array([0.01, 0.2, 1.5, 9])
    plain = (sizes * np.log(sizes / expected) - sizes + expected) * (sizes > expected)
    np.testing.assert_allclose(Ranking(sizes, np.log(expected)).excess, plain)


@pytest.mark.parametrize("weight", [1, 4, 0.25])
def test_a_pair_ranks_by_its_worse_layer_and_chance_is_counted_by_stratum(layers, weight):
    layers = replace(layers, point=(weight, 1))
    standings = weigh(layers, oriented(MODULE))
    found = rank(layers, standings, judged_pairs(layers, standings), 20)
    genes, exons = standings.layers[0].strength[layers.hosts], standings.layers[1].strength
    ranks = np.array([rankdata(-strength, "ordinal") for strength in (genes, exons)])
    # When each order passes a pair. Of equals, the genes' is first.
    times = np.array([ranks[0] / weight, ranks[1] + 0.01])
    depths, strata = times.max(axis=0)[found.pairs], layers.strata[layers.hosts]
    assert len(set(layers.hosts[found.pairs])) == len(found.pairs) >= len(MODULE.exons)
    assert depths.tolist() == sorted(depths) and depths[0] == times.max(axis=0).min()
    for depth, log_expected in zip(depths, found.log_expected, strict=True):
        top = [(times[:, strata == own] <= depth) for own in np.unique(strata)]
        by_stratum = sum(one.sum() * other.mean() for one, other in top)
        at_random = (times <= depth).sum(axis=1).prod() / 400
        assert np.exp(log_expected) == pytest.approx(max(by_stratum, at_random))


def test_the_best_places_are_those_of_a_plain_sort_and_their_tails_normal():
    rng = np.random.default_rng(1)
    hosts, among = rng.integers(3000, size=5000), rng.random(5000) < 0.8
    for scale, count in ((1, 5), (1, 300), (0.001, 40), (15, 40), (15, 5000)):
        z = rng.normal(0, scale, 5000).astype(np.float32)
        order = [place for place in np.argsort(-z, kind="stable") if among[place]]
        firsts = np.sort(np.unique(hosts[order], return_index=True)[1])
        best, log_expected = by_z(hosts, z, among, count, 7)
        assert best.tolist() == np.take(order, firsts[:count]).tolist()
        np.testing.assert_allclose(log_expected, np.log(7) + norm.logsf(z[best]), atol=0.002)


def test_a_low_mu_admits_a_gene_without_its_exon_sooner():
    loose = simulate(replace(DESIGN, modules=8, decoys=0, correlations=(0.55,), outside=0.2), 2)
    stacks = [build_stack(loose.study, n, defaults("network"), False) for n in ("genes", "exons")]
    sizes = []
    for mu in (0, 1e9):
        at = replace(study_layers(loose.study, stacks), point=(1, mu))
        grown = [grow(at, oriented(module), Limits(5, 100, 0.5)) for module in loose.coupled]
        sizes.append(sum(len(own.module[0]) for own in grown if own))
    assert sizes[0] > sizes[1]


def test_coherent_layers_score_nothing_without_their_coupling(layers):
    def scores(own):
        module = aligned(own.hosts[MODULE.exons]), oriented(MODULE)[1]
        return score(own, module, weigh(own, module))

    apart = scores(replace(layers, hosts=(layers.hosts + 7) % 300))
    assert scores(layers).coupling > 15 and apart.coupling < 3


def test_one_dataset_alone_gives_no_recurrence(layers):
    module = oriented(decoy("one_dataset"))
    assert score(layers, module, weigh(layers, module)).recurrence < 15


def test_a_factor_of_expression_level_is_no_module():
    study = simulate(replace(DESIGN, genes=2000, exons=2000, modules=0, decoys=0), 1).study
    level, rng = study.nodes.genes["level"].to_numpy(), np.random.default_rng(1)
    for dataset in study.datasets:
        dataset.expression[:] += np.outer(level > 9.5, rng.normal(size=len(dataset.samples)))
    layers = study_layers(study, [build_stack(study, "genes", defaults("network"), False)])
    module = (aligned(np.flatnonzero(level > 9.5)[:100]),)
    unstratified = replace(layers, strata=np.zeros(2000, int))
    found = [score(own, module, weigh(own, module)).recurrence for own in (layers, unstratified)]
    assert found[0] < 20 and found[1] > 200


def test_two_pairs_grow_to_their_module_with_its_signs(layers):
    exons = oriented(MODULE)[1][:2]
    grown = grow(layers, (aligned(layers.hosts[exons.nodes]), exons), Limits(5, 100, 0.7))
    genes, exons = grown.module
    assert (sorted(genes.nodes), sorted(exons.nodes)) == (list(MODULE.genes), list(MODULE.exons))
    assert exons.signs.tolist() == exon_signs(exons.nodes)[:, 0].tolist()
    assert grown.scores.direction > 0.98


def test_random_signs_show_in_the_direction(layers):
    exons = layers.stacks[1].oriented(decoy("random_signs").exons)
    grown = grow(layers, (aligned(layers.hosts[exons.nodes]), exons), Limits(5, 100, 0.7))
    assert grown.scores.direction < 0.6


def test_the_best_start_lies_in_a_module_that_recurs(layers):
    _, exons = next(next(ranked_starts(layers)))
    assert set(exons.nodes) <= {*MODULE.exons, *decoy("random_signs").exons}
