"""The paper's non-uniform edge sampling, which thins light edges and keeps their total weight."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.weights import FULL_WEIGHT

_BAND = 256


@dataclass(frozen=True)
class Sampling:
    """A weight a below `threshold` is kept with probability `rate` (a / threshold)^`power`."""

    threshold: float
    power: float
    rate: float


def sampled_rows(
    weights: NDArray[np.uint8], sampling: Sampling, seed: int, dataset: str, layer: str
) -> Iterator[NDArray[np.uint8]]:
    """The sampled matrix, a band of rows at a time. Each dataset and layer has its own draws."""
    weight = np.arange(FULL_WEIGHT + 1) / FULL_WEIGHT
    light = weight < sampling.threshold
    chance = np.where(light, sampling.rate * (weight / sampling.threshold) ** sampling.power, 1)
    raised = np.minimum(weight / np.maximum(chance, 1e-300), sampling.threshold)
    kept = np.rint(np.where(light, raised, weight) * FULL_WEIGHT).astype(np.uint8)
    salt = np.random.default_rng([seed, *f"{dataset}.{layer}".encode()]).integers(
        2**64, dtype=np.uint64
    )
    for first in range(0, len(weights), _BAND):
        yield _sample_band(weights[first : first + _BAND], first, chance, kept, salt)


@njit(cache=True, nogil=True)
def _sample_band(
    band: NDArray, first: int, chance: NDArray, kept: NDArray, salt: np.uint64
) -> NDArray:
    sampled = np.zeros(band.shape, np.uint8)
    for row in range(band.shape[0]):
        for j in range(band.shape[1]):
            # A hash of the pair (SplitMix64) gives both halves of the matrix the same draw.
            pair = min(first + row, j) * band.shape[1] + max(first + row, j)
            bits = salt + np.uint64(pair) * np.uint64(0x9E3779B97F4A7C15)
            bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            if (bits >> np.uint64(11)) * 2.0**-53 < chance[band[row, j]]:
                sampled[row, j] = kept[band[row, j]]
    return sampled
