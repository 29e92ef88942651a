"""The one growth: from a few nodes to the module that they belong to, in one layer or in both."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from cospex.mining import tuning
from cospex.mining.growth.activity import Guides, guides_of
from cospex.mining.growth.completion import completed
from cospex.mining.growth.direction import direction
from cospex.mining.growth.empirical_null import standing_out
from cospex.mining.growth.loadings import module_of, weigh
from cospex.mining.growth.ranking import by_z, excess_of, judged_pairs, rank, score
from cospex.mining.model import Layers, Limits, Module, Scores
from cospex.networks.stack import Oriented, kernel


class Absorbed(Exception):
    """Growth has led into a module that was found before."""


@dataclass(frozen=True)
class Grown:
    """One below the `floor` of its limits has no `guides`, and its excess as its score."""

    module: Module
    scores: Scores
    guides: Guides | None


@dataclass(frozen=True)
class Step:
    """A module, and how far it exceeds chance."""

    module: Module
    excess: float


def grow(
    layers: Layers, start: Module, limits: Limits, known: Callable[[Module], bool] | None = None
) -> Grown | None:
    """None if no module stands out from chance. `Absorbed` if it becomes `known` on the way."""
    if not (step := _settle(layers, start, limits, known)):
        return None
    if step.excess < limits.floor:
        return Grown(step.module, Scores(float(step.excess), np.nan), None)
    standings = weigh(layers, step.module, limits.datasets)
    scores = score(layers, step.module, standings, limits.pairs)
    scores = replace(scores, direction=direction(layers, step.module, standings))
    if not layers.coupled:
        # Loadings can be high in two datasets' unrelated modules, and ranks along the continuum.
        scores = replace(scores, recurrence=min(scores.recurrence, float(step.excess)))
    module = completed(layers, step.module, standings, limits) if limits.complete else step.module
    return Grown(module, scores, standings.guides)


def regrow(layers: Layers, start: Module, limits: Limits) -> Module:
    """The members that `grow` would give, or none if they may be chance."""
    step = _settle(layers, start, limits)
    if step is None or step.excess <= chance_excess(layers):
        return tuple(members[:0] for members in start)
    if not limits.complete:
        return step.module
    return completed(layers, step.module, weigh(layers, step.module), limits)


def chance_excess(layers: Layers) -> float:
    """What growth seldom reaches by chance."""
    return tuning.BEYOND_CHANCE[len(layers.stacks)] * math.log(len(layers.hosts))


def _settle(
    layers: Layers, start: Module, limits: Limits, known: Callable[[Module], bool] | None = None
) -> Step | None:
    """Step until the members stay, or until it is plain that they are chance."""
    module, kept, peak, stalled = start, None, tuning.LEAST_EXCESS, 0
    for _ in range(tuning.STEPS):
        most = min(tuning.GROWTH_RATE * len(module[-1]), limits.most)
        step = (_coupled_step if layers.coupled else _layer_step)(layers, module, limits, most)
        if step is None:
            break
        before, module = set(module[-1].nodes.tolist()), step.module
        if known and known(module):
            raise Absorbed
        # One layer goes on to where it settles, since its best step depends on the start.
        settling = not layers.coupled and step.excess > math.log(len(layers.hosts))
        kept, stalled = (step, 0) if settling or step.excess > peak else (kept, stalled + 1)
        peak = max(peak, step.excess)
        stayed = len(before.intersection(module[-1].nodes.tolist()))
        settled = stayed >= tuning.SETTLED * max(len(module[-1]), len(before))
        if settled or stalled >= tuning.STALLED_STEPS:
            break
    return kept


def _coupled_step(layers: Layers, module: Module, limits: Limits, most: int) -> Step | None:
    """Cut where the excess peaks, among the sizes that chance fills little enough."""
    standings = weigh(layers, module, limits.datasets)
    ranking = rank(layers, standings, judged_pairs(layers, standings, limits.pairs), most)
    if len(ranking.pairs) < 2:
        return None
    least = min(limits.least, len(ranking.pairs))
    excess, rare = ranking.excess, ranking.log_folds >= -np.log(tuning.CHANCE_SHARE)
    size = least + int((excess * rare)[least - 1 :].argmax())
    return Step(module_of(layers, standings, ranking.pairs[:size]), excess[size - 1])


def _layer_step(layers: Layers, module: Module, limits: Limits, most: int) -> Step | None:
    """Take all beyond where chance would hardly put one. Members weigh more the further they stand
    out, so those that come and go at the edge hardly turn the direction."""
    z, judged = standing_out(layers, module[0], guides_of(layers, module, limits.datasets))
    judged = judged if limits.pairs is None else judged & limits.pairs
    bar = -ndtri(tuning.CHANCE_MEMBERS / (np.count_nonzero(judged) or 1))
    edge = bar, limits.chance_share, limits.least, most
    *members, excess = _beyond(layers.hosts, z, judged, layers.tails, *edge)
    return Step((Oriented(*members),), excess) if len(members[0]) >= 2 else None


@kernel
def _beyond(
    hosts: NDArray,
    z: NDArray,
    judged: NDArray,
    tails: int,
    bar: float,
    share: float,
    least: int,
    most: int,
) -> tuple[NDArray, NDArray, NDArray, float]:
    strength = np.abs(z) if tails > 1 else z
    nodes, log_expected = by_z(hosts, strength, judged, most, tails * np.count_nonzero(judged))
    size = max(int(np.count_nonzero(strength[nodes] > bar)), least)
    for count in range(size + 1, len(nodes) + 1):
        if np.exp(log_expected[count - 1]) < share * count:
            size = count
    nodes = nodes[:size]
    best, signs = strength[nodes], np.where(z[nodes] == strength[nodes], 1, -1)
    if not len(nodes):
        return nodes, signs, best, 0.0
    lead = best - best[-1] + np.float32(1)
    excess = excess_of(log_expected)[min(least, len(nodes)) - 1 : len(nodes)]
    return nodes, signs, lead * lead / np.mean(lead * lead), excess.max()
