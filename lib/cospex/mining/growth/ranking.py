"""Order pairs by their evidence, and say how rare the top of that order is."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining.growth.loadings import Standings
from cospex.mining.model import Layers, Module, Scores
from cospex.networks.stack import kernel

# Merits beyond plus and minus this limit are told apart by sorting alone.
_LIMIT = 8.0
_PLACE = 2**32 - 1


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
        return excess_of(self.log_expected)


@kernel
def excess_of(log_expected: NDArray) -> NDArray:
    counts = np.arange(1, len(log_expected) + 1)
    log_folds = np.maximum(np.log(counts) - log_expected, 0)
    return counts * (log_folds + np.expm1(-log_folds))


def judged_pairs(
    layers: Layers, standings: Standings, allowed: NDArray | None = None
) -> NDArray[np.bool_]:
    judged = standings.layers[-1].judged
    if layers.coupled:
        judged = judged & standings.layers[0].judged.take(layers.hosts)
    return judged if allowed is None else judged & allowed


def rank(layers: Layers, standings: Standings, judged: NDArray, count: int) -> Ranking:
    """Up to `count` of the `judged` pairs: by coupling in two layers, and by recurrence in one."""
    if layers.coupled:
        return _by_coupling(layers, standings, judged, count)
    rivals = layers.tails * np.count_nonzero(judged)
    return Ranking(*by_z(layers.hosts, standings.layers[0].strength, judged, count, rivals))


def score(
    layers: Layers, module: Module, standings: Standings, allowed: NDArray | None = None
) -> Scores:
    """Each score is the peak of the excess over the module's own pairs."""
    judged, members = judged_pairs(layers, standings, allowed), _own_pairs(layers, module)
    z = np.sum(_strengths(layers, standings, members), axis=0) / np.sqrt(len(module), dtype="f4")
    rivals, everyone = layers.tails * np.count_nonzero(judged), np.ones(len(members), bool)
    own = Ranking(*by_z(layers.hosts[members], z, everyone, len(members), rivals))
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


@kernel
def by_z(
    hosts: NDArray, z: NDArray, among: NDArray, count: int, rivals: int
) -> tuple[NDArray, NDArray]:
    """The fields of a `Ranking`, where the `z` of so many `rivals` are normal by chance."""
    best = best_places(hosts, z, among, count)
    log_tails = np.empty(len(best))
    for place, own in enumerate(z[best].astype(np.float64)):
        # Further out the tail is below the least float, and its first term is exact enough.
        far = -own * own / 2 - np.log(max(own, 1) * np.sqrt(2 * np.pi))
        log_tails[place] = far if own > 30 else np.log(math.erfc(own / np.sqrt(2)) / 2)
    return best, np.log(max(rivals, 1)) + log_tails


@kernel
def best_places(hosts: NDArray, merit: NDArray[np.float32], among: NDArray, count: int) -> NDArray:
    """The places of up to `count` of the largest merits, one for each of their `hosts`."""
    depth = 4 * count + 20
    top = np.sort(_sort_keys(merit, among, depth))[:depth] & _PLACE
    return top[_first_of_hosts(hosts, top, count)]


def _top(merit: NDArray, among: NDArray, depth: int) -> NDArray[np.int64]:
    """The places of the `depth` largest, best first. Of equals the earlier comes first."""
    keys = _sort_keys(merit, among, depth)
    keys.sort()
    return keys[:depth] & _PLACE


@kernel
def _sort_keys(merit: NDArray[np.float32], among: NDArray, depth: int) -> NDArray:
    """Of the `depth` largest and few more: the merit's bits in reverse order, and the place."""
    low, high, bar, count = -_LIMIT, _LIMIT, np.float32(2), len(merit)
    while high - low > 0.01 and count > 1.3 * depth + 16:
        above = np.float32(0)
        for place in range(len(merit)):
            above += np.float32((merit[place] > bar) & among[place])
        low, high = (float(bar), high) if above >= depth else (low, float(bar))
        count = int(above) if above >= depth else count
        bar = np.float32((low + high) / 2)
    keys, count, bar, unbarred = np.empty(count, np.int64), 0, np.float32(low), low == -_LIMIT
    bits = merit.view(np.int32)
    for place in range(len(merit)):
        if (unbarred | (merit[place] > bar)) and among[place]:
            keys[count] = ~(bits[place] ^ (bits[place] >> 31 & 0x7FFFFFFF)) << 32 | place
            count += 1
    return keys[:count]


def _strengths(layers: Layers, standings: Standings, pairs: NDArray) -> list[NDArray]:
    parts = zip(standings.layers, layers.nodes_of(pairs), strict=True)
    return [standing.strength.take(nodes) for standing, nodes in parts]


def _by_coupling(layers: Layers, standings: Standings, judged: NDArray, count: int) -> Ranking:
    """Go down the genes' order and the exons' together, the genes' lambda times as fast. A pair
    ranks where both have passed it."""
    # Below this depth, chance alone gives as many pairs as are wanted.
    depth, pace = math.sqrt(count * np.count_nonzero(judged)) + count, math.sqrt(layers.point[0])
    of_genes, of_exons = (standing.strength for standing in standings.layers)
    genes = _top(of_genes.take(layers.hosts), judged, int(depth * pace))
    exons = _top(of_exons, judged, int(depth / pace))
    sizes = layers.stratum_sizes
    if not judged.all():
        sizes = sizes - np.bincount(layers.pair_strata[~judged], minlength=len(sizes))
    pairs, expected = _meetings(genes, exons, layers.point[0], layers.pair_strata, sizes)
    kept = _first_of_hosts(layers.hosts, pairs, count)
    return Ranking(pairs[kept], np.log(expected[kept]))


@kernel
def _meetings(
    genes: NDArray, exons: NDArray, pace: float, strata: NDArray, sizes: NDArray
) -> tuple[NDArray, NDArray]:
    """The pairs that both orders pass, and how many a shuffle of hosts would give by then.

    That is counted by stratum, or the most abundant genes would seem coupled in every shuffle.
    """
    passed, seen = np.zeros((2, len(sizes))), np.zeros(len(strata), np.bool_)
    pairs, expected = np.empty(len(genes), np.int64), np.empty(len(genes))
    count, total, gene, exon, whole = 0, 0.0, 0, 0, sizes.sum()
    while gene + exon < len(genes) + len(exons):
        side = int(gene == len(genes) or (exon < len(exons) and gene + 1 > pace * (exon + 1)))
        pair = exons[exon] if side else genes[gene]
        gene, exon = gene + 1 - side, exon + side
        passed[side, strata[pair]] += 1
        total += passed[1 - side, strata[pair]] / sizes[strata[pair]]
        if seen[pair]:
            pairs[count], expected[count] = pair, max(total, gene * exon / whole)
            count += 1
        seen[pair] = True
    return pairs[:count], expected[:count]


@kernel
def _first_of_hosts(hosts: NDArray, order: NDArray, most: int) -> NDArray:
    """The places in `order` at which a new host comes, up to `most` of them."""
    own, first, count = hosts[order], np.empty(len(order), np.int64), 0
    seen = np.zeros(own.max() + 1 if len(own) else 0, np.bool_)
    for place, host in enumerate(own):
        first[count], count, seen[host] = place, count + (not seen[host]), True
    return first[: min(count, most)]
