"""Gene expression and inclusion from transcript abundances."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from cospex.events.catalogue import Catalogue

Values = NDArray[np.float64]


def add_up(groups: ArrayLike, rows: ArrayLike, n_groups: int, values: Values) -> Values:
    """Add row `rows[i]` of `values` to group `groups[i]`. A missing term makes a sum missing."""
    groups, rows = np.asarray(groups), np.asarray(rows)
    sums = np.empty((n_groups, values.shape[1]))
    for sample in range(values.shape[1]):
        sums[:, sample] = np.bincount(groups, values[:, sample][rows], n_groups)
    return sums


def gene_sums(catalogue: Catalogue, transcripts: Values) -> Values:
    genes = catalogue.transcripts["gene"]
    return add_up(genes, np.arange(len(genes)), len(catalogue.genes), transcripts)


def ratio_inclusion(
    catalogue: Catalogue, events: pd.DataFrame, transcripts: Values, min_abundance: float
) -> Values:
    """including / (including + skipping), missing where that sum is below `min_abundance`."""
    including = _form_sums(catalogue, events, transcripts, includes=True)
    total = including + _form_sums(catalogue, events, transcripts, includes=False)
    return _divide(including, total, total >= min_abundance)


def paper_inclusion(
    catalogue: Catalogue,
    events: pd.DataFrame,
    transcripts: Values,
    percentile: float,
    min_samples: int,
) -> Values:
    """including / host, for hosts above their sample's `percentile` in `min_samples` samples."""
    genes = gene_sums(catalogue, transcripts)
    high = (genes > np.nanpercentile(genes, percentile, axis=0)).sum(axis=1) >= min_samples
    hosts = events["gene"].to_numpy()
    including = _form_sums(catalogue, events, transcripts, includes=True)
    return _divide(including, genes[hosts], high[hosts, None])


def _form_sums(
    catalogue: Catalogue, events: pd.DataFrame, transcripts: Values, includes: bool
) -> Values:
    """For rows of the catalogue's events, each of another split."""
    links = catalogue.links[catalogue.links["includes"] == includes]
    rows = pd.Index(events["split"]).get_indexer(links["split"])
    return add_up(rows[rows >= 0], links["transcript"][rows >= 0], len(events), transcripts)


def _divide(part: Values, whole: Values, allowed: NDArray[np.bool_]) -> Values:
    return np.divide(part, whole, out=np.full_like(part, np.nan), where=allowed & (whole > 0))
