import numpy as np
import pytest
from networks.made import stack_of
from plain import plain_heaviness, plain_weights

from cospex.networks import weights as weights_module
from cospex.networks.weights import Values, z_moments


def weights_of(values, hosts, positive=False, fitted_terms=0):
    stack = stack_of(values, hosts, not positive, fitted_terms)
    return stack.weights(np.arange(len(values)))[0]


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
    values, hosts = awkward_values(24, n_samples, missing, n_samples), np.arange(24) % 19
    expected = plain_weights(values, hosts, positive)
    assert np.abs(weights_of(values, hosts, positive) - expected).max() < 1e-3


def test_many_samples_keep_the_precision():
    values, hosts = awkward_values(8, 1000, 0, 1), np.arange(8)
    assert np.abs(weights_of(values, hosts) - plain_weights(values, hosts)).max() < 1e-3


def test_covariates_use_up_samples():
    values, hosts = awkward_values(20, 14, 0.15, 1), np.arange(20)
    expected = plain_weights(values, hosts, fitted_terms=4)
    assert np.abs(weights_of(values, hosts, fitted_terms=4) - expected).max() < 1e-3
    assert np.abs(plain_weights(values, hosts) - expected).max() > 0.05


@pytest.mark.parametrize("missing", [0, 0.1])
def test_any_block_is_that_of_the_whole_matrix(missing):
    values, hosts = awkward_values(333, 9, missing, 2), np.arange(333) // 2
    stack, everyone = stack_of(values, hosts), np.arange(333)
    whole, some = stack.weights(everyone)[0], np.random.default_rng(3).permutation(333)[:150]
    assert np.array_equal(whole, whole.T)
    np.testing.assert_allclose(stack.weights(some)[0], whole[np.ix_(some, some)], atol=1e-4)
    np.testing.assert_allclose(stack.matrix(0, everyone) / 255, np.abs(whole), atol=0.002)
    assert stack.heaviness(some)[0] == pytest.approx(plain_heaviness(whole, some, hosts), abs=1e-5)


def test_sampled_moments_keep_weights_within_their_tolerance(monkeypatch):
    values = Values(awkward_values(4500, 8, 0, 4), np.arange(4500))
    sampled = z_moments(values)
    monkeypatch.setattr(weights_module, "_LEAST_PAIRS", 10**9)
    exact, z = z_moments(values), np.linspace(-8, 8, 99)
    one, other = (np.tanh((z - m.mean) / m.deviation / np.sqrt(7)) for m in (sampled, exact))
    assert 0 < np.abs(one - other).max() < 0.002


@pytest.mark.parametrize("n_nodes", [0, 1, 2])
def test_too_few_edges_to_standardise_give_no_weight(n_nodes):
    values = np.random.default_rng(0).normal(size=(n_nodes, 7))
    assert np.array_equal(weights_of(values, np.arange(n_nodes)), np.zeros((n_nodes, n_nodes)))
