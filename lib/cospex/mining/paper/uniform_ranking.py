"""One solution from the uniform start."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cospex.mining.grid import Point
from cospex.mining.model import Layers, Search
from cospex.mining.paper.mask import Mask
from cospex.mining.paper.solver import Problem, Products, solve
from cospex.networks.matrices import MatrixStack

_NEGLIGIBLE = 1e-9


def rank_uniformly(
    sampled: Layers, masks: Sequence[Mask], point: Point, search: Search
) -> list[NDArray[np.int64]]:
    """Run the four updates on all nodes, and rank each layer's."""
    stacks = cast(Sequence[MatrixStack], sampled.stacks)
    products = list(map(masked_products, stacks, masks))
    hosts = sampled.hosts if sampled.coupled else sampled.hosts[:0]
    of_exons = products[1] if sampled.coupled else lambda _: np.zeros((len(sampled.groups), 0))
    problem = Problem(products[0], of_exons, hosts, *point, search.f, search.g, search.h)
    solution = solve(problem, np.ones(stacks[0].n_nodes), np.ones(len(hosts)), search.iterations)
    return [solution.gene_ranking(), solution.exon_ranking()][: len(stacks)]


def masked_products(stack: MatrixStack, mask: Mask) -> Products:
    """The products of the whole stack, less those of its masked edges."""
    nodes = np.array(sorted(mask.partners), np.int64)
    heads, tails = np.nonzero(mask.among(nodes))
    masked = [
        sparse.csr_array(
            (
                stack.weights(nodes, [k])[0, heads, tails],
                (nodes[heads], nodes[tails]),
            ),
            shape=(stack.n_nodes, stack.n_nodes),
        )
        for k in range(stack.n_datasets)
    ]
    removed = sparse.vstack(masked, format="csr")

    def multiply(vector: NDArray) -> NDArray:
        whole = stack.products(vector, _NEGLIGIBLE)
        return np.maximum(whole - (removed @ vector).reshape(whole.shape), 0)

    return multiply
