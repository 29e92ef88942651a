import numpy as np
from scipy.stats import chisquare

from cospex.enrichment.draws import Sampler, stratify


def test_a_draw_keeps_strata_repeats_nothing_and_is_uniform():
    strata = np.array([2, 0] * 4 + [2] * 4)
    members = np.array([1, 3, 5, 7, 0, 2, 4])
    drawn = Sampler(strata).replace(members, 4000, np.random.default_rng(1))
    assert (strata[drawn] == strata[members]).all()
    assert all(len(set(row)) == len(members) for row in drawn)
    for column in drawn.T:
        assert chisquare(np.unique(column, return_counts=True)[1]).pvalue > 1e-3


def test_strata_split_each_covariate_and_stay_large():
    first, second = np.random.default_rng(1).random((2, 1300))
    strata = stratify([first, second])
    assert len(set(strata)) == 25
    assert np.bincount(strata).min() >= 50
    assert max(np.ptp(values[strata == 7]) for values in (first, second)) < 0.3


def test_equal_values_share_a_stratum():
    assert len(set(stratify([np.zeros(1000)]))) == 1
