"""The paper's definition of a frequent coupled cluster, for one set and for a whole ranking."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Layers, Search, recurrence_excess
from cospex.networks.stack import Stack, subnetworks
from cospex.networks.weights import FULL_WEIGHT

TOO_SMALL = "below min_genes or min_exons"
UNCOUPLED = "below min_coverage"
TOO_LIGHT = "below min_heaviness in all but fewer than min_datasets"


def coverage(hosts: NDArray, genes: NDArray, exons: NDArray) -> tuple[float, float]:
    """The share of genes that host one of the exons, and of exons whose host is a gene."""
    links = genes[:, None] == hosts[exons]
    return float(links.any(axis=1).mean()), float(links.any(axis=0).mean())


def unmet(layers: Layers, genes: NDArray, exons: NDArray, found: NDArray, search: Search) -> str:
    """The first condition that a set with heaviness `found` fails, or "" if it is a cluster."""
    coupled = layers.exons is not None
    if len(genes) < search.min_genes or (coupled and len(exons) < search.min_exons):
        return TOO_SMALL
    if coupled and min(coverage(layers.hosts, genes, exons)) < search.min_coverage:
        return UNCOUPLED
    return TOO_LIGHT if (found >= search.min_heaviness).sum() < search.min_datasets else ""


@dataclass(frozen=True)
class Prefixes:
    """Entry [i, j] is about the top i + 1 genes with the top j + 1 exons.

    `heaviness` has the datasets first. Without exons there is one column.
    """

    heaviness: NDArray[np.float64]
    large: NDArray[np.bool_]
    coupled: NDArray[np.bool_]


def prefixes(
    layers: Layers, genes: NDArray, exons: NDArray, search: Search, datasets: NDArray | None = None
) -> Prefixes:
    n_genes, n_exons = np.arange(1, len(genes) + 1)[:, None], np.arange(1, len(exons) + 1)
    found = _running_heaviness(layers.genes, genes, datasets)[:, :, None]
    large = n_genes >= search.min_genes
    if layers.exons is None:
        return Prefixes(found, large, np.ones_like(large))
    found = np.minimum(found, _running_heaviness(layers.exons, exons, datasets)[:, None, :])
    links = genes[:, None] == layers.hosts[exons]
    hosting = np.logical_or.accumulate(links, axis=1).cumsum(axis=0) / n_genes
    hosted = np.logical_or.accumulate(links, axis=0).cumsum(axis=1) / n_exons
    coupled = np.minimum(hosting, hosted) >= search.min_coverage
    return Prefixes(found, large & (n_exons >= search.min_exons), coupled)


def best_prefix(
    layers: Layers, genes: NDArray, exons: NDArray, search: Search
) -> tuple[NDArray, NDArray] | str:
    """The top of two rankings that is the best cluster, or the condition that left none.

    The longest would be a poor core: a heavy module carries several noise members.
    """
    table = prefixes(layers, genes, exons, search)
    recurrent = (table.heaviness >= search.min_heaviness).sum(axis=0) >= search.min_datasets
    passing = np.ones_like(recurrent)
    for met, failure in (
        (table.large, TOO_SMALL),
        (table.coupled, UNCOUPLED),
        (recurrent, TOO_LIGHT),
    ):
        passing &= met
        if not passing.any():
            return failure
    worth = np.sqrt(np.indices(passing.shape).sum(axis=0)) * recurrence_excess(table.heaviness)
    i, j = np.unravel_index(np.where(passing, worth, -1).argmax(), passing.shape)
    return genes[: i + 1], exons[: j + 1]


def maximal_clusters(
    layers: Layers, genes: NDArray, exons: NDArray, datasets: NDArray, search: Search
) -> list[tuple[NDArray, NDArray, NDArray]]:
    """The clusters of top-ranking genes, exons and datasets that no other of them contains."""
    table = prefixes(layers, genes, exons, search, datasets)
    heavy = np.logical_and.accumulate(table.heaviness >= search.min_heaviness, axis=0)
    recurrence = heavy.sum(axis=0) * (table.large & table.coupled)
    # The highest recurrence among the prefixes that contain each one.
    reach = np.maximum.accumulate(np.maximum.accumulate(recurrence[::-1, ::-1], 0), 1)[::-1, ::-1]
    reach = np.pad(reach, (0, 1))
    larger = np.maximum(reach[1:, :-1], reach[:-1, 1:])
    places = np.argwhere((recurrence >= search.min_datasets) & (recurrence > larger))
    return [(genes[: i + 1], exons[: j + 1], datasets[: recurrence[i, j]]) for i, j in places]


def _running_heaviness(stack: Stack, ranking: NDArray, datasets: NDArray | None) -> NDArray:
    # Sums of whole bytes, so that a set at the threshold gets the verdict of `heaviness`.
    edges = np.rint(np.tril(subnetworks(stack, ranking, datasets)) * FULL_WEIGHT).sum(
        2, dtype=np.int64
    )
    groups = stack.groups[ranking]
    pairs = np.tril(groups[:, None] != groups).sum(axis=1)
    return edges.cumsum(axis=1) / (FULL_WEIGHT * np.maximum(pairs.cumsum(), 1))
