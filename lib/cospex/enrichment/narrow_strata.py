"""Group the nodes that are alike in what a term's test and the matched draw allow for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# In standard deviations of a covariate. Narrower strata cost power, since the test is conditional.
_MAX_RANGE = 0.5
# In a smaller stratum, a family would be much of its own baseline, and a small term could not show.
_MIN_NODES = 50
# Terms that hold this share of the nodes, as motifs and ChIP targets do, lose little in small
# strata, and are moved by a small difference within one.
_LARGE_TERM, _MIN_NODES_FOR_LARGE_TERMS = 0.05, 20


def narrow_strata(
    covariates: Sequence[NDArray[np.float64]], membership: csr_array
) -> NDArray[np.intp]:
    """Number the nodes' strata, by cutting at the mean of a covariate until all are narrow.

    Quantile bins would be widest in the tails, and that is where terms differ most from the rest.
    """
    sizes = membership.astype(bool).sum(axis=0)
    large = np.square(sizes).sum() > _LARGE_TERM * membership.shape[0] * sizes.sum()
    min_nodes = _MIN_NODES_FOR_LARGE_TERMS if large else _MIN_NODES
    values = np.array(covariates, float)
    spread = values.std(axis=1, keepdims=True)
    values /= np.where(spread > 0, spread, 1)
    strata = np.zeros(values.shape[1], np.intp)
    pending, count = [np.arange(len(strata))], 1
    while pending:
        nodes = pending.pop()
        upper = _upper_part(values[:, nodes], min_nodes)
        if upper is not None:
            strata[nodes[upper]] = count
            count += 1
            pending += [nodes[upper], nodes[~upper]]
    return strata


def _upper_part(values: NDArray[np.float64], min_nodes: int) -> NDArray[np.bool_] | None:
    """The nodes above the cut, or None if there is none to make. Equal values stay together."""
    if values.shape[1] < 2 * min_nodes:
        return None
    for covariate in values[np.argsort(-values.std(axis=1), kind="stable")]:
        ranked = np.sort(covariate)
        inner = ranked[min_nodes - 1 : len(ranked) - min_nodes + 1]
        cuts = inner[:-1][np.diff(inner) > 0]
        if len(cuts) and np.ptp(ranked) > _MAX_RANGE:
            return covariate > cuts[np.abs(cuts - ranked.mean()).argmin()]
    return None
