from dataclasses import replace

import numpy as np
import pytest

from cospex.mining.tables.marks import LayerValues, check_hosts, correlation
from cospex.networks.stack import Oriented, aligned
from cospex.profiles.study import Dataset

NODES = np.arange(12)
EXONS = Oriented(NODES, np.where(NODES % 2, 1, -1))


def dataset(shared):
    """The exons' factor has the correlation `shared` with their hosts'."""
    rng = np.random.default_rng(1)
    of_genes, own = rng.normal(size=(2, 400))
    expression = 8 + 0.2 * (of_genes + rng.normal(0, 0.3, (12, 400)))
    of_exons = shared * of_genes + np.sqrt(1 - shared**2) * own
    inclusion = 0.5 + 0.05 * (EXONS.signs[:, None] * of_exons + rng.normal(0, 0.3, (12, 400)))
    return Dataset("", (*map(str, range(400)),), NODES, expression, NODES, inclusion, 2**expression)


@pytest.mark.parametrize("shared", [0, 0.5, 0.8, 1])
def test_the_hosts_share_is_that_of_the_exons_common_variance(shared):
    found = check_hosts([dataset(shared)], EXONS)
    # A host measures its factor with this reliability.
    reliability = 1 / 1.09
    assert found.explained == pytest.approx(shared**2 * reliability * (2 - reliability), abs=0.07)
    assert found.correlation == pytest.approx(shared * reliability, abs=0.07)
    assert found.follows == (shared > 0.6)


def test_coherence_that_lies_in_shallow_samples_follows_the_hosts():
    rng, plain = np.random.default_rng(2), dataset(0)
    abundance = 2 ** (8 + 1.5 * rng.normal(size=400) + rng.normal(0, 0.3, (12, 400)))
    inclusion = 0.5 + (plain.inclusion - 0.5) * np.sqrt(256 / abundance)
    found = check_hosts([replace(plain, inclusion=inclusion, host_abundance=abundance)], EXONS)
    assert found.follows and found.correlation < 0.2


def test_exons_without_measured_hosts_do_not_follow_them():
    unhosted = replace(dataset(1), host_abundance=np.full((12, 400), np.nan))
    found = check_hosts([unhosted], EXONS)
    assert not found.follows and np.isnan(found.correlation)


def test_correlation_is_pearsons_over_the_shared_samples():
    one, other = np.random.default_rng(0).normal(size=(2, 20))
    one[0] = other[1] = np.nan
    assert correlation(one, other) == pytest.approx(np.corrcoef(one[2:], other[2:])[0, 1])


def test_the_leading_share_tells_a_dominant_factor_from_a_small_module():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(600, 40))
    for rows in (slice(0, 200), slice(590, 600)):
        values[rows] += 2 * rng.normal(size=40)
    layer = LayerValues(np.arange(600), values)
    broad, narrow = (layer.sample_score(aligned(np.arange(n, n + 10))) for n in (0, 590))
    assert layer.leading_share(broad) > 0.9 and layer.leading_share(narrow) < 0.3
