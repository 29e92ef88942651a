"""A finding's events with their signs, and the enrichment test of those that rise and that fall."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import Reference
from cospex.mining.results import Results
from cospex.profiles.study import Nodes

# The signs of the members that a direction names.
DIRECTIONS = {"up": (1,), "down": (-1,), "both": (1, -1)}
# Columns with a row for each term.
Tested = dict[str, NDArray]


@dataclass(frozen=True)
class SignedSet:
    """`events` are ascending rows of the study's exons."""

    family: str
    events: NDArray[np.intp]
    signs: NDArray[np.int64]

    def going(self, direction: str) -> NDArray[np.intp]:
        """`both` has no events unless there are some of either sign."""
        if direction == "both" and len(set(self.signs)) < 2:
            return self.events[:0]
        return self.events[np.isin(self.signs, DIRECTIONS[direction])]

    def signed_places(self, reference: Reference) -> NDArray[np.intp]:
        """In a universe that has each of the reference's nodes rising, and then each falling."""
        places = reference.places(self.events)
        falls = self.signs[self.events.searchsorted(reference.universe[places])] < 0
        return places + len(reference.universe) * falls


def signed_sets(results: Results, nodes: Nodes) -> list[SignedSet]:
    """The cores that have events, in the order of families.tsv."""
    members = results.members[results.members["layer"] == "exon"]
    rows = pd.Index(nodes.exons["id"]).get_indexer(members["id"])
    signs, places_of = members["sign"].to_numpy(np.int64), members.groupby("family").indices
    sets = []
    for family in filter(places_of.__contains__, results.families["family"]):
        own = places_of[family][np.argsort(rows[places_of[family]])]
        sets.append(SignedSet(family, rows[own], signs[own]))
    return sets


def term_rows(test: EnrichmentTest, places: NDArray[np.intp]) -> Tested:
    """For every term, with a p-value of 1 where it holds under `min_overlap` of the set."""
    hits = test.overlapping(places[np.newaxis])
    overlaps, p_values = np.zeros(test.n_terms, int), np.ones(test.n_terms)
    overlaps[hits.terms] = hits.overlaps
    p_values[hits.terms] = np.where(hits.overlaps >= test.min_overlap, hits.p_values, 1)
    return {
        "column": np.arange(test.n_terms),
        "overlap": overlaps,
        "set_size": np.full(test.n_terms, len(places)),
        "expected": test.expected(places),
        "p_value": p_values,
    }


def joined(parts: Sequence[Tested]) -> pd.DataFrame:
    """A frame for each part would take longer than its test."""
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return pd.DataFrame({key: pd.Series(own, dtype=own.dtype) for key, own in columns.items()})


class DirectedTests:
    """Some references over events, by the name of their `part`, such as a region."""

    def __init__(self, references: Mapping[str, Reference], settings: Config) -> None:
        self.references = {name: own for name, own in references.items() if len(own.universe)}
        self.tests = {
            name: EnrichmentTest(
                own.membership, settings["max_q"], settings["min_overlap"], own.strata
            )
            for name, own in self.references.items()
        }

    def rows(self, members: SignedSet, directions: Sequence[str]) -> Iterator[Tested]:
        """Of each `part` and `direction` that has enough members."""
        for direction in directions:
            events = members.going(direction)
            for name, test in self.tests.items():
                if len(places := self.references[name].places(events)) >= test.min_overlap:
                    labels = {"part": name, "direction": direction}
                    yield term_rows(test, places) | {
                        key: np.full(test.n_terms, label, object) for key, label in labels.items()
                    }

    def holders(self, members: SignedSet, part: str, direction: str, column: int) -> NDArray:
        """The tested events that belong to a term."""
        reference = self.references[part]
        places = reference.places(members.going(direction))
        return reference.universe[places[reference.membership[places][:, [column]].nonzero()[0]]]
