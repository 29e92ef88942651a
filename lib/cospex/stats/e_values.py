"""P-values as e-values, which can be multiplied, and those as weights of other tests."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import exprel


def log_e_values(p_values: NDArray) -> NDArray[np.float64]:
    """Vovk and Wang's mixture: the mean of κ·p^(κ − 1) over κ from 0 to 1. It is ½ at p = 1, and
    its mean over uniform p-values is 1."""
    surprise = -np.log(np.clip(p_values, 1e-300, 1 - 1e-6))
    return np.log((exprel(surprise) - 1) / surprise)


def prior_weights(log_odds: NDArray, tested: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weights with a mean of 1 over each row's `tested`, so that dividing independent p-values by
    them keeps their false discovery rate (Genovese, Roeder and Wasserman, 2006).

    Half of a row's weight is shared evenly. The odds count up to the number of tests, or the best
    would take all of the other half.
    """
    counts = np.maximum(tested.sum(axis=1, keepdims=True), 1)
    odds = np.where(tested, np.exp(np.minimum(log_odds, np.log(counts))), 0)
    return (1 + odds * counts / np.maximum(odds.sum(axis=1, keepdims=True), 1)) / 2
