"""The pattern over samples that a set of nodes shares."""

import numpy as np
from numpy.typing import NDArray

from cospex.profiles.presence import row_means

_CONSTANT = 1e-12


def standard_rows(present: NDArray, values: NDArray, nodes: NDArray) -> NDArray[np.float64]:
    """One dataset's values of `nodes` with mean 0 and SD 1. Missing and absent stay NaN."""
    rows = np.full((len(nodes), values.shape[1]), np.nan)
    found = np.isin(nodes, present)
    rows[found] = standardised(values[present.searchsorted(nodes[found])])
    return rows


def standardised(rows: NDArray) -> NDArray[np.float64]:
    """A constant row is all NaN."""
    centred = rows - row_means(rows)[:, None]
    deviations = np.sqrt(row_means(centred**2))[:, None]
    return centred / np.where(deviations > _CONSTANT, deviations, np.nan)


def signed_mean(standard: NDArray, signs: NDArray) -> NDArray[np.float64]:
    """The mean of the measured rows times their signs. NaN in a sample that measures none."""
    measured = np.isfinite(standard).sum(axis=0)
    return signs @ np.nan_to_num(standard) / np.where(measured, measured, np.nan)
