"""Which terms one reference found in which real and random families."""

import json
from dataclasses import asdict, astuple, dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from cospex.files import atomic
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
    """`real` is families × terms. In each of `random`, a family has `draws` rows in a block."""

    terms: list[Term]
    match: Match
    draws: int
    real: csr_array
    random: dict[str, csr_array]


def save_outcome(outcome: Outcome, path: str | Path) -> None:
    about = {
        "terms": [astuple(term) for term in outcome.terms],
        "match": asdict(outcome.match),
        "draws": outcome.draws,
        "families": outcome.real.shape[0],
    }
    found = {"real": outcome.real, **outcome.random}
    places = {name: np.array(matrix.nonzero()) for name, matrix in found.items()}
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, about=json.dumps(about).encode(), **places)


def load_outcome(path: str | Path) -> Outcome:
    with np.load(path) as stored:
        places = dict(stored)
    about = json.loads(places.pop("about").item())
    terms = [Term(key, name, tuple(factors)) for key, name, factors in about["terms"]]
    families, draws = about["families"], about["draws"]
    rows, columns = places.pop("real")
    real = incidence(rows, columns, (families, len(terms)))
    random = {
        draw: incidence(rows, columns, (families * draws, len(terms)))
        for draw, (rows, columns) in places.items()
    }
    return Outcome(terms, Match(**about["match"]), draws, real, random)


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
