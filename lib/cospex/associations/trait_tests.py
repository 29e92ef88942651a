"""One trait against many sample scores, in one dataset. The unit is the subject."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.special import ndtri, stdtr

from cospex.stats.correlation import correlate
from cospex.stats.cox import Stratum, fit_cox, martingale_residuals
from cospex.stats.moderation import moderated
from cospex.stats.ranks import normal_scores
from cospex.stats.rows import row_means, spread

# Subjects that differ from the commonest value, or events.
LEAST_SUBJECTS = 3
# Among fewer subjects than this, no order of two groups is rare enough for ranks to show anything.
# Their scores are then compared as they are, and this many make a group.
FEW_SUBJECTS, LEAST_GROUP = 16, 2
_LEAST_FREEDOM = 2
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Estimates:
    """For each score; `z`, the deviate of the p-value, is NaN where it is untested. `freedom` is
    that of the effect's t distribution.

    Pooling weighs an effect by its `information`, and z by the `spread` that effect x information
    has by chance. A dataset whose score hardly varies, since the members do not go together
    there, so counts for little.
    """

    effect: NDArray
    standard_error: NDArray
    z: NDArray
    freedom: NDArray
    information: NDArray
    spread: NDArray
    penalised: NDArray

    @classmethod
    def stacked(cls, parts: "list[Estimates]") -> "Estimates":
        """With a row for each part, and zeros where that is untested."""
        tested = np.isfinite([part.z for part in parts])
        rows = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(np.where(tested, own, 0) for own in rows))


class Cohort:
    """The samples of one dataset that have a trait and all that is held fixed. They are the last
    axis of the scores, the sheet's `covariates` with an intercept, and the `adjustments`.
    `levels` are the scores in the members' own units, where their change is wanted, and `usual`
    is each score's spread in other data, if that is known."""

    def __init__(
        self,
        scores: NDArray,
        covariates: NDArray,
        adjustments: NDArray,
        subjects: NDArray,
        fitted_terms: int,
        levels: NDArray | None = None,
        usual: NDArray | float = np.nan,
    ) -> None:
        given = covariates, adjustments, subjects, fitted_terms
        self._of_levels = None if levels is None else Cohort(levels, *given)
        self._numbers, self.subjects = pd.factorize(subjects)
        self._scores, self._fitted_terms = scores, fitted_terms
        self._covariates, self._adjustments = covariates, adjustments
        self._usual = np.broadcast_to(usual, len(scores)) ** 2
        self._design = np.vstack([covariates, adjustments])
        means = self.by_subject(scores)
        self._between = _Model(means, self.by_subject(self._design), fitted_terms)
        self.score_sd, self.n_samples = spread(scores), np.isfinite(scores).sum(axis=1)
        self.measured = np.isfinite(means)

    def by_subject(self, rows: NDArray) -> NDArray:
        return _means(rows, self._numbers)

    def linear(self, trait: NDArray) -> Estimates | None:
        """The slope on a number or an indicator. That of the subjects' means, and that within the
        subjects in which it varies, are independent. They are weighed by their precision."""
        both = (
            self._between.linear(self.by_subject(trait[None])[0], self._usual),
            self._within(trait),
        )
        parts = [part for part in both if part]
        if len(parts) < 2:
            return parts[0] if parts else None
        each = Estimates.stacked(parts)
        roots = each.information / np.where(each.spread > 0, each.spread, np.inf)
        root = np.where(roots.any(axis=0), np.linalg.norm(roots, axis=0), np.nan)
        shares, information = (roots / root) ** 2, each.information.sum(axis=0)
        return Estimates(
            (shares * each.effect).sum(axis=0),
            np.linalg.norm(shares * each.standard_error, axis=0),
            (roots * each.z).sum(axis=0) / root,
            each.freedom.sum(axis=0),
            information,
            information / root,
            parts[0].penalised,
        )

    def change(self, trait: NDArray) -> NDArray:
        """The same slope of the `levels`, or NaN."""
        found = self._of_levels and self._of_levels.linear(trait)
        return found.effect if found else np.full(len(self._scores), np.nan)

    def stratum(self, time: NDArray, event: NDArray) -> Stratum:
        """A subject's samples agree in both."""
        first = np.unique(self._numbers, return_index=True)[1]
        return Stratum(
            time[first],
            event[first],
            self.by_subject(self._scores),
            self.by_subject(self._adjustments),
            _axes(self.by_subject(self._covariates)),
        )

    def survival(self, stratum: Stratum) -> Estimates | None:
        """Cox's fit. The p-value is the score test's, which holds also where the fit diverges."""
        terms, n_events = _axes(np.vstack([stratum.own, stratum.common])), stratum.event.sum()
        if n_events < max(LEAST_SUBJECTS, len(terms) + 2):
            return None
        z = self._between.test(martingale_residuals(stratum.time, stratum.event, terms))
        enough = self.measured @ stratum.event >= LEAST_SUBJECTS
        alone = replace(stratum, common=terms, own=terms[:0])
        fit = fit_cox([alone], (np.isfinite(z) & enough)[None].astype(float))
        return Estimates(
            fit.effect,
            fit.standard_error,
            np.where(np.isfinite(fit.effect), z, np.nan),
            np.full(len(z), np.inf),
            fit.standard_error**-2,
            spread(self._between.scores) * np.sqrt(n_events),
            fit.penalised,
        )

    def _within(self, trait: NDArray) -> Estimates | None:
        """A subject's samples that agree in the trait count as one."""
        if len(self.subjects) == len(trait):
            return None
        cells, places = np.unique([self._numbers, trait], axis=1, return_inverse=True)
        owners, counts = np.unique(cells[0], return_counts=True)
        indicators = cells[0] == owners[counts > 1, None]
        if not (kept := indicators.any(axis=0)).any():
            return None
        scores, design = (_means(rows, places.ravel()) for rows in (self._scores, self._design))
        design = np.vstack([design, indicators])
        model = _Model(scores[:, kept], design[:, kept], self._fitted_terms)
        return model.linear(cells[1, kept], self._usual)


