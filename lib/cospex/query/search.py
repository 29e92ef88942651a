"""One query on one layer: the module around the given nodes, its test, and the chain from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.networks.stack import Stack, affinity, heaviness, relabelled
from cospex.query.chain import Chain, Stationary, run_chain
from cospex.query.growth import (
    MIN_SIZE,
    Background,
    Module,
    dataset_say,
    grow_cores,
    least_fit,
    settle,
)
from cospex.query.null import adjusted_p_values, shuffles

# Given nodes may fit this much worse than other members, which were picked from thousands.
_ALLOWANCE = 0.1
# The chain costs the square of its nodes, and those far from the module would carry no weight.
_CHAIN_NEIGHBOURS = 800


@dataclass(frozen=True)
class Search:
    """The config's `query` section."""

    plain: bool
    alpha: float
    power: float
    max_size: int
    shuffles: int
    max_p: float
    tolerance: float
    max_iterations: int

    @property
    def chain(self) -> Chain:
        power = 1 if self.plain else self.power
        return Chain(self.alpha, power, self.tolerance, self.max_iterations)


@dataclass(frozen=True)
class Finding:
    """Without a module `members` is empty. The plain chain has the given nodes there."""

    members: NDArray[np.int64]
    fit: NDArray[np.float64]
    p_value: float
    stationary: Stationary
    heaviness: NDArray[np.float64]
    active: NDArray[np.bool_]


def plain_chain(stack: Stack, given: NDArray, search: Search) -> Finding:
    """The published method: all nodes, the weights as stored, and no cut."""
    stationary = _chain(stack, given, np.arange(stack.n_nodes), search)
    unknown = np.full(stack.n_nodes, np.nan)
    return _without_module(stack, given, unknown, np.nan, stationary)


def find_module(
    stack: Stack, given: NDArray, usual: Background, strata: NDArray, search: Search, seed: int
) -> Finding:
    """The null relabels each dataset's nodes within `strata`, which is datasets x nodes."""
    cores = grow_cores(stack, given, usual)
    labels = shuffles(strata, search.shuffles, np.random.default_rng(seed))
    null = [grow_cores(relabelled(stack, new), given, usual).scores for new in labels]
    # Each size meets its own null: shuffled dominant factors give large sets, which outscore a
    # true small one.
    by_size = adjusted_p_values(cores.scores, np.array(null))
    chance = float(by_size.min())
    module = settle(stack, cores.best(by_size <= search.max_p), given, usual, search.max_size)
    strays = given[module.fit[given] < least_fit(module.fit) - _ALLOWANCE]
    members = np.setdiff1d(module.members, strays)
    if chance > search.max_p or 2 * len(strays) > len(given) or len(members) < MIN_SIZE:
        closeness = (affinity(stack, given) ** search.power).sum(axis=0)
        stationary = chain_around(stack, Module(given, closeness), search)
        fit = module.fit if chance <= search.max_p else np.full(stack.n_nodes, np.nan)
        return _without_module(stack, given[:0], fit, chance, stationary)
    stationary = chain_around(stack, Module(members, module.fit), search)
    heavy = heaviness(stack, members)
    say = dataset_say(heavy - usual.floor)
    return Finding(members, module.fit, chance, stationary, heavy, say > say.max() / 4)


def chain_around(stack: Stack, module: Module, search: Search) -> Stationary:
    """The chain from a module, among its members and the nodes that fit it best."""
    closest = np.argsort(-module.fit, kind="stable")[: len(module.members) + _CHAIN_NEIGHBOURS]
    return _chain(stack, module.members, np.union1d(module.members, closest), search)


def _chain(stack: Stack, sources: NDArray, nodes: NDArray, search: Search) -> Stationary:
    local = run_chain(stack, nodes, np.isin(nodes, sources) / len(sources), search.chain)
    scores = np.zeros(stack.n_nodes)
    scores[nodes] = local.scores
    return Stationary(scores, local.contributions, local.converged)


def _without_module(
    stack: Stack, members: NDArray, fit: NDArray, chance: float, stationary: Stationary
) -> Finding:
    unknown, inactive = np.full(stack.n_datasets, np.nan), np.zeros(stack.n_datasets, bool)
    return Finding(members, fit, chance, stationary, unknown, inactive)
