"""Ranks within each row."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri


def midranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """From 0, with their mean for ties, and NaN where a value is missing."""
    # NaN would cost the sort its vector instructions.
    known = np.where(np.isfinite(values), values, np.inf)
    order = np.argsort(known, axis=1)
    ordered = np.take_along_axis(known, order, axis=1)
    new = np.ones(values.shape, bool)
    new[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(new)
    lengths = np.diff(starts, append=new.size)
    means = np.repeat(starts % max(values.shape[1], 1) + (lengths - 1) / 2, lengths)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, means.reshape(values.shape), axis=1)
    ranks[known == np.inf] = np.nan
    return ranks


def normal_scores(rows: NDArray) -> NDArray[np.float64]:
    """Of each row's ranks, so that no outlier makes a correlation. Missing values stay NaN."""
    counts = np.maximum(np.isfinite(rows).sum(axis=1, keepdims=True), 1)
    return ndtri((midranks(rows) + 0.5) / counts)
