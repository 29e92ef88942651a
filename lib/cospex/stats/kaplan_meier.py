"""The Kaplan-Meier estimate of survival."""

import numpy as np
from numpy.typing import NDArray


def kaplan_meier(time: NDArray, event: NDArray) -> tuple[NDArray, NDArray]:
    """Each distinct time, and the share without an event just after it. `event` is 1 or 0."""
    times, places = np.unique(time, return_inverse=True)
    return times, np.cumprod(1 - np.bincount(places, event) / at_risk(time, times))


def at_risk(time: NDArray, moments: NDArray) -> NDArray[np.intp]:
    """How many are still followed at each of the `moments`."""
    return len(time) - np.sort(time).searchsorted(moments)
