"""The samples' traits, as far as a chart may show them."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.report.findings import Findings

OTHERS = "others"
_LEAST_NAMED = 3


def levels_of(findings: Findings, trait: str, most: int) -> tuple[list[str], NDArray[np.float64]]:
    """Up to `most` names, and each sample's place among them, or NaN. The rarest levels share the
    last. Unless samples are named, so does text that few subjects have, which may be a name."""
    values = findings.sample_traits[trait]
    known = pd.notna(values) & (values != "")
    holders = set(zip(values[known].tolist(), findings.subjects[known].tolist(), strict=True))
    counts = Counter(level for level, _ in holders)
    common = sorted(counts, key=lambda level: (-counts[level], level))
    shown = sum(
        findings.names_samples or not isinstance(level, str) or counts[level] >= _LEAST_NAMED
        for level in common
    )
    room = min(shown, most - (len(common) > min(shown, most)))
    levels = sorted(common[:room])
    places = dict.fromkeys(common, room) | {level: k for k, level in enumerate(levels)}
    names = [f"{level:g}" if isinstance(level, float) else str(level) for level in levels]
    codes = np.array([places.get(value, np.nan) for value in values.tolist()], float)
    return names + [OTHERS] * (len(common) > room), codes


def is_continuous(values: NDArray) -> bool:
    """Two numbers, such as 0 and 1, are two levels."""
    return values.dtype.kind in "fi" and len(np.unique(values[np.isfinite(values)])) > 2


def subject_survival(findings: Findings, trait: str, dataset: int, scores: NDArray) -> NDArray:
    """The mean score, the time and the event of each of a dataset's subjects who has all three."""
    own = findings.samples_of(dataset)
    time, event = (findings.sample_traits[f"{trait}_{part}"][own] for part in ("time", "event"))
    values = np.array([scores, time, event], float)
    known = np.isfinite(values).all(axis=0)
    scores, time, event = values[:, known]
    subjects = np.unique(findings.subjects[own][known], return_inverse=True)[1]
    counts = np.bincount(subjects)
    # Where a subject's samples disagree, the longest follow-up stands.
    last = np.lexsort((event, time, subjects))[counts.cumsum() - 1]
    return np.array([np.bincount(subjects, scores) / counts, time[last], event[last]])
