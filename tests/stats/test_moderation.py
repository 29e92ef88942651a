import numpy as np
import pytest
from scipy import stats

from cospex.stats.moderation import moderated


def test_variances_move_halfway_to_the_usual_ones_on_the_datas_own_scale():
    rng = np.random.default_rng(1)
    usual = rng.lognormal(0, 2, 40_000)
    variances = 0.01 * usual * rng.chisquare(4, len(usual)) / 4
    posterior, freedom = moderated(variances, np.full(len(usual), 4.0), usual)
    assert posterior == pytest.approx((0.01 * usual + variances) / 2, rel=0.02)
    assert (freedom == 8).all()
    t = rng.normal(size=len(usual)) * np.sqrt(0.01 * usual / posterior)
    assert 0.002 < (2 * stats.t.sf(np.abs(t), freedom) < 0.05).mean() < 0.05


def test_a_row_without_a_usual_variance_stays():
    variances, freedom = np.array([2.0, 3.0, np.nan]), np.array([4.0, 2.0, np.nan])
    found = np.array(moderated(variances, freedom, np.array([1, np.nan, 1])))
    np.testing.assert_array_equal(found[:, 1:], [[3, np.nan], [2, np.nan]])
