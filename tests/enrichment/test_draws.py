import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chisquare

from cospex.enrichment.reference import least_stratum
from cospex.stats.strata import Sampler, narrow_strata, quantile_strata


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
    strata = quantile_strata([first, second])
    assert len(set(strata)) == 25
    assert np.bincount(strata).min() >= 50
    assert max(np.ptp(values[strata == 7]) for values in (first, second)) < 0.3


def test_equal_values_share_a_stratum():
    small_term = csr_array(np.eye(1000, 1))
    assert len(set(quantile_strata([np.zeros(1000)]))) == 1
    assert len(set(narrow_strata([np.zeros(1000)], least_stratum(small_term)))) == 1
    assert np.bincount(
        narrow_strata([np.repeat([0.0, 1], [700, 300])], least_stratum(small_term))
    ).tolist() == [
        700,
        300,
    ]


@pytest.mark.parametrize(("term_size", "least"), [(30, 50), (1000, 20)])
def test_a_stratum_is_narrow_or_too_small_to_cut(term_size, least):
    covariates = np.random.default_rng(1).gamma(2, size=(2, 5000))
    strata = narrow_strata(
        covariates, least_stratum(csr_array(np.arange(5000)[:, np.newaxis] < term_size))
    )
    assert np.bincount(strata).min() >= least
    for stratum in set(strata):
        ranges = np.ptp(covariates[:, strata == stratum], axis=1) / covariates.std(axis=1)
        assert ranges.max() <= 0.5 or (strata == stratum).sum() < 2 * least
