"""The error rates that a null gives, and when more shuffles would not change them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cospex.mining.results import SIGNIFICANT

# Of the planned shuffles, this share is always run.
_LEAST_SHARE = 1 / 4
# This many null findings above the threshold, for each planned shuffle, give a q-value as closely
# as all shuffles would for 25 findings.
_ENOUGH = 25 * SIGNIFICANT

# Under `recurrence` and perhaps `coupling`, the findings' scores in each shuffle.
Nulls = dict[str, list[NDArray[np.float64]]]


def q_values(scores: NDArray, shuffles: Sequence[NDArray]) -> NDArray[np.float64]:
    """(1 + null findings at or above s) / (shuffles x real ones), made monotone and capped at 1."""
    if not shuffles:
        return np.full(len(scores), np.nan)
    return _rates(scores, (1 + _as_high(scores, np.concatenate(shuffles))) / len(shuffles))


def least_shuffles(planned: int) -> int:
    return min(max(math.ceil(_LEAST_SHARE * planned), 2), planned)


def settled(scores: NDArray, shuffles: Sequence[NDArray], planned: int, open_to: NDArray) -> bool:
    """Whether the rest of the `planned` shuffles would hardly move a finding that is `open_to`
    being significant across the threshold, or would only refine a q-value that is close."""
    done = len(shuffles)
    if done < max(least_shuffles(planned), 1):
        return False
    counts, called = _as_high(scores, np.concatenate(shuffles)), q_values(scores, shuffles)
    if SIGNIFICANT * done * np.count_nonzero(called <= SIGNIFICANT) >= _ENOUGH * planned:
        return True
    # About the 95% interval of a Poisson count.
    bounds = np.maximum(counts - 2 * np.sqrt(counts), 0), counts + 2 * np.sqrt(counts) + 3
    final = [_rates(scores, (1 + counts + (planned / done - 1) * n) / planned) for n in bounds]
    verdicts = np.array([called, *final]) <= SIGNIFICANT
    return bool((verdicts == verdicts[0])[:, open_to].all())


def p_value(score: float, null_scores: Iterable[float]) -> float:
    as_high = [null >= score for null in null_scores]
    return (1 + sum(as_high)) / (1 + len(as_high))


def _as_high(scores: NDArray, others: NDArray) -> NDArray[np.int64]:
    return len(others) - np.sort(others).searchsorted(scores)


def _rates(scores: NDArray, expected: NDArray) -> NDArray[np.float64]:
    order, rates = np.argsort(scores), np.empty(len(scores))
    rates[order] = np.minimum.accumulate((expected / _as_high(scores, scores))[order])
    return np.minimum(rates, 1)
