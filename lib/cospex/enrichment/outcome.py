"""Which terms one reference found in which real and random families."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from cospex.readers.references.gene_sets import Term, incidence


@dataclass(frozen=True)
class Match:
    """How well a reference met the study: a row of matches.tsv."""

    terms: int
    ids: int
    nodes: int
    matched_nodes: int
    match_rate: float
    universe: int


@dataclass(frozen=True)
class Outcome:
    """`members` is families × nodes. By draw, `real` is families × terms, and in `random` a family
    has `draws` rows in a block."""

    terms: list[Term]
    match: Match
    draws: int
    members: csr_array
    real: dict[str, csr_array]
    random: dict[str, csr_array]


def by_factor(found: csr_array, terms: list[Term], factors: list[str]) -> csr_array:
    """Turn families × terms into families × `factors`."""
    column = {factor: place for place, factor in enumerate(factors)}
    pairs = [
        (row, column[factor])
        for row, term in enumerate(terms)
        for factor in term.factors
        if factor in column
    ]
    binds = incidence(
        (row for row, _ in pairs), (place for _, place in pairs), (len(terms), len(factors))
    )
    return found @ binds
