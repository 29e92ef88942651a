"""The one check of signs: whether a module's nodes keep their directions between datasets."""

from typing import cast

import numpy as np
from scipy.special import ndtri

from cospex.mining.growth.loadings import Standings
from cospex.mining.growth.ranking import best_places
from cospex.mining.model import Layers, Module
from cospex.networks.factors import FactorStack

# So many nodes tell the share as well as any more.
_JUDGED = 40
# Every dataset is looked at, and by chance one would count against the signs.
_TOGETHER_Z = 3


def direction(layers: Layers, module: Module, standings: Standings) -> float:
    """The share of squared similarity that goes with the nodes' signs, less that against them.

    Growth picks the nodes and the datasets whose signs agree, so it finds part of a module with
    random signs too. Both are therefore chosen anew by size alone: the members and all nodes
    closer than chance would put one, in all datasets where they go together. NaN without signs.
    """
    standing, members = standings.layers[-1], module[-1].nodes
    if not standing.signed:
        return np.nan
    closeness = standing.unsigned
    # By chance the sizes add up as a normal value does for each choice of the datasets' signs.
    choices = 2.0 ** len(standings.guides.datasets)
    bar = -ndtri(1 / (choices * max(standing.judged.sum(), 1)))
    near = closeness >= bar
    near[members] = True
    close = best_places(layers.hosts, closeness, near, _JUDGED)
    stack = cast(FactorStack, layers.stacks[-1])
    edges, squares, signed = stack.edge_sums(standing.oriented(close))
    # By chance an edge's square times the dimension has mean 1 and variance 2.
    excess = squares * stack.dimensions - edges
    together = excess > _TOGETHER_Z * np.sqrt(2 * edges)
    together[standings.guides.datasets] = True
    weights = np.clip(excess, 0, np.sort(excess)[-2:][0]) * together
    return float(weights @ (signed / np.maximum(squares, 1e-9)) / (weights.sum() or np.inf))
