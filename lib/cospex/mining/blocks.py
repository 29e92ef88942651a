"""Two unrelated modules in the same datasets are heavy enough, together, to pass for one."""

import numpy as np
from numpy.typing import NDArray

from cospex.networks.stack import Stack, subnetworks

# Blocks are unrelated when the edges between them weigh less than this share of those within.
_BETWEEN = 0.5


def larger_block(stack: Stack, members: NDArray, datasets: NDArray, least: int) -> NDArray | None:
    """The larger of two unrelated blocks of `least` members or more, if the set falls into such."""
    if len(members) < 2 * least:
        return None
    weights = subnetworks(stack, members, datasets).mean(axis=0, dtype=np.float64)
    # Newman's modularity matrix, whose leading eigenvector gives the best cut.
    degree = weights.sum(axis=1)
    side = np.linalg.eigh(weights - np.outer(degree, degree) / (degree.sum() or 1))[1][:, -1]
    first = side * side[0] > 0
    blocks = sorted((first, ~first), key=np.count_nonzero)
    if blocks[0].sum() < least:
        return None
    within = [weights[np.ix_(b, b)].sum() / (b.sum() * (b.sum() - 1)) for b in blocks]
    between = weights[np.ix_(*blocks)].mean()
    return members[blocks[1]] if between < _BETWEEN * np.sqrt(within[0] * within[1]) else None
