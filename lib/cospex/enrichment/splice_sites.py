"""How well each event's splice sites fit those of all the study's events."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.enrichment.event_sequences import SITE_REACH, UNKNOWN, EventSequences
from cospex.enrichment.scanning import log_odds

# The bases before and after the border, and the types that have it at their start and their end.
_SITES = {
    "donor": (3, 6, ["RI"], ["SE", "MXE", "A5", "AF"]),
    "acceptor": (SITE_REACH, 3, ["SE", "MXE", "A3", "AL"], ["RI"]),
}


def site_scores(sequences: EventSequences, exons: pd.DataFrame) -> dict[str, NDArray[np.float64]]:
    """For each of the `exons`, the log-odds of its `donor` and `acceptor`, or NaN."""
    types, flank, scores = exons["type"].to_numpy()[sequences.events], sequences.flank, {}
    for name, (before, after, at_start, at_end) in _SITES.items():
        ends = np.isin(types, at_end).astype(int)
        bases = sequences.bases[np.arange(len(types)), ends, flank - before : flank + after]
        known = np.isin(types, at_start + at_end) & (bases != UNKNOWN).all(axis=1)
        scores[name] = np.full(len(exons), np.nan)
        if known.any():
            matrix = log_odds(np.eye(4, dtype=bool)[bases[known]].mean(axis=0))
            own = matrix[np.arange(before + after), bases[known]].sum(axis=1)
            scores[name][sequences.events[known]] = own
    return scores
