"""The paper's definition of a frequent coupled cluster, for every prefix of two rankings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Layers, Module, Search

TOO_SMALL = "below min_genes or min_exons"
UNCOUPLED = "below min_coverage"
TOO_LIGHT = "below min_heaviness in all but fewer than min_datasets"
UNDIRECTED = "directions differ between datasets"
FAILURES = (TOO_SMALL, UNCOUPLED, TOO_LIGHT, UNDIRECTED)
# The mean weight of unrelated nodes.
_CHANCE_WEIGHT = 0.29


def coverage(hosts: NDArray, genes: NDArray, exons: NDArray) -> tuple[float, float]:
    """The share of genes that host one of the exons, and of exons whose host is a gene."""
    links = genes[:, None] == hosts[exons]
    return float(links.any(axis=1).mean()), float(links.any(axis=0).mean())


@dataclass(frozen=True)
class Blocks:
    """A module's weights in some datasets, for each layer as datasets x members x members.

    They are oriented: an edge is negative where it goes against its two ends' signs. The
    members are of different hosts.
    """

    module: Module
    datasets: NDArray[np.int64]
    weights: tuple[NDArray[np.float32], ...]

    @cached_property
    def heaviness(self) -> NDArray[np.float64]:
        """As layers x datasets."""
        return np.array([_mean_edge(np.abs(weights)) for weights in self.weights])

    @property
    def agreement(self) -> NDArray[np.float64]:
        """The same with signs: as large if all edges go with their ends' signs."""
        return np.array([_mean_edge(weights) for weights in self.weights])

    def reordered(self, orders: list[NDArray]) -> "Blocks":
        parts = list(zip(self.module, self.weights, orders, strict=True))
        return Blocks(
            tuple(members[order] for members, _, order in parts),
            self.datasets,
            tuple(weights[:, order[:, None], order] for _, weights, order in parts),
        )


def blocks_of(layers: Layers, module: Module, datasets: NDArray) -> Blocks:
    weights = (
        stack.weights(members.nodes, datasets) * np.outer(members.signs, members.signs).astype("f4")
        for stack, members in zip(layers.stacks, module, strict=True)
    )
    return Blocks(module, datasets, tuple(weights))


@dataclass(frozen=True)
class Prefixes:
    """Entry [i, j] is about the top i + 1 genes with the top j + 1 exons. One layer alone has
    one column. `heaviness` and `active` have the datasets first.

    A dataset is active where the set is heavy and no member goes against its sign.
    """

    large: NDArray[np.bool_]
    coupled: NDArray[np.bool_]
    heaviness: NDArray[np.float64]
    active: NDArray[np.bool_]


def prefixes(layers: Layers, blocks: Blocks, search: Search) -> Prefixes:
    heaviness = _crossed([_running_heaviness(weights) for weights in blocks.weights])
    directed = [(np.triu(weights.cumsum(axis=2)) >= 0).all(axis=1) for weights in blocks.weights]
    sizes = [np.arange(1, len(members) + 1) for members in blocks.module]
    large = _crossed([n >= least for n, least in zip(sizes, search.least_sizes, strict=False)])
    coupled = np.ones_like(large)
    if layers.coupled:
        links = np.equal.outer(*layers.hosts_of(blocks.module)).cumsum(axis=0).cumsum(axis=1)
        coupled = links / np.maximum.outer(*sizes) >= search.min_coverage
    active = (heaviness >= search.min_heaviness) & _crossed(directed)
    return Prefixes(large, coupled, heaviness, active)


def active_datasets(layers: Layers, blocks: Blocks, search: Search) -> NDArray[np.int64]:
    return blocks.datasets[prefixes(layers, blocks, search).active[:, -1, -1]]


def best_prefix(layers: Layers, blocks: Blocks, search: Search, grown: bool) -> Module | str:
    """The top of the rankings that is the best cluster, or the condition that left none.

    Of a `grown` module that is the longest. Other rankings go on into noise, of which a heavy
    module can carry several members, so there size is traded against heaviness.
    """
    table = prefixes(layers, blocks, search)
    passing, heavy = np.ones_like(table.large), table.heaviness >= search.min_heaviness
    for met, failure in (
        (table.large, TOO_SMALL),
        (table.coupled, UNCOUPLED),
        (_recurrence(layers, blocks.datasets, heavy) >= search.min_datasets, TOO_LIGHT),
        (_recurrence(layers, blocks.datasets, table.active) >= search.min_datasets, UNDIRECTED),
    ):
        passing &= met
        if not passing.any():
            return failure
    places = np.argwhere(passing)
    worth = np.prod(places + 1, axis=1)
    if not grown:
        excess = np.maximum(table.heaviness[:, passing] - _CHANCE_WEIGHT, 0)
        worth = np.sqrt(places.sum(axis=1)) * (excess.sum(axis=0) - excess.max(axis=0))
    return _top_of(blocks.module, places[np.argmax(worth)])


def maximal_clusters(
    layers: Layers, blocks: Blocks, search: Search
) -> Iterator[tuple[Module, NDArray, float]]:
    """The clusters of top-ranking genes, exons and datasets that no other of them contains, each
    with its datasets and its least heaviness."""
    table = prefixes(layers, blocks, search)
    active = np.logical_and.accumulate(table.active, axis=0) & table.large & table.coupled
    active &= _recurrence(layers, blocks.datasets, active) >= search.min_datasets
    count = active.sum(axis=0)
    # The most datasets among the prefixes that contain each one.
    reach = np.maximum.accumulate(np.maximum.accumulate(count[::-1, ::-1], 0), 1)[::-1, ::-1]
    reach = np.pad(reach, (0, 1))
    for place in np.argwhere(count > np.maximum(reach[1:, :-1], reach[:-1, 1:])):
        heaviness = table.heaviness[: count[*place], *place]
        yield _top_of(blocks.module, place), blocks.datasets[: len(heaviness)], heaviness.min()


def _top_of(module: Module, place: NDArray) -> Module:
    return tuple(members[: last + 1] for members, last in zip(module, place, strict=False))


def _mean_edge(weights: NDArray) -> NDArray[np.float64]:
    size = weights.shape[1]
    return weights.sum(axis=(1, 2), dtype=np.float64) / max(size * (size - 1), 1)


def _running_heaviness(weights: NDArray) -> NDArray[np.float64]:
    totals = np.abs(np.tril(weights)).sum(axis=2, dtype=np.float64).cumsum(axis=1)
    return totals / np.maximum(np.arange(weights.shape[1]).cumsum(), 1)


def _crossed(layers: Sequence[Any]) -> NDArray:
    """The lesser of two layers' values, for each two prefixes along their last axes."""
    first = layers[0][..., :, None]
    return np.minimum(first, layers[1][..., None, :]) if len(layers) > 1 else first


def _recurrence(layers: Layers, datasets: NDArray, active: NDArray) -> NDArray[np.int64]:
    groups = layers.groups[datasets]
    return np.sum([active[groups == group].any(axis=0) for group in set(groups.tolist())], axis=0)
