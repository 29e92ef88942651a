"""What the samples' values say about a core: whether it follows its hosts, or is broad."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.networks.stack import Oriented
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.eigengene import signed_mean, standardised
from cospex.profiles.presence import row_means
from cospex.profiles.rows import Rows
from cospex.profiles.study import Dataset

# Where one factor drives both layers, hosts of reliability r explain r (2 - r) of the exons'
# coherence. That is just above this for the loosest genes that still make a cluster.
_HOSTS_SHARE = 0.4
_BROAD_SHARE = 0.5


@dataclass(frozen=True)
class HostCheck:
    """`explained` is the share of the exons' signed coherence that goes when inclusion is
    adjusted for host expression. `correlation` is the median size of an exon's with its host."""

    explained: float
    correlation: float

    @property
    def follows(self) -> bool:
        return self.explained > _HOSTS_SHARE


def check_hosts(datasets: Sequence[Dataset], exons: Oriented) -> HostCheck:
    """Read depth sets an inclusion estimate's noise and bias, so the exons of co-expressed genes
    can seem co-spliced, and no shuffle can show that."""
    whole, left = np.zeros((2, 2))
    correlations: list[float] = []
    for dataset in datasets:
        rows, signs = _among(dataset.exons, exons)
        inclusion, abundance = (
            dataset.stored(name)[rows] for name in ("inclusion", "host_abundance")
        )
        adjusted = adjusted_inclusion(inclusion, abundance)
        # The fitted slope uses up a sample, and so some coherence, whatever the hosts do.
        spare = max(len(dataset.samples) - dataset.fitted_terms - 2, 1)
        # Against raw inclusion, coherence in shallow samples goes; against scaled, only the trend.
        for way, before in enumerate([inclusion, adjusted_inclusion(inclusion, abundance, False)]):
            whole[way] += _coherence(before, before, signs)
            left[way] += _coherence(adjusted, before, signs) * (spare + 1) / spare
        correlations += map(correlation, inclusion, np.log2(np.maximum(abundance, 0) + 1))
    sizes = np.abs([r for r in correlations if not np.isnan(r)])
    explained = np.clip(1 - (left / whole).min(), 0, 1) if whole.min() > 0 else float(whole[0] > 0)
    return HostCheck(float(explained), float(np.median(sizes)) if len(sizes) else np.nan)


def correlation(one: NDArray, other: NDArray) -> float:
    """Pearson's, over the samples that both have. NaN if either is constant there."""
    both = np.isfinite(one) & np.isfinite(other)
    if both.sum() < 3 or not np.ptp(one[both]) or not np.ptp(other[both]):
        return np.nan
    one, other = one[both] - one[both].mean(), other[both] - other[both].mean()
    return float(one @ other / np.sqrt((one @ one) * (other @ other)))


class LayerValues:
    """One dataset's values of a layer, and the leading component of the standardised ones."""

    def __init__(self, present: NDArray, values: NDArray | Rows) -> None:
        self._present, self._values = present, values
        filled = np.nan_to_num(standardised(values[:]))
        self._leading = np.linalg.eigh(filled.T @ filled)[1][:, -1]

    def sample_score(self, members: Oriented) -> NDArray[np.float64]:
        rows, signs = _among(self._present, members)
        return signed_mean(standardised(self._values[rows]), signs)

    def leading_share(self, score: NDArray) -> float:
        """Of the score's variance."""
        filled = np.nan_to_num(score)
        return float((filled @ self._leading) ** 2 / (filled @ filled or np.inf))


def is_broad(leading_shares: Sequence[float]) -> bool:
    return bool(np.mean(leading_shares) > _BROAD_SHARE)


def _among(present: NDArray, members: Oriented) -> tuple[NDArray, NDArray]:
    """The rows of the members that are `present`, and their signs."""
    nodes = members.nodes.astype(present.dtype)
    rows = present.searchsorted(nodes)
    found = present.searchsorted(nodes, "right") > rows
    return rows[found], members.signs[found]


def _coherence(values: NDArray, whole: NDArray, signs: NDArray) -> float:
    """The rows' oriented covariance, summed over pairs, where those of `whole` have variance 1."""

    def centred(rows: NDArray) -> NDArray:
        return np.nan_to_num(rows - row_means(rows)[:, None])

    lengths = np.linalg.norm(centred(whole), axis=1, keepdims=True)
    rows = centred(values) / np.where(lengths > 0, lengths, np.inf)
    return float(((signs @ rows) ** 2).sum() - (rows**2).sum())
