"""How far events' inclusion differs between samples of high and of low score."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cospex.stats.rows import signed_mean


def inclusion_changes(datasets: Iterable[tuple[NDArray, NDArray]]) -> NDArray[np.float64]:
    """Each event's mean level in the score's top quarter less that in its bottom quarter, averaged
    over the datasets that measure both, or NaN. A dataset is its events by samples, and the score.
    """
    changes = []
    for levels, score in datasets:
        low, high = np.nanquantile(score, [0.25, 0.75]) if np.isfinite(score).any() else (0, 0)
        changes.append(signed_mean(levels.T[score >= high]) - signed_mean(levels.T[score <= low]))
    return signed_mean(np.array(changes))
