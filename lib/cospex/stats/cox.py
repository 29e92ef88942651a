"""Cox's proportional hazards for many scores at once, each in a model of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cospex.stats.rows import row_means

# Too small to move an estimate. It holds a covariate that is redundant, or a level without events.
_RIDGE = 1e-4
# A log hazard ratio for one SD, or its standard error, that only a diverging fit reaches.
_DIVERGED = 10
# The SD of the normal prior that such a fit gets, on the log hazard ratio for one SD.
PRIOR_SD = 2.0
_ITERATIONS, _TOLERANCE, _LONGEST_STEP = 60, 1e-4, 3
_LEAST_LOG_RISK = -300
_CELLS = 500_000


@dataclass(frozen=True)
class Stratum:
    """Subjects with one baseline hazard, in the last axis of every array. `scores` may have gaps.

    The rows of `common` are covariates with one coefficient in all strata, and those of `own` have
    theirs in this one. Both should vary by about 1.
    """

    time: NDArray
    event: NDArray
    scores: NDArray
    common: NDArray
    own: NDArray

    @cached_property
    def risk_sets(self) -> "_RiskSets":
        return _RiskSets(self)


@dataclass(frozen=True)
class CoxFit:
    """For each score, with `effect` the log hazard ratio for one unit."""

    effect: NDArray
    standard_error: NDArray
    penalised: NDArray[np.bool_]


def fit_cox(strata: Sequence[Stratum], weights: NDArray) -> CoxFit:
    """With Efron's ties. `weights` is strata x scores, and multiplies the log likelihoods. A score
    without any weight gives NaN."""
    squares = sum(
        w * np.nansum(s.risk_sets.scores**2, axis=1) for s, w in zip(strata, weights, strict=True)
    )
    counts = weights.T @ [len(stratum.time) for stratum in strata]
    scale = np.sqrt(squares / np.where(counts > 0, counts, np.nan))
    model, found = _Model(strata, weights, scale), np.full((2, len(scale)), np.nan)
    size = _CELLS // max(len(s.time) * (1 + len(s.common) + len(s.own)) for s in strata) + 1

    def fit(scores: NDArray, penalty: float) -> None:
        for start in range(0, len(scores), size):
            some = scores[start : start + size]
            coefficients, variance = model.maximum(some, penalty)
            found[:, some] = coefficients[:, 0], np.sqrt(variance)

    fit(np.flatnonzero(scale > 0), _RIDGE)
    diverged = (scale > 0) & ~(np.abs(found) < _DIVERGED).all(axis=0)
    fit(np.flatnonzero(diverged), PRIOR_SD**-2)
    return CoxFit(found[0] / scale, found[1] / scale, diverged)


def martingale_residuals(time: NDArray, event: NDArray, covariates: NDArray) -> NDArray:
    """Each subject's event, less what the model of the covariates alone expects."""
    alone = Stratum(time, event, np.zeros((1, len(time))), covariates, covariates[:0])
    coefficients, _ = _Model([alone], np.ones((1, 1)), np.ones(1)).maximum(np.arange(1), _RIDGE)
    residuals = alone.risk_sets.likelihood(np.arange(1), np.ones(1), coefficients)[3]
    return residuals[0, np.argsort(alone.risk_sets.order)]


