"""From a factor to its targets: the events whose inclusion follows one gene's expression."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr

from cospex.errors import InputError
from cospex.profiles.study import Dataset, Study
from cospex.query.names import find_gene, node_table
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.pooling import Weighted, stouffer_terms, two_sided
from cospex.stats.ranks import normal_scores
from cospex.stats.rows import centred_unit_rows, spread

# So many of a dataset's genes stand for all, and so many events for the study's.
_TYPICAL_GENES, _TYPICAL_EVENTS = 1000, 5000
_GRID = 100
_LEAST_FREEDOM = 3
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class Targets:
    """`targets` has the events, best first. `target_datasets` has the gene's `variation` in each,
    as a multiple of the median gene's standard deviation, and the dataset's share of the `weight`.
    """

    targets: pd.DataFrame
    target_datasets: pd.DataFrame


def find_targets(whole: Study, gene: str, dropped: pd.DataFrame | None = None) -> Targets:
    """`gene` is an id or a symbol. Its own events, which share its reads, are left out."""
    nodes = whole.nodes
    if nodes.exons.empty:
        raise InputError("The study has no splicing events, so a gene has no targets in it.")
    number = find_gene(nodes, gene, dropped)
    factors = [_Factor(dataset, number) for dataset in whole.datasets]
    groups = np.where([factor.variation > 0 for factor in factors], whole.groups, -1)
    if groups.max() < 0:
        raise InputError(f"`{gene}` has no expression that varies, in any dataset of the study.")
    sums = np.zeros((6, len(nodes.exons)))
    for group in np.unique(groups[groups >= 0]):
        own = (factors[k].evidence(len(nodes.exons)) for k in np.flatnonzero(groups == group))
        *terms, deviation, counts = stouffer_terms(own)
        sums += *terms, deviation**2, counts
    tested = (sums[0] > 0) & (nodes.hosts != number)
    squares, r, z, mean, variance, counts = sums[:, tested]
    types = nodes.exons["type"][tested]
    z, mean, deviation = np.array([z, mean, np.sqrt(variance)]) / np.sqrt(squares)
    strength, p_values = _judged(z, mean, deviation, types)
    table = node_table(nodes, "exons").loc[tested, ["id", "host", "symbol"]]
    table = table.assign(
        correlation=(r / squares).round(4),
        n_datasets=counts.astype(int),
        p_value=p_values,
        q_value=benjamini_hochberg(p_values),
        sampling_q_value=benjamini_hochberg(two_sided(z)),
        type=types,
    )
    order = np.argsort(-strength, kind="stable")
    return Targets(table.iloc[order].reset_index(drop=True), _shares(whole, factors, groups))


class _Factor:
    """The gene in one dataset. A target's correlation grows with its `variation`, which is
    relative, since datasets differ in scale."""

    def __init__(self, dataset: Dataset, gene: int) -> None:
        self._dataset, self.variation, self.n_samples = dataset, 0.0, 0
        if len(row := np.flatnonzero(dataset.genes == gene)) and len(dataset.exons):
            expression = dataset.stored("expression")
            self._values = expression[row]
            self._others = expression[:: len(dataset.genes) // _TYPICAL_GENES + 1]
            self.variation = spread(self._values)[0] / (np.median(spread(self._others)) or np.inf)
            self.n_samples = np.isfinite(self._values).sum()
        self.freedom = max(self.n_samples - 1 - dataset.fitted_terms, 0)

    def evidence(self, n_events: int) -> Weighted:
        """Each event's r and z, and the mean and deviation that its z has with other genes."""
        dataset, measured = self._dataset, np.isfinite(self._values[0])
        samples = slice(None) if measured.all() else measured
        (factor,) = centred_unit_rows(normal_scores(self._values[:, samples]))
        genes = centred_unit_rows(self._others[:, samples])
        average = genes.mean(axis=0)
        axes = np.linalg.qr((genes - average) / np.sqrt(len(genes)), "r")
        # All rows of the profile, since picking the study's would cost more than the rest.
        inclusion = dataset.stored("inclusion")
        events = inclusion.matrix[:, samples].astype(np.float32)
        known = np.isfinite(events)
        powers = np.vander(factor, 3, increasing=True).astype(np.float32)
        counts, sums, squares = (known.astype(np.float32) @ powers).T
        events[~known] = 0
        events -= (events @ np.ones(len(factor), np.float32) / np.maximum(counts, 1))[:, None]
        events *= known
        along = np.vstack([factor, average, axes]).astype(np.float32) @ events.T
        lengths = np.einsum("es,es->e", events, events)
        spreads = squares - sums**2 / np.maximum(counts, 1)
        freedom = counts - 1 - dataset.fitted_terms
        usable = (freedom >= _LEAST_FREEDOM) & (lengths > _NEGLIGIBLE) & (spreads > 1e-6)
        r = along[0] / np.sqrt(np.where(usable, lengths * spreads, np.inf))
        root = np.sqrt(freedom * usable)
        scale = np.sqrt(self.freedom / np.where(usable, lengths, np.inf))
        deviation = np.sqrt(np.einsum("ae,ae->e", along[2:], along[2:]))
        found = np.zeros((5, n_events), np.float32)
        rows = self.variation * root, r, r * root, along[1] * scale, deviation * scale
        for whole, own in zip(found, rows, strict=True):
            whole[dataset.exons] = own[inclusion.rows]
        return found[0], found[1:]


def _judged(
    z: NDArray, mean: NDArray, deviation: NDArray, types: pd.Series
) -> tuple[NDArray, NDArray]:
    """The size of z against its type's with unrelated genes, and the share of events that reach
    that size with such a gene. It is at least the share that sampling alone gives."""
    squares = pd.Series(mean**2 + deviation**2).groupby(types.to_numpy()).transform("mean")
    scale = np.sqrt(np.maximum(squares.to_numpy(), 1))
    strength, some = np.abs(z) / scale, slice(None, None, len(z) // _TYPICAL_EVENTS + 1)
    mean, deviation = (mean / scale)[some], np.maximum(deviation / scale, _NEGLIGIBLE)[some]
    grid = np.linspace(0, strength.max(initial=1), _GRID)[:, None]
    tails = ndtr((mean - grid) / deviation) + ndtr((-mean - grid) / deviation)
    logs = np.log(np.maximum(tails.sum(axis=1) / max(len(mean), 1), 1e-300))
    return strength, np.exp(np.interp(strength, grid[:, 0], logs)).clip(two_sided(strength), 1)


def _shares(whole: Study, factors: list[_Factor], groups: NDArray) -> pd.DataFrame:
    rows = [(factor.n_samples, factor.variation, factor.freedom) for factor in factors]
    samples, variation, freedom = np.array(rows).T
    weights = variation**2 * freedom / np.bincount(groups + 1)[groups + 1]
    table = pd.DataFrame({"dataset": whole.names, "n_samples": samples.astype(int)})
    table = table.assign(variation=variation, weight=weights / (weights.sum() or 1))
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
