"""How transcription factors and splicing factors are joined in a protein network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.readers.references.gene_sets import incidence


@dataclass(frozen=True)
class Links:
    """For each of one list of proteins (rows) and each of another (columns), whether they
    interact directly or through one protein, and the p-value of their best such path."""

    linked: NDArray[np.bool_]
    p_values: NDArray[np.float64]


class ProteinNetwork:
    """An undirected network without loops."""

    def __init__(self, edges: Iterable[tuple[str, str]]) -> None:
        pairs = [(first, second) for first, second in edges if first != second]
        self.proteins = sorted({name for pair in pairs for name in pair})
        self.row = {name: row for row, name in enumerate(self.proteins)}
        one_way = incidence(
            (self.row[first] for first, _ in pairs),
            (self.row[second] for _, second in pairs),
            (len(self.proteins),) * 2,
        )
        self.adjacency: csr_array = one_way + one_way.T
        self.degrees = np.diff(self.adjacency.indptr)

    def interact(self, first: str, second: str) -> bool:
        return self.row[second] in self._partners(self.row[first])

    def mediators(self, first: str, second: str) -> list[str]:
        """The partners that two proteins share, those with the fewest partners first."""
        shared = np.intersect1d(self._partners(self.row[first]), self._partners(self.row[second]))
        ranked = shared[np.argsort(self.degrees[shared], kind="stable")]
        return [self.proteins[row] for row in ranked]

    def links(self, firsts: Sequence[str], seconds: Sequence[str]) -> Links:
        """A path is the better the fewer partners its mediator has, and a direct edge is best.

        Its p-value is the chance of one as good in a random network with the same degrees, where
        proteins i and j share a Poisson(kᵢ·kⱼ / Σk) number of edges. So a path through a hub, or
        between hubs, means little.
        """
        rows = np.array([self.row[name] for name in firsts], np.intp)
        levels, counts = np.unique(self.degrees, return_counts=True)
        total = self.degrees.sum()
        first_reach = -np.expm1(-np.outer(self.degrees[rows], levels) / total)
        neighbours = self.adjacency[rows]
        level_of = np.searchsorted(levels, self.degrees)
        linked = np.zeros((len(firsts), len(seconds)), bool)
        p_values = np.ones(linked.shape)
        for column, second in enumerate(self.row[name] for name in seconds):
            partners = self._partners(second)
            shared = neighbours[:, partners].tocoo()
            best = np.full(len(rows), len(levels))
            np.minimum.at(best, shared.row, level_of[partners[shared.col]])
            direct = np.isin(rows, partners)
            through_one = first_reach * -np.expm1(-levels * self.degrees[second] / total)
            as_good = (np.arange(len(levels)) <= best[:, np.newaxis]) & ~direct[:, np.newaxis]
            # Minus the log of the chance of neither a direct edge nor a mediator as good.
            hazard = self.degrees[rows] * self.degrees[second] / total
            hazard -= (counts * np.log1p(-np.minimum(through_one, 1 - 1e-12)) * as_good).sum(axis=1)
            linked[:, column] = (direct | (best < len(levels))) & (rows != second)
            p_values[:, column] = np.where(linked[:, column], -np.expm1(-hazard), 1)
        return Links(linked, p_values)

    def _partners(self, row: int) -> NDArray[np.int32]:
        return self.adjacency.indices[self.adjacency.indptr[row] : self.adjacency.indptr[row + 1]]
