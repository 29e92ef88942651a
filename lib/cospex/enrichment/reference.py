"""A reference laid over the study's nodes, ready to be tested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.outcome import Match
from cospex.enrichment.regions import overlaps
from cospex.errors import InputError
from cospex.kinds import SPLICING, Kind
from cospex.profiles.study import Nodes
from cospex.readers.references.factor_names import factors_of
from cospex.readers.references.gene_sets import GeneSets, Term, incidence
from cospex.stats.rows import rows_among
from cospex.stats.strata import LEAST_STRATUM, narrow_strata

Tested = Literal["genes", "genes_and_hosts", "exons"]
# Terms that hold this share of the nodes, as motifs and ChIP targets do, lose little in small
# strata, and are moved by a small difference within one.
_LARGE_TERM, _LEAST_FOR_LARGE_TERMS = 0.05, 20


@dataclass(frozen=True)
class Reference:
    """`universe` lists ascending rows of the genes or exons. `membership`, `covariates`,
    `classes` and `loci` have a row for each of those, and `matched` for every gene or exon.

    A node is compared with those of its class and of like covariates. Members of one locus count
    once in a tested set. The files hold `ids` entries, which meet the nodes `by_name` or by place.
    """

    terms: list[Term]
    membership: csr_array
    tested: Tested
    universe: NDArray[np.intp]
    covariates: NDArray[np.float64]
    classes: NDArray[np.intp]
    loci: NDArray[np.intp]
    matched: NDArray[np.bool_]
    ids: int
    by_name: bool = False

    @classmethod
    def of_events(
        cls,
        terms: list[Term],
        membership: csr_array,
        universe: NDArray[np.intp],
        covariates: NDArray[np.float64],
        classes: NDArray[np.intp],
        loci: NDArray[np.intp],
    ) -> "Reference":
        """One that is no row of matches.tsv."""
        none = np.zeros(0, bool)
        return cls(terms, membership, "exons", universe, covariates, classes, loci, none, 0)

    def places(self, rows: NDArray | Sequence[int]) -> NDArray[np.intp]:
        """Of those nodes that are in the universe, ascending, and the first of each locus."""
        places = rows_among(self.universe, np.unique(rows))[0]
        return places[np.sort(np.unique(self.loci[places], return_index=True)[1])]

    @cached_property
    def strata(self) -> NDArray[np.intp]:
        strata = np.zeros(len(self.universe), np.intp)
        for number in np.unique(self.classes):
            rows = np.flatnonzero(self.classes == number)
            within = narrow_strata(
                list(self.covariates[rows].T), least_stratum(self.membership[rows])
            )
            strata[rows] = within * len(strata) + rows[0]
        return np.unique(strata, return_inverse=True)[1]

    @property
    def match(self) -> Match:
        nodes, matched = len(self.matched), int(self.matched.sum())
        rate = _rate(matched, min(self.ids, nodes) if self.by_name else nodes)
        return Match(len(self.terms), self.ids, nodes, matched, rate, len(self.universe))

    def without_empty_terms(self) -> "Reference":
        kept = np.flatnonzero(self.membership.sum(axis=0))
        terms = [self.terms[place] for place in kept]
        return replace(self, terms=terms, membership=self.membership[:, kept])

    def part(self, nodes: Nodes, kind: Kind) -> "Reference":
        """From a whole study's `nodes` to those among which a kind is sought."""
        if self.tested == "exons":
            return self
        numbers = nodes.genes_of(kind)
        kept = np.flatnonzero(numbers[self.universe] >= 0)
        covariates, tested = self.covariates[kept], self.tested
        if kind == SPLICING:
            # A gene of many events is the likelier to host a member, whatever it does.
            events = np.bincount(nodes.hosts)[self.universe[kept]]
            covariates, tested = np.column_stack([covariates, np.log(events)]), "genes_and_hosts"
        return replace(
            self,
            membership=self.membership[kept],
            tested=tested,
            universe=numbers[self.universe[kept]].astype(np.intp),
            covariates=covariates,
            classes=self.classes[kept],
            loci=self.loci[kept],
            matched=self.matched[numbers >= 0],
        ).without_empty_terms()


def least_stratum(membership: csr_array) -> int:
    sizes = membership.astype(bool).sum(axis=0)
    large = np.square(sizes).sum() > _LARGE_TERM * membership.shape[0] * sizes.sum()
    return _LEAST_FOR_LARGE_TERMS if large else LEAST_STRATUM


def expression_levels(genes: pd.DataFrame) -> NDArray[np.float64]:
    """As a column of covariates. A host that was not measured counts as the least expressed."""
    return genes[["level"]].fillna(genes["level"].min()).fillna(0).to_numpy(float)


def _rate(matched: int, among: int) -> float:
    return min(matched / max(among, 1), 1)


def match_ids(
    source: str, theirs: Sequence[str], ours: Sequence[str], matched: int, min_rate: float
) -> Match:
    """The rate is a share of the smaller side, so that a short list can match in full."""
    rate = _rate(matched, min(len(theirs), len(ours)))
    if rate < min_rate:
        raise InputError(
            f"{source} matches only {matched} of the study's {len(ours)} names. It has "
            f"{', '.join(theirs[:5])}; the study has {', '.join(ours[:5])}. Check the organism, "
            "give an HGNC or NCBI table as references.gene_ids, or lower enrichment.min_match_rate."
        )
    return Match(0, len(theirs), len(ours), matched, rate, len(ours))


def from_gene_sets(
    sets: GeneSets,
    source: str,
    genes: pd.DataFrame,
    index: GeneIndex,
    tested: Tested,
    min_match_rate: float,
) -> Reference:
    found = [index.rows(spellings) for spellings in sets.genes]
    translation = incidence(
        (row for rows in found for row in rows),
        (place for place, rows in enumerate(found) for _ in rows),
        (len(genes), len(found)),
    )
    ours = [
        f"{name} ({symbol})" if symbol not in ("", name) else name
        for name, symbol in zip(genes["id"], genes["symbol"], strict=True)
    ]
    theirs = [spellings[-1] for spellings in sets.genes]
    matched = translation.sum(axis=1) > 0
    match_ids(source, theirs, ours, int(matched.sum()), min_match_rate)
    return Reference(
        terms=sets.terms,
        membership=translation @ sets.membership,
        tested=tested,
        universe=np.arange(len(genes)),
        covariates=expression_levels(genes),
        classes=np.zeros(len(genes), np.intp),
        loci=np.arange(len(genes)),
        matched=matched,
        ids=len(theirs),
        by_name=True,
    )


def from_peaks(
    files: Sequence[pd.DataFrame], genes: pd.DataFrame, promoters: pd.DataFrame
) -> Reference:
    """A factor's targets are the genes whose promoter one of its peaks touches."""
    terms, blocks = [], []
    for peaks in files:
        labels = peaks["factor"].cat
        rows, peak_rows = overlaps(promoters, peaks)
        shape = len(promoters), len(labels.categories)
        blocks.append(incidence(rows, labels.codes.to_numpy()[peak_rows], shape))
        terms += [Term(label, label, factors_of(label)) for label in labels.categories]
    membership = hstack(blocks, format="csr")
    universe = promoters.index.to_numpy()
    return Reference(
        terms=terms,
        membership=membership,
        tested="genes",
        universe=universe,
        covariates=expression_levels(genes)[universe],
        classes=np.zeros(len(universe), np.intp),
        loci=universe,
        matched=np.isin(np.arange(len(genes)), universe[membership.sum(axis=1) > 0]),
        ids=sum(map(len, files)),
    )
