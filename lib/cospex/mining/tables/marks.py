"""What the samples' values say about a core: what explains it, and whether it is broad."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.networks.stack import Oriented
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.stored_rows import Rows
from cospex.profiles.study import Dataset
from cospex.stats.correlation import row_correlations
from cospex.stats.rows import centred, row_means, rows_among, signed_mean, standardised

# A finding follows what explains this share of it. Where one factor drives both layers, hosts of
# reliability r explain r (2 - r), which is just above this for the loosest genes of a cluster.
EXPLAINED_SHARE = 0.4
_BROAD_SHARE = 0.5


@dataclass(frozen=True)
class Adjustment:
    """The members' rows in one dataset, and those less a fitted slope. `spare` is the number of
    samples that are left over."""

    before: NDArray[np.float64]
    after: NDArray[np.float64]
    signs: NDArray[np.int64]
    spare: int


def explained_share(adjustments: Iterable[Adjustment]) -> float:
    """The share of the members' signed coherence that the adjustments remove. NaN if there is
    none to remove."""
    whole = left = 0.0
    for each in adjustments:
        spare, before = max(each.spare, 1), centred(each.before)
        lengths = np.linalg.norm(before, axis=1, keepdims=True)
        lengths[lengths == 0] = np.inf
        whole += spare * _coherence(before / lengths, each.signs)
        # The slope uses up a sample, and so some coherence, whatever it was fitted to.
        left += (spare + 1) * _coherence(centred(each.after) / lengths, each.signs)
    return float(np.clip(1 - left / whole, 0, 1)) if whole > 0 else np.nan


@dataclass(frozen=True)
class HostCheck:
    """`explained` is the `explained_share` of adjusting inclusion for host expression.
    `correlation` is the median size of an exon's with its host."""

    explained: float
    correlation: float

    @property
    def follows(self) -> bool:
        return self.explained > EXPLAINED_SHARE


def check_hosts(datasets: Sequence[Dataset], exons: Oriented) -> HostCheck:
    """Read depth sets an inclusion estimate's noise and bias, so the exons of co-expressed genes
    can seem co-spliced, and no shuffle can show that."""
    against_raw, against_scaled = [], []
    correlations: list[float] = []
    for dataset in datasets:
        rows, signs = _among(dataset.exons, exons)
        inclusion, abundance = (
            dataset.stored(name)[rows] for name in ("inclusion", "host_abundance")
        )
        adjusted = adjusted_inclusion(inclusion, abundance)
        scaled = adjusted_inclusion(inclusion, abundance, regress=False)
        spare = len(dataset.samples) - dataset.fitted_terms - 2
        # Against raw inclusion, coherence in shallow samples goes; against scaled, only the trend.
        against_raw.append(Adjustment(inclusion, adjusted, signs, spare))
        against_scaled.append(Adjustment(scaled, adjusted, signs, spare))
        correlations += row_correlations(inclusion, np.log2(np.maximum(abundance, 0) + 1)).tolist()
    sizes = np.abs([r for r in correlations if not np.isnan(r)])
    explained = np.fmax(explained_share(against_raw), explained_share(against_scaled))
    return HostCheck(float(explained), float(np.median(sizes)) if len(sizes) else np.nan)


def followed_measures(
    layers: Sequence[Sequence["LayerValues"]],
    measures: Sequence[Mapping[str, NDArray]],
    core: Sequence[Oriented],
) -> list[str]:
    """The technical measures that explain either layer. `layers` and `measures` have an item for
    each active dataset."""

    def share(name: str, layer: int) -> float:
        pairs = zip(layers, measures, strict=True)
        found = (v[layer].adjusted(core[layer], own[name]) for v, own in pairs if name in own)
        return explained_share(filter(None, found))

    names = dict.fromkeys(name for own in measures for name in own)
    return [n for n in names if any(share(n, at) > EXPLAINED_SHARE for at in range(len(core)))]


def correlation(one: NDArray, other: NDArray) -> float:
    """Pearson's, over the samples that both have. NaN if either is constant there."""
    return float(row_correlations(one[None], other[None])[0])


class LayerValues:
    """One dataset's values of a layer, and the leading component of the standardised ones."""

    def __init__(self, present: NDArray, values: NDArray | Rows, fitted_terms: int = 0) -> None:
        self._present, self._values, self._fitted_terms = present, values, fitted_terms
        filled = np.nan_to_num(standardised(values[:]))
        self._leading = np.linalg.eigh(filled.T @ filled)[1][:, -1]

    def sample_score(self, members: Oriented) -> NDArray[np.float64]:
        rows, signs = _among(self._present, members)
        return signed_mean(standardised(self._values[rows]), signs)

    def adjusted(self, members: Oriented, measure: NDArray) -> Adjustment | None:
        """For a measure, in the samples that have it. None if those are too few, or alike."""
        known = np.isfinite(measure)
        if known.sum() < MIN_SAMPLES or not np.ptp(measure[known]):
            return None
        rows, signs = _among(self._present, members)
        before = self._values[rows][:, known]
        x = standardised(np.where(np.isfinite(before), measure[known], np.nan))
        slopes = row_means(x * before)[:, None]
        after = before - slopes * np.nan_to_num(x)
        return Adjustment(before, after, signs, known.sum() - self._fitted_terms - 2)

    def leading_share(self, score: NDArray) -> float:
        """Of the score's variance."""
        filled = np.nan_to_num(score)
        return float((filled @ self._leading) ** 2 / (filled @ filled or np.inf))


def is_broad(leading_shares: Sequence[float]) -> bool:
    return bool(np.mean(leading_shares) > _BROAD_SHARE)


def _among(present: NDArray, members: Oriented) -> tuple[NDArray, NDArray]:
    """The rows of the members that are `present`, and their signs."""
    rows, found = rows_among(present, members.nodes)
    return rows, members.signs[found]


def _coherence(rows: NDArray, signs: NDArray) -> float:
    """The centred rows' oriented covariance, summed over pairs."""
    return float(((signs @ rows) ** 2).sum() - (rows**2).sum())
