"""Networks as their factors: a matrix of nodes x samples determines every edge."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks import cosines
from cospex.networks.matrices import FULL_WEIGHT
from cospex.networks.stack import Oriented, Stack, kernel_list
from cospex.networks.weights import Moments, Values, weight_bands


@dataclass(frozen=True)
class Factors:
    """One dataset's network of one layer, with a row for each of its `nodes`.

    `values` and `moments` give the weights. The cosine of two `whitened` rows is their
    similarity, and `neighbours` lists the rows most similar to each.
    """

    nodes: NDArray[np.int32]
    signed: bool
    values: Values
    moments: Moments
    whitened: NDArray[np.float32]
    dimension: float
    neighbours: NDArray[np.int32]

    @cached_property
    def siblings(self) -> NDArray[np.int32]:
        return cosines.sibling_rows(self.values.hosts)


class FactorStack(Stack):
    def __init__(self, networks: Sequence[Factors], hosts: NDArray) -> None:
        super().__init__([network.nodes for network in networks], hosts, networks[0].signed)
        self._networks = networks
        self.dimensions = np.array([network.dimension for network in networks])
        self._whitened = kernel_list(network.whitened for network in networks)
        widest = max(network.whitened.shape[1] for network in networks)
        self._masks = np.ones((len(networks), widest), np.float32)
        # What a pass over a dataset's rows needs. Relabelled stacks share it.
        self._passes: dict[int, tuple[NDArray, ...]] = {}

    def _bands(self, dataset: int, rows: NDArray) -> Iterator[tuple[int, NDArray[np.float32]]]:
        network = self._networks[dataset]
        for first, band in weight_bands(network.values, network.moments, rows):
            yield first, band if self.signed else np.maximum(band, 0)

    def _block(self, dataset: int, rows: NDArray) -> NDArray[np.float32]:
        upper = np.zeros((len(rows), len(rows)), np.float32)
        for first, band in self._bands(dataset, rows):
            upper[first : first + len(band), first:] = band
        return upper + upper.T

    def matrix(self, dataset: int, nodes: NDArray) -> NDArray[np.uint8]:
        square = np.zeros((len(nodes), len(nodes)), np.uint8)
        for first, band in self._bands(dataset, self.rows[dataset, nodes]):
            stored = np.rint(np.abs(band) * FULL_WEIGHT).astype(np.uint8)
            square[first : first + len(band), first:] = stored
            square[first:, first : first + len(band)] += stored.T
        return square

    def coherence(self, members: Oriented) -> NDArray[np.float64]:
        signs = members.signed_weights
        return cosines.mean_cosines(self._whitened, self._masks, self.rows, members.nodes, signs)

    def coherences(self, dataset: int, sets: NDArray, signs: NDArray) -> NDArray[np.float64]:
        """The `coherence` of many sets of one dataset's rows, with these signs and no mask."""
        return cosines.mean_cosines_of_sets(self.whitened(dataset), sets, signs.astype("f4"))

    def loadings(self, dataset: int, members: Oriented) -> NDArray[np.uint16]:
        if dataset not in self._passes:
            network, mask = self._networks[dataset], self._masks[dataset]
            unit = np.lib.stride_tricks.as_strided(network.whitened, writeable=False)
            self._passes[dataset] = unit, mask, cosines.byte_columns(unit, mask), network.siblings
        return cosines.cosine_levels(
            *self._passes[dataset], self.rows[dataset], members.nodes, members.signed_weights
        )

    def resampled(self, kept: Sequence[NDArray[np.bool_]]) -> "FactorStack":
        """Its coherence and loadings are of each dataset's `kept` samples. All else stays."""
        other = copy(self)
        other._masks, other._passes = np.zeros_like(self._masks), {}
        for mask, own in zip(other._masks, kept, strict=True):
            mask[: len(own)] = own
        other.dimensions = self.dimensions * [(own.sum() - 1) / (len(own) - 1) for own in kept]
        return other

    def whitened(self, dataset: int) -> NDArray[np.float32]:
        return self._networks[dataset].whitened

    def edge_sums(self, members: Oriented) -> NDArray[np.float64]:
        """Over the members' edges in every dataset: their number, the sum of their squared
        similarities, and that sum with a minus where an edge goes against its ends' signs."""
        return cosines.edge_sums(self._whitened, self.rows, members.nodes, members.signs)

    def neighbour_edges(self, dataset: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The nodes at the two ends of each edge from a node to one of its neighbours."""
        return _neighbour_edges(self._networks[dataset].neighbours, self.nodes[dataset])

    def shared_neighbours(self, groups: NDArray, most: int) -> tuple[NDArray, NDArray]:
        """The edges from each node to at most so many that it has as neighbours in several
        `groups` of datasets, those of the most groups first."""
        lists = kernel_list(network.neighbours for network in self._networks)
        order = np.argsort(groups, kind="stable")
        return _shared_neighbours(lists, self.rows, self.nodes, order, groups, most)

    def similarities(self, dataset: int, heads: NDArray, tails: NDArray) -> NDArray[np.float32]:
        """Of each of `heads` with its node in `tails`, and 0 where the dataset lacks either."""
        return cosines.edge_cosines(self.whitened(dataset), self.rows[dataset], heads, tails)


@njit(cache=True, nogil=True)
def _neighbour_edges(neighbours: NDArray, nodes: NDArray) -> tuple[NDArray, NDArray]:
    heads, tails = np.empty(neighbours.size, np.int64), np.empty(neighbours.size, np.int64)
    count = 0
    for row in range(len(neighbours)):
        for place in range(neighbours.shape[1]):
            if neighbours[row, place] >= 0:
                heads[count], tails[count] = nodes[row], nodes[np.uint32(neighbours[row, place])]
                count += 1
    return heads[:count], tails[:count]


@njit(cache=True, nogil=True)
def _shared_neighbours(
    lists: Any, rows: NDArray, nodes: NDArray, order: NDArray, groups: NDArray, most: int
) -> tuple[NDArray, NDArray]:
    n_nodes, count = rows.shape[1], 0
    heads, tails = np.empty(n_nodes * most, np.int64), np.empty(n_nodes * most, np.int64)
    # For each neighbour: the last node and group that listed it, and how many groups did.
    listers, votes = np.full(n_nodes, -1), np.zeros(n_nodes, np.int32)
    shared = np.empty(n_nodes, np.int64)
    for node in range(n_nodes):
        first, found, top = node * len(groups), 0, 2
        for k in order:
            if rows[k, node] >= 0:
                for row in lists[k][rows[k, node]]:
                    if row >= 0 and listers[nodes[k, row]] != first + groups[k]:
                        other = nodes[k, row]
                        votes[other] = votes[other] + 1 if listers[other] >= first else 1
                        listers[other], shared[found] = first + groups[k], other
                        found, top = found + (votes[other] == 2), max(top, votes[other])
        end = count + most
        for wanted in range(top, 1, -1):
            for other in shared[:found]:
                if votes[other] == wanted and count < end:
                    heads[count], tails[count] = node, other
                    count += 1
    return heads[:count], tails[:count]
