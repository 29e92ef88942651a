"""Where growth starts: the neighbour edges that have the most evidence of recurring."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.model import Layers, Module, first_seen
from cospex.networks.factors import FactorStack
from cospex.networks.stack import Oriented, Stack

_EDGES_AT_ONCE = 2**15


def ranked_starts(layers: Layers) -> Iterator[Iterator[Module]]:
    """Lists of modules of two pairs, each with the most promising first."""
    heads, tails = np.divmod(_candidate_edges(layers), len(layers.hosts))
    return edge_starts(layers, heads, tails, np.arange(len(layers.groups)))


def edge_starts(
    layers: Layers, heads: NDArray, tails: NDArray, datasets: NDArray
) -> Iterator[Iterator[Module]]:
    """Of the edges from `heads` to `tails`, each pair's best. In one layer, large programmes and
    the continuum fill that list, so a second has the edges that stand out among their ends'."""
    ends = list(zip(layers.stacks, layers.nodes_of(heads), layers.nodes_of(tails), strict=True))
    promise, signs = np.zeros(len(heads), np.float32), np.ones((len(ends), len(heads)), np.int8)
    for first in range(0, len(heads), _EDGES_AT_ONCE):
        some = slice(first, first + _EDGES_AT_ONCE)
        z = [[_edge_z(stack, k, a[some], b[some]) for k in datasets] for stack, a, b in ends]
        promise[some], signs[:, some] = edge_promise(layers, np.array(z), datasets)

    def starts(merit: NDArray) -> Iterator[Module]:
        order = np.argsort(-merit, kind="stable")[: np.count_nonzero(merit)]
        both_ends = np.column_stack([heads[order], tails[order]]).ravel()
        for edge in order[np.unique(first_seen(both_ends) // 2)]:
            yield tuple(
                Oriented(np.array([head[edge], tail[edge]]), np.array([1, sign[edge]]))
                for (_, head, tail), sign in zip(ends, signs, strict=True)
            )

    yield starts(promise)
    if promise.any() and not layers.coupled:
        sums = np.bincount(np.concatenate([heads, tails]), np.tile(promise, 2))
        whole = sums + np.median(sums[sums > 0])
        yield starts(promise / (whole[heads] * whole[tails]) ** tuning.HUB_POWER)


def edge_promise(layers: Layers, z: NDArray, datasets: NDArray) -> tuple[NDArray, NDArray]:
    """Each edge's evidence, 0 unless two groups give some, and its sign in each layer.

    `z` is layers x `datasets` x edges. The weaker layer counts, and the best group as the second.
    """
    signed = np.array([stack.signed for stack in layers.stacks])[:, None]
    best_dataset = np.where(signed[:, None], np.abs(z), z).min(axis=0).argmax(axis=0)
    opposed = signed & (z[:, best_dataset, np.arange(z.shape[2])] < 0)
    signs = np.where(opposed, -1, 1).astype(np.int8)
    evidence = np.maximum((z * signs[:, None]).min(axis=0) - tuning.EDGE_FLOOR, 0) ** 2
    total, best, second = np.zeros((3, z.shape[2]), np.float32)
    for group in np.unique(layers.groups[datasets]):
        own = evidence[layers.groups[datasets] == group].max(axis=0)
        total, best, second = total + own, np.maximum(best, own), np.clip(own, second, best)
    return (total - best + second) * (second > 0), signs


def similarity_z(similarities: NDArray, dimension: NDArray | float) -> NDArray[np.float32]:
    """About normal by chance, also with few samples, where a cosine near 1 is rare."""
    surprise = -np.log(np.maximum(1 - similarities**2, np.float32(1e-3)))
    return np.copysign(np.sqrt(np.float32(np.maximum(dimension - 1.5, 1)) * surprise), similarities)


def _edge_z(stack: Stack, dataset: int, heads: NDArray, tails: NDArray) -> NDArray:
    found = cast(FactorStack, stack).similarities(dataset, heads, tails)
    return similarity_z(found, stack.dimensions[dataset])


def _candidate_edges(layers: Layers) -> NDArray[np.int64]:
    """Neighbour edges whose hosts correlate there too or, in one layer, that two groups list.

    Each is its lower pair times the number of pairs, plus its higher.
    """
    stacks, n_pairs, found = cast(Sequence[FactorStack], layers.stacks), len(layers.hosts), []
    if not layers.coupled:
        heads, tails = stacks[0].shared_neighbours(layers.groups, tuning.CANDIDATES_A_PAIR)
        return _distinct(np.minimum(heads, tails) * n_pairs + np.maximum(heads, tails))
    bounds = np.array([tuning.LEAST_OFFERS, tuning.CANDIDATES_A_PAIR]) / len(layers.groups)
    most = int(np.clip(tuning.OFFERS_A_PAIR, *bounds) * n_pairs)
    for k in range(len(layers.groups)):
        heads, tails = stacks[1].neighbour_edges(k)
        likeness = stacks[0].similarities(k, layers.hosts.take(heads), layers.hosts.take(tails))
        z = similarity_z(
            np.abs(likeness) if stacks[0].signed else likeness, stacks[0].dimensions[k]
        )
        kept = np.flatnonzero(z > tuning.HOST_Z)
        if len(kept) > most:
            kept = kept[z[kept] > np.partition(z[kept], -most - 1)[-most - 1]]
        heads, tails = heads[kept], tails[kept]
        found.append(np.minimum(heads, tails) * n_pairs + np.maximum(heads, tails))
    return _distinct(np.concatenate(found))


def _distinct(values: NDArray) -> NDArray:
    ordered = np.sort(values)
    return ordered[np.diff(ordered, prepend=-1) > 0]
