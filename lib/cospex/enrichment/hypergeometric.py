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
        self.membership = membership if membership.dtype == bool else membership != 0
        self.max_q = max_q
        self.min_overlap = min_overlap
        self.universe, self.n_terms = membership.shape
        self.term_sizes = self.membership.sum(axis=0)
        self.strata = np.zeros(self.universe, np.intp) if strata is None else strata
        self._stratum_sizes = np.bincount(self.strata)
        in_stratum = csr_array(
            (np.ones(self.universe, np.int32), (self.strata, np.arange(self.universe)))
        )
        # Terms with the same count of nodes in each stratum share a distribution.
        profiles, profile_of = np.unique(
            (in_stratum @ self.membership).toarray().T, axis=0, return_inverse=True
        )
        self._profiles = np.ascontiguousarray(profiles, np.intp)
        self._profile_of = profile_of.ravel()
        self._log_factorials = gammaln(np.arange(self.universe + 1) + 1)

    def overlapping(self, sets: NDArray[np.intp], below: float = np.inf) -> Hits:
        """Every term that shares a node with a row of `sets`, and has a p-value `below` this."""
        found = _overlaps(
            np.array(sets, np.intp, order="C"),
            self.strata,
            self.membership.indptr,
            self.membership.indices,
            self._profile_of,
            self._profiles,
            self._stratum_sizes,
            self._log_factorials,
            below,
        )
        return Hits(*found)

    def enriched(self, sets: NDArray[np.intp]) -> Hits:
        """The terms with q < `max_q` and at least `min_overlap` of a set's nodes."""
        return self.enriched_together([sets])[0]

    def enriched_together(self, parts: Sequence[NDArray[np.intp]]) -> list[Hits]:
        """The same, with one correction for the sets that have the same row in all `parts`."""
        found = [self.overlapping(sets, self.max_q) for sets in parts]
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

    def chances(self, nodes: NDArray[np.intp]) -> NDArray[np.float64]:
        """For each node of the universe, that of being in a random set like this one."""
        return self._drawn_shares(nodes)[self.strata]

    def expected(self, nodes: NDArray[np.intp]) -> NDArray[np.float64]:
        """The mean overlap of such a set with every term."""
        shares = self._drawn_shares(nodes)
        drawn = np.flatnonzero(shares)
        return (self._profiles[:, drawn] @ shares[drawn])[self._profile_of]

    def _drawn_shares(self, nodes: NDArray[np.intp]) -> NDArray[np.float64]:
        sizes = self._stratum_sizes
        return np.bincount(self.strata[nodes], minlength=len(sizes)) / np.maximum(sizes, 1)

    def q_values(self, *sets: NDArray[np.intp]) -> NDArray[np.float64]:
        """The q-value of every term in each set in turn, corrected together."""
        return benjamini_hochberg(np.concatenate([self.p_values(nodes) for nodes in sets]))


@njit(cache=True)
def _overlaps(
    sets: NDArray[np.intp],
    strata: NDArray[np.intp],
    starts: NDArray,
    terms: NDArray,
    profile_of: NDArray[np.intp],
    profiles: NDArray[np.intp],
    sizes: NDArray[np.intp],
    log_factorials: NDArray[np.float64],
    below: float,
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """The fields of `Hits`. A node's `terms` begin at its entry of `starts`."""
    most = 0
    for nodes in sets:
        most += min((starts[nodes + 1] - starts[nodes]).sum(), len(profile_of))
    found, p_values, count = np.empty((3, most), np.intp), np.empty(most), 0
    shared, met = np.zeros(len(profile_of), np.intp), np.empty(len(profile_of) + 1, np.intp)
    # Matched random sets have the same strata, so a tail is kept until those change.
    tails, known = np.empty((len(profiles), sets.shape[1] + 1)), np.zeros(len(profiles), np.bool_)
    before = np.zeros(len(sizes), np.intp)
    for number, nodes in enumerate(sets):
        drawn, n_met = np.zeros(len(sizes), np.intp), 0
        for node in nodes:
            drawn[strata[node]] += 1
            for term in terms[starts[node] : starts[node + 1]]:
                met[n_met] = term
                n_met += shared[term] == 0
                shared[term] += 1
        if (drawn != before).any():
            known[:], before = False, drawn
        for term in met[:n_met]:
            profile = profile_of[term]
            if not known[profile]:
                _fill_tail(tails[profile], drawn, profiles[profile], sizes, log_factorials)
                known[profile] = True
            p_values[count] = np.minimum(tails[profile, shared[term]], 1.0)
            if p_values[count] < below:
                found[0, count], found[1, count], found[2, count] = number, term, shared[term]
                count += 1
            shared[term] = 0
    return found[0, :count], found[1, :count], found[2, :count], p_values[:count]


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
