"""The share of enriched families over that of random families, with its interval."""

from collections.abc import Iterator, Mapping
from itertools import count, takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betaincinv

from cospex.enrichment.outcome import Outcome
from cospex.enrichment.tables import COLUMNS
from cospex.mining.results import SIGNIFICANT, Results

_TAIL = 0.025
_HEAVINESS_STEP = 0.05


def subsets(families: pd.DataFrame) -> dict[str, NDArray[np.bool_]]:
    follows_host = families["follows_host"].isin([True]).to_numpy()
    significant = families["q_value"].to_numpy(float) <= SIGNIFICANT
    return {
        "all": np.ones(len(families), bool),
        "significant": significant & ~follows_host,
        "follows_host": follows_host,
    }


def fold_interval(
    enriched: int, families: int, random_enriched: int, random_families: int, effect: float = 1
) -> tuple[float, float, float]:
    """The fold and its 95% interval, by Donner and Zou's MOVER on exact binomial limits.

    With no enriched random family the fold is a bound, as if there had been one, and the interval
    has no upper end. The real families count as 1 / `effect` as many independent ones.
    """
    share, random_share = enriched / families, random_enriched / random_families
    low, high = _exact_limits(enriched / effect, families / effect)
    random_low, random_high = _exact_limits(random_enriched, random_families)
    fold_low = _lower_ratio(share, low, random_share, random_high)
    if not random_enriched:
        return share * random_families if enriched else np.nan, fold_low, np.nan
    return share / random_share, fold_low, 1 / _lower_ratio(random_share, random_low, share, high)


def design_effect(members: csr_array) -> float:
    """How many times shared members raise the variance of a count of families (rows).

    Two families' verdicts are taken to be as correlated as their overlaps with a random term:
    (|A ∩ B| − |A||B| / N) / √(|A||B|) among N nodes. That is about 0 for unrelated families.
    """
    count, universe = members.shape
    sizes = members.sum(axis=1)
    weights = 1 / np.sqrt(np.maximum(sizes, 1))
    shared = np.square(weights @ members).sum() - np.count_nonzero(sizes)
    by_chance = (np.sqrt(sizes).sum() ** 2 - sizes.sum()) / universe
    return max(1 + float(shared - by_chance) / count, 1)


def fold_tables(
    outcomes: Mapping[str, Outcome], results: Results, min_datasets: int, min_heaviness: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """summary.tsv and folds.tsv. The two minima are the search's own, which every family meets."""
    selections = [
        (subset, thresholds, chosen & passing)
        for subset, chosen in subsets(results.families).items()
        for thresholds, passing in _thresholds(results, min_datasets, min_heaviness)
    ]
    summary, folds = [], []
    for reference, outcome in outcomes.items():
        for draw, found in outcome.random.items():
            real = outcome.real[draw].sum(axis=1) > 0
            random = (found.sum(axis=1) > 0).reshape(len(real), outcome.draws)
            if draw == "matched":
                summary.append((reference, *_shares(real, random, outcome.members)))
            for subset, thresholds, chosen in selections:
                if chosen.any():
                    shares = _shares(real[chosen], random[chosen], outcome.members[chosen])
                    folds.append((reference, *shares, subset, draw, *thresholds))
    return pd.DataFrame(summary, columns=COLUMNS["summary"]), pd.DataFrame(
        folds, columns=COLUMNS["folds"]
    )


def _thresholds(
    results: Results, min_datasets: int, min_heaviness: float
) -> Iterator[tuple[tuple[int, float], NDArray[np.bool_]]]:
    """Raise one minimum at a time for as long as a family's core meets it."""
    families, activity = results.families, results.activity
    yield (min_datasets, min_heaviness), np.ones(len(families), bool)
    recurrence = families["n_datasets"].to_numpy(int)
    for datasets in range(min_datasets + 1, recurrence.max(initial=0) + 1):
        yield (datasets, min_heaviness), recurrence >= datasets
    lighter_layer = activity[["gene_heaviness", "exon_heaviness"]].astype(float).min(axis=1)
    best = lighter_layer.sort_values(ascending=False).groupby(activity["family"]).head(min_datasets)
    sustained = best.groupby(activity["family"]).min()
    heaviness = sustained.reindex(families["family"]).to_numpy(float)
    levels = (round(min_heaviness + step * _HEAVINESS_STEP, 6) for step in count(1))
    for level in takewhile(lambda level: (heaviness >= level).any(), levels):
        yield (min_datasets, level), heaviness >= level


def _shares(real: NDArray[np.bool_], random: NDArray[np.bool_], members: csr_array) -> tuple:
    if not len(real):
        return 0, 0, *[np.nan] * 5, False
    interval = fold_interval(
        int(real.sum()), real.size, int(random.sum()), random.size, design_effect(members)
    )
    is_bound = bool(real.any() and not random.any())
    return real.size, real.sum(), real.mean(), random.mean(), *interval, is_bound


def _exact_limits(successes: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's interval: few families and small shares are the usual case."""
    failures = trials - successes
    low = betaincinv(successes, failures + 1, _TAIL) if successes else 0
    high = betaincinv(successes + 1, failures, 1 - _TAIL) if failures else 1
    return float(low), float(high)


def _lower_ratio(top: float, top_low: float, bottom: float, bottom_high: float) -> float:
    """The smallest ratio r at which the lower limit of top − r·bottom is 0."""
    if not top:
        return 0.0
    constant = top_low * (2 * top - top_low)
    quadratic = bottom_high * (2 * bottom - bottom_high)
    product = top * bottom
    return float(constant / (product + np.sqrt(product**2 - constant * quadratic)))
