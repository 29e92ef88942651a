import numpy as np
import pandas as pd

from cospex.stats.correlation import row_correlations
from cospex.stats.pooling import stouffer_terms
from cospex.stats.strata import Trade, halved_strata


def test_rows_correlate_over_the_samples_that_both_have():
    rng = np.random.default_rng(0)
    one, other = np.where(rng.random((2, 200, 6)) < 0.3, np.nan, rng.normal(9, 1, (2, 200, 6)))
    expected = [
        pd.Series(a).corr(pd.Series(b), min_periods=3) for a, b in zip(one, other, strict=True)
    ]
    assert 0 < np.isnan(expected).sum() < 100
    np.testing.assert_allclose(row_correlations(one, other), expected, atol=1e-9)
    assert np.isnan(row_correlations(np.full((1, 6), 0.1), np.arange(6.0)[None])).all()


def test_a_group_adds_its_mean_weight_and_weighted_mean_values():
    group = [(np.array([w]), np.array([[r], [z]])) for w, r, z in ((1, 0.2, 4), (3, 0.6, 8))]
    np.testing.assert_allclose(np.ravel(stouffer_terms(group)), [4, 4 * 0.5, 2 * 7, 2])


def test_items_trade_places_with_their_like():
    rng = np.random.default_rng(0)
    level = rng.permutation(400)
    strata = halved_strata(level[:, None].astype(float), 100)
    labels = Trade(strata).draw(rng)
    assert sorted(labels) == list(range(400)) and (labels != np.arange(400)).mean() > 0.9
    assert (level[labels] // 100 == level // 100).all()
