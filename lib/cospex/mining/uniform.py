"""The paper's start: solve from uniform vectors on the whole sampled tensors."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cospex.mining.mask import Mask
from cospex.mining.model import Layers, Search
from cospex.mining.solver import Problem, Products, solve
from cospex.networks.stack import Stack, products, subnetworks

_NEGLIGIBLE = 1e-9


def rank_uniformly(
    sampled: Layers, masks: tuple[Mask, Mask], point: tuple[float, float], search: Search
) -> tuple[NDArray, NDArray]:
    """Run the four updates on all nodes, and rank the genes and the exons."""
    n_datasets = sampled.genes.n_datasets
    hosts = sampled.hosts[:0] if sampled.exons is None else sampled.hosts
    problem = Problem(
        masked_products(sampled.genes, masks[0]),
        masked_products(sampled.exons, masks[1])
        if sampled.exons
        else lambda _: np.zeros((n_datasets, 0)),
        hosts,
        *point,
        search.f,
        search.g,
        search.h,
    )
    x, y = np.ones(sampled.genes.n_nodes), np.ones(len(hosts))
    solution = solve(problem, x, y, search.iterations)
    return solution.gene_ranking(), solution.exon_ranking()


def masked_products(stack: Stack, mask: Mask) -> Products:
    """The products of the whole stack, less those of its masked edges."""
    nodes = np.array(sorted(mask.partners), np.int64)
    heads, tails = np.nonzero(mask.among(nodes))
    masked = [
        sparse.csr_array(
            (
                subnetworks(stack, nodes, np.array([k]))[0, heads, tails],
                (nodes[heads], nodes[tails]),
            ),
            shape=(stack.n_nodes, stack.n_nodes),
        )
        for k in range(stack.n_datasets)
    ]
    removed = sparse.vstack(masked, format="csr")

    def multiply(vector: NDArray) -> NDArray:
        whole = products(stack, vector, _NEGLIGIBLE)
        return np.maximum(whole - (removed @ vector).reshape(whole.shape), 0)

    return multiply
