"""The one enrichment test: one-sided hypergeometric, Benjamini-Hochberg over the terms."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.stats import hypergeom
from statsmodels.stats.multitest import fdrcorrection


@dataclass(frozen=True)
class Hits:
    """An entry for each term that is enriched in a set."""

    sets: NDArray[np.intp]
    terms: NDArray[np.intp]
    overlaps: NDArray[np.intp]
    p_values: NDArray[np.float64]


class EnrichmentTest:
    """Tests many sets of one size at once. `membership` is the universe's nodes × terms."""

    def __init__(self, membership: csr_array, max_q: float, min_overlap: int) -> None:
        self.membership = membership.astype(bool).astype(np.int32)
        self.max_q = max_q
        self.min_overlap = min_overlap
        self.universe, self.n_terms = membership.shape
        self.term_sizes = self.membership.sum(axis=0)
        self._sizes, self._size_class = np.unique(self.term_sizes, return_inverse=True)
        self._tails = lru_cache(maxsize=128)(self._tail_table)

    def overlapping(self, sets: NDArray[np.intp]) -> Hits:
        """Every term that shares a node with a row of `sets`, with its p-value."""
        count, size = sets.shape
        rows = csr_array(
            (np.ones(sets.size, np.int32), sets.ravel(), np.arange(count + 1) * size),
            shape=(count, self.universe),
        )
        shared = rows @ self.membership
        owners = np.repeat(np.arange(count), np.diff(shared.indptr))
        p_values = self._tails(size)[shared.data, self._size_class[shared.indices]]
        return Hits(owners, shared.indices, shared.data, p_values)

    def enriched(self, sets: NDArray[np.intp]) -> Hits:
        """The terms with q < `max_q` and at least `min_overlap` of a set's nodes."""
        found = self.overlapping(sets)
        # Benjamini-Hochberg without a sort: of c candidates, only those below c·max_q/m can pass.
        # Repeating that cut until it removes nothing leaves exactly the terms that do.
        kept = np.flatnonzero(found.p_values < self.max_q)
        while True:
            owners = found.sets[kept]
            candidates = np.bincount(owners)[owners]
            passing = found.p_values[kept] * self.n_terms < self.max_q * candidates
            if passing.all():
                break
            kept = kept[passing]
        kept = kept[found.overlaps[kept] >= self.min_overlap]
        return Hits(found.sets[kept], found.terms[kept], found.overlaps[kept], found.p_values[kept])

    def q_values(self, nodes: NDArray[np.intp]) -> NDArray[np.float64]:
        """One set's q-value for every term."""
        found = self.overlapping(nodes[np.newaxis])
        p_values = np.ones(self.n_terms)
        p_values[found.terms] = found.p_values
        return fdrcorrection(p_values)[1]

    def _tail_table(self, size: int) -> NDArray[np.float64]:
        """P(overlap ≥ k) for a set of `size`, as k × distinct term sizes."""
        overlaps = np.arange(min(size, self._sizes.max(initial=0)) + 1)[:, np.newaxis]
        mass = np.exp(hypergeom.logpmf(overlaps, self.universe, self._sizes, size))
        return np.minimum(np.cumsum(mass[::-1], axis=0)[::-1], 1)
