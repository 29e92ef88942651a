"""From a module to a family: the solver ranks its members, and the definition cuts them."""

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.growth.grow import Grown
from cospex.mining.growth.loadings import module_of, weigh
from cospex.mining.growth.ranking import judged_pairs, rank, score
from cospex.mining.model import Family, Layers, Module, Search, joined
from cospex.mining.paper.definition import (
    TOO_SMALL,
    UNDIRECTED,
    Blocks,
    best_prefix,
    blocks_of,
)
from cospex.mining.paper.solver import Problem, Products, solve


def family_of(layers: Layers, grown: Grown, search: Search) -> Family | str:
    """The module's family or, if it has none, the condition that was unmet."""
    module, guides = grown.module, grown.guides
    if search.core == "prefix":
        module = joined(module, following(layers, module, search))
    sizes = zip(module, search.least_sizes, strict=False)
    if guides is None or any(len(own) < least for own, least in sizes):
        return TOO_SMALL
    if grown.scores.direction < tuning.LEAST_DIRECTION:
        return UNDIRECTED
    datasets = guides.ranking[: max(len(guides.datasets), search.min_datasets)]
    blocks = blocks_of(layers, module, datasets)
    apart, together = _rankings(layers, blocks, search)
    if search.core == "prefix":
        return prefix_family(layers, blocks.reordered(apart), search)
    cores = [best_prefix(layers, blocks.reordered(o), search, True) for o in (together, apart)]
    core = max(cores, key=_size)
    return core if isinstance(core, str) else Family(grown.scores, core, module, point=layers.point)


def _size(found: Module | str) -> int:
    return 0 if isinstance(found, str) else sum(map(len, found))


def prefix_family(layers: Layers, ranked: Blocks, search: Search) -> Family | str:
    """The family whose core is the top of the solver's rankings, as they are."""
    core = best_prefix(layers, ranked, search, grown=False)
    if isinstance(core, str):
        return core
    return Family(score(layers, core, weigh(layers, core)), core, core, point=layers.point)


def following(layers: Layers, core: Module, search: Search) -> Module:
    """The next best pairs, as many as the core has and `max_size` allows."""
    size, standings = max(map(len, core)), weigh(layers, core)
    pairs = rank(layers, standings, judged_pairs(layers, standings), 3 * size).pairs
    pairs = pairs[~np.isin(layers.hosts[pairs], np.concatenate(layers.hosts_of(core)))]
    return module_of(layers, standings, pairs[: min(size, search.max_size - size)])


def _rankings(
    layers: Layers, blocks: Blocks, search: Search
) -> tuple[list[NDArray], list[NDArray]]:
    """Run the four updates where the module is heaviest. Returns the order of each layer on its
    own, and that in which a gene and its exon go together, whose short prefixes stay coupled."""
    heaviness = blocks.heaviness.min(axis=0)
    count = max(np.count_nonzero(heaviness >= search.min_heaviness), search.min_datasets)
    # The solver is non-negative: an edge against its ends' signs is none.
    weights = [np.maximum(own[np.argsort(-heaviness)[:count]], 0) for own in blocks.weights]
    # Every exon's host is a gene of the problem, without edges if it is no member.
    genes = np.unique(np.concatenate(layers.hosts_of(blocks.module)))
    places = [genes.searchsorted(hosts) for hosts in layers.hosts_of(blocks.module)]
    of_genes = np.zeros((len(weights[0]), len(genes), len(genes)))
    of_genes[:, places[0][:, None], places[0]] = weights[0]
    of_exons, hosts = (
        (weights[1], places[1]) if layers.coupled else (of_genes[:, :0, :0], genes[:0])
    )
    norms = search.f, search.g, search.h
    problem = Problem(_products(of_genes), _products(of_exons), hosts, *layers.point, *norms)
    solution = solve(problem, np.ones(len(genes)), np.ones(len(hosts)), search.iterations)
    apart = [np.argsort(np.argsort(solution.gene_ranking())[places[0]]), solution.exon_ranking()]
    apart = apart[: len(places)]
    owners, ranks = np.concatenate(places), np.concatenate([np.argsort(order) for order in apart])
    mean_ranks = np.bincount(owners, ranks) / np.bincount(owners)
    return apart, [np.argsort(mean_ranks[own], kind="stable") for own in places]


def _products(weights: NDArray) -> Products:
    exact = weights.astype(np.float64)
    return lambda vector: exact @ vector
