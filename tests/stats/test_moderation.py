import numpy as np
import pytest
from scipy import stats

from cospex.stats.moderation import moderated


def test_it_recovers_the_prior_that_the_variances_were_drawn_from():
    rng = np.random.default_rng(1)
    true = 6 * 0.3 / rng.chisquare(6, 40_000)
    variances = true * rng.chisquare(4, len(true)) / 4
    posterior, freedom = moderated(variances, np.full(len(true), 4.0))
    assert freedom == pytest.approx(10, rel=0.04)
    assert posterior == pytest.approx((6 * 0.3 + 4 * variances) / 10, rel=0.04)
    t = rng.normal(size=len(true)) * np.sqrt(true / posterior)
    assert (2 * stats.t.sf(np.abs(t), freedom) < 0.01).mean() == pytest.approx(0.01, abs=0.002)


def test_a_lone_variance_stays_and_equal_ones_lend_only_what_they_have():
    lone = moderated(np.array([2.0, np.nan]), np.array([4.0, np.nan]))
    np.testing.assert_array_equal(lone, [[2, np.nan], [4, np.nan]])
    assert moderated(np.ones(3), np.full(3, 4.0))[1].tolist() == [12] * 3
    assert np.isnan(moderated(np.zeros(3), np.full(3, 4.0))[0]).all()
