"""The default start: solve on the neighbourhood of a coupled clique or of a gene module."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining.evidence import weigh
from cospex.mining.mask import Mask
from cospex.mining.model import Layers, Search
from cospex.mining.refine import best_pairs, guiding_datasets
from cospex.mining.solver import Problem, Products, solve
from cospex.networks.stack import Stack, heaviness, subnetworks

_NEIGHBOURS = 60
_MODULE_EXONS = 200
_MOST_DATASETS = 8
# The share of the start vector that lies outside the start's own clique.
_LEAK = 0.2


@dataclass(frozen=True)
class Neighbourhood:
    """Pairs and datasets to solve on, and each pair's weight at the start."""

    pairs: NDArray[np.int64]
    prior: NDArray[np.float64]
    datasets: NDArray[np.int64]


def around_clique(layers: Layers, clique: NDArray, search: Search) -> Neighbourhood:
    genes, exons = layers.nodes_of(clique)
    datasets = guiding_datasets(layers.heaviness(genes, exons), search)[:_MOST_DATASETS]
    count = max(_NEIGHBOURS, 2 * search.min_genes, 2 * search.min_exons)
    pairs = np.union1d(clique, best_pairs(weigh(layers, genes, exons, datasets), count))
    prior = _LEAK / len(pairs) + (1 - _LEAK) / len(clique) * np.isin(pairs, clique)
    return Neighbourhood(pairs, prior, datasets)


def around_module(layers: Layers, module: NDArray, search: Search) -> Neighbourhood:
    """The exons of a gene module, which lists its best genes first."""
    rank = np.full(layers.genes.n_nodes, len(module))
    rank[module] = np.arange(len(module))
    pairs = np.flatnonzero(rank[layers.hosts] < len(module))
    pairs = np.sort(pairs[np.argsort(rank[layers.hosts[pairs]], kind="stable")][:_MODULE_EXONS])
    datasets = guiding_datasets(heaviness(layers.genes, module), search)[:_MOST_DATASETS]
    return Neighbourhood(pairs, np.ones(len(pairs)), datasets)


def rank_locally(
    layers: Layers,
    place: Neighbourhood,
    masks: tuple[Mask, Mask],
    point: tuple[float, float],
    search: Search,
) -> tuple[NDArray, NDArray]:
    """Run the four updates on a neighbourhood, and rank its genes and its exons."""
    genes, exons = layers.nodes_of(place.pairs)
    hosts = genes.searchsorted(layers.hosts[place.pairs])
    problem = Problem(
        _products(layers.genes, genes, place.datasets, masks[0]),
        _products(layers.exons or layers.genes, exons, place.datasets, masks[1]),
        hosts[: len(exons)],
        *point,
        search.f,
        search.g,
        search.h,
    )
    x, y = np.bincount(hosts, place.prior), place.prior[: len(exons)]
    solution = solve(problem, x, y, search.iterations)
    return genes[solution.gene_ranking()], exons[solution.exon_ranking()]


def _products(stack: Stack, nodes: NDArray, datasets: NDArray, mask: Mask) -> Products:
    weights = subnetworks(stack, nodes, datasets)
    weights[:, mask.among(nodes)] = 0
    return lambda vector: (weights @ vector.astype(np.float32)).astype(np.float64)
