from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cospex.mining.paper.solver import Problem, iterate

GENES, EXONS, DATASETS = 7, 10, 3


def made(seed, lam, mu, f, g, h):
    rng = np.random.default_rng(seed)

    def tensor(size):
        upper = np.triu(rng.random((DATASETS, size, size)), 1)
        return upper + upper.transpose(0, 2, 1)

    genes, exons, hosts = tensor(GENES), tensor(EXONS), rng.integers(GENES, size=EXONS)
    problem = Problem(lambda x: genes @ x, lambda y: exons @ y, hosts, lam, mu, f, g, h)
    states = iterate(problem, rng.uniform(0.1, 1, GENES), rng.uniform(0.1, 1, EXONS))
    return genes, exons, np.arange(GENES)[:, None] == hosts, states


def objective(genes, exons, host_matrix, lam, mu, x, y, w, z):
    within = sum(w[k] * (x @ genes[k] @ x + lam * y @ exons[k] @ y) / 2 for k in range(len(genes)))
    return within + mu * x @ (host_matrix * z) @ y


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 999),
    lam=st.floats(0.05, 10),
    mu=st.floats(0, 10),
    f=st.floats(1, 1.95),
    g=st.floats(1, 1.95),
    h=st.floats(2, 50),
)
def test_the_objective_never_decreases_and_the_constraints_hold(seed, lam, mu, f, g, h):
    *data, states = made(seed, lam, mu, f, g, h)
    values = []
    for state in islice(states, 40):
        values.append(objective(*data, lam, mu, state.x, state.y, state.w, state.z))
        assert state.objective == pytest.approx(values[-1])
        for vector, norm in ((state.x, f), (state.y, g), (state.w, h)):
            assert np.linalg.norm(vector, norm) == pytest.approx(1)
        assert (data[2] @ state.z).max() <= 1 + 1e-9
    assert all(later >= earlier - 1e-10 for earlier, later in pairwise(values))
    assert values[-1] > values[0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "lam, mu, f, g, h",
    [(1, 1, 1, 1, 10), (0.2, 0.2, 1, 1, 2), (5, 4, 1, 1.5, 10), (1, 1, 1.7, 1.3, 3)],
)
def test_the_limit_meets_the_kkt_conditions(seed, lam, mu, f, g, h):
    *data, states = made(seed, lam, mu, f, g, h)
    limit = next(islice(states, 4000, None))
    point = {"x": limit.x, "y": limit.y, "w": limit.w, "z": limit.z}

    def gradient(name):
        def moved(step):
            return objective(*data, lam, mu, **{**point, name: point[name] + step})

        return np.array([(moved(e) - moved(-e)) / 2 for e in np.eye(len(point[name]))])

    for name, norm in (("x", f), ("y", g), ("w", h)):
        vector, slope = point[name], gradient(name)
        slack = (vector @ slope) * vector ** (norm - 1) - slope
        assert slack.min() > -1e-4
        assert np.abs(slack * vector).max() < 1e-5
    slope = gradient("z")
    for row in data[2][data[2].any(axis=1)]:
        assert slope[row].max() <= slope[row] @ limit.z[row] + 1e-5
