"""How well each dataset's edges agree with those of all the others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.networks.matrices import FULL_WEIGHT
from cospex.networks.stack import Stack

_PANEL = 1000
# So many networks' panels are kept from the first pass for the second, at a megabyte each.
_KEPT = 500
# Most edges are noise, and the heavy ones are those that recur.
_POWER = 4
_LEAST_NODES = 5
# Pairs of datasets are compared on a sample of the panel's edges, which all of them keep in memory.
_SAMPLED_EDGES = 100_000
_LEAST_EDGES = 10


@dataclass(frozen=True)
class Agreement:
    """`z` is the correlation in standard deviations of what shuffled labels would give.

    Both are NaN where too few edges are shared. `sampled` is datasets x some centred edges.
    """

    correlation: NDArray[np.float64]
    z: NDArray[np.float64]
    sampled: NDArray[np.float32]

    @property
    def pairwise(self) -> NDArray[np.float64]:
        """The correlation of each two datasets, over the edges that both have, or NaN."""
        known, edges = np.isfinite(self.sampled).astype(np.float32), np.nan_to_num(self.sampled)
        squares = (edges**2 @ known.T).astype(np.float64)
        lengths = np.sqrt(squares * squares.T)
        lengths[(known @ known.T < _LEAST_EDGES) | (lengths == 0)] = np.nan
        np.fill_diagonal(lengths, np.nan)
        return edges @ edges.T / lengths


def common_nodes(stack: Stack, count: int, seed: int) -> NDArray[np.int64]:
    """Nodes of different hosts, drawn from those that the most datasets have."""
    drawn = np.random.default_rng(seed).permutation(stack.n_nodes)
    ranked = drawn[np.argsort(-(stack.rows >= 0).sum(axis=0)[drawn], kind="stable")]
    first_of_host = np.sort(np.unique(stack.hosts[ranked], return_index=True)[1])
    return np.sort(ranked[first_of_host[:count]])


def edge_agreement(stack: Stack, seed: int) -> Agreement:
    """Correlate each network with the sum of the others, in two passes over a panel of nodes."""
    panel = common_nodes(stack, _PANEL, seed)
    present = [np.flatnonzero(rows[panel] >= 0) for rows in stack.rows]
    compared = [k for k, places in enumerate(present) if len(places) >= _LEAST_NODES]
    total = np.zeros((len(panel), len(panel)), np.float32)
    edges = np.flatnonzero(np.tri(len(panel), k=-1, dtype=bool))
    edges = np.random.default_rng(seed).choice(edges, min(len(edges), _SAMPLED_EDGES), False)
    heads, tails = np.divmod(edges, len(panel))
    sampled = np.full((stack.n_datasets, len(edges)), np.nan, np.float32)
    kept = {k: stack.matrix(k, panel[present[k]]) for k in compared[:_KEPT]}

    def pattern(k: int) -> NDArray[np.float32]:
        return _pattern(kept[k] if k in kept else stack.matrix(k, panel[present[k]]))

    for k in compared:
        own, has = pattern(k), np.isin(np.arange(len(panel)), present[k])
        if not has.all():
            places = np.where(has, has.cumsum() - 1, -1)
            own = np.pad(own, (0, 1))[places].take(places, axis=1)
        sampled[k] = np.where(has[heads] & has[tails], own.take(edges), np.nan)
        total += own
    correlation, z = np.full((2, stack.n_datasets), np.nan)
    for k in compared:
        own, size = pattern(k), len(present[k])
        others = _centred(total[present[k]].take(present[k], axis=1) - own)
        if own.any() and others.any():
            correlation[k] = (own * others).sum() / np.sqrt((others**2).sum())
            # The variance of this correlation over all relabellings is 2 / (n (n - 3)).
            z[k] = correlation[k] * np.sqrt(size * (size - 3) / 2)
    return Agreement(correlation, z, sampled)


def _pattern(weights: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The sharpened weights, centred and of length 1."""
    sharpened = np.linspace(0, 1, FULL_WEIGHT + 1, dtype=np.float32) ** _POWER
    edges = _centred(sharpened.take(weights))
    return edges / (np.sqrt((edges**2).sum()) or 1)


def _centred(edges: NDArray[np.float32]) -> NDArray[np.float32]:
    """In place, make every row sum to 0 off the diagonal: shared hubs are no shared edges."""
    size, degrees = len(edges), edges.sum(axis=1)
    effects = (degrees - degrees.sum() / (2 * (size - 1))) / (size - 2)
    edges -= effects
    edges -= effects[:, np.newaxis]
    np.fill_diagonal(edges, 0)
    return edges
