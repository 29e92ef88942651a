import numpy as np
import pytest
from networks.made import stack_of
from plain import plain_coherence, plain_loadings, plain_whitened

from cospex.networks.stack import LOADINGS, Oriented
from cospex.networks.whitening import NEIGHBOURS, effective_dimension, nearest, whiten


def dominated(n_nodes, missing=0.0):
    """One factor makes most of the variance. Values are rounded, so that some tie."""
    rng = np.random.default_rng(1)
    values = rng.normal(size=(n_nodes, 12)) + rng.normal(0, 2, (n_nodes, 1)) * rng.normal(size=12)
    return np.where(rng.random(values.shape) < missing, np.nan, values.round(1))


@pytest.mark.parametrize("missing", [0, 0.15])
def test_similarities_match_the_plain_formula(missing):
    found, expected = whiten(dominated(80, missing)), plain_whitened(dominated(80, missing))
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-5)


def test_a_dominant_factor_no_longer_fills_the_network():
    values = dominated(600)
    assert 1 / (np.corrcoef(values) ** 2).mean() < 4
    rows = whiten(values)
    assert effective_dimension(rows) == pytest.approx(1 / ((rows @ rows.T) ** 2).mean(), rel=1e-4)
    assert effective_dimension(rows) > 9


@pytest.mark.parametrize("signed", [False, True])
def test_neighbours_are_the_most_similar_of_other_hosts_across_tiles(signed):
    rows, hosts = whiten(dominated(1100)), np.arange(1100) // 3
    rows[5] *= 0.1  # Its neighbours all lie below the first bar.
    likeness = np.abs(rows @ rows.T) if signed else rows @ rows.T
    likeness[hosts[:, None] == hosts] = -1
    found = np.take_along_axis(likeness, nearest(rows, hosts, signed), axis=1)
    np.testing.assert_allclose(np.sort(found), np.sort(likeness)[:, -NEIGHBOURS:], atol=1e-6)


def test_coherence_and_loadings_leave_out_a_nodes_own_host():
    values, hosts = dominated(60, 0.1), np.arange(60) // 2
    stack, rows = stack_of(values, hosts), plain_whitened(values)
    members = Oriented(np.array([3, 10, 25, 41, 58]), np.array([1, -1, 1, 1, -1]))
    coherence, counts = stack.coherence(members)
    assert coherence[0] == pytest.approx(plain_coherence(rows, members.nodes, members.signs), 1e-4)
    assert counts.tolist() == [5]
    expected = plain_loadings(rows, hosts, members.nodes, members.signs)
    errors = LOADINGS[stack.loadings(0, members)] - [*expected, 0]
    assert np.abs(errors).max() < 0.012 and errors.std() < 0.004


def test_a_resample_has_the_cosines_of_its_samples_centred_anew():
    hosts, kept = np.arange(60) // 2, np.arange(dominated(60).shape[1]) % 4 > 0
    stack = stack_of(dominated(60, 0.1), hosts)
    rows = stack.whitened(0)[:, kept] - stack.whitened(0)[:, kept].mean(axis=1, keepdims=True)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    nodes, signs = np.array([3, 10, 25, 41, 58]), np.array([1, -1, 1, 1, -1])
    members, resample = Oriented(nodes, signs), stack.resampled([kept])
    stack.loadings(0, members)
    assert resample.coherence(members)[0, 0] == pytest.approx(
        plain_coherence(rows, nodes, signs), 1e-3
    )
    found = LOADINGS[resample.loadings(0, members)[:-1]]
    np.testing.assert_allclose(found, plain_loadings(rows, hosts, nodes, signs), atol=0.012)


def test_a_row_with_few_partners_has_empty_places():
    found = nearest(whiten(dominated(12)), np.arange(12) // 4, True)
    assert all(
        set(row) == {-1, *range(12)} - {*range(n // 4 * 4, n // 4 * 4 + 4)}
        for n, row in enumerate(found)
    )
