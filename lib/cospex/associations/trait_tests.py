"""One trait against many sample scores, in one dataset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.special import ndtri, stdtr
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.regression.linear_model import OLS

from cospex.stats.correlation import correlate
from cospex.stats.ranks import normal_scores

# Samples that differ from the commonest value, or events.
LEAST_SAMPLES = 3
_LEAST_FREEDOM = 2
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Estimates:
    """For each score; NaN where it is untested. `z` is the deviate of the p-value.

    Pooling weighs an effect by its `information`, and z by the `spread` that effect x information
    has by chance. A dataset whose score hardly varies, since the members do not go together
    there, so counts for little.
    """

    effect: NDArray
    standard_error: NDArray
    z: NDArray
    n_samples: NDArray
    information: NDArray
    spread: NDArray


class Model:
    """Scores x samples and the samples' covariates, for the samples that have some trait.

    Effects are on the scores' own scale. P-values come from their normal scores, so that no
    outlier in a small group decides.
    """

    def __init__(self, scores: NDArray, design: NDArray, fitted_terms: int) -> None:
        self._basis = orth(design)
        self._scores, self._ranks = self._residuals(scores), self._residuals(normal_scores(scores))
        # Covariates that left the profiles have used up samples, whether or not they are given.
        self._used = 1 + max(self._basis.shape[1], 1 + fitted_terms)

    def linear(self, trait: NDArray) -> Estimates | None:
        """The scores' least-squares slopes on a number or an indicator."""
        if len(trait) - np.unique(trait, return_counts=True)[1].max() < LEAST_SAMPLES:
            return None
        residuals = self._residuals((trait - trait.mean())[None] / trait.std())[0] * trait.std()
        z, counts = self._test(residuals)
        known, scores = np.isfinite(self._scores), np.nan_to_num(self._scores)
        information = np.where(np.isnan(z), np.nan, known @ residuals**2)
        effect, squares = scores @ residuals / information, (scores**2).sum(axis=1)
        freedom = np.maximum(counts - self._used, 1)
        error = np.sqrt(np.maximum(squares / information - effect**2, 0) / freedom)
        spread = np.sqrt(information * squares / (freedom + 1))
        return Estimates(effect, error, z, counts, information, spread)

    def survival(self, time: NDArray, event: NDArray) -> Estimates | None:
        """The score test of Cox's model, and the first Newton step to the log hazard ratio.

        Neither needs a fit to converge, so a score that orders the deaths perfectly is no trouble.
        """
        if event.sum() < LEAST_SAMPLES:
            return None
        curve = SurvfuncRight(time, event)
        at_risk = time >= curve.surv_times[:, None]
        hazard = (curve.n_events / curve.n_risk) @ at_risk
        martingale = self._residuals((event - hazard)[None])[0]
        z, counts = self._test(martingale)
        scores = np.nan_to_num(self._scores)
        means = scores @ at_risk.T / curve.n_risk
        information = scores**2 @ hazard - means**2 @ curve.n_events
        information = np.where(np.isfinite(z) & (information > _NEGLIGIBLE), information, np.nan)
        spread = np.sqrt(information)
        effect = scores @ martingale / information
        return Estimates(effect, 1 / spread, z + 0 * spread, counts, information, spread)

    def _residuals(self, rows: NDArray) -> NDArray:
        """A missing value stays so. A row that the covariates explain becomes 0."""
        known = np.isfinite(rows)
        means = np.nansum(rows, axis=1) / np.maximum(known.sum(axis=1), 1)
        filled = np.where(known, rows, means[:, None])
        fit = OLS(filled.T, self._basis, hasconst=True).fit()
        residuals = filled - fit.fittedvalues.T.reshape(rows.shape)
        residuals[np.abs(residuals).max(axis=1) < _NEGLIGIBLE] = 0
        return np.where(known, residuals, np.nan)

    def _test(self, residuals: NDArray) -> tuple[NDArray, NDArray]:
        (r,), (counts,) = correlate(residuals[None], self._ranks)
        freedom = np.where(counts - self._used >= _LEAST_FREEDOM, counts - self._used, np.nan)
        t = np.abs(r) * np.sqrt(freedom / np.maximum(1 - r**2, _NEGLIGIBLE))
        z = -np.sign(r) * ndtri(np.maximum(stdtr(freedom, -t), 1e-300))
        return np.where(np.nan_to_num(self._scores).any(axis=1), z, np.nan), counts
