"""Whether a finding comes back when some samples are left out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Module, Stability, first_seen
from cospex.networks.stack import Oriented
from cospex.profiles.cohorts import parts
from cospex.profiles.study import Dataset

# A resample leaves out one of so many parts of every dataset. The samples are dealt three times.
FOLDS = 7
RESAMPLES = 3 * FOLDS
# The Jaccard index from which two sets are the same finding.
SAME = 0.5
# A member is in this share of the resamples. Under half, since they have less power than the study.
_VOTES = 0.4
# Two of three subjects with a pair of samples each.
_LEAST_KEPT = 4


@dataclass(frozen=True)
class Regrown:
    """What one module became in each resample. Where nothing grew, that has no members."""

    modules: Sequence[Module]

    def stability(self, module: Module, core: Module) -> Stability:
        """Of the `module`, which a resample must give in each layer, and of its core's members."""
        same = [all(map(is_same, module, again)) for again in self.modules]
        members = (
            np.mean([np.isin(own.nodes, again[layer].nodes) for again in self.modules], axis=0)
            for layer, own in enumerate(core)
        )
        return Stability(float(np.mean(same)), tuple(members))

    def consensus(self, hosts: NDArray) -> Oriented:
        """The usual members of one layer, those that weigh most first, and one for each host."""
        grown = [members for (members,) in self.modules if len(members)]
        if not grown:
            return self.modules[0][0]
        nodes, places = np.unique(np.concatenate([own.nodes for own in grown]), return_inverse=True)
        weights = np.bincount(places, np.concatenate([own.signed_weights for own in grown]))
        order = np.argsort(-np.abs(weights), kind="stable")
        order = order[np.bincount(places)[order] >= _VOTES * len(self.modules)]
        order = order[first_seen(hosts[nodes[order]])]
        return Oriented(nodes[order], np.where(weights[order] < 0, -1, 1), np.abs(weights[order]))


def is_same(one: Oriented, other: Oriented) -> bool:
    shared = len(set(one.nodes.tolist()).intersection(other.nodes.tolist()))
    return shared > 0 and shared >= SAME * (len(one) + len(other) - shared)


class Resampling:
    """Every sample is left out equally often."""

    def __init__(self, datasets: Sequence[Dataset], seed: int) -> None:
        self._parts = [
            [_parts(dataset, seed, deal) for dataset in datasets]
            for deal in range(RESAMPLES // FOLDS)
        ]

    def kept(self, number: int) -> list[NDArray[np.bool_]]:
        """Each dataset's samples in one resample."""
        deal, fold = divmod(number, FOLDS)
        return [own != fold for own in self._parts[deal]]


def _parts(dataset: Dataset, seed: int, deal: int) -> NDArray[np.int64]:
    """A subject's samples stay together, unless a resample would then have too few."""
    own = parts(dataset, FOLDS, f"{seed}\t{deal}")
    enough = len(own) - np.bincount(own).max() >= _LEAST_KEPT
    return own if enough else parts(dataset, FOLDS, f"{seed}\t{deal}", by_subject=False)
