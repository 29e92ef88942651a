"""Networks as whole matrices, a byte for each edge: for edge lists, the chain and the uniform
start."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.stack import ABSENT, LEVELS, Oriented, Stack, kernel_list

# A byte is its weight times this.
FULL_WEIGHT = 255
_BACKGROUND_ROWS = 500


class MatrixStack(Stack):
    """`matrices[k]` is among the nodes `present[k]`. Similarity is weight above the mean."""

    def __init__(
        self, matrices: Sequence[NDArray[np.uint8]], present: Sequence[NDArray], hosts: NDArray
    ) -> None:
        super().__init__(present, hosts, signed=False)
        self.matrices = matrices

    @cached_property
    def listed(self) -> Any:
        return kernel_list(self.matrices)

    @cached_property
    def _background(self) -> NDArray[np.float64]:
        """Each network's mean weight, and the variance of its weights."""
        samples = [matrix[:: len(matrix) // _BACKGROUND_ROWS + 1] for matrix in self.matrices]
        return np.transpose([(s.mean() / FULL_WEIGHT, s.var() / FULL_WEIGHT**2) for s in samples])

    @property
    def dimensions(self) -> NDArray[np.float64]:  # type: ignore[override]
        return 1 / np.maximum(self._background[1], 1e-9)

    def _block(self, dataset: int, rows: NDArray) -> NDArray[np.float32]:
        return self.matrices[dataset][rows[:, None], rows] / np.float32(FULL_WEIGHT)

    def matrix(self, dataset: int, nodes: NDArray) -> NDArray[np.uint8]:
        rows, whole = self.rows[dataset, nodes], self.matrices[dataset]
        return whole if np.array_equal(rows, np.arange(len(whole))) else whole[rows].take(rows, 1)

    def coherence(self, members: Oriented) -> NDArray[np.float64]:
        counts = (self.rows[:, members.nodes] >= 0).sum(axis=1)
        totals = self.weights(members.nodes).sum(axis=(1, 2), dtype=np.float64)
        means = totals / np.maximum(counts * (counts - 1), 1) - self._background[0]
        return np.array([means, counts])

    def loadings(self, dataset: int, members: Oriented) -> NDArray[np.uint16]:
        rows = self.rows[dataset, members.nodes]
        rows, weights = rows[rows >= 0], members.signed_weights[rows >= 0]
        totals = weights @ self.matrices[dataset][rows] / np.float32(FULL_WEIGHT)
        others = np.full(len(totals), weights.sum(), np.float32)
        others[rows] -= weights
        found = totals / np.maximum(others, 1e-3) - self._background[0, dataset]
        return np.append(np.clip((found + 1) * LEVELS / 2, 0, LEVELS - 1), ABSENT).astype(np.uint16)

    def products(self, vector: NDArray, negligible: float) -> NDArray[np.float64]:
        """Every dataset's matrix times `vector`, whose entries up to `negligible` are skipped."""
        result = np.zeros(self.rows.shape)
        for k, matrix in enumerate(self.matrices):
            nodes = self.nodes[k, : len(matrix)]
            result[k, nodes] = _product(matrix, vector[nodes], negligible) / FULL_WEIGHT
        return result


def as_matrices(stack: Stack, nodes: NDArray) -> MatrixStack:
    """The networks among `nodes`, which the new stack numbers from 0."""
    present = [np.flatnonzero(rows[nodes] >= 0) for rows in stack.rows]
    matrices = [stack.matrix(k, nodes[places]) for k, places in enumerate(present)]
    return MatrixStack(matrices, present, stack.hosts[nodes])


@njit(cache=True, nogil=True, fastmath=True)
def _product(matrix: NDArray, vector: NDArray, negligible: float) -> NDArray:
    totals = np.zeros(len(matrix), np.float32)
    for column in range(len(matrix)):
        if vector[column] > negligible:
            edges, entry = matrix[column], np.float32(vector[column])
            for row in range(len(totals)):
                totals[row] += entry * np.float32(edges[row])
    return totals
