"""False discovery rates."""

import numpy as np
from numpy.typing import NDArray


def benjamini_hochberg(p_values: NDArray) -> NDArray[np.float64]:
    """The q-values. SciPy has them, but its `stats` takes half a second of each job to import."""
    order = np.argsort(p_values)[::-1]
    q = np.empty(len(order))
    q[order] = np.minimum.accumulate(p_values[order] * len(q) / np.arange(len(q), 0, -1))
    return q
