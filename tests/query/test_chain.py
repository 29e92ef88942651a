import numpy as np
import pytest

from cospex.networks.matrices import MatrixStack, as_matrices
from cospex.query.answer import search_settings
from cospex.query.chain import Chain, run_chain
from cospex.query.one_layer import plain_chain

NODES = np.arange(14)


def random_tensor(seed, density):
    """Node 0 is isolated, node 1 absent from two networks, and the last network has no edge."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.integers(1, 256, (5, 14, 14)) * (rng.random((5, 14, 14)) < density), 1)
    tensor = (upper + upper.transpose(0, 2, 1)).astype(np.uint8)
    tensor[:, 0] = tensor[:, :, 0] = tensor[:2, 1] = tensor[:2, :, 1] = tensor[-1] = 0
    present = [np.delete(NODES, 1)] * 2 + [NODES] * 3
    matrices = [
        weights[np.ix_(nodes, nodes)] for nodes, weights in zip(present, tensor, strict=True)
    ]
    return tensor.transpose(1, 2, 0) / 255, MatrixStack(matrices, present, NODES)


def literal_chain(a, prior, alpha):
    """The equations as written, on dense tensors, with the inner stage iterated."""

    def scaled(axis):
        filled = np.where(a.sum(axis, keepdims=True) > 0, a, 1)
        return filled / filled.sum(axis, keepdims=True)

    x = prior
    for _ in range(100):
        m1, m2 = np.einsum("ijk,j->ik", scaled(0), x), np.einsum("ijk,j->ki", scaled(2), x)
        for _ in range(50):
            y = m2 @ x
            x = (1 - alpha) * m1 @ y + alpha * prior
        x = x / x.sum()
    return x, y


@pytest.mark.parametrize("density", [0.15, 1])
@pytest.mark.parametrize("given", [[3], [0], [1, 4, 9]])
@pytest.mark.parametrize("alpha", [0.4, 0.7, 1])
def test_plain_chain_equals_the_literal_one_and_gives_distributions(density, given, alpha):
    tensor, stack = random_tensor(1, density)
    search = search_settings({"plain": True, "alpha": alpha, "tolerance": 1e-13})
    found = plain_chain(stack, np.array(given), search).stationary
    x, y = literal_chain(tensor, np.isin(NODES, given) / len(given), alpha)
    np.testing.assert_allclose(found.scores, x, atol=1e-11)
    np.testing.assert_allclose(found.contributions, y, atol=1e-11)
    for distribution in (found.scores, found.contributions):
        assert distribution.min() >= 0 and distribution.sum() == pytest.approx(1)


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_each_outer_step_solves_the_frozen_equations(steps):
    tensor, stack = random_tensor(2, 0.15)
    prior = np.isin(NODES, [0, 5]) / 2
    before = run_chain(stack, prior, Chain(0.7, 1, 0, steps)).scores
    after = run_chain(stack, prior, Chain(0.7, 1, 0, steps + 1))
    filled = np.where(tensor.sum(2, keepdims=True) > 0, tensor, 1)
    m2 = np.einsum("ijk,j->ki", filled / filled.sum(2, keepdims=True), before)
    np.testing.assert_allclose(after.contributions, m2 @ after.scores, atol=1e-12)
    assert not after.converged


def test_sharpened_chain_on_some_nodes_equals_the_literal_one():
    tensor, stack = random_tensor(3, 0.6)
    nodes = np.array([1, 2, 5, 6, 7, 11])
    prior = np.isin(nodes, [2, 5]) / 2
    found = run_chain(as_matrices(stack, nodes), prior, Chain(0.7, 4, 1e-13, 200))
    x, y = literal_chain(tensor[np.ix_(nodes, nodes)] ** 4, prior, 0.7)
    np.testing.assert_allclose(found.scores, x, atol=1e-11)
    np.testing.assert_allclose(found.contributions, y, atol=1e-11)


@pytest.mark.parametrize("alpha", [0.67, 0.9])
def test_different_starts_reach_one_fixed_point(alpha):
    _, stack = random_tensor(4, 0.2)
    prior, chain = np.isin(NODES, [6]) / 1, Chain(alpha, 1, 1e-13, 500)
    starts = [*np.eye(14), *np.random.default_rng(0).dirichlet(np.ones(14), 5)]
    first, *others = (run_chain(stack, prior, chain, start) for start in starts)
    for other in others:
        assert other.converged
        np.testing.assert_allclose(other.scores, first.scores, atol=1e-11)
        np.testing.assert_allclose(other.contributions, first.contributions, atol=1e-11)
