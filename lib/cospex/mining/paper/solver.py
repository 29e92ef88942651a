"""The paper's four multiplicative updates, which maximise

    O = 1/2 sum_k w_k x'G_k x + lambda/2 sum_k w_k y'E_k y + mu sum_j z_j x_host(j) y_j

over non-negative vectors with |x|_f = |y|_g = |w|_h = 1, where each host's z sum to 1.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

# Entries stop here, because a zero could never recover and denormals are slow.
FLOOR = 1e-15
_TOLERANCE = 1e-7

# For a vector x, every dataset's product G_k x, as datasets x nodes.
Products = Callable[[NDArray[np.float64]], NDArray]


@dataclass(frozen=True)
class Problem:
    """`hosts[j]` is the place in x of exon j's host. A gene-only problem has no exons."""

    gene_products: Products
    exon_products: Products
    hosts: NDArray[np.int64]
    exon_weight: float  # lambda
    coupling: float  # mu
    f: float
    g: float
    h: float


@dataclass(frozen=True)
class Solution:
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    w: NDArray[np.float64]
    z: NDArray[np.float64]
    objective: float
    gene_gradient: NDArray[np.float64]
    exon_gradient: NDArray[np.float64]

    def gene_ranking(self) -> NDArray[np.int64]:
        """Best first. The gradient orders the nodes that have vanished."""
        return np.lexsort((-self.gene_gradient, -self.x))

    def exon_ranking(self) -> NDArray[np.int64]:
        return np.lexsort((-self.exon_gradient, -self.y))


def iterate(problem: Problem, x: NDArray, y: NDArray) -> Iterator[Solution]:
    """The rescaled start, and then the state after each pass through the four updates."""
    hosts, lam, mu = problem.hosts, problem.exon_weight, problem.coupling
    x, y = _rescaled(x**problem.f, problem.f), _rescaled(y**problem.g, problem.g)
    gx, ey = problem.gene_products(x), problem.exon_products(y)
    w = _rescaled(np.ones(len(gx)), problem.h)
    z = 1 / np.bincount(hosts)[hosts]
    while True:
        within_genes, within_exons = w @ gx, lam * (w @ ey)
        gene_gradient = within_genes + mu * np.bincount(hosts, z * y, len(x))
        exon_gradient = within_exons + mu * z * x[hosts]
        objective = x @ gene_gradient + (y @ within_exons - x @ within_genes) / 2
        yield Solution(x, y, w, z, float(objective), gene_gradient, exon_gradient)
        x = _rescaled(x * gene_gradient, problem.f)
        y = _rescaled(y * (within_exons + mu * z * x[hosts]), problem.g)
        gx, ey = problem.gene_products(x), problem.exon_products(y)
        w = _rescaled(w * (gx @ x + lam * (ey @ y)), problem.h)
        # A host's x is common to its row of Z, and cancels in the rescaling.
        z = z * y
        z = np.maximum(z / np.bincount(hosts, z)[hosts], FLOOR)


def solve(problem: Problem, x: NDArray, y: NDArray, iterations: int) -> Solution:
    """Iterate until the objective stops rising, at most `iterations` times."""
    states = iterate(problem, x, y)
    solution = next(states)
    for following in islice(states, iterations):
        gain, solution = following.objective - solution.objective, following
        if gain <= _TOLERANCE * solution.objective:
            break
    return solution


def _rescaled(powers: NDArray, norm: float) -> NDArray[np.float64]:
    """The vector of unit `norm` whose powers are proportional to `powers`."""
    shares = np.maximum(powers / (powers.sum() or 1), FLOOR)
    return shares if norm == 1 else shares ** (1 / norm)
