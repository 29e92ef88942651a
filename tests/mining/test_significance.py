import numpy as np
import pytest

from cospex.config import complete
from cospex.mining.pipeline import miner_in_memory
from cospex.mining.significance import like_genes, q_values, shuffled, strata
from cospex.networks.stack import subnetworks
from cospex.simulate.modules import Design, simulate

PLANTED = simulate(Design(genes=240, exons=300, datasets=4, modules=1, decoys=0), 1)
LEVEL = PLANTED.study.nodes.genes["level"].to_numpy()


@pytest.fixture(scope="module")
def layers():
    return miner_in_memory(PLANTED.study, complete({"datasets": ""})).layers


@pytest.mark.parametrize("seed", range(5))
def test_q_values_follow_their_formula(seed):
    rng = np.random.default_rng(seed)
    scores, null = rng.integers(60, size=30), rng.integers(45, size=400)

    def rate(s):
        return (1 + (null >= s).sum()) / (20 * (scores >= s).sum())

    expected = [min(1, *(rate(t) for t in scores if t <= s)) for s in scores]
    np.testing.assert_allclose(q_values(scores, null, 20), expected)


def test_a_lone_family_just_reaches_five_percent():
    assert q_values(np.array([9.0]), np.array([1.0]), 20).tolist() == [0.05]


def test_strata_split_unlike_rows_and_hold_each_once():
    features = np.repeat([[0.0, 0], [0, 1], [3, 0], [3, 1]], 60, axis=0)
    groups = strata(features)
    assert sorted(np.concatenate(groups)) == list(range(240))
    assert [len(np.unique(features[group], axis=0)) for group in groups] == [1] * 4


def test_a_shuffle_moves_whole_exon_sets_among_like_hosts(layers):
    null = shuffled(layers, like_genes(layers, LEVEL), np.random.default_rng(1))
    assert (null.hosts != layers.hosts).mean() > 0.9
    assert len(set(zip(layers.hosts, null.hosts, strict=True))) == len(set(null.hosts)) == 240
    assert np.corrcoef(LEVEL[layers.hosts], LEVEL[null.hosts])[0, 1] > 0.85


def test_a_gene_only_shuffle_keeps_each_network_and_breaks_recurrence(layers):
    genes, everyone = layers.gene_layer(), np.arange(240)
    null = shuffled(genes, like_genes(genes, LEVEL), np.random.default_rng(1))
    before, after = (np.sort(subnetworks(x.genes, everyone).reshape(4, -1)) for x in (genes, null))
    np.testing.assert_array_equal(before, after)
    module = PLANTED.modules[0]
    assert genes.heaviness(module.genes, module.exons).max() > 0.5
    assert null.heaviness(module.genes, module.exons).max() < 0.3
