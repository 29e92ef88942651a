import numpy as np
import pytest
from plain import plain_weights

from cospex.networks.weights import fisher_scores, weight_matrix


def weights_of(values, groups, positive=False, threads=1):
    return weight_matrix(fisher_scores(values, groups.astype(np.int32), threads), positive) / 255


def awkward_values(n_nodes, n_samples, missing, seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(n_nodes, n_samples))
    values += rng.normal(size=(n_nodes, 1)) * rng.normal(size=n_samples)
    values[0] = 0.3  # constant
    values[1], values[1, 2] = 1.0, 0.4  # constant in one fold
    values[2], values[2, :2] = 1.0, (0.9999, 0.2)  # nearly so
    values[3] = -2 * values[4]  # beyond the clip
    values[5] += 1e6
    values[rng.random(values.shape) < missing] = np.nan
    return values


@pytest.mark.parametrize("positive", [False, True])
@pytest.mark.parametrize(
    ("n_samples", "missing"), [(6, 0), (15, 0), (8, 0.2), (15, 0.1), (40, 0.5)]
)
def test_weights_match_brute_force(n_samples, missing, positive):
    values, groups = awkward_values(24, n_samples, missing, n_samples), np.arange(24) % 19
    expected = plain_weights(values, groups, positive)
    assert np.abs(weights_of(values, groups, positive) - expected).max() < 0.005


def test_many_samples_keep_the_precision():
    values, groups = awkward_values(8, 1000, 0, 1), np.arange(8)
    assert np.abs(weights_of(values, groups) - plain_weights(values, groups)).max() < 0.005


@pytest.mark.parametrize("missing", [0, 0.1])
def test_bands_tiles_and_threads_do_not_show(missing):
    values, groups = awkward_values(333, 9, missing, 2), np.arange(333) // 2
    order = np.random.default_rng(3).permutation(333)
    weights = weights_of(values, groups)
    assert np.array_equal(weights, weights.T)
    assert np.array_equal(weights, weights_of(values, groups, threads=3))
    reordered = weights_of(values[order], groups[order])
    assert np.abs(reordered - weights[np.ix_(order, order)]).max() < 0.005


@pytest.mark.parametrize("n_nodes", [0, 1, 2])
def test_too_few_edges_to_standardise_give_no_weight(n_nodes):
    values = np.random.default_rng(0).normal(size=(n_nodes, 7))
    assert np.array_equal(weights_of(values, np.arange(n_nodes)), np.zeros((n_nodes, n_nodes)))
