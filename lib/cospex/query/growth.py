"""Grow a recurrent module around given nodes, and cut it without being told its size."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.stack import Stack, affinity, heaviness, matrix, subnetworks
from cospex.networks.weights import FULL_WEIGHT

MIN_SIZE = 4
# The range of a member's least fit, and its distance from other nodes' in standard deviations.
_LEAST_FIT = (0.5, 0.75)
_CLEARANCE = 6
_BACKGROUND_ROWS = 500
_NEIGHBOURS = 200
_PARTNERS = 10
_CORE_STEPS = 30
_ROUNDS = 3


@dataclass(frozen=True)
class Background:
    """Each network's mean weight, and the `floor` above which a set counts as heavy in it."""

    mean: NDArray[np.float64]
    floor: NDArray[np.float64]


@dataclass(frozen=True)
class Cores:
    """The best set and its score after each step of growth. A step that fails scores 0."""

    nodes: list[NDArray[np.int64]]
    scores: NDArray[np.float64]

    def best(self, among: NDArray[np.bool_] | bool = True) -> NDArray[np.int64]:
        return self.nodes[int(np.argmax(self.scores * among))]


@dataclass(frozen=True)
class Module:
    """`fit` is 0 for an average node of the layer and 1 for an average member of the core."""

    members: NDArray[np.int64]
    fit: NDArray[np.float64]


def background(stack: Stack) -> Background:
    """The floor follows each network's own weights, so that sparse and dense ones both work."""
    means, floors = np.zeros((2, stack.n_datasets))
    for k in range(stack.n_datasets):
        weights = matrix(stack, k)
        if weights.size:
            sample = weights[:: -(-len(weights) // _BACKGROUND_ROWS)]
            means[k] = sample.mean()
            # Where modules fill much of a network, one deviation would reach their own weight.
            floors[k] = means[k] + min(sample.std(), (sample.max() - means[k]) / 3)
    return Background(means / FULL_WEIGHT, floors / FULL_WEIGHT)


def grow_cores(stack: Stack, given: NDArray, usual: Background) -> Cores:
    """The best sets that grow from the given nodes and one of their closest neighbours."""
    excess = np.maximum(affinity(stack, given) - usual.floor[:, None].astype(np.float32), 0) ** 2
    closeness = excess.sum(axis=0) - excess.max(axis=0) / 2
    closeness[np.isin(stack.groups, stack.groups[given])] = 0
    close = np.flatnonzero(closeness)
    pool = np.concatenate(
        [given, close[np.argsort(-closeness[close], kind="stable")][:_NEIGHBOURS]]
    )
    weights, groups = subnetworks(stack, pool), stack.groups[pool]
    best = Cores([given] * (_CORE_STEPS + 1), np.zeros(_CORE_STEPS + 1))
    for partner in range(len(given), len(given) + _PARTNERS):
        order, scores = _grow(weights, groups, len(given), partner, usual.floor)
        for step in np.flatnonzero(scores > best.scores):
            best.nodes[step], best.scores[step] = pool[order[: len(given) + step]], scores[step]
    return best


def settle(stack: Stack, core: NDArray, given: NDArray, usual: Background, most: int) -> Module:
    """Take every node that fits the core. While those are few, they are a better core.

    Where many fit, the best of them lead away from the given nodes, to a larger module nearby.
    """
    for _ in range(_ROUNDS):
        fit = fit_to(stack, core, usual)
        fitting = np.setdiff1d(np.flatnonzero(fit >= least_fit(fit)), given)
        fitting = fitting[np.argsort(-fit[fitting], kind="stable")]
        if len(fitting) > _CORE_STEPS:
            break
        core = np.union1d(given, fitting)
    return Module(np.union1d(given, fitting[: max(most - len(given), 0)]), fit)


def least_fit(fit: NDArray[np.float64]) -> float:
    """Lower where outsiders fit far worse, as in sparse networks, whose members miss edges."""
    outsiders = fit[fit < _LEAST_FIT[0]]
    return float(np.clip(_CLEARANCE * outsiders.std() if len(outsiders) else 1, *_LEAST_FIT))


def fit_to(stack: Stack, members: NDArray, usual: Background) -> NDArray[np.float64]:
    """Every node's weight to the members, over the datasets in which they are heavy."""
    say = dataset_say(heaviness(stack, members) - usual.floor)
    heavy = np.flatnonzero(say)
    fit = say[heavy] @ (affinity(stack, members, heavy) - usual.mean[heavy, None])
    return fit / fit[members].mean() if len(heavy) else fit


@njit(cache=True, nogil=True)
def dataset_say(excess: NDArray) -> NDArray:
    """Heaviness above the floor. The best dataset counts as the second, or it would rule alone."""
    return np.maximum(np.minimum(excess, np.sort(excess)[-2:][0]), 0)


@njit(cache=True, nogil=True)
def recurrence_score(excess: NDArray, size: int) -> float:
    """√(size - 1) times the heaviness above the floor, summed over all datasets but the best."""
    above = np.maximum(excess, 0)
    return np.sqrt(size - 1) * (above.sum() - above.max())


@njit(cache=True, nogil=True, error_model="numpy")
def _grow(
    weights: NDArray, groups: NDArray, n_given: int, partner: int, floor: NDArray
) -> tuple[NDArray, NDArray]:
    """Add the given nodes, the partner, then the best node at each step, and score each step."""
    n_datasets, n_nodes, _ = weights.shape
    order = np.empty(min(n_given + _CORE_STEPS, n_nodes), np.int64)
    pull, links = np.zeros((n_datasets, n_nodes), np.float32), np.zeros(n_nodes)
    free = np.ones(n_nodes, np.bool_)
    total, pairs = np.zeros(n_datasets), 0.0
    scores, node = np.zeros(_CORE_STEPS + 1), 0
    for size in range(1, len(order) + 1):
        order[size - 1], free[node] = node, False
        total += pull[:, node]
        pairs += links[node]
        pull += weights[:, node]
        links += groups != groups[node]
        # A dataset counts only as far as the given nodes take part, or growth would leave them.
        of_given = pull[:, :n_given].sum(axis=1) / max(links[:n_given].sum(), 1)
        excess = np.minimum(total / max(pairs, 1), of_given) - floor
        if size >= max(MIN_SIZE, n_given):
            scores[size - n_given] = recurrence_score(excess, size)
        if size <= n_given:
            node = size if size < n_given else min(partner, n_nodes - 1)
            continue
        say, gain = dataset_say(excess), np.zeros(n_nodes, np.float32)
        for k in np.flatnonzero(say):
            gain += np.float32(say[k]) * pull[k]
        node = int(np.argmax(np.where(free, gain / np.maximum(links, 1), -1)))
    return order, scores
