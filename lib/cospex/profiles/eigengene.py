"""The pattern over samples that a set of nodes shares, and which nodes oppose it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def standard_rows(present: NDArray, values: NDArray, nodes: NDArray) -> NDArray[np.float64]:
    """One dataset's values of `nodes` with mean 0 and SD 1. Missing and absent stay NaN."""
    rows = np.full((len(nodes), values.shape[1]), np.nan)
    found = np.isin(nodes, present)
    masked = np.ma.masked_invalid(values[present.searchsorted(nodes[found])])
    centred = masked - masked.mean(axis=1, keepdims=True)
    rows[found] = (centred / centred.std(axis=1, keepdims=True)).filled(np.nan)
    return rows


def member_signs(standardised: Iterable[NDArray]) -> NDArray[np.int64]:
    """+1 or -1 for each node, from its standard rows in several datasets. The first has +1."""
    correlations = [rows @ rows.T / rows.shape[1] for rows in map(np.nan_to_num, standardised)]
    leading = np.linalg.eigh(np.sum(correlations, axis=0))[1][:, -1]
    return np.where(leading * leading[0] >= 0, 1, -1)
