"""One query on one layer: the module around the given nodes, its test, and the chain from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.grow import Grown, grow
from cospex.mining.growth.loadings import weigh
from cospex.mining.growth.starts import edge_promise, similarity_z
from cospex.mining.model import Layers, Limits
from cospex.mining.significance.q_values import p_value
from cospex.mining.significance.shuffles import Scramble
from cospex.networks.matrices import as_matrices
from cospex.networks.stack import LOADINGS, Oriented, Stack
from cospex.query.chain import Chain, Stationary, run_chain

MIN_SIZE = 4
# Growth starts from the given nodes with each of this many of their closest.
_PARTNERS = 8
# Given nodes may fit worse than other members, which were picked from thousands.
_GIVEN_FIT = 0.7
# The chain costs the square of its nodes, and those far from the module would carry no weight.
_CHAIN_NEIGHBOURS = 400
# With more datasets than this there are fewer of them, for the same cost.
_CHAIN_DATASETS = 15
# Further shuffles would not reach a score that is this many times the best so far.
_OUT_OF_REACH = 2


@dataclass(frozen=True)
class QuerySettings:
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

    def p_value(self, score: float, null_scores: Iterable[float]) -> float:
        """Shuffling stops once the verdict is in: too many were as high, or none comes near.
        The p-value is always that of the shuffles which were run."""
        if score <= 0:
            return 1.0
        seen: list[float] = []
        for null in islice(null_scores, self.shuffles):
            seen.append(null)
            if (1 + sum(each >= score for each in seen)) / (1 + self.shuffles) > self.max_p:
                break
            if score > _OUT_OF_REACH * max(seen) and p_value(score, seen) <= self.max_p:
                break
        return p_value(score, seen)


@dataclass(frozen=True)
class QueryModule:
    """Without a module `members` is empty. The plain chain has the given nodes there."""

    members: Oriented
    fit: NDArray[np.float64]
    p_value: float
    stationary: Stationary
    heaviness: NDArray[np.float64]
    active: NDArray[np.bool_]


@dataclass(frozen=True)
class Candidate:
    """A grown module with the given nodes that fit it, if at least half of them do."""

    members: Oriented
    fit: NDArray[np.float64]
    score: float


def plain_chain(stack: Stack, given: NDArray, search: QuerySettings) -> QueryModule:
    """The published method: all nodes, the weights as they are, and no cut."""
    stationary = _chain(stack, given, np.arange(stack.n_nodes), search)
    unknown = np.full(stack.n_nodes, np.nan)
    return _without_module(stack, stack.oriented(given), unknown, np.nan, stationary)


def find_module(layers: Layers, given: NDArray, search: QuerySettings, seed: int) -> QueryModule:
    """The null takes the best module that grows from the given nodes in each scramble."""
    (stack,) = layers.stacks
    found = best_candidate(layers, given, search)
    chance = search.p_value(found.score, scrambled_scores(layers, given, search, seed))
    if chance > search.max_p or not len(found.members):
        closeness = np.abs(_closeness(stack, stack.oriented(given))) ** search.power
        stationary = chain_around(stack, given, closeness.sum(axis=0), search)
        fit = found.fit if chance <= search.max_p else np.full(stack.n_nodes, np.nan)
        return _without_module(stack, found.members[:0], fit, chance, stationary)
    stationary = chain_around(stack, found.members.nodes, found.fit, search)
    active = guides_of(layers, (found.members,)).active
    heaviness = stack.heaviness(found.members.nodes)
    return QueryModule(found.members, found.fit, chance, stationary, heaviness, active)


def best_candidate(layers: Layers, given: NDArray, search: QuerySettings) -> Candidate:
    """The best module that the given nodes fit or, if there is none, the best of all."""
    nothing = Candidate(Oriented(given[:0], given[:0]), np.zeros(len(layers.hosts)), 0)
    found = [
        _joined(layers, grown, given, search) for grown in _grown_around(layers, given, search)
    ]
    return max([nothing, *found], key=lambda one: (len(one.members) > 0, one.score))


def chain_around(stack: Stack, sources: NDArray, fit: NDArray, search: QuerySettings) -> Stationary:
    """The chain from some nodes, among them and those that fit them best."""
    count = int(_CHAIN_NEIGHBOURS * min(np.sqrt(_CHAIN_DATASETS / stack.n_datasets), 1))
    closest = np.argsort(-fit, kind="stable")[: len(sources) + count]
    return _chain(stack, sources, np.union1d(sources, closest), search)


def scrambled_scores(
    layers: Layers, given: NDArray, search: QuerySettings, seed: int
) -> Iterator[float]:
    scramble, rng = Scramble(layers), np.random.default_rng(seed)
    while True:
        modules = _grown_around(scramble.draw(rng), given, search)
        yield max((grown.scores.recurrence for grown in modules), default=0)


def _grown_around(layers: Layers, given: NDArray, search: QuerySettings) -> Iterator[Grown]:
    (stack,), reached = layers.stacks, set(given.tolist())
    start = stack.oriented(given)
    z = similarity_z(_closeness(stack, start), stack.dimensions[:, None])
    z[:, np.isin(stack.hosts, stack.hosts[given])] = 0
    promise, signs = edge_promise(layers, z[None], np.arange(stack.n_datasets))
    partners = np.argsort(-promise, kind="stable")[: np.count_nonzero(promise)]
    for partner in partners[:_PARTNERS, None]:
        if partner[0] not in reached:
            module = (start + Oriented(partner, signs[0, partner]),)
            if grown := grow(layers, module, Limits(MIN_SIZE, search.max_size)):
                reached.update(grown.module[0].nodes.tolist())
                yield grown


def _closeness(stack: Stack, members: Oriented) -> NDArray[np.float32]:
    """Every node's loading on the members, as datasets x nodes."""
    return LOADINGS.take([stack.loadings(k, members)[rows] for k, rows in enumerate(stack.rows)])


def _joined(layers: Layers, grown: Grown, given: NDArray, search: QuerySettings) -> Candidate:
    (weighed,), (members,) = weigh(layers, grown.module).layers, grown.module
    fit = weighed.fit(members)[0].astype(np.float64)
    fitting = given[np.isin(given, members.nodes) | (fit[given] >= _GIVEN_FIT)]
    others = members.nodes[~np.isin(layers.hosts[members.nodes], layers.hosts[given])]
    nodes = np.concatenate([fitting, others[: max(search.max_size - len(given), 0)]])
    directed = not grown.scores.direction < tuning.LEAST_DIRECTION
    whole = directed and 2 * len(fitting) >= len(given) and len(nodes) >= MIN_SIZE
    return Candidate(weighed.oriented(nodes if whole else nodes[:0]), fit, grown.scores.recurrence)


def _chain(stack: Stack, sources: NDArray, nodes: NDArray, search: QuerySettings) -> Stationary:
    prior = np.isin(nodes, sources) / len(sources)
    local = run_chain(as_matrices(stack, nodes), prior, search.chain)
    scores = np.zeros(stack.n_nodes)
    scores[nodes] = local.scores
    return Stationary(scores, local.contributions, local.converged)


def _without_module(
    stack: Stack, members: Oriented, fit: NDArray, chance: float, stationary: Stationary
) -> QueryModule:
    unknown, inactive = np.full(stack.n_datasets, np.nan), np.zeros(stack.n_datasets, bool)
    return QueryModule(members, fit, chance, stationary, unknown, inactive)
