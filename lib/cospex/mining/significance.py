"""The null of shuffled labels, and the q-values that it gives."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Layers
from cospex.networks.stack import relabelled

_LEAST_STRATUM = 50


def strata(features: NDArray) -> list[NDArray[np.int64]]:
    """Groups of 50 to 99 like rows: halve along the direction of most variance, again and again."""
    groups, pending = [], [np.arange(len(features))]
    while pending:
        rows = pending.pop()
        if len(rows) < 2 * _LEAST_STRATUM:
            groups.append(rows)
            continue
        centred = features[rows] - features[rows].mean(axis=0)
        direction = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        direction *= np.sign(direction[np.abs(direction).argmax()])
        # Rounded, so that equal rows stay in order on any machine.
        order = np.argsort(np.round(centred @ direction, 9), kind="stable")
        pending += np.array_split(rows[order], 2)
    return groups


def like_genes(layers: Layers, level: NDArray) -> list[NDArray[np.int64]]:
    """Hosts of like expression, present in like datasets and with exons in like datasets."""
    features = [(level - level.mean()) / (level.std() or 1), *(layers.genes.rows >= 0)]
    if layers.exons is not None:
        features += [
            np.bincount(layers.hosts, rows >= 0, len(level)) > 0 for rows in layers.exons.rows
        ]
    hosts = np.unique(layers.hosts)
    return [hosts[rows] for rows in strata(np.column_stack(features)[hosts])]


def shuffled(layers: Layers, groups: list[NDArray], rng: np.random.Generator) -> Layers:
    """Break the coupling: within each group, genes trade their exons. Without exons, break the
    recurrence: in each dataset on its own, the present genes of a group trade their labels."""
    if layers.exons is not None:
        return replace(layers, hosts=_traded(layers.genes.n_nodes, groups, rng)[layers.hosts])
    labels = [
        _traded(len(rows), [group[rows[group] >= 0] for group in groups], rng)
        for rows in layers.genes.rows
    ]
    return replace(layers, genes=relabelled(layers.genes, np.array(labels)))


def q_values(scores: NDArray, null_scores: NDArray, shuffles: int) -> NDArray[np.float64]:
    """(1 + null families at or above s) / (shuffles x real ones), made monotone and capped at 1."""
    if not shuffles:
        return np.full(len(scores), np.nan)
    order = np.argsort(scores)
    rising = scores[order]
    real = len(rising) - rising.searchsorted(rising)
    null = len(null_scores) - np.sort(null_scores).searchsorted(rising)
    q = np.empty(len(scores))
    q[order] = np.minimum(np.minimum.accumulate((1 + null) / (shuffles * real)), 1)
    return q


def _traded(size: int, groups: list[NDArray], rng: np.random.Generator) -> NDArray[np.int64]:
    labels = np.arange(size)
    for group in groups:
        labels[group] = rng.permutation(group)
    return labels
