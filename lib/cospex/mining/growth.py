"""The one growth: from a few nodes to the module that they belong to, in one layer or in both."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.completion import completed
from cospex.mining.model import Layers, Limits, Module, Scores
from cospex.mining.ranking import Ranking, judged_pairs, rank, score
from cospex.mining.standing import module_of, weigh


@dataclass(frozen=True)
class Grown:
    """A module with its scores. Its `datasets` are each group's most coherent, best first, and
    the first `guiding` of them gave the evidence. `peak` is the excess at its cut."""

    module: Module
    scores: Scores
    datasets: NDArray[np.int64]
    guiding: int
    peak: float


def grow(
    layers: Layers, start: Module, limits: Limits, known: Callable[[Module], bool] | None = None
) -> Grown | None:
    """None if no module stands out from chance, or if it becomes `known` on the way."""
    module, best, peak, stalled = start, None, 0.0, 0
    for _ in range(tuning.STEPS):
        standings = weigh(layers, module, limits.datasets)
        most = min(tuning.GROWTH_RATE * len(module[-1]), limits.most)
        ranking = rank(layers, standings, judged_pairs(layers, standings, limits.pairs), most)
        size = _cut(ranking, min(limits.least, most), tuning.CHANCE_SHARE[len(module)])
        if size < 2:
            break
        before, pairs = set(module[-1].nodes.tolist()), ranking.pairs[:size]
        module = module_of(layers, standings, pairs)
        if known and known(module):
            return None
        stalled += 1
        if (excess := ranking.excess[size - 1]) > peak:
            best, peak, stalled = module, excess, 0
        stayed = len(before.intersection(pairs.tolist()))
        if stalled >= tuning.STALLED_STEPS or stayed >= tuning.SETTLED * max(size, len(before)):
            break
    if best is None or peak < limits.floor:
        return None
    standings = weigh(layers, best, limits.datasets)
    scores = score(layers, best, standings, limits.pairs)
    module = completed(layers, best, standings, limits)
    return Grown(module, scores, standings.ranking, len(standings.datasets), float(peak))


def _cut(ranking: Ranking, least: int, chance_share: float) -> int:
    """The size at which the excess peaks, among those that chance fills little enough."""
    excess = ranking.excess * (ranking.log_folds >= -np.log(chance_share))
    return least + int(excess[least - 1 :].argmax()) if len(excess) >= least else len(excess)
