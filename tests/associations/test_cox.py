import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.optimize import minimize_scalar
from statsmodels.duration.hazard_regression import PHReg

from cospex.stats.cox import PRIOR_SD, Stratum, fit_cox, martingale_residuals


def stratum(rng, size=60):
    """Tied times, and scores with no effect, a strong one, a rare extreme, and gaps."""
    scores, (common, own) = rng.normal(size=(4, size)), rng.normal(size=(2, 1, size))
    scores[2] = 0.2 * scores[2] + 5 * (np.arange(size) < 4)
    risk = 2 * scores[1] + 0.6 * scores[2] + common[0] + rng.normal() * own[0]
    scores[3] = np.where(rng.random(size) < 0.3, np.nan, scores[1])
    time = np.ceil(8 * rng.exponential(np.exp(-risk)))
    return Stratum(time, (rng.random(size) < 0.7) * 1.0, scores, common, own)


def test_fits_are_those_of_phreg_with_ties_strata_and_gaps():
    strata = [stratum(np.random.default_rng(seed)) for seed in range(3)]
    fit = fit_cox(strata, np.ones((3, 4)))
    time, event, scores, common = (
        np.hstack([getattr(s, name) for s in strata])
        for name in ("time", "event", "scores", "common")
    )
    own, labels = block_diag(*(s.own for s in strata)), np.repeat(range(3), 60)
    for k, score in enumerate(scores):
        has, design = np.isfinite(score), np.vstack([score, common, own]).T
        plain = PHReg(time[has], design[has], event[has], strata=labels[has], ties="efron").fit()
        assert fit.effect[k] == pytest.approx(plain.params[0], 1e-3)
        assert fit.standard_error[k] == pytest.approx(plain.bse[0], 1e-3)
    assert not fit.penalised.any()


def test_weights_count_copies_once_and_leave_scores_out():
    one = stratum(np.random.default_rng(1))
    alone, twice = (
        fit_cox([one], np.ones((1, 4))),
        fit_cox([one, one], np.tile([0.5, 0.5, 0.5, 0], (2, 1))),
    )
    assert twice.standard_error[:3] == pytest.approx(alone.standard_error[:3], 1e-3)
    assert np.isnan(twice.effect[3])


@pytest.mark.parametrize("score", [np.linspace(3, 0, 20), (np.arange(20) < 4) * 1.0])
def test_a_diverging_fit_is_the_mode_under_the_prior(score):
    time, event, none = np.arange(1.0, 21), np.ones(20), np.zeros((0, 20))
    fit = fit_cox([Stratum(time, event, score[None], none, none)], np.ones((1, 1)))
    model = PHReg(time, score, event)
    mode = minimize_scalar(
        lambda b: (b * score.std() / PRIOR_SD) ** 2 / 2 - model.loglike(np.array([b])),
        bounds=(0, 30),
    )
    assert fit.penalised.all() and fit.effect[0] == pytest.approx(mode.x, 1e-3)


def test_martingale_residuals_are_events_less_the_fitted_hazard():
    rng = np.random.default_rng(0)
    age, event = rng.normal(size=40), (rng.random(40) < 0.6) * 1.0
    time = rng.exponential(np.exp(-age))
    risk = np.exp(age * PHReg(time, age, event).fit().params)
    at_risk = time >= time[:, None]
    expected = risk * ((event / (at_risk @ risk)) @ at_risk)
    assert martingale_residuals(time, event, age[None]) == pytest.approx(event - expected, abs=1e-3)
