"""One layer's networks in all datasets, addressed by the study's node numbers.

Every reader of edges goes through a `Stack`, and none knows how they are stored.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numba import njit
from numba.typed import List
from numpy.typing import NDArray

# A loading is one of so many levels, from -1 to 1, and a further level stands for no node.
LEVELS = ABSENT = 1024
LOADINGS = np.append((np.arange(LEVELS) + 0.5) * 2 / LEVELS - 1, 0).astype(np.float32)

kernel: Any = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@dataclass(frozen=True)
class Oriented:
    """A set of nodes, each with +1 or -1 for the way in which it follows the others.

    `weights` say how much each counts in the set's direction. A union has none.
    """

    nodes: NDArray[np.int64]
    signs: NDArray[np.int64]
    weights: NDArray[np.floating] | None = None

    @property
    def signed_weights(self) -> NDArray[np.float32]:
        return (self.signs if self.weights is None else self.signs * self.weights).astype("f4")

    def __len__(self) -> int:
        return len(self.nodes)

    def __add__(self, other: "Oriented") -> "Oriented":
        return Oriented(np.append(self.nodes, other.nodes), np.append(self.signs, other.signs))

    def __getitem__(self, places: NDArray | slice) -> "Oriented":
        weights = None if self.weights is None else self.weights[places]
        return Oriented(self.nodes[places], self.signs[places], weights)


def aligned(nodes: NDArray) -> Oriented:
    """The nodes, all with one direction."""
    return Oriented(np.asarray(nodes, np.int64), np.ones(len(nodes), np.int64))


def kernel_list(arrays: Iterable[NDArray]) -> Any:
    """The arrays as a list that compiled code can take. None is copied."""
    items = None
    for array in arrays:
        view = array.view()
        view.flags.writeable = False  # as a mapped file is, so that kernels meet one type
        items = _appended(items, view)
    return items


# A typed list's own methods are compiled anew in every process; this is cached.
@njit(cache=True)
def _appended(items: Any, item: NDArray) -> Any:
    if items is None:
        first = List()
        first.append(item)
        return first
    items.append(item)
    return items


class Stack(ABC):
    """Row i of dataset k's network is node `nodes[k, i]`, and node v is its row `rows[k, v]`,
    or -1 if absent. Nodes of one of `hosts` share no edge; a gene is its own host.

    Unless the stack is `signed`, nodes that oppose each other have no edge. Beside the weights,
    each network has a *similarity* of nodes for the search, whose variance by chance is one
    over its entry in `dimensions`.
    """

    dimensions: NDArray[np.float64]

    def __init__(self, present: Sequence[NDArray], hosts: NDArray, signed: bool) -> None:
        self.hosts, self.signed = np.array(hosts, np.int32), signed
        self.nodes = np.zeros((len(present), len(hosts)), np.uint32)
        self.rows = np.full(self.nodes.shape, -1, np.int32)
        for k, nodes in enumerate(present):
            self.nodes[k, : len(nodes)] = nodes
            self.rows[k, nodes] = np.arange(len(nodes))

    @property
    def n_datasets(self) -> int:
        return self.rows.shape[0]

    @property
    def n_nodes(self) -> int:
        return self.rows.shape[1]

    def relabelled(self, labels: Iterable[NDArray]) -> Self:
        """The stack in which dataset k calls node v `labels[k][v]`. Only the index is new."""
        other = copy(self)
        other.rows, other.nodes = np.empty_like(self.rows), np.empty_like(self.nodes)
        for k, names in enumerate(labels):
            other.rows[k, names], other.nodes[k] = self.rows[k], names[self.nodes[k]]
        return other

    def weights(self, members: NDArray, datasets: Iterable[int] | None = None) -> NDArray:
        """The signed weights among `members`, as datasets x members x members. An absent edge
        is 0."""
        chosen = range(self.n_datasets) if datasets is None else list(datasets)
        found = np.zeros((len(chosen), len(members), len(members)), np.float32)
        for block, k in zip(found, chosen, strict=True):
            rows = self.rows[k, members]
            if len(present := np.flatnonzero(rows >= 0)) == len(rows):
                block[:] = self._block(k, rows)
            else:
                block[np.ix_(present, present)] = self._block(k, rows[present])
        return found

    def partners(self, members: NDArray) -> NDArray[np.bool_]:
        """Which pairs of `members` can have an edge."""
        return self.hosts[members][:, None] != self.hosts[members]

    def heaviness(self, members: NDArray, datasets: Iterable[int] | None = None) -> NDArray:
        """The mean size of a set's edges in each dataset. Pairs of one host are left out."""
        totals = np.abs(self.weights(members, datasets)).sum(axis=(1, 2), dtype=np.float64)
        return totals / max(self.partners(members).sum(), 1)

    def oriented(self, members: NDArray) -> Oriented:
        """With the signs that they have in the dataset where they are heaviest."""
        if not self.signed or len(members) < 2:
            return aligned(members)
        weights = self.weights(members)
        leading = np.linalg.eigh(weights[np.abs(weights).sum(axis=(1, 2)).argmax()])[1][:, -1]
        return Oriented(members, np.where(leading * leading[0] < 0, -1, 1))

    @abstractmethod
    def _block(self, dataset: int, rows: NDArray) -> NDArray[np.float32]:
        """The signed weights among some of a dataset's rows."""

    @abstractmethod
    def matrix(self, dataset: int, nodes: NDArray) -> NDArray[np.uint8]:
        """The weights' sizes times 255, among many nodes that the dataset has."""

    @abstractmethod
    def coherence(self, members: Oriented) -> NDArray[np.float64]:
        """Two rows over the datasets: the mean oriented similarity of the members, and how many
        there are. Unequal weights count as fewer members."""

    @abstractmethod
    def loadings(self, dataset: int, members: Oriented) -> NDArray[np.uint16]:
        """How each of a dataset's rows follows the members of other hosts, as its place in
        `LOADINGS`. One more at the end, for row -1, is `ABSENT`."""
