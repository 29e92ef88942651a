"""What follows the findings' sample scores across their datasets: genes, or other scores."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.multitest import fdrcorrection

from cospex.analysis.cores import Core, find_cores
from cospex.analysis.correlations import LEAST_STRATUM, Following, Pool, correlate, sampling_z
from cospex.analysis.sample_scores import Scorer
from cospex.kinds import SPLICING, Kind
from cospex.mining.results import SIGNIFICANT, Results
from cospex.profiles.covariates import regress_out
from cospex.profiles.presence import spread
from cospex.profiles.study import Dataset, Study
from cospex.query.pooling import Weighted, normal_scores, two_sided

# Abundant genes are measured better, and so correlate more with anything.
_LEVELS = 8
_HELD_SHARE = 1 / 3
_WITHIN = 0.5
_LEAST_GROUPS = 2


class Setting:
    """One dataset, with some scores held fixed: the partial correlations of values with scores.
    `levels` has the stratum of each of its genes."""

    def __init__(self, dataset: Dataset, held: NDArray, levels: NDArray) -> None:
        self.dataset, self.levels = dataset, levels
        room = int(_HELD_SHARE * (len(dataset.samples) - dataset.fitted_terms - 1))
        held = np.nan_to_num(normal_scores(held))
        held = (held - held.mean(axis=1, keepdims=True))[held.any(axis=1)][:room]
        self._design = np.vstack([np.ones(len(dataset.samples)), held]).T
        self._used = 2 + dataset.fitted_terms + len(held)

    def compare(self, scores: NDArray, rows: NDArray, paired: bool = False) -> NDArray:
        """The degrees of freedom, r and its z, stacked."""
        r, counts = correlate(self._residuals(normal_scores(scores)), self._residuals(rows), paired)
        return np.stack([counts - self._used, r, sampling_z(r, counts - self._used)])

    def _residuals(self, rows: NDArray) -> NDArray:
        if self._design.shape[1] == 1:
            return rows
        left = rows - rows @ np.linalg.pinv(self._design[:, 1:]).T @ self._design[:, 1:].T
        gaps = np.isnan(left[:, 0])
        left[gaps] = regress_out(rows[gaps], self._design, 1)
        return left


# From a setting, the numbers of some cores and their scores, to their `Setting.compare` with all
# rows, NaN where untested, the rows' places among `Peers`, and how much each row varies.
Compared = tuple[NDArray, NDArray, NDArray]
Comparison = Callable[[Setting, NDArray, NDArray], Compared]


def follow(
    whole: Study,
    results: Mapping[Kind, Results],
    cores: Sequence[Core],
    n_rows: int,
    comparison: Comparison,
) -> Following:
    """Cores x rows, each core over its own datasets. Exons give the score, if there are any."""
    layer = scored_layer(cores)
    broad, n_held = _broad_programmes(whole, results, cores)
    scorer, held = Scorer(cores, layer), Scorer(broad, "exons")
    active, pool = activity(cores, whole), Pool((len(cores), n_rows))
    levels = level_strata(whole.nodes.genes["level"].to_numpy())

    def evidence(k: int, chosen: NDArray) -> Weighted:
        dataset, found = whole.datasets[k], np.zeros((4, len(chosen), n_rows), np.float32)
        scores, fixed = scorer.scores(dataset), held.scores(dataset)
        for count in np.unique(n_held):
            places = np.flatnonzero(active[chosen, k] & (n_held[chosen] == count))
            if len(places) and len(dataset.genes):
                setting = Setting(dataset, fixed[:count], levels[dataset.genes])
                own = chosen[places]
                (freedom, r, z), place, variation = comparison(setting, own, scores[own])
                # A score varies as much as its members go together.
                weights = np.sqrt(np.where(np.isnan(z), 0, freedom)) * variation
                found[:, places] = weights * spread(scores[own])[:, None], r, z, place
        return found[0], found[1:]

    groups = whole.groups
    for group in np.unique(groups):
        chosen = np.flatnonzero(active[:, groups == group].any(axis=1))
        pool.add(chosen, (evidence(k, chosen) for k in np.flatnonzero(groups == group).tolist()))
    return pool.total()


def tested_pairs(found: Following) -> pd.DataFrame:
    """The `core` and `row` of each pair that recurs, with its evidence, the best first."""
    cores, rows = places = np.nonzero(found.n_groups >= _LEAST_GROUPS)
    p_values, correlation = two_sided(found.z[places]), found.correlation[places]
    table = pd.DataFrame(
        {
            "core": cores,
            "row": rows,
            "correlation": correlation.astype(float).round(4),
            "n_datasets": found.n_datasets[places],
            "p_value": p_values,
            "q_value": fdrcorrection(p_values)[1],
        }
    )
    return table.iloc[np.lexsort((-np.abs(correlation), p_values))]


def scored_layer(cores: Sequence[Core]) -> str:
    return "exons" if all("exons" in core.layers for core in cores) else "genes"


def activity(cores: Sequence[Core], study: Study) -> NDArray[np.bool_]:
    """Cores x datasets."""
    active = np.zeros((len(cores), len(study.datasets)), bool)
    for row, core in zip(active, cores, strict=True):
        row[core.datasets] = True
    return active


def level_strata(levels: NDArray) -> NDArray[np.int64]:
    return quantiles(levels, min(len(levels) // (2 * LEAST_STRATUM), _LEVELS))


def quantiles(values: NDArray, count: int) -> NDArray[np.int64]:
    return values.argsort(kind="stable").argsort() * max(count, 1) // len(values)


def _broad_programmes(
    whole: Study, results: Mapping[Kind, Results], cores: Sequence[Core]
) -> tuple[list[Core], NDArray[np.int64]]:
    """The broad splicing programmes by round, and how many of them are held fixed for each core.

    They are those that were taken out when it was found and, for a narrow one, at least those of
    the first round. One that lies mostly in a broad one would be held fixed along with that.
    """
    if SPLICING not in results or scored_layer(cores) == "genes":
        return [], np.zeros(len(cores), np.int64)
    table = results[SPLICING].families.assign(core=find_cores(whole, results[SPLICING]))
    table = table[table["broad"].isin([True]) & (table["q_value"] <= SIGNIFICANT)]
    table = table.sort_values("round", kind="stable")
    holds = np.zeros((len(table), len(whole.nodes.exons)), bool)
    for row, core in zip(holds, table["core"], strict=True):
        row[core.layers["exons"].nodes] = True
    rounds = table["round"].to_numpy(float)
    own = {
        name: np.fmax(number, 1 if is_broad == 1 else 2)
        for found in results.values()
        for name, is_broad, number in found.families[["family", "broad", "round"]].to_numpy()
    }

    def count(core: Core) -> int:
        within = holds[:, core.layers["exons"].nodes].mean(axis=1) > _WITHIN
        return int((rounds < rounds[within].min(initial=own[core.family])).sum())

    return table["core"].tolist(), np.array(list(map(count, cores)))
