"""From values to the paper's edge weights: Fisher's z, standardised within the network."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.networks.leave_one_out import MIN_SHARED_SAMPLES, band_correlation, prepare
from cospex.profiles.stored_rows import Rows

VIRTUAL_SAMPLES = 10
_BAND = 64
# The two moments come from this many pairs, which keeps weights within 0.003. Few samples give z
# heavy tails, and so need more pairs, but each costs less.
_PAIRS_TIMES_SAMPLES, _LEAST_PAIRS = 12_000_000, 400_000


@dataclass(frozen=True)
class Values:
    """Nodes x samples, with NaN where missing. Rows of one of `hosts` share no edge.

    `fitted_terms` is the number of samples that regressing out covariates used up.
    """

    matrix: NDArray[np.float64] | Rows
    hosts: NDArray[np.int32]
    fitted_terms: int = 0


@dataclass(frozen=True)
class Moments:
    """The mean and standard deviation of z over a network's edges."""

    mean: float
    deviation: float


def z_moments(values: Values) -> Moments:
    """Of all pairs or, in a large network, of those within equal random blocks of its nodes.

    Every node then has as many partners, so hubs weigh just as they do in the whole.
    """
    n_nodes = len(values.matrix)
    pairs = max(_PAIRS_TIMES_SAMPLES // max(values.matrix[:0].shape[1], 1), _LEAST_PAIRS)
    order = np.random.default_rng(0).permutation(n_nodes)
    count, total, squares = 0, 0.0, 0.0
    for rows in np.array_split(order, max(n_nodes**2 // (2 * pairs), 1)):
        for _, z, edges in _z_bands(values, rows):
            found = z[edges].astype(np.float64)
            count, total, squares = count + len(found), total + found.sum(), squares + found @ found
    mean = total / max(count, 1)
    return Moments(mean, np.sqrt(max(squares / count - mean**2, 0)) if count > 1 else 0.0)


def weight_bands(
    values: Values, moments: Moments, rows: NDArray
) -> Iterator[tuple[int, NDArray[np.float32]]]:
    """The signed weights among `rows`, above the diagonal: each band's first row and column,
    and the band."""
    scale = np.float32(1 / ((moments.deviation or np.inf) * np.sqrt(VIRTUAL_SAMPLES - 3)))
    for first, z, edges in _z_bands(values, rows):
        yield first, np.tanh((z - np.float32(moments.mean)) * scale) * edges


def _z_bands(values: Values, rows: NDArray) -> Iterator[tuple[int, NDArray, NDArray]]:
    nodes, hosts = prepare(values.matrix[rows]), values.hosts[rows]
    places = np.arange(len(rows))
    for first in range(0, len(rows), _BAND):
        band = slice(first, first + _BAND)
        atanh, shared = band_correlation(nodes, first, min(band.stop, len(rows)))
        shared -= values.fitted_terms
        edges = (shared >= MIN_SHARED_SAMPLES) & (hosts[band, None] != hosts[first:])
        edges &= places[band, None] < places[first:]
        yield first, atanh * np.sqrt(np.maximum(shared - 3, 0)), edges
