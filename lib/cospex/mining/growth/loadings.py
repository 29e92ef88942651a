"""How every node of a layer stands towards a module, over the datasets that guide it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from cospex.mining import tuning
from cospex.mining.growth.activity import Guides, guides_of
from cospex.mining.model import Layers, Module
from cospex.networks.stack import LEVELS, LOADINGS, Oriented, kernel

_QUANTILES = 2**17
_NORMAL_SCORES = ndtri((np.arange(_QUANTILES) + 0.5) / _QUANTILES).astype(np.float32)


class Standing:
    """`z` is about normal by chance, and large only where datasets agree on a node's sign. It is
    of ranks, so that one dataset alone gives no evidence, however strong its module.

    It and the other sums are 0 for a node that is not `judged`.
    """

    def __init__(self, layers: Layers, layer: int, members: Oriented, guides: Guides) -> None:
        stack, says = layers.stacks[layer], guides.says[layer]
        self._layers, self._stack, self.signed = layers, stack, stack.signed
        self._parts, sums = [], np.zeros((2, stack.n_nodes), np.float32)
        for k, say in zip(guides.datasets.tolist(), says.tolist(), strict=True):
            levels = stack.loadings(k, members)
            scores = _add_ranks(sums, levels, stack.rows[k], say, stack.signed, _NORMAL_SCORES)
            self._parts.append((k, say, levels, scores))
        z, self._scales, self.judged = _scaled(sums, tuning.LEAST_PRESENCE * says.dot(says))
        self.z = centred(layers, z, self.judged)
        self.strength = np.abs(self.z) if self.signed else self.z

    @cached_property
    def unsigned(self) -> NDArray[np.float32]:
        """The same sum of sizes."""
        return self._sum(np.abs(scores) for *_, scores in self._parts)

    @cached_property
    def loading(self) -> NDArray[np.float32]:
        """The same sum of the loadings themselves, in standard deviations."""
        dimensions = self._stack.dimensions
        values = (LOADINGS * np.float32(say * dimensions[k] ** 0.5) for k, say, *_ in self._parts)
        return centred(self._layers, self._sum(values), self.judged)

    def fit(self, members: Oriented) -> tuple[NDArray, float]:
        """Every node's loading as a share of the members' mean, and that mean."""
        own = max(float(self.loading[members.nodes] @ members.signs) / len(members), 0.1)
        return (np.abs(self.loading) if self.signed else self.loading) / own, own

    def oriented(self, nodes: NDArray) -> Oriented:
        return Oriented(nodes, np.where(self.signed & (self.z[nodes] < 0), -1, 1))

    def _sum(self, values: Iterable[NDArray]) -> NDArray[np.float32]:
        totals = np.zeros(len(self.z), np.float32)
        for (k, _, levels, _), of_levels in zip(self._parts, values, strict=True):
            add_levels(totals, of_levels, levels, self._stack.rows[k])
        return totals * self._scales


@dataclass(frozen=True)
class Standings:
    layers: tuple[Standing, ...]
    guides: Guides


def weigh(layers: Layers, module: Module, among: NDArray | None = None) -> Standings:
    """`among` limits the datasets that may guide."""
    guides = guides_of(layers, module, among)
    standings = (Standing(layers, layer, own, guides) for layer, own in enumerate(module))
    return Standings(tuple(standings), guides)


def centred(layers: Layers, values: NDArray, judged: NDArray) -> NDArray[np.float32]:
    """Depth and normalisation move all genes of like expression together, in every dataset and
    in every scramble. Left in, that is the largest module of any real study."""
    if layers.coupled:
        return values
    return _less_means(values, judged, layers.pair_strata, layers.by_stratum, layers.stratum_sizes)


def module_of(layers: Layers, standings: Standings, pairs: NDArray) -> Module:
    parts = zip(standings.layers, layers.nodes_of(pairs), strict=True)
    return tuple(standing.oriented(nodes) for standing, nodes in parts)


@kernel
def add_levels(totals: NDArray, values: NDArray, levels: NDArray, rows: NDArray) -> None:
    """Add to each node the value of its level in a dataset, where it is that one of `rows`."""
    last = np.uint32(len(levels) - 1)
    for node in range(len(rows)):
        totals[node] += values[levels[min(np.uint32(rows[node]), last)]]


@kernel
def level_counts(levels: NDArray) -> NDArray:
    counts = np.zeros(LEVELS + 1, np.int32)
    for row in range(len(levels)):
        counts[levels[row]] += 1
    return counts


@kernel
def _less_means(
    values: NDArray, judged: NDArray, strata: NDArray, by_stratum: NDArray, sizes: NDArray
) -> NDArray:
    # With one stratum there is no level to remove, and a module may fill much of it.
    if sizes.max() == len(values):
        return values
    means, left, first = np.zeros(len(sizes), np.float32), np.empty_like(values), 0
    for stratum, size in enumerate(sizes):
        nodes, total, count = by_stratum[first : first + size], np.float32(0), 0
        for place in range(size):
            total, count = total + values[nodes[place]], count + judged[nodes[place]]
        means[stratum], first = total / max(count, 1), first + size
    for node in range(len(values)):
        left[node] = (values[node] - means[strata[node]]) * judged[node]
    return left


@kernel
def _add_ranks(
    sums: NDArray, levels: NDArray, rows: NDArray, say: float, signed: bool, normal: NDArray
) -> NDArray:
    """Add one dataset's normal scores and squared say, and return each level's score. With
    `signed`, the ranks are those of the sizes."""
    counts, scores, below = level_counts(levels), np.zeros(LEVELS + 1, np.float32), 0
    step = len(normal) / (2 * max((len(levels) - 1) * (1 + signed), 1))
    for level in range(LEVELS):
        count = counts[level] + signed * counts[LEVELS - 1 - level]
        scores[level] = say * normal[min(int((2 * below + count) * step), len(normal) - 1)]
        below += count
    add_levels(sums[0], scores, levels, rows)
    squares, square = sums[1], np.float32(say * say)
    for node in range(len(rows)):
        squares[node] += square * np.float32(rows[node] >= 0)
    return scores


@kernel
def _scaled(sums: NDArray, least: float) -> tuple[NDArray, NDArray, NDArray]:
    z, scales, judged = sums[0], sums[1], np.empty(sums.shape[1], np.bool_)
    # Of two equal datasets, one is not enough.
    bar = np.float32(least * 1.001)
    for node in range(len(z)):
        judged[node] = scales[node] > bar
    for node in range(len(z)):
        scales[node] = np.float32(scales[node] > bar) / np.sqrt(max(scales[node], bar))
    for node in range(len(z)):
        z[node] *= scales[node]
    return z, scales, judged
