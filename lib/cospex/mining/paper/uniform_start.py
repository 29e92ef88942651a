"""One grid point's search from the uniform start: solve, extract a family, mask it, and go on."""

import logging

import numpy as np
from numpy.typing import NDArray

from cospex.mining.growth.grow import grow
from cospex.mining.model import Family, Layers, Module, Search, first_seen
from cospex.mining.paper.cores import family_of, prefix_family
from cospex.mining.paper.definition import TOO_SMALL, blocks_of
from cospex.mining.paper.mask import Mask
from cospex.mining.paper.uniform_ranking import rank_uniformly
from cospex.mining.search import SOLUTIONS, Harvest, limits_of

logger = logging.getLogger(__name__)
# Growth begins with this many of the solver's best pairs.
_FIRST_CORE = 6


def search_uniformly(layers: Layers, sampled: Layers, search: Search) -> Harvest:
    """Only the solver sees the sampled networks; heaviness is measured on the full ones."""
    masks, findings, waited = [Mask() for _ in layers.stacks], Harvest(), 0
    while waited < search.patience and findings.funnel[SOLUTIONS] < search.rounds:
        rankings = rank_uniformly(sampled, masks, layers.point, search)
        found = _extract(layers, rankings, search)
        findings.add(found)
        waited = waited + 1 if isinstance(found, str) else 0
        for layer, mask in enumerate(masks):
            # The top of a ranking is masked even if it is no cluster, or it would come again.
            mask.add(rankings[layer][: 2 * search.least_sizes[layer]])
            if not isinstance(found, str):
                mask.add(found.core[layer].nodes)
        logger.info("round %d of at most %d", findings.funnel[SOLUTIONS], search.rounds)
    return findings


def _extract(layers: Layers, rankings: list[NDArray], search: Search) -> Family | str:
    def oriented(nodes: tuple[NDArray, ...], count: int) -> Module:
        parts = zip(layers.stacks, nodes, strict=True)
        return tuple(
            stack.oriented(own[first_seen(stack.hosts[own])][:count]) for stack, own in parts
        )

    if search.core == "prefix":
        module, datasets = oriented(tuple(rankings), search.max_size), np.arange(len(layers.groups))
        return prefix_family(layers, blocks_of(layers, module, datasets), search)
    pairs = rankings[-1]
    if layers.coupled:
        ranks = np.argsort(rankings[0])[layers.hosts[pairs]] + np.arange(len(pairs))
        pairs = pairs[np.argsort(ranks, kind="stable")]
    start = oriented(layers.nodes_of(pairs), min(_FIRST_CORE, search.max_size))
    grown = grow(layers, start, limits_of(layers, search))
    return family_of(layers, grown, search) if grown else TOO_SMALL
