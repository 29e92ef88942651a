"""One contrast's rows of traits.tsv: each dataset's, and their pool."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtrit

from cospex.associations.trait_tests import Cohort, Estimates
from cospex.stats.cox import fit_cox
from cospex.stats.pooling import as_one, two_sided

POOLED = -1
_INTERVAL = 0.95


def contrast_rows(
    test: str, cohorts: Mapping[int, tuple[Cohort, NDArray]], groups: NDArray
) -> dict[str, NDArray]:
    """From each dataset's cohort and its values, by the dataset's number. The rows name their
    `dataset` and `score` by number. Empty if nothing can be tested."""
    survival = test == "survival"
    strata = {k: own.stratum(*values) for k, (own, values) in cohorts.items() if survival}
    found = {
        k: estimates
        for k, (own, values) in cohorts.items()
        if (estimates := own.survival(strata[k]) if survival else own.linear(values[0]))
    }
    if not found:
        return {}
    used, each = [cohorts[k][0] for k in found], Estimates.stacked(list(found.values()))
    pool = _Pool(each, groups[list(found)], used)
    pooled, events = pool.estimates(), np.full((len(used) + 1, len(pool.tested.T)), np.nan)
    samples = np.array([own.n_samples for own in used]) * pool.tested
    score_sd = _with_pooled_sd(np.array([own.score_sd for own in used]), samples)
    if survival:
        fit = fit_cox([strata[k] for k in found], pool.shares)
        error = fit.standard_error * pool.inflation
        pooled = replace(pooled, effect=fit.effect, standard_error=error, penalised=fit.penalised)
        events, unit = pool.counted([strata[k].event for k in found]), score_sd
    else:
        unit = 1 / np.where(score_sd > 0, score_sd, np.nan)
    if test == "numeric":
        unit *= _with_pooled_sd(np.array([[cohorts[k][1].std(ddof=1)] for k in found]), samples)
    changes = np.array([cohorts[k][0].change(cohorts[k][1][0]) for k in found])
    tested = np.vstack([pool.tested, pool.tested.any(axis=0)])
    datasets, scores = np.nonzero(tested)
    rows = Estimates(*(np.vstack([own, vars(pooled)[n]])[tested] for n, own in vars(each).items()))
    distinct, places = np.unique(rows.freedom, return_inverse=True)
    reach = stdtrit(distinct, (1 + _INTERVAL) / 2)[places] * rows.standard_error
    return {
        "dataset": np.array([*found, POOLED])[datasets],
        "score": scores,
        "effect": rows.effect,
        "standard_error": rows.standard_error,
        "p_value": two_sided(rows.z),
        "i_squared": np.where(datasets == len(found), pool.i_squared()[scores], np.nan),
        "effect_per_sd": rows.effect * unit[tested],
        "ci_low": (rows.effect - reach) * unit[tested],
        "ci_high": (rows.effect + reach) * unit[tested],
        "n_samples": np.vstack([samples, samples.sum(axis=0)])[tested],
        "n_subjects": pool.counted([np.ones(len(own.subjects)) for own in used])[tested].astype(
            int
        ),
        "n_events": events[tested],
        "penalised": rows.penalised > 0,
        "mean_change": np.vstack([changes, pool.mean(changes)])[tested],
    }


class _Pool:
    """Over the rows of `each`. The datasets of a group count as one, so each has its `share`.

    `inflation` widens the errors for subjects that several groups have, as if their scores were
    the same in all.
    """

    def __init__(self, each: Estimates, groups: NDArray, cohorts: list[Cohort]) -> None:
        self._each, self._cohorts, self.tested = each, cohorts, each.information > 0
        self._groups = [np.flatnonzero(groups == group) for group in np.unique(groups)]
        together = groups[:, None] == groups
        self.shares = self.tested / np.maximum(together.astype(float) @ self.tested, 1)
        self._spreads, self._z = self._by_group(each.spread, each.z)
        self._chance = _or_nan(np.linalg.norm(self._spreads, axis=0))
        self._weights, self._effects = self._by_group(each.information, each.effect)
        self._errors = self._by_group(each.information, each.standard_error)[1]
        self._subjects = np.concatenate([own.subjects for own in cohorts])
        sizes = np.array([len(own.subjects) for own in cohorts])
        self._owners = np.repeat(np.arange(len(cohorts)), sizes)
        holds = csr_array((sizes[self._owners] ** -0.5, (self._owners, self._subjects)))
        overlap, parts = (holds @ holds.T).toarray() * ~together, each.spread * self.shares
        self.inflation = np.sqrt(1 + (parts * (overlap @ parts)).sum(axis=0) / self._chance**2)

    def estimates(self) -> Estimates:
        """The common effect, and Stouffer's test, in which a small dataset keeps its t."""
        weights, total = self._weights, _or_nan(self._weights.sum(axis=0))
        return Estimates(
            (weights * self._effects).sum(axis=0) / total,
            np.linalg.norm(weights * self._errors, axis=0) / total * self.inflation,
            (self._spreads * self._z).sum(axis=0) / self._chance / self.inflation,
            (self._each.freedom * np.where(self.tested, self.shares, 1)).sum(axis=0),
            total,
            self._chance,
            np.zeros(len(total)),
        )

    def mean(self, values: NDArray) -> NDArray:
        """With the weights of the common effect."""
        means = self._by_group(self._each.information, values)[1]
        return (self._weights * means).sum(axis=0) / _or_nan(self._weights.sum(axis=0))

    def i_squared(self) -> NDArray:
        """Higgins and Thompson's, from Cochran's Q over the groups."""
        weights = np.where(self._errors > 0, self._errors, np.inf) ** -2
        mean = (weights * self._effects).sum(axis=0) / _or_nan(weights.sum(axis=0))
        q = (weights * (self._effects - mean) ** 2).sum(axis=0)
        freedom = _or_nan((weights > 0).sum(axis=0) - 1)
        return 1 - freedom / np.maximum(q, freedom)

    def counted(self, marks: list[NDArray]) -> NDArray:
        """The subjects with a mark and a score in each dataset, and lastly in any."""
        pairs = zip(self._cohorts, marks, self.tested, strict=True)
        has = np.vstack(
            [(own.measured & (mark > 0) & tested[:, None]).T for own, mark, tested in pairs]
        )
        each = np.add.reduceat(has, np.unique(self._owners, return_index=True)[1], dtype=float)
        order = np.argsort(self._subjects)
        starts = np.unique(self._subjects[order], return_index=True)[1]
        repeated = len(starts) < len(order)
        once = np.logical_or.reduceat(has[order], starts) if repeated else each
        return np.vstack([each, once.sum(axis=0)])

    def _by_group(self, weights: NDArray, values: NDArray) -> tuple[NDArray, NDArray]:
        merged = [as_one((weights[k], values[k]) for k in group) for group in self._groups]
        return np.array([one[0] for one in merged]), np.array([one[1] for one in merged])


def _with_pooled_sd(sds: NDArray, samples: NDArray) -> NDArray:
    """Each dataset's, and lastly that within them all."""
    freedom = np.maximum(samples - 1, 0)
    pooled = np.sqrt((freedom * sds**2).sum(axis=0) / _or_nan(freedom.sum(axis=0)))
    return np.vstack([np.broadcast_to(sds, samples.shape), pooled])


def _or_nan(values: NDArray) -> NDArray:
    return np.where(values > 0, values, np.nan)
