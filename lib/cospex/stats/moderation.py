"""Variances from few samples, which borrow strength from each other (Smyth, 2004)."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

# Of the median variance. One that is 0 would have no logarithm.
_FLOOR = 1e-5


def moderated(variances: NDArray, freedom: NDArray) -> tuple[NDArray, NDArray]:
    """The posterior variances and their degrees of freedom, under a scaled inverse chi-square
    prior that is fitted to the logs' moments. NaN stays NaN."""
    known = np.isfinite(variances + freedom)
    if not (known.any() and (typical := np.median(variances[known])) > 0):
        return np.where(variances > 0, variances, np.nan), freedom
    variances, half = np.maximum(variances, _FLOOR * typical), freedom[known] / 2
    if len(half) < 2:
        return variances, freedom
    logs = np.log(variances[known]) - digamma(half) + np.log(half)
    excess = logs.var(ddof=1) - polygamma(1, half).mean()
    # The prior cannot know more than the variances that it comes from.
    prior = most = 2 * half.sum() - 2 * half.mean()
    if excess > polygamma(1, most / 2):
        prior = 2 * brentq(lambda y: polygamma(1, y) - excess, 1e-3, most / 2)
    scale = np.exp(logs.mean() + digamma(prior / 2) - np.log(prior / 2))
    return (prior * scale + freedom * variances) / (prior + freedom), prior + freedom
