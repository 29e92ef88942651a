"""Variances from few samples, which borrow strength from what is usual for each."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

# As if from so many more samples. Correlated rows cannot estimate it: fitted by Smyth's moments
# (2004) it comes out in the hundreds, and a quarter of random groups of tumours have a finding.
PRIOR_FREEDOM = 4


def moderated(variances: NDArray, freedom: NDArray, usual: NDArray) -> tuple[NDArray, NDArray]:
    """Posterior variances and their degrees of freedom. The priors are the `usual` variances times
    one factor, which the median row gives. A row without a usual one stays as it is."""
    if not (known := np.isfinite(variances + freedom) & (usual > 0)).any():
        return variances, freedom
    medians = chdtri(freedom[known], 0.5) / freedom[known]
    priors = np.median(variances[known] / usual[known] / medians) * np.where(known, usual, 0)
    total = freedom + PRIOR_FREEDOM * known
    return (PRIOR_FREEDOM * priors + freedom * variances) / total, total
