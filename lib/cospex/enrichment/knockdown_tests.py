"""Whether a finding's events are a factor's knockdown targets, and move as those do.

Some events change in most knockdowns, and in one direction. So an event is compared with those that
the other factors' knockdowns change as often, and the same way.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from scipy.special import bdtrc

from cospex.config import Config
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.knockdown_targets import Targets
from cospex.enrichment.reference import Reference, expression_levels
from cospex.enrichment.signed_sets import SignedSet, term_rows
from cospex.enrichment.tables import as_table, best_of_each
from cospex.mining.results import SIGNIFICANT
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import incidence
from cospex.stats.strata import quantile_strata

_LEVELS = 3


class KnockdownTests:
    def __init__(self, targets: Targets, nodes: Nodes, settings: Config) -> None:
        events, columns, signs = targets.pairs.T
        shape = len(nodes.exons), len(targets.terms)
        self._limits = settings["max_q"], settings["min_overlap"]
        self._ids = nodes.exons["id"].to_numpy()
        self._types = pd.factorize(nodes.exons["type"])[0]
        # Matched by gene, a target is all of that gene's events of its type.
        self._reference = Reference.of_events(
            targets.terms,
            incidence(events, columns, shape),
            np.arange(shape[0]),
            covariates=expression_levels(nodes.genes)[nodes.hosts],
            classes=self._types,
            loci=nodes.hosts * (self._types.max() + 1) + self._types,
        )
        self._factors = np.array([term.factors[0] for term in targets.terms])
        self._owners = pd.factorize(self._factors)[0]
        owned = incidence(range(shape[1]), self._owners, (shape[1], self._owners.max() + 1))
        # 0 also where a knockdown changes an event both ways.
        self._signs = csc_array((signs, (events, columns)), shape=shape)
        self._changes = csc_array(self._reference.membership @ owned, dtype=int)
        self._leanings = csc_array(self._signs @ owned.astype(int)).sign()

    def table(self, sets: Sequence[SignedSet]) -> pd.DataFrame:
        """splicing_targets.tsv: each factor's best knockdown."""
        places = [self._reference.places(members.events) for members in sets]
        expected, p_values = self._overlap_tests(places)
        terms, rows = self._reference.terms, []
        for members, own, *tested in zip(sets, places, expected, p_values, strict=True):
            every = pd.DataFrame({"factor": self._factors, "expected": tested[0]})
            best = best_of_each(every.assign(p_value=tested[1]).reset_index())
            holds = self._reference.membership[own].toarray()
            for row in best.to_dict("records"):
                shared = own[holds[:, row["index"]]]
                row |= self._agreement(shared, members, row["index"])
                row |= {"family": members.family, "term": terms[row["index"]].id}
                row |= {"overlap": len(shared), "set_size": len(own)}
                rows.append(row | {"members": ",".join(self._ids[shared])})
        return as_table(rows, "splicing_targets")

    def _overlap_tests(self, places: Sequence[NDArray]) -> tuple[NDArray, NDArray]:
        """Sets × terms: the expected overlaps and the p-values."""
        membership = self._reference.membership
        overlaps = np.array([membership[own].sum(axis=0) for own in places])
        expected, p_values = np.zeros(overlaps.shape), np.ones(overlaps.shape)
        levels = quantile_strata(list(self._reference.covariates.T))
        alike = self._types * _LEVELS + levels * _LEVELS // (levels.max() + 1)
        by_term, changes = membership.tocsc(), self._changes.sum(axis=1)
        for factor in range(self._changes.shape[1]):
            columns = np.flatnonzero(self._owners == factor)
            wanted = np.flatnonzero(overlaps[:, columns].max(axis=1) >= self._limits[1])
            if len(wanted):
                others = changes - self._changes[:, factor].toarray()
                strata = _strata(alike, (2 * np.log2(1 + others)).astype(int))
                test = EnrichmentTest(csr_array(by_term[:, columns]), *self._limits, strata)
                for number in wanted.tolist():
                    found = term_rows(test, places[number])
                    expected[number, columns] = found["expected"]
                    p_values[number, columns] = found["p_value"]
        return expected, p_values

    def _agreement(self, shared: NDArray, members: SignedSet, column: int) -> dict[str, object]:
        """Given the `shared` events, against others of that knockdown with the members' signs."""
        signs = self._signs[:, column].toarray()
        signed = np.flatnonzero(signs)
        shared = shared[signs[shared] != 0]
        own = members.signs[members.events.searchsorted(shared)]
        lead = int(own @ signs[shared])
        agreeing = (len(shared) + abs(lead)) // 2
        found = {"n_signed": len(shared), "n_agreeing": agreeing}
        if not lead:
            return found | {"direction": "", "sign_p_value": 1.0}
        others = self._leanings.sum(axis=1) - self._leanings[:, self._owners[column]].toarray()
        strata = _strata(self._types[signed], np.sign(others[signed]) + 1)
        # Each target once as a rising member and once as a falling one, and whether it then agrees.
        agrees = np.r_[signs[signed], -signs[signed]] == np.sign(lead)
        test = EnrichmentTest(
            csr_array(agrees[:, np.newaxis]),
            *self._limits,
            np.r_[strata, strata + strata.max() + 1],
        )
        p_value = min(
            2 * test.p_values(signed.searchsorted(shared) + len(signed) * (own < 0))[0], 1
        )
        # If all its targets go one way, agreement is no evidence for it, but still a direction.
        clear = bool(min(p_value, 2 * bdtrc(agreeing - 1, len(shared), 0.5)) <= SIGNIFICANT)
        return found | {
            "direction": clear * ("up" if lead > 0 else "down"),
            "sign_p_value": p_value,
        }


def _strata(first: NDArray, second: NDArray) -> NDArray[np.intp]:
    return pd.factorize(first * (second.max() + 1) + second)[0]
