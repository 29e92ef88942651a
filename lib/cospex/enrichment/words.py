"""The words of 4 to 6 letters that gather before, in and after a finding's events."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from cospex.config import Config
from cospex.enrichment.event_sequences import LETTERS, UNKNOWN, EventSequences
from cospex.enrichment.scanning import fitting_factors
from cospex.enrichment.signed_sets import DirectedTests, SignedSet, joined
from cospex.enrichment.tables import as_table, passing, stack
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.motifs import Motif

LENGTHS = (4, 5, 6)
WORDS = ["".join(word) for length in LENGTHS for word in product("ACGT", repeat=length)]
_FIRST = {length: WORDS.index("A" * length) for length in LENGTHS}
_EVENTS_AT_ONCE = 4096
# A site makes every word common that has this many of its letters.
_SHARED_LETTERS = 3
_MAPPED_WORDS = 3
_WINDOW, _STEP = 20, 5


def words_in(bases: NDArray[np.uint8]) -> csr_array:
    """Sequences × `WORDS`."""
    blocks = [csr_array((0, len(WORDS)), dtype=bool)]
    for first in range(0, len(bases), _EVENTS_AT_ONCE):
        block = bases[first : first + _EVENTS_AT_ONCE]
        holds = np.zeros((len(block), len(WORDS) + 1), bool)
        for length in LENGTHS:
            np.put_along_axis(holds, _word_numbers(block, length), True, axis=1)
        blocks.append(csr_array(holds[:, :-1]))
    return vstack(blocks, format="csr")


def _word_numbers(bases: NDArray[np.uint8], length: int) -> NDArray[np.intp]:
    """Of the word that starts at each position, or -1 if it has an unknown base."""
    letters = np.where(bases == UNKNOWN, -len(WORDS) * 2, bases.astype(np.intp))
    numbers = sliding_window_view(letters, length, axis=-1) @ 4 ** np.arange(length)[::-1]
    return np.where(numbers < 0, -1, numbers + _FIRST[length])


def overlap(one: str, other: str) -> bool:
    """Whether one holds the other, or ends as the other begins."""
    ends = range(_SHARED_LETTERS, min(len(one), len(other)))
    joined = any(one[-n:] == other[:n] or other[-n:] == one[:n] for n in ends)
    return joined or one in other or other in one


def merged(words: Sequence[str]) -> dict[str, list[str]]:
    """Of words that come best first: those that overlap no better one, with the others."""
    groups: dict[str, list[str]] = {}
    for word in words:
        leader = next((leader for leader in groups if overlap(word, leader)), None)
        if leader:
            groups[leader].append(word)
        else:
            groups[word] = []
    return groups


class WordTests:
    def __init__(self, sequences: EventSequences, exons: pd.DataFrame, settings: Config) -> None:
        terms = [Term(word, word) for word in WORDS]
        self._tests = DirectedTests(sequences.by_region(exons, terms, words_in), settings)
        self._sequences, self._settings = sequences, settings
        self._ids = exons["id"].to_numpy()

    def words(self, members: SignedSet, motifs: Sequence[Motif]) -> pd.DataFrame:
        """Its rows of words.tsv, corrected over all words, regions and directions."""
        tested = list(self._tests.rows(members, ("up", "down")))
        if not tested:
            return as_table([], "words")
        table = passing(joined(tested), self._settings["max_q"])
        table["word"] = [WORDS[column] for column in table["column"]]
        groups = {key: merged(own) for key, own in table.groupby(["part", "direction"])["word"]}
        rows = []
        for row in table.to_dict("records"):
            place, word = (row["part"], row["direction"]), row["word"]
            if word in groups[place]:
                holders = self._ids[self._tests.holders(members, *place, row["column"])]
                factors = fitting_factors(word, motifs, self._settings["splicing_motif_p"])
                lists = {"factors": factors, "merged": groups[place][word], "members": holders}
                row |= {name: ",".join(items) for name, items in lists.items()}
                rows.append(row | {"family": members.family, "region": row["part"]})
        return as_table(rows, "words")

    def maps(self, members: SignedSet, words: pd.DataFrame) -> pd.DataFrame:
        """Its rows of word_maps.tsv, for the first of its `words`."""
        maps = []
        for word, region in words.drop_duplicates("word")[["word", "region"]][
            :_MAPPED_WORDS
        ].values:
            reference, events = self._tests.references[region], self._sequences.events
            test = self._tests.tests[region]
            weights = {way: np.isin(events, members.going(way)) for way in ("up", "down")}
            matched = np.zeros(len(events))
            matched[events.searchsorted(reference.universe)] = test.chances(
                reference.places(members.events)
            )
            matched[weights["up"] | weights["down"]] = 0
            found = density(self._sequences, word, weights | {"matched": matched})
            maps.append(found.assign(family=members.family, word=word))
        return stack(maps, "word_maps")


def density(sequences: EventSequences, word: str, weights: dict[str, NDArray]) -> pd.DataFrame:
    """For each weighting of the events, the share of bases that the word covers, in windows
    around each `position` from the stretch's `start` and `end`. No window crosses that border."""
    flank, shares = sequences.flank, np.array(list(weights.values()), np.float32)
    counted = np.flatnonzero(shares.any(axis=0))
    shares, sides = shares[:, counted], sequences.bases[counted].reshape(-1, 4, flank)
    n_starts = flank - len(word) + 1
    starts = np.ones((len(sides), 4, n_starts), bool)
    for shift, letter in enumerate(word):
        starts &= sides[..., shift : shift + n_starts] == LETTERS.index(letter)
    holders = np.flatnonzero(starts.reshape(len(sides), -1).any(axis=1))
    covered = np.zeros((len(holders), 4, flank), bool)
    for shift in range(len(word)):
        covered[..., shift : shift + n_starts] |= starts[holders]

    def in_windows(own: NDArray, marked: NDArray[np.bool_]) -> NDArray:
        sums = np.tensordot(own, marked.astype(np.float32), 1)
        windows = sliding_window_view(sums, _WINDOW, axis=2)[:, :, ::_STEP]
        return windows.sum(axis=3, dtype=float).reshape(len(own), -1)

    known = in_windows(shares, sides != UNKNOWN)
    found = in_windows(shares[:, holders], covered) / np.where(known > 0, known, np.nan)
    middles = np.arange(0, flank - _WINDOW + 1, _STEP) + _WINDOW // 2
    places = product(("start", "end"), np.r_[middles - flank, middles])
    table = pd.DataFrame(places, columns=["site", "position"])
    return table.assign(**dict(zip(weights, found.round(4), strict=True)))
