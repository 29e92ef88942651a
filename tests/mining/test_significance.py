from dataclasses import replace

import numpy as np
import pytest

from cospex.config import defaults
from cospex.mining.miner import study_layers
from cospex.mining.significance.q_values import q_values, settled
from cospex.mining.significance.shuffles import HostShuffle, Renaming, Scramble
from cospex.networks.build import build_stack
from cospex.simulate.modules import Design, simulate
from cospex.stats.strata import halved_strata

PLANTED = simulate(Design(genes=240, exons=300, datasets=4, modules=1, decoys=0), 1)
LEVEL = PLANTED.study.nodes.genes["level"].to_numpy()


@pytest.fixture(scope="module")
def layers():
    stacks = [build_stack(PLANTED.study, name, defaults("network")) for name in ("genes", "exons")]
    return study_layers(PLANTED.study, stacks)


@pytest.mark.parametrize("seed", range(5))
def test_q_values_follow_their_formula(seed):
    rng = np.random.default_rng(seed)
    scores, null = rng.integers(60, size=30), rng.integers(45, size=400)

    def rate(s):
        return (1 + (null >= s).sum()) / (20 * (scores >= s).sum())

    expected = [min(1, *(rate(t) for t in scores if t <= s)) for s in scores]
    np.testing.assert_allclose(q_values(scores, np.split(null, 20)), expected)


def test_a_lone_family_just_reaches_five_percent():
    assert q_values(np.array([9.0]), [np.array([1.0])] * 20).tolist() == [0.05]


@pytest.mark.parametrize(
    "real, null, needed",
    [
        ([9.0], [1.0], 20),  # a lone family needs them all
        ([9.0], [10.0], 5),  # and is out of reach at once
        (np.arange(100.0, 130), [1.0], 5),  # far above the null
        (np.arange(200.0), np.arange(0.0, 20, 0.5), 5),  # the threshold is already close
    ],
)
def test_shuffling_stops_when_the_verdict_is_in(real, null, needed):
    real, everyone = np.array(real), np.ones(len(real), bool)
    stops = [n for n in range(1, 21) if settled(real, [np.array(null)] * n, 20, everyone)]
    assert stops[0] == needed


def test_stopping_early_keeps_the_false_share():
    rng, false, called = np.random.default_rng(1), 0, 0
    for _ in range(300):
        real = np.append(rng.exponential(size=50), 3 + rng.exponential(3, size=40))
        shuffles = []
        while len(shuffles) < 20 and not settled(real, shuffles, 20, real > 0):
            shuffles.append(rng.exponential(size=50))
        significant = q_values(real, shuffles) <= 0.05
        false, called = false + significant[:50].sum(), called + significant.sum()
    assert 0.03 < false / called <= 0.055


def test_strata_split_unlike_rows():
    numbers = halved_strata(np.repeat([[0.0, 0], [0, 1], [3, 0], [3, 1]], 60, axis=0)).reshape(
        4, 60
    )
    assert (numbers == numbers[:, :1]).all() and len(np.unique(numbers)) == 4


def test_a_shuffle_moves_whole_exon_sets_among_like_hosts(layers):
    null = HostShuffle(layers).draw(np.random.default_rng(1))
    assert (null.hosts != layers.hosts).mean() > 0.9
    assert len(set(zip(layers.hosts, null.hosts, strict=True))) == len(set(null.hosts)) == 240
    assert np.corrcoef(LEVEL[layers.hosts], LEVEL[null.hosts])[0, 1] > 0.85


def test_a_scramble_keeps_each_network_with_its_coupling_and_breaks_recurrence(layers):
    null, module = Scramble(layers).draw(np.random.default_rng(1)), PLANTED.modules[0]
    for before, after, nodes in zip(
        layers.stacks, null.stacks, (module.genes, module.exons), strict=True
    ):
        for k, renamed in enumerate(after.nodes[:, before.rows[0, nodes]].astype(int)):
            np.testing.assert_array_equal(after.weights(renamed, [k]), before.weights(nodes, [k]))
        assert before.heaviness(nodes).max() > 0.5 and after.heaviness(nodes).max() < 0.35
    genes, exons = (stack.nodes for stack in null.stacks)
    np.testing.assert_array_equal(layers.hosts[exons], genes[:, layers.hosts])


def test_a_group_is_scrambled_by_one_permutation(layers):
    grouped = replace(layers, groups=np.array([0, 1, 0, 2]))
    for stack in Scramble(grouped).draw(np.random.default_rng(1)).stacks:
        assert [(rows == stack.rows[0]).all() for rows in stack.rows] == [True, False, True, False]


def test_a_renaming_leaves_every_node_as_present_as_it_was(layers):
    rng = np.random.default_rng(2)
    present = rng.random(240) < 0.8, rng.random(300) < 0.6
    renamed = Renaming(LEVEL, present[0], layers.hosts, present[1]).draw(rng)
    for labels, own in zip(renamed, present, strict=True):
        assert sorted(labels) == list(range(len(own))) and (own[labels] == own).all()
        assert (labels[own] != np.flatnonzero(own)).mean() > 0.9
