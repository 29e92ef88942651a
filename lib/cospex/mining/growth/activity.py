"""The datasets in which a module is active, and the say of each in its growth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.model import Layers, Module


@dataclass(frozen=True)
class Guides:
    """`active` marks every dataset where the module is coherent, and `ranking` has each group's
    most coherent one. The first of those guide: the active ones, and two at least. `says` is
    layers x those `datasets`."""

    active: NDArray[np.bool_]
    ranking: NDArray[np.int64]
    datasets: NDArray[np.int64]
    says: NDArray[np.float64]


def guides_of(layers: Layers, module: Module, among: NDArray | None = None) -> Guides:
    """`among` limits the datasets that may guide. The weaker layer counts."""
    parts = zip(layers.stacks, module, strict=True)
    coherence, counts = np.array([stack.coherence(own) for stack, own in parts]).swapaxes(0, 1)
    dimensions = np.array([stack.dimensions for stack in layers.stacks])
    z = (coherence * np.sqrt(counts * (counts - 1) * dimensions / 2)).min(axis=0)
    order = np.argsort(-z, kind="stable")
    order = layers.one_a_group(order if among is None else order[np.isin(order, among)])
    weaker = coherence.min(axis=0)
    active = (z > tuning.ACTIVE_Z) & (weaker > tuning.ACTIVE_SHARE * weaker[order[:2]].min())
    guiding = active[order] | (np.arange(len(order)) < 2)
    datasets = order[guiding]
    says = np.sqrt(np.maximum((coherence * dimensions)[:, datasets], 0.01))
    # The best has no more say than the second, or one dataset would decide.
    says = np.minimum(says, np.sort(says)[:, -2:][:, :1])
    return Guides(active, np.concatenate([datasets, order[~guiding]]), datasets, says)
