"""Evidence over datasets, of which those of one group count once."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

# Weights, and values whose last axes have the weights' shape. Weight 0 means no value.
Weighted = tuple[NDArray, NDArray]


def as_one(group: Iterable[Weighted]) -> tuple[NDArray, NDArray, NDArray]:
    """A group's mean weight, weighted mean values, and number of datasets. A mean of deviates has
    at most their variance, however much the datasets share."""
    total = sums = counts = np.zeros(())
    for weights, values in group:
        total, counts = total + weights, counts + (weights > 0)
        sums = sums + np.where(weights > 0, weights * values, 0)
    return total / np.maximum(counts, 1), sums / np.where(total > 0, total, 1), counts


def stouffer_terms(group: Iterable[Weighted]) -> list[NDArray]:
    """What a group adds to Stouffer's sums, where each dataset gives r and then some deviates:
    the squared weight, that times r, the weight times each deviate, and the count of datasets."""
    weight, (r, *deviates), counts = as_one(group)
    return [weight**2, weight**2 * r, *(weight * z for z in deviates), counts]


def two_sided(z: NDArray) -> NDArray[np.float64]:
    return 2 * ndtr(-np.abs(np.asarray(z, np.float64)))
