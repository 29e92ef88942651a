"""The datasets in which a module is active, and the say of each in its growth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.model import Layers, Module
from cospex.networks.stack import kernel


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
    found = [stack.coherence(own) for stack, own in zip(layers.stacks, module, strict=True)]
    allowed = np.arange(len(layers.groups)) if among is None else np.sort(among)
    rules = tuning.ACTIVE_Z, tuning.ACTIVE_SHARE
    return Guides(*_guides(np.array(found), layers.dimensions, layers.groups, allowed, *rules))


@kernel
def _guides(
    found: NDArray,
    dimensions: NDArray,
    groups: NDArray,
    allowed: NDArray,
    least_z: float,
    share: float,
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    z, weaker = np.full((2, len(groups)), np.inf)
    for layer, k in np.ndindex(dimensions.shape):
        own, count = found[layer, 0, k], found[layer, 1, k]
        z[k] = min(z[k], own * np.sqrt(max(count * (count - 1) * dimensions[layer, k] / 2, 0)))
        weaker[k] = min(weaker[k], own)
    order, seen, count = np.empty_like(allowed), np.zeros(groups.max() + 1, np.bool_), 0
    for k in allowed[np.argsort(-z[allowed], kind="mergesort")]:
        order[count], count, seen[groups[k]] = k, count + (not seen[groups[k]]), True
    order = order[:count]
    active = (z > least_z) & (weaker > share * weaker[order[:2]].min())
    guiding = active[order]
    guiding[:2] = True
    datasets = order[guiding]
    says = np.empty((len(found), len(datasets)))
    for layer, own_says in enumerate(says):
        best = second = 0.0
        for place, k in enumerate(datasets):
            own_says[place] = say = np.sqrt(max(found[layer, 0, k] * dimensions[layer, k], 0.01))
            best, second = max(best, say), max(second, min(best, say))
        # The best has no more say than the second, or one dataset would decide.
        own_says[own_says.argmax()] = second or best
    return active, np.concatenate((datasets, order[~guiding])), datasets, says