class _Model:
    """Scores and a design, over units that are independent.

    Effects are on the scores' own scale. P-values come from their normal scores, so that no
    outlier in a small group decides, but for two groups of few units.
    """

    def __init__(self, scores: NDArray, design: NDArray, fitted_terms: int) -> None:
        self._basis = orth(design.T)
        self.scores, self._ranks = self._residuals(scores), self._residuals(normal_scores(scores))
        # Covariates that left the profiles have used up samples, whether or not they are given.
        freedom = np.isfinite(scores).sum(axis=1) - 1 - max(self._basis.shape[1], 1 + fitted_terms)
        usable = (freedom >= _LEAST_FREEDOM) & np.nan_to_num(self.scores).any(axis=1)
        self._freedom = np.where(usable, freedom, np.nan)

    def linear(self, trait: NDArray, usual: NDArray) -> Estimates | None:
        if not np.ptp(trait):
            return None
        # Rounded, since the means of equal values need not be equal.
        counts = np.unique((trait / np.abs(trait).max()).round(12), return_counts=True)[1]
        few = len(counts) == 2 and len(trait) < FEW_SUBJECTS
        if len(trait) - counts.max() < (LEAST_GROUP if few else LEAST_SUBJECTS):
            return None
        standard = (trait - trait.mean()) / trait.std()
        z, residuals = self.test(standard), self._residuals(standard[None])[0] * trait.std()
        known, scores = np.isfinite(self.scores), np.nan_to_num(self.scores)
        information = np.where(np.isnan(z), np.nan, known @ residuals**2)
        effect, squares = scores @ residuals / information, (scores**2).sum(axis=1)
        error = np.sqrt(np.maximum(squares / information - effect**2, 0) / self._freedom)
        if few:
            variances, freedom = moderated(error**2 * information, self._freedom, usual)
            z = _deviate(
                effect * np.sqrt(information / np.maximum(variances, _NEGLIGIBLE)), freedom
            )
        chance = np.sqrt(information * squares / (self._freedom + 1))
        return Estimates(effect, error, z, self._freedom, information, chance, np.zeros(len(z)))

    def test(self, values: NDArray) -> NDArray:
        """The deviate of the t test of each score's normal scores against these."""
        (r,), _ = correlate(self._residuals(values[None]), self._ranks)
        return _deviate(
            r * np.sqrt(self._freedom / np.maximum(1 - r**2, _NEGLIGIBLE)), self._freedom
        )

    def _residuals(self, rows: NDArray) -> NDArray:
        """A missing value stays so. A row that the design explains becomes 0."""
        known = np.isfinite(rows)
        filled = np.where(known, rows, row_means(rows)[:, None])
        residuals = filled - filled @ self._basis @ self._basis.T
        residuals[np.abs(residuals).max(axis=1) < _NEGLIGIBLE] = 0
        return np.where(known, residuals, np.nan)


def _deviate(t: NDArray, freedom: NDArray) -> NDArray:
    return -np.sign(t) * ndtri(np.maximum(stdtr(freedom, -np.abs(t)), 1e-300))


def _means(rows: NDArray, labels: NDArray) -> NDArray:
    """Over the measured columns of each label. The labels count from 0."""
    if (labels == np.arange(len(labels))).all():
        return rows
    order = np.argsort(labels, kind="stable")
    starts = np.unique(labels[order], return_index=True)[1]
    sums, counts = (
        np.add.reduceat(own[:, order], starts, axis=1, dtype=float)
        for own in (np.nan_to_num(rows), np.isfinite(rows))
    )
    return sums / np.where(counts > 0, counts, np.nan)


def _axes(terms: NDArray) -> NDArray:
    """Uncorrelated rows of variance 1, which span what the terms vary in."""
    _, sizes, axes = np.linalg.svd(terms - row_means(terms)[:, None], full_matrices=False)
    return axes[sizes > _NEGLIGIBLE] * np.sqrt(terms.shape[1])
