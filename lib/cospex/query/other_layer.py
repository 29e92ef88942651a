"""A module's other layer: which of its genes' exons, or of its exons' hosts, go together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.growth.grow import Grown, grow
from cospex.mining.growth.starts import edge_starts
from cospex.mining.model import Layers, Limits
from cospex.networks.stack import Oriented, Stack, aligned
from cospex.query.one_layer import MIN_SIZE, QuerySettings
from cospex.stats.strata import Trade, halved_strata

_STARTS = 3
# Starts cost the square of the nodes, so they come from the module's best hosts.
_STARTING_HOSTS = 40


@dataclass(frozen=True)
class Partners:
    """`heaviness` is the mean weight of each of `nodes` to the `tight` ones, in the module's
    datasets."""

    nodes: NDArray[np.int64]
    heaviness: NDArray[np.float64]
    tight: Oriented
    p_value: float


def find_partners(
    layers: Layers,
    genes: NDArray,
    datasets: NDArray,
    both: Sequence[Stack],
    search: QuerySettings,
    seed: int,
) -> Partners:
    """Among the nodes of one layer whose host is one of `genes`, which come best first.

    The null draws other genes, which are alike in `both` layers of these datasets.
    """
    (stack,), nodes = layers.stacks, np.flatnonzero(np.isin(layers.hosts, genes))
    grown = _tightest(layers, genes, datasets)
    if grown is None or grown.scores.direction < tuning.LEAST_DIRECTION:
        return Partners(nodes, np.full(len(nodes), np.nan), aligned(nodes[:0]), 1.0)
    trade, rng = Trade(_like_hosts(layers.level, both, datasets)), np.random.default_rng(seed)
    null = (_tightest(layers, trade.draw(rng)[genes], datasets) for _ in range(search.shuffles))
    scores = (each.scores.recurrence if each else 0 for each in null)
    chance = search.p_value(grown.scores.recurrence, scores)
    links = stack.partners(nodes) & np.isin(nodes, grown.module[0].nodes)
    weights = np.abs(stack.weights(nodes, datasets)).mean(axis=0, dtype=np.float64)
    heaviness = (weights * links).sum(axis=1) / np.maximum(links.sum(axis=1), 1)
    return Partners(nodes, heaviness, grown.module[0], chance)


def _like_hosts(level: NDArray, both: Sequence[Stack], datasets: NDArray) -> NDArray[np.int64]:
    present = [
        np.bincount(stack.hosts, stack.rows[k] >= 0, len(level)) > 0
        for stack in both
        for k in datasets
    ]
    features = np.column_stack([(level - level.mean()) / (level.std() or 1), *present])
    numbers, hosting = np.zeros(len(level), np.int64), np.unique(both[-1].hosts)
    numbers[hosting] = halved_strata(features[hosting])
    return numbers


def _tightest(layers: Layers, genes: NDArray, datasets: NDArray) -> Grown | None:
    allowed = np.isin(layers.hosts, genes)
    nodes = np.flatnonzero(np.isin(layers.hosts, genes[:_STARTING_HOSTS]))
    heads, tails = nodes[np.array(np.nonzero(np.triu(layers.stacks[0].partners(nodes))))]
    limits = Limits(MIN_SIZE, len(genes), pairs=allowed, datasets=datasets)
    starts = islice(next(edge_starts(layers, heads, tails, datasets)), _STARTS)
    found = (grow(layers, start, limits) for start in starts)
    large = (grown for grown in found if grown and len(grown.module[0]) >= MIN_SIZE)
    return max(large, key=lambda grown: grown.scores.recurrence, default=None)
