"""How transcription factors and splicing factors are joined in a protein network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.enrichment.outcome import Match
from cospex.enrichment.reference import match_ids
from cospex.readers.references.gene_sets import Term, incidence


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

    @property
    def edges(self) -> list[tuple[str, str]]:
        pairs = zip(*self.adjacency.nonzero(), strict=True)
        return [(self.proteins[one], self.proteins[other]) for one, other in pairs if one < other]

    def interact(self, first: str, second: str) -> bool:
        return self.row[second] in self._partners(self.row[first])

    def mediators(self, first: str, second: str) -> list[str]:
        """The partners that two proteins share, those with the fewest partners first."""
        shared = np.intersect1d(self._partners(self.row[first]), self._partners(self.row[second]))
        ranked = shared[np.argsort(self.degrees[shared], kind="stable")]
        return [self.proteins[row] for row in ranked]

    def links(self, firsts: Sequence[str], seconds: Sequence[str]) -> Links:
        """A path is the better the fewer partners its mediator has, and a direct edge is best.

        Its p-value is the chance of one as good in a random network with the same degrees. That
        misses a hub whose partners are mostly these very proteins, so the p-value is also at least
        the share of the other pairs that the same mediator joins.
        """
        rows, columns = (
            np.array([self.row[name] for name in names], np.intp) for names in (firsts, seconds)
        )
        by_degree = np.argsort(self.degrees, kind="stable")
        first_partners = self.adjacency[rows][:, by_degree]
        second_partners = self.adjacency[columns][:, by_degree]
        joined = first_partners.sum(axis=0) * second_partners.sum(axis=0)
        other_pairs = (joined - 1) / max(len(rows) * len(columns) - 1, 1)
        direct = self.adjacency[rows][:, columns].toarray()

        linked = np.zeros(direct.shape, bool)
        p_values = np.ones(direct.shape)
        for place, column in enumerate(columns):
            shared = first_partners.multiply(second_partners[[place]].toarray()).tocsr()
            shared.eliminate_zeros()
            shared.sort_indices()
            mediated = (np.diff(shared.indptr) > 0) & ~direct[:, place]
            best = shared.indices[shared.indptr[:-1][mediated]]
            best_degree, floor = np.zeros(len(rows)), np.zeros(len(rows))
            best_degree[mediated], floor[mediated] = (
                self.degrees[by_degree[best]],
                other_pairs[best],
            )
            found = (mediated | direct[:, place]) & (rows != column)
            chance = self._chance_of_path(rows[found], column, best_degree[found])
            linked[:, place], p_values[found, place] = found, np.maximum(chance, floor[found])
        return Links(linked, p_values)

    def _chance_of_path(
        self, rows: NDArray[np.intp], other: int, max_degree: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """Of a direct edge or a mediator of at most `max_degree` partners, where proteins i and j
        share a Poisson(kᵢ·kⱼ / Σk) number of edges."""
        levels, counts = np.unique(self.degrees, return_counts=True)
        rates = self.degrees[rows] / self.degrees.sum()
        other_rate = self.degrees[other] / self.degrees.sum()
        through_one = np.expm1(-np.outer(rates, levels)) * np.expm1(-other_rate * levels)
        through_one[levels > max_degree[:, np.newaxis]] = 0
        no_mediator = ((1 - through_one) ** counts).prod(axis=1)
        return 1 - np.exp(-rates * self.degrees[other]) * no_mediator

    def _partners(self, row: int) -> NDArray[np.int32]:
        return self.adjacency.indices[self.adjacency.indptr[row] : self.adjacency.indptr[row + 1]]


def match_factors(
    network: ProteinNetwork, source: str, terms: Sequence[Term], min_match_rate: float
) -> Match:
    ours = sorted({factor for term in terms for factor in term.factors})
    found = sum(factor in network.row for factor in ours)
    return match_ids(source, network.proteins, ours, found, min_match_rate)
