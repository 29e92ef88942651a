"""Shuffles of node labels, and the p-value of a score among theirs."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

_NODES_IN_STRATUM = 500
_MOST_STRATA = 10


def strata_of(values: NDArray) -> NDArray[np.int64]:
    """Equal bins of rank, few enough that no module fills one."""
    count = np.clip(len(values) // _NODES_IN_STRATUM, 1, _MOST_STRATA)
    return np.argsort(np.argsort(values, kind="stable")) * count // max(len(values), 1)


def shuffles(strata: NDArray, count: int, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    """New labels for each row of `strata`, on its own. A node takes one of its own stratum."""
    pools = [
        (row, np.flatnonzero(strata[row] == stratum))
        for row in range(len(strata))
        for stratum in np.unique(strata[row])
    ]
    for _ in range(count):
        labels = np.empty(strata.shape, np.int64)
        for row, pool in pools:
            labels[row, pool] = rng.permutation(pool)
        yield labels


def p_value(score: float, null_scores: Iterable[float]) -> float:
    as_high = [null >= score for null in null_scores]
    return (1 + sum(as_high)) / (1 + len(as_high))


def adjusted_p_values(scores: NDArray, null_scores: NDArray) -> NDArray[np.float64]:
    """Westfall and Young's maxT for several scores, given those of each shuffle in a row.

    The real row takes part in standardising the columns, which keeps the test exact.
    """
    rows = np.vstack([scores, null_scores])
    spread = rows.std(axis=0)
    # In sparse networks a column may be 0 but for one shuffle, which would then beat any score.
    standard = (rows - rows.mean(axis=0)) / np.maximum(spread, spread.mean() or 1)
    p_values = (standard.max(axis=1)[:, np.newaxis] >= standard[0]).mean(axis=0)
    return np.where(scores > 0, p_values, 1)