class _RiskSets:
    """A stratum from its latest time to its earliest, so that a risk set is a running sum."""

    def __init__(self, stratum: Stratum) -> None:
        self.order = order = np.argsort(-stratum.time, kind="stable")
        self.scores, self._covariates = (
            (rows - row_means(rows)[:, None])[:, order]
            for rows in (stratum.scores, np.vstack([stratum.common, stratum.own]))
        )
        earliness = -stratum.time[order]
        self._events = np.flatnonzero(stratum.event[order])
        times = earliness[self._events]
        self._last_at_risk = earliness.searchsorted(times, "right") - 1
        self._first_faced = times.searchsorted(earliness)
        _, self._starts, self._tie = np.unique(times, return_index=True, return_inverse=True)

    def likelihood(
        self, rows: NDArray, scale: NDArray, coefficients: NDArray
    ) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """For these scores: the log likelihood, its gradient, the information, and residuals."""
        events, known = self._events, np.isfinite(self.scores[rows])
        x = np.empty((*coefficients.shape, known.shape[1]))
        x[:, 0], x[:, 1:] = np.where(known, self.scores[rows], 0) / scale[:, None], self._covariates
        log_risk = (coefficients[:, None] @ x)[:, 0]
        log_risk = np.maximum(log_risk - log_risk.max(axis=1, keepdims=True), _LEAST_LOG_RISK)
        risk, happened = np.exp(log_risk) * known, known[:, events].astype(float)
        earlier = happened.cumsum(axis=1) - happened
        # Efron: by each of tied events, this share of them all has left the risk set.
        gone = (earlier - earlier[:, self._starts[self._tie]]) / np.maximum(self._tied(happened), 1)

        def at_risk(values: NDArray) -> NDArray:
            whole = values.cumsum(axis=2)[..., self._last_at_risk]
            return whole - gone[:, None] * self._tied(values[..., events])

        total = np.where(happened, at_risk(risk[:, None])[:, 0], 1)
        steps = happened / total
        means = at_risk(risk[:, None] * x) * steps[:, None]
        hazard = np.zeros((len(rows), len(events) + 1))
        hazard[:, :-1] = steps[:, ::-1].cumsum(axis=1)[:, ::-1]
        hazard = hazard[:, self._first_faced]
        hazard[:, events] -= self._tied(gone * steps)
        residuals = -risk * hazard
        information = (x * -residuals[:, None]) @ x.swapaxes(1, 2) - means @ means.swapaxes(1, 2)
        residuals[:, events] += happened
        value = (happened * (log_risk[:, events] - np.log(total))).sum(axis=1)
        return value, (x @ residuals[..., None])[..., 0], information, residuals

    def _tied(self, values: NDArray) -> NDArray:
        """For each event, the sum over those of its time."""
        return np.add.reduceat(values, self._starts, axis=-1)[..., self._tie]


class _Model:
    """The coefficients are the score's, the common covariates', and then each stratum's own."""

    def __init__(self, strata: Sequence[Stratum], weights: NDArray, scale: NDArray) -> None:
        self._strata, self._weights, self._scale = strata, weights, scale
        self._ends = np.cumsum([1 + len(strata[0].common), *(len(s.own) for s in strata)])

    def maximum(self, rows: NDArray, penalty: float) -> tuple[NDArray, NDArray]:
        """By Newton's method, halving a step that fails. Also the first coefficient's variance."""
        at, step = np.zeros((2, len(rows), self._ends[-1]))
        best, variance = np.full((2, len(rows)), -np.inf)
        moving = np.arange(len(rows))
        for _ in range(_ITERATIONS):
            value, onward, spread = self._newton(rows[moving], (at + step)[moving], penalty)
            rises = value >= best[moving]
            taken = moving[rises]
            at[taken] += step[taken]
            step[moving] /= 2
            best[taken], step[taken], variance[taken] = value[rises], onward[rises], spread[rises]
            length = np.abs(step).max(axis=1)
            step /= np.maximum(length / _LONGEST_STEP, 1)[:, None]
            hopeless = (np.abs(at[:, 0]) > 2 * _DIVERGED) & (penalty == _RIDGE)
            if not len(moving := np.flatnonzero((length > _TOLERANCE) & ~hopeless)):
                break
        return at + step, np.abs(variance)

    def _newton(self, rows: NDArray, at: NDArray, penalty: float) -> tuple[NDArray, ...]:
        """Each stratum's own coefficients are eliminated, so that no system grows with them all."""
        c = self._ends[0]
        ridge = np.r_[penalty, np.full(at.shape[1] - 1, _RIDGE)]
        value, slope = -(at**2) @ ridge / 2, -at * ridge
        system = np.dstack([np.tile(np.diag(ridge[:c]), (len(rows), 1, 1)), slope[:, :c]])
        solved = []
        for k, stratum in enumerate(self._strata):
            own, weight = slice(*self._ends[k : k + 2]), self._weights[k, rows]
            height, gradient, information, _ = stratum.risk_sets.likelihood(
                rows, self._scale[rows], np.hstack([at[:, :c], at[:, own]])
            )
            value += weight * height
            information *= weight[:, None, None]
            part = np.dstack([information[..., :c], weight[:, None] * gradient])
            part[:, c:, c] += slope[:, own]
            block = information[:, c:, c:] + np.diag(ridge[own])
            solved.append(np.linalg.solve(block, part[:, c:]))
            system += part[:, :c] - information[:, :c, c:] @ solved[-1]
        covariance = np.linalg.inv(system[..., :c])
        step = covariance @ system[..., c:]
        steps = [step, *(each[..., c:] - each[..., :c] @ step for each in solved)]
        return value, np.hstack(steps)[..., 0], covariance[:, 0, 0]
