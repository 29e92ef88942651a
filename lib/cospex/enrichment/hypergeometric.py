"""The one enrichment test: one-sided hypergeometric within strata, then Benjamini-Hochberg."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaln

from cospex.stats.fdr import benjamini_hochberg


@dataclass(frozen=True)
class Hits:
    """An entry for each pair of a set, which is a row of the tested array, and a term."""

    sets: NDArray[np.intp]
    terms: NDArray[np.intp]
    overlaps: NDArray[np.intp]
    p_values: NDArray[np.float64]

    def where(self, kept: NDArray) -> "Hits":
        return Hits(self.sets[kept], self.terms[kept], self.overlaps[kept], self.p_values[kept])


class EnrichmentTest:
    """Tests many sets of one size at once. `membership` is the universe's nodes × terms.

    A p-value is the exact chance of an overlap as large, if each member were any node of its
    stratum. Without `strata` there is one, and this is the plain hypergeometric test.
    """

    def __init__(
        self,
        membership: csr_array,
        max_q: float,
        min_overlap: int,
        strata: NDArray[np.intp] | None = None,
    ) -> None:
        self.membership = membership.astype(bool).astype(np.int32)
        self.max_q = max_q
        self.min_overlap = min_overlap
        self.universe, self.n_terms = membership.shape
        self.term_sizes = self.membership.sum(axis=0)
        self.strata = np.zeros(self.universe, np.intp) if strata is None else strata
        self._stratum_sizes = np.bincount(self.strata)
        in_stratum = csr_array(self.strata == np.arange(len(self._stratum_sizes))[:, np.newaxis])
        # Terms with the same count of nodes in each stratum share a distribution.
        profiles, profile_of = np.unique(
            (in_stratum @ self.membership).toarray().T, axis=0, return_inverse=True
        )
        self._profiles = np.ascontiguousarray(profiles, np.intp)
        self._profile_of = profile_of.ravel()
        self._log_factorials = gammaln(np.arange(self.universe + 1) + 1)

    def overlapping(self, sets: NDArray[np.intp]) -> Hits:
        """Every term that shares a node with a row of `sets`, with its p-value."""
        count, size = sets.shape
        rows = csr_array(
            (np.ones(sets.size, np.int32), sets.ravel(), np.arange(count + 1) * size),
            shape=(count, self.universe),
        )
        shared = rows @ self.membership
        owners = np.repeat(np.arange(count), np.diff(shared.indptr))
        drawn = np.zeros((count, len(self._stratum_sizes)), np.intp)
        np.add.at(drawn, (np.arange(count)[:, np.newaxis], self.strata[sets]), 1)
        p_values = _upper_tails(
            owners,
            self._profile_of[shared.indices],
            shared.data,
            drawn,
            self._profiles,
            self._stratum_sizes,
            self._log_factorials,
        )
        return Hits(owners, shared.indices, shared.data, p_values)

    def enriched(self, sets: NDArray[np.intp]) -> Hits:
        """The terms with q < `max_q` and at least `min_overlap` of a set's nodes."""
        return self.enriched_together([sets])[0]

    def enriched_together(self, parts: Sequence[NDArray[np.intp]]) -> list[Hits]:
        """The same, with one correction for the sets that have the same row in all `parts`."""
        found = [hits.where(hits.p_values < self.max_q) for hits in map(self.overlapping, parts)]
        tests = self.n_terms * len(parts)
        # Benjamini-Hochberg without a sort: of c candidates, only those below c·max_q/m can pass.
        # Repeating that cut until it removes nothing leaves exactly the terms that do.
        while True:
            candidates = np.bincount(np.concatenate([hits.sets for hits in found]))
            passing = [hits.p_values * tests < self.max_q * candidates[hits.sets] for hits in found]
            if all(kept.all() for kept in passing):
                return [hits.where(hits.overlaps >= self.min_overlap) for hits in found]
            found = [hits.where(kept) for hits, kept in zip(found, passing, strict=True)]

    def p_values(self, nodes: NDArray[np.intp]) -> NDArray[np.float64]:
        """One set's p-value for every term."""
        found = self.overlapping(nodes[np.newaxis])
        p_values = np.ones(self.n_terms)
        p_values[found.terms] = found.p_values
        return p_values

    def q_values(self, *sets: NDArray[np.intp]) -> NDArray[np.float64]:
        """The q-value of every term in each set in turn, corrected together."""
        return benjamini_hochberg(np.concatenate([self.p_values(nodes) for nodes in sets]))


@njit(cache=True)
def _upper_tails(
    owners: NDArray[np.intp],
    profile_of: NDArray[np.intp],
    overlaps: NDArray[np.int32],
    drawn: NDArray[np.intp],
    profiles: NDArray[np.intp],
    sizes: NDArray[np.intp],
    log_factorials: NDArray[np.float64],
) -> NDArray[np.float64]:
    """P(overlap ≥ the one found) of each entry. `drawn` is sets × strata, and `owners` ascends."""
    p_values = np.empty(len(owners))
    if not len(owners):
        return p_values
    tails = np.empty((len(profiles), drawn[0].sum() + 1))
    # Matched random sets have the same strata, so a tail is kept until those change.
    computed_for = np.full(len(profiles), -1)
    current = owners[0]
    for entry, owner in enumerate(owners):
        if entry and owner != owners[entry - 1]:
            for stratum in range(len(sizes)):
                if drawn[owner, stratum] != drawn[current, stratum]:
                    current = owner
        profile = profile_of[entry]
        if computed_for[profile] != current:
            _fill_tail(tails[profile], drawn[owner], profiles[profile], sizes, log_factorials)
            computed_for[profile] = current
        p_values[entry] = min(tails[profile, overlaps[entry]], 1.0)
    return p_values


@njit(cache=True)
def _fill_tail(
    mass: NDArray[np.float64],
    drawn: NDArray[np.intp],
    marked: NDArray[np.intp],
    sizes: NDArray[np.intp],
    log_factorials: NDArray[np.float64],
) -> None:
    """Convolve the strata's hypergeometric distributions in `mass`, and sum it from the top."""
    mass[0], top = 1.0, 0
    before = np.empty(len(mass))
    for stratum, size in enumerate(sizes):
        taken, inside = drawn[stratum], marked[stratum]
        most = min(taken, inside)
        if not most:
            continue
        outside = size - inside
        shared = log_factorials[inside] + log_factorials[outside] - log_factorials[size]
        shared += log_factorials[taken] + log_factorials[size - taken]
        for total in range(top + 1):
            before[total] = mass[total]
        mass[: top + most + 1] = 0.0
        for hits in range(max(taken - outside, 0), most + 1):
            misses = taken - hits
            ways = log_factorials[hits] + log_factorials[inside - hits]
            ways += log_factorials[misses] + log_factorials[outside - misses]
            chance, shifted = np.exp(shared - ways), mass[hits:]
            for total in range(top + 1):
                shifted[total] += chance * before[total]
        top += most
    for total in range(top - 1, -1, -1):
        mass[total] += mass[total + 1]
