"""Find which sequences hold which motifs."""

from collections.abc import Sequence

import lightmotif
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.readers.references.gene_sets import incidence
from cospex.readers.references.motifs import Motif

_BASES = "ACGT"
_PSEUDO_FREQUENCY = 0.01
# Scores are whole hundredths of a bit, so that sums and thresholds are exact.
_STEPS_PER_BIT = 100
_UNKNOWN_BASE_SCORE = -1e6
# A word that fits a motif has this many bases in it, and this share of its best score.
_LEAST_ALIGNED, _MOST = 4, 2 / 3
_TO_KNOWN = {code: "N" for code in range(256) if chr(code) not in _BASES}


def log_odds(frequencies: NDArray[np.float64]) -> NDArray[np.int64]:
    """Scores against a uniform background."""
    smoothed = (frequencies + _PSEUDO_FREQUENCY) / (1 + 4 * _PSEUDO_FREQUENCY)
    return np.rint(np.log2(4 * smoothed) * _STEPS_PER_BIT).astype(np.int64)


def score_threshold(scores: NDArray[np.int64], p_value: float) -> int:
    """The lowest score that at most `p_value` of all words reach, or else the best word's."""
    floors = scores.min(axis=1)
    mass = np.ones(1)
    for steps in scores - floors[:, np.newaxis]:
        longer = np.zeros(len(mass) + steps.max())
        for step in steps:
            longer[step : step + len(mass)] += mass / 4
        mass = longer
    too_common = np.count_nonzero(np.cumsum(mass[::-1]) > p_value)
    return int(floors.sum() + min(too_common, len(mass) - 1))


def scan(
    sequences: Sequence[str], motifs: Sequence[Motif], p_value: float, both_strands: bool
) -> csr_array:
    """Sequences × motifs, true where there is a site. A site holds no unknown base."""
    ends = np.cumsum([len(sequence) + 1 for sequence in sequences])
    joined = lightmotif.stripe("N".join(sequences).translate(_TO_KNOWN))
    holders = []
    for motif in motifs:
        holds = np.zeros(len(sequences), bool)
        for scores, threshold in _patterns(motif, p_value):
            for strand in (scores, scores[::-1, ::-1])[: 1 + both_strands]:
                holds[np.searchsorted(ends, _sites(joined, strand, threshold), side="right")] = True
        holders.append(np.flatnonzero(holds))
    columns = np.repeat(np.arange(len(motifs)), [len(rows) for rows in holders])
    return incidence(np.concatenate(holders), columns, (len(sequences), len(motifs)))


def fitting_factors(word: str, motifs: Sequence[Motif], p_value: float) -> list[str]:
    """Those with a motif of which the word can be most of a site."""
    letters = np.array([_BASES.index(base) for base in word])
    fitting = (m for m in motifs if any(_fits(letters, *own) for own in _patterns(m, p_value)))
    return sorted({name for motif in fitting for name in motif.term.factors or [motif.term.id]})


def _fits(letters: NDArray, scores: NDArray[np.int64], threshold: int) -> bool:
    """With the motif's best bases around it, the word is a site."""
    best = scores.max(axis=1)
    least = max(_LEAST_ALIGNED, min(len(letters), len(scores)) - 1)
    for shift in range(least - len(letters), len(scores) - least + 1):
        at = np.arange(max(shift, 0), min(shift + len(letters), len(scores)))
        covered = best[at].sum()
        lost = covered - scores[at, letters[at - shift]].sum()
        if len(at) >= least and covered >= _MOST * best.sum() and best.sum() - lost >= threshold:
            return True
    return False


def _patterns(motif: Motif, p_value: float) -> list[tuple[NDArray[np.int64], int]]:
    if motif.frequencies is not None:
        scores = log_odds(motif.frequencies)
        return [(scores, score_threshold(scores, p_value))]
    letters = np.eye(4, dtype=np.int64)
    return [(letters[[_BASES.index(base) for base in word]], len(word)) for word in motif.words]


def _sites(
    sequence: lightmotif.StripedSequence, scores: NDArray[np.int64], threshold: int
) -> list[int]:
    columns = dict(zip(_BASES, scores.T.astype(float).tolist(), strict=True))
    matrix = lightmotif.ScoringMatrix(columns | {"N": [_UNKNOWN_BASE_SCORE] * len(scores)})
    return matrix.calculate(sequence).threshold(threshold)
