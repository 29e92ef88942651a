from dataclasses import replace

import numpy as np
import pytest

from cospex.config import complete
from cospex.mining.evidence import likelihood_ratio, weigh
from cospex.mining.mask import Mask
from cospex.mining.pipeline import miner_in_memory
from cospex.mining.uniform import masked_products
from cospex.networks.stack import subnetworks
from cospex.simulate.modules import Design, simulate

PLANTED = simulate(Design(genes=300, exons=400, datasets=4, modules=1, decoys=0), 2)
MODULE = PLANTED.modules[0]


@pytest.fixture(scope="module")
def layers():
    return miner_in_memory(PLANTED.study, complete({"datasets": ""})).layers


def dense(stack):
    return subnetworks(stack, np.arange(stack.n_nodes)).astype(float)


def test_fit_is_the_weighted_sum_of_standardised_affinities(layers):
    partners = (layers.hosts[:, None] != layers.hosts[MODULE.exons]).sum(axis=1)
    affinity = dense(layers.exons)[MODULE.exon_datasets][:, :, MODULE.exons].sum(axis=2) / partners
    z = (affinity - affinity.mean(axis=1, keepdims=True)) / affinity.std(axis=1, keepdims=True)
    level = z[:, MODULE.exons].mean(axis=1)
    say = np.minimum(level, np.sort(level)[-2])
    found = weigh(layers, MODULE.genes, MODULE.exons, MODULE.exon_datasets)
    np.testing.assert_allclose(found.exons.fit, say @ z / np.linalg.norm(say), atol=0.01)


def test_surprise_is_minus_the_log_share_of_better_rivals(layers):
    standing = weigh(layers, MODULE.genes, MODULE.exons, MODULE.exon_datasets).exons
    rivals = np.sort(standing.fit[~np.isin(layers.hosts, MODULE.genes)])[::-1]
    ranks = np.array([200, 80, 30, 10])
    np.testing.assert_allclose(
        standing.surprise(rivals[ranks - 1]), np.log(len(rivals) / ranks), atol=0.4
    )


def test_the_score_is_a_poisson_log_likelihood_ratio():
    size, fold = 12, 5.0
    evidence = size * (np.log(fold * 3000 / size) + 1)
    expected = size / fold
    assert likelihood_ratio(evidence, size, 3000) == pytest.approx(
        size * np.log(size / expected) - (size - expected)
    )


def test_heavy_layers_score_nothing_without_their_coupling(layers):
    def score(own):
        return weigh(own, *own.nodes_of(MODULE.exons), MODULE.exon_datasets).score

    assert score(layers) > 50
    assert score(replace(layers, hosts=(layers.hosts + 7) % 300)) < 5


def test_masked_products_equal_those_of_a_tensor_with_zeros(layers):
    mask, tensor = Mask(), dense(layers.genes)
    for cluster in (np.arange(10), np.arange(5, 30)):
        mask.add(cluster)
        tensor[:, cluster[:, None], cluster] = 0
    vector = np.random.default_rng(1).random(300)
    np.testing.assert_allclose(
        masked_products(layers.genes, mask)(vector), tensor @ vector, rtol=1e-4
    )
