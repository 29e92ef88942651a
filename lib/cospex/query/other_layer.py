"""A module's other layer: which of its genes' exons, or of its exons' hosts, go together."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.stack import Stack, affinity, subnetworks
from cospex.query.growth import MIN_SIZE, Background, least_fit, recurrence_score
from cospex.query.null import p_value, shuffles


@dataclass(frozen=True)
class Partners:
    """`heaviness` is each node's mean weight to the tightest subset, in the module's datasets."""

    nodes: NDArray[np.int64]
    heaviness: NDArray[np.float64]
    tight: NDArray[np.bool_]
    p_value: float


def find_partners(
    stack: Stack,
    usual: Background,
    genes: NDArray,
    datasets: NDArray,
    gene_strata: NDArray,
    count: int,
    seed: int,
) -> Partners:
    """Among the nodes of `stack` whose group is one of `genes`. The null draws other genes."""

    def tightest(hosts: NDArray) -> tuple[NDArray, float]:
        nodes = np.flatnonzero(np.isin(stack.groups, hosts))
        weights = subnetworks(stack, nodes, datasets)
        kept, score = _peel(weights, stack.groups[nodes], usual.floor[datasets])
        return nodes[kept], score

    nodes = np.flatnonzero(np.isin(stack.groups, genes))
    core, score = tightest(genes)
    if not score:
        return Partners(nodes, np.full(len(nodes), np.nan), np.zeros(len(nodes), bool), 1.0)
    labels = shuffles(gene_strata[np.newaxis], count, np.random.default_rng(seed))
    chance = p_value(score, (tightest(new[0, genes])[1] for new in labels))
    heaviness = affinity(stack, core, datasets).mean(axis=0, dtype=np.float64)
    above = heaviness - usual.mean[datasets].mean()
    fit = above / above[core].mean()
    return Partners(nodes, heaviness[nodes], fit[nodes] >= least_fit(fit), chance)


@njit(cache=True, nogil=True, error_model="numpy")
def _peel(weights: NDArray, groups: NDArray, floor: NDArray) -> tuple[NDArray, float]:
    """Drop the node with the lightest edges at each step, and keep the best size."""
    pull = weights.sum(axis=2).astype(np.float64)
    links = np.array([float((groups != group).sum()) for group in groups])
    kept = np.ones(len(groups), np.bool_)
    total, pairs = pull.sum(axis=1), links.sum()
    best, best_score = kept.copy(), 0.0
    for size in range(len(groups), MIN_SIZE - 1, -1):
        score = recurrence_score(total / max(pairs, 1) - floor, size)
        if score > best_score:
            best, best_score = kept.copy(), score
        node = np.argmin(np.where(kept, pull.sum(axis=0) / np.maximum(links, 1), np.inf))
        kept[node] = False
        total -= 2 * pull[:, node]
        pairs -= 2 * links[node]
        pull -= weights[:, node]
        links -= groups != groups[node]
    return best, best_score
