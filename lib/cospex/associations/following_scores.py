"""What follows the findings' sample scores across their datasets: genes, or other scores."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_ndtr

from cospex.associations.numbered_cores import Core
from cospex.associations.peers import LEAST_STRATUM, Following, Pool
from cospex.associations.sample_scores import Scorer
from cospex.mining.results import SIGNIFICANT
from cospex.profiles.study import Dataset, Study
from cospex.profiles.subjects import subject_numbers
from cospex.stats.correlation import correlate, sampling_z
from cospex.stats.e_values import prior_weights
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.pooling import Weighted, two_sided
from cospex.stats.ranks import normal_scores
from cospex.stats.rows import spread, standardised

# Abundant genes are measured better, and so correlate more with anything.
_LEVELS = 8
_LEAST_GROUPS = 2


def compare(dataset: Dataset, scores: NDArray, rows: NDArray, paired: bool = False) -> NDArray:
    """The degrees of freedom, r and its z, stacked."""
    ranks = normal_scores(scores)
    if paired or np.isnan(ranks).any() or np.isnan(rows).any():
        r, counts = correlate(ranks, rows, paired)
    else:  # a sixth of the products, and one count for all
        r = (standardised(ranks) @ standardised(rows).T / rows.shape[1]).clip(-1, 1)
        counts = np.array(rows.shape[1])
    # Kish's effective size, which takes a subject's samples for copies.
    repeats = np.bincount(subject_numbers(dataset.subject_names))
    freedom = (
        np.minimum(counts - dataset.fitted_terms, counts * repeats.sum() / (repeats @ repeats)) - 2
    )
    return np.stack(np.broadcast_arrays(freedom, r, sampling_z(r, freedom)))


# From a dataset, the stratum of each of its genes, the numbers of some cores and their scores, to
# their `compare` with all rows, NaN where untested, the rows' places among `Peers`, and how much
# each row varies.
Compared = tuple[NDArray, NDArray, NDArray]
Comparison = Callable[[Dataset, NDArray, NDArray, NDArray], Compared]


def follow(whole: Study, cores: Sequence[Core], n_rows: int, comparison: Comparison) -> Following:
    """Cores x rows, each core over its own datasets. Exons give the score, if there are any."""
    scorer = Scorer(cores, scored_layer(cores))
    active, pool = activity(cores, whole), Pool((len(cores), n_rows))
    levels = level_strata(whole.nodes.genes["level"].to_numpy())

    def evidence(k: int, chosen: NDArray) -> Weighted:
        dataset, found = whole.datasets[k], np.zeros((4, len(chosen), n_rows), np.float32)
        places = np.flatnonzero(active[chosen, k])
        if len(places) and len(dataset.genes):
            own = chosen[places]
            scores = scorer.scores(dataset)[own]
            (freedom, r, z), place, variation = comparison(
                dataset, levels[dataset.genes], own, scores
            )
            # A score varies as much as its members go together.
            weights = np.sqrt(np.where(np.isnan(z), 0, freedom)) * variation
            found[:, places] = weights * spread(scores)[:, None], r, z, place
        return found[0], found[1:]

    groups = whole.groups
    for group in np.unique(groups):
        chosen = np.flatnonzero(active[:, groups == group].any(axis=1))
        pool.add(chosen, (evidence(k, chosen) for k in np.flatnonzero(groups == group).tolist()))
    return pool.total()


def tested_pairs(
    found: Following, own: Sequence[Core], most: int | None = None, log_odds: NDArray | None = None
) -> pd.DataFrame:
    """The `core` and `row` of each pair that recurs, with its evidence and `rank` in its core, the
    best first. Each of the `own` cores lists at `most` so many.

    `log_odds`, from independent evidence, weigh the p-values and add to `evidence`, which orders
    the significant pairs and then the others. A pair that is significant without them has in
    `n_following` the number of such pairs of its core.
    """
    # A cohort's own finding has no second dataset.
    tested = found.n_groups >= np.array([[min(len(core.datasets), _LEAST_GROUPS)] for core in own])
    log_odds = np.zeros(tested.shape, np.float32) if log_odds is None else log_odds
    plain, weights = two_sided(found.z), prior_weights(log_odds, tested)
    # Among many discoveries the bar is low, and a weight alone could carry a pair over it.
    p_values = np.minimum(plain / np.where(plain <= SIGNIFICANT, weights, weights.clip(max=1)), 1)
    q_values, follows = np.ones(tested.shape), np.zeros(tested.shape, bool)
    q_values[tested] = benjamini_hochberg(p_values[tested])
    follows[tested] = benjamini_hochberg(plain[tested]) <= SIGNIFICANT
    evidence = (log_odds - np.log(2) - log_ndtr(-np.abs(found.z, dtype=float))) / np.log(10)
    significant = q_values <= SIGNIFICANT
    merit = np.where(tested, evidence + significant * evidence[tested].max(initial=0) * 2, -np.inf)
    listed = tested & (merit >= np.partition(merit, -most, axis=1)[:, [-most]]) if most else tested
    cores, rows = places = np.nonzero(listed)
    table = pd.DataFrame(
        {
            "core": cores,
            "row": rows,
            "correlation": found.correlation[places].astype(float).round(4),
            "n_datasets": found.n_datasets[places],
            "p_value": p_values[places],
            "q_value": q_values[places],
            "expression_p_value": plain[places],
            "evidence": evidence[places].round(4) + 0.0,
            "n_following": np.where(follows[places], follows.sum(axis=1)[cores], np.nan),
        }
    )
    table = table.iloc[np.lexsort((-np.abs(found.correlation[places]), -merit[places]))]
    table["rank"] = table.groupby("core").cumcount() + 1
    return table[table["rank"] <= most] if most else table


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
