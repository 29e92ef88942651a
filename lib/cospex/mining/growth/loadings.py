"""How every node of a layer stands towards a module, over the datasets that guide it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import ndtri

from cospex.mining import tuning
from cospex.mining.growth.activity import Guides, guides_of
from cospex.mining.model import Layers, Module
from cospex.networks.stack import Oriented, Stack

_BINS = 2048
_QUANTILES = 2**17
_NORMAL_SCORES = ndtri((np.arange(_QUANTILES) + 0.5) / _QUANTILES).astype(np.float32)


@dataclass(frozen=True)
class Standing:
    """`z` is about normal by chance, and large only where datasets agree on a node's sign.
    `unsigned` is the same sum of sizes. Both are of ranks, so that one dataset alone gives no
    evidence, however strong its module.

    `loading` is the same sum of the loadings themselves, in standard deviations. All three are 0
    for a node that is not `judged`.
    """

    z: NDArray[np.float32]
    unsigned: NDArray[np.float32]
    loading: NDArray[np.float32]
    judged: NDArray[np.bool_]
    signed: bool

    @cached_property
    def strength(self) -> NDArray[np.float32]:
        return np.abs(self.z) if self.signed else self.z

    def fit(self, members: Oriented) -> tuple[NDArray, float]:
        """Every node's loading as a share of the members' mean, and that mean."""
        own = max(float(np.mean(self.loading[members.nodes] * members.signs)), 0.1)
        return (np.abs(self.loading) if self.signed else self.loading) / own, own

    def oriented(self, nodes: NDArray) -> Oriented:
        return Oriented(nodes, np.where(self.signed & (self.z[nodes] < 0), -1, 1))


@dataclass(frozen=True)
class Standings:
    layers: tuple[Standing, ...]
    guides: Guides


def weigh(layers: Layers, module: Module, among: NDArray | None = None) -> Standings:
    """`among` limits the datasets that may guide."""
    guides = guides_of(layers, module, among)
    standings = (
        _standing(stack, members, guides.datasets, says)
        for stack, members, says in zip(layers.stacks, module, guides.says, strict=True)
    )
    return Standings(tuple(_centred(layers, standing) for standing in standings), guides)


def _centred(layers: Layers, standing: Standing) -> Standing:
    z, loading = (centred(layers, own, standing.judged) for own in (standing.z, standing.loading))
    return replace(standing, z=z, loading=loading)


def centred(layers: Layers, values: NDArray, judged: NDArray) -> NDArray[np.float32]:
    """Depth and normalisation move all genes of like expression together, in every dataset and
    in every scramble. Left in, that is the largest module of any real study."""
    # With one stratum there is no level to remove, and a module may fill much of it.
    if layers.coupled or layers.pair_strata.min() == layers.pair_strata.max():
        return values
    return _less_means(values, judged, layers.pair_strata)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _less_means(values: NDArray, judged: NDArray, strata: NDArray) -> NDArray:
    sums, counts = np.zeros((2, strata.max() + 1), np.float32)
    for node in range(len(values)):
        sums[strata[node]] += values[node]
        counts[strata[node]] += judged[node]
    means, left = sums / np.maximum(counts, np.float32(1)), np.empty_like(values)
    for node in range(len(values)):
        left[node] = (values[node] - means[strata[node]]) * judged[node]
    return left


def module_of(layers: Layers, standings: Standings, pairs: NDArray) -> Module:
    parts = zip(standings.layers, layers.nodes_of(pairs), strict=True)
    return tuple(standing.oriented(nodes) for standing, nodes in parts)


def _standing(stack: Stack, members: Oriented, datasets: NDArray, say: NDArray) -> Standing:
    dimensions = stack.dimensions[datasets]
    sums = np.zeros((stack.n_nodes, 4), np.float32)
    for k, weight, dimension in zip(datasets.tolist(), say, dimensions, strict=True):
        loadings = stack.loadings(k, members)
        _add(sums, loadings, stack.nodes[k], weight, dimension, stack.signed, _NORMAL_SCORES)
    return Standing(*_scaled(sums, tuning.LEAST_PRESENCE * say @ say), stack.signed)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _add(
    sums: NDArray,
    loadings: NDArray,
    nodes: NDArray,
    say: float,
    dimension: float,
    signed: bool,
    normal_scores: NDArray,
) -> None:
    """Add one dataset's normal scores. A histogram gives the ranks; with `signed`, of the sizes."""
    bins, counts = np.empty(len(loadings), np.uint16), np.zeros(_BINS, np.int32)
    for row in range(len(loadings)):
        bins[row] = min(max(int((loadings[row] + 1) * np.float32(_BINS / 2)), 0), _BINS - 1)
    for row in range(len(loadings)):
        counts[bins[row]] += 1
    total, below = max(len(loadings) * (1 + signed), 1), 0
    terms = np.zeros((_BINS, 4), np.float32)
    for place in range(_BINS):
        # Mirrored, the loadings' ranks are those of their sizes, with their signs.
        count = counts[place] + signed * counts[_BINS - 1 - place]
        if counts[place]:
            score = say * normal_scores[int((below + count / 2) / total * len(normal_scores))]
            loading = (place + 0.5) * 2 / _BINS - 1
            terms[place, 0], terms[place, 1] = score, abs(score)
            terms[place, 2], terms[place, 3] = say * np.sqrt(dimension) * loading, say * say
        below += count
    for row in range(len(loadings)):
        for column in range(4):
            sums[nodes[row], column] += terms[bins[row], column]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _scaled(sums: NDArray, least: float) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    z, unsigned, loading = np.empty((3, len(sums)), np.float32)
    # Of two equal datasets, one is not enough.
    judged, flat, bar = np.empty(len(sums), np.bool_), sums.ravel(), np.float32(least * 1.001)
    for node in range(len(sums)):
        say = flat[4 * node + 3]
        judged[node], scale = say > bar, np.float32(say > bar) / np.sqrt(max(say, bar))
        z[node], unsigned[node] = flat[4 * node] * scale, flat[4 * node + 1] * scale
        loading[node] = flat[4 * node + 2] * scale
    return z, unsigned, loading, judged
