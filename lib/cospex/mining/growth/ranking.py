"""Order pairs by their evidence, and say how rare the top of that order is."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import log_ndtr

from cospex.mining.growth.loadings import Standings
from cospex.mining.model import Layers, Module, Scores

# Merits are told apart quickly within plus and minus this limit, and beyond it by sorting.
_LIMIT, _BINS = 16, 1024


@dataclass(frozen=True)
class Ranking:
    """Pairs of different hosts, best first, and the log of how many chance would rank as high."""

    pairs: NDArray[np.int64]
    log_expected: NDArray[np.float64]

    @property
    def log_folds(self) -> NDArray[np.float64]:
        return np.log(np.arange(1, len(self.pairs) + 1)) - self.log_expected

    @property
    def excess(self) -> NDArray[np.float64]:
        """For each cut, the Poisson log likelihood ratio of finding that many pairs."""
        log_folds = np.maximum(self.log_folds, 0)
        return np.arange(1, len(self.pairs) + 1) * (log_folds + np.expm1(-log_folds))


def judged_pairs(layers: Layers, standings: Standings, allowed: NDArray | None = None) -> NDArray:
    judged = standings.layers[-1].judged
    if layers.coupled:
        judged = judged & standings.layers[0].judged.take(layers.hosts)
    return np.flatnonzero(judged if allowed is None else judged & allowed)


def rank(layers: Layers, standings: Standings, judged: NDArray, count: int) -> Ranking:
    """Up to `count` of the `judged` pairs: by coupling in two layers, and by recurrence in one."""
    if layers.coupled:
        return _by_coupling(layers, standings, judged, count)
    return by_z(layers, judged, _pair_z(layers, standings, judged), count, len(judged))


def score(
    layers: Layers, module: Module, standings: Standings, allowed: NDArray | None = None
) -> Scores:
    """Each score is the peak of the excess over the module's own pairs."""
    judged, members = judged_pairs(layers, standings, allowed), _own_pairs(layers, module)
    own = by_z(layers, members, _pair_z(layers, standings, members), len(members), len(judged))
    coupling = np.nan
    if layers.coupled:
        coupling = _own_coupling(layers, module, standings).excess.max(initial=0)
    return Scores(float(own.excess.max(initial=0)), float(coupling))


def _own_coupling(layers: Layers, module: Module, standings: Standings) -> Ranking:
    """The module's hosts within the ranking of all pairs."""
    hosts = layers.hosts[_own_pairs(layers, module)]
    ranking = _by_coupling(layers, standings, judged_pairs(layers, standings), 2 * len(hosts) + 20)
    own = np.isin(layers.hosts[ranking.pairs], hosts)
    return Ranking(ranking.pairs[own], ranking.log_expected[own])


def _own_pairs(layers: Layers, module: Module) -> NDArray[np.int64]:
    pairs = module[-1].nodes
    return pairs[np.isin(layers.hosts[pairs], module[0].nodes)] if layers.coupled else pairs


def best_places(layers: Layers, pairs: NDArray, merit: NDArray, count: int) -> NDArray[np.int64]:
    """The places of up to `count` of the best pairs, one for each host."""
    top = _top(merit, 4 * count + 20)
    return top[_first_of_hosts(layers.hosts[pairs[top]])][:count]


def _top(merit: NDArray, depth: int) -> NDArray[np.int64]:
    """The places of the `depth` largest, best first. Of equals the earlier comes first."""
    top = _above_a_bar(merit, depth)
    return top[np.argsort(-merit[top], kind="stable")][:depth]


@njit(cache=True, nogil=True)
def _above_a_bar(merit: NDArray, depth: int) -> NDArray:
    """The places of the `depth` largest, and few more. A histogram gives the bar."""
    bins, counts = np.empty(len(merit), np.uint16), np.zeros(_BINS, np.int32)
    for place in range(len(merit)):
        bins[place] = np.int32(
            min(max((merit[place] + _LIMIT) * (_BINS / 2 / _LIMIT), 0), _BINS - 1)
        )
    for place in range(len(merit)):
        counts[bins[place]] += 1
    bar, above = _BINS - 1, counts[-1]
    while bar and above < depth:
        bar -= 1
        above += counts[bar]
    places, count = np.empty(above + 1, np.int64), 0
    for place in range(len(merit)):
        places[count] = place
        count += bins[place] >= bar
    return places[:count]


def _strengths(layers: Layers, standings: Standings, pairs: NDArray) -> list[NDArray]:
    parts = zip(standings.layers, layers.nodes_of(pairs), strict=True)
    return [standing.strength.take(nodes) for standing, nodes in parts]


def _pair_z(layers: Layers, standings: Standings, pairs: NDArray) -> NDArray[np.float32]:
    first, *other = _strengths(layers, standings, pairs)
    return (first + other[0]) * np.float32(np.sqrt(0.5)) if other else first


def by_z(layers: Layers, pairs: NDArray, z: NDArray, count: int, rivals: int) -> Ranking:
    """Up to `count` of the `pairs`, whose `z` are normal by chance, among so many `rivals`."""
    best = best_places(layers, pairs, z, count)
    tails = 2 ** sum(stack.signed for stack in layers.stacks)
    return Ranking(pairs[best], np.log(tails * max(rivals, 1)) + log_ndtr(-z[best].astype(float)))


def _by_coupling(layers: Layers, standings: Standings, judged: NDArray, count: int) -> Ranking:
    """Go down the genes' order and the exons' together. A pair ranks where both have passed it."""
    # Below this depth, chance alone gives as many pairs as are wanted.
    depth = int(np.sqrt(count * len(judged))) + count
    genes, exons = [_top(strengths, depth) for strengths in _strengths(layers, standings, judged)]
    places, expected = _meetings(genes, exons, layers.pair_strata.take(judged))
    kept = np.flatnonzero(_first_of_hosts(layers.hosts[judged[places]]))[:count]
    return Ranking(judged[places[kept]], np.log(expected[kept]))


@njit(cache=True, nogil=True)
def _meetings(genes: NDArray, exons: NDArray, strata: NDArray) -> tuple[NDArray, NDArray]:
    """The pairs that both orders pass, and how many a shuffle of hosts would give by then.

    That is counted by stratum, or the most abundant genes would seem coupled in every shuffle.
    """
    sizes = np.zeros(strata.max() + 1 if len(strata) else 0, np.int32)
    for stratum in strata:
        sizes[stratum] += 1
    passed, seen = np.zeros((2, len(sizes))), np.zeros(len(strata), np.uint8)
    places, expected, count, total = np.empty(len(genes), np.int64), np.empty(len(genes)), 0, 0.0
    for depth in range(len(genes)):
        for side, place in enumerate((genes[depth], exons[depth])):
            passed[side, strata[place]] += 1
            total += passed[1 - side, strata[place]] / sizes[strata[place]]
        for place in (genes[depth], exons[depth]):
            seen[place] += 1
            if seen[place] == 2:
                places[count], expected[count] = place, max(total, (depth + 1) ** 2 / len(strata))
                count += 1
    return places[:count], expected[:count]


@njit(cache=True, nogil=True)
def _first_of_hosts(hosts: NDArray) -> NDArray:
    first, seen = (
        np.zeros(len(hosts), np.bool_),
        np.zeros(hosts.max() + 1 if len(hosts) else 0, np.bool_),
    )
    for place, host in enumerate(hosts):
        first[place], seen[host] = not seen[host], True
    return first
