"""The two nulls. Each is a change of index, in which like genes trade places."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Layers
from cospex.networks.stack import Stack
from cospex.stats.strata import LEAST_STRATUM, Trade, halved_strata

# Finer strata of expression would keep a module of the most abundant genes together.
_LEVELS = 8
# One layer is centred within such strata, which must be too large for a module to move their mean.
_LEAST_LEVEL = 250


def make_layers(stacks: Sequence[Stack], groups: NDArray, level: NDArray) -> Layers:
    """Genes of a stratum are alike in expression and, with two layers, in presence."""
    hosts, numbers = stacks[-1].hosts.astype(np.int64), np.zeros(len(level), np.int64)
    if len(stacks) == 2:
        genes, exons = (stack.rows >= 0 for stack in stacks)
        features = [(level - level.mean()) / (level.std() or 1), *genes]
        features += [np.bincount(hosts, present, len(level)) > 0 for present in exons]
        hosting = np.unique(hosts)
        numbers[hosting] = halved_strata(np.column_stack(features)[hosting])
    else:
        numbers = halved_strata(level[:, None], max(len(level) // _LEVELS, _LEAST_LEVEL))
    return Layers(tuple(stacks), hosts, groups, level, numbers)


class HostShuffle:
    """The null for coupling: genes trade their sets of exons, in all datasets alike."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._trade = layers, Trade(layers.strata)

    def draw(self, rng: np.random.Generator) -> Layers:
        return replace(self._layers, hosts=self._trade.draw(rng)[self._layers.hosts])


class Renaming:
    """In one dataset or group, genes trade names, together with their exons.

    They do so among those of like `level` with as many exons, so every node stays as present
    as it was. `genes` and `exons` mark the present ones.
    """

    def __init__(self, level: NDArray, genes: NDArray, hosts: NDArray, exons: NDArray) -> None:
        self._hosts, present = hosts, np.flatnonzero(exons)
        counts = np.bincount(hosts[present], minlength=len(level))
        kinds, numbers = 2 * counts + genes, np.zeros(len(level), np.int64)
        for kind in np.unique(kinds):
            like = np.flatnonzero(kinds == kind)
            least = max(len(like) // _LEVELS, LEAST_STRATUM)
            numbers[like] = numbers.max() + halved_strata(level[like, None], least)
        self._trade = Trade(numbers)
        self._exons = present[np.argsort(hosts[present], kind="stable")]
        self._firsts = np.cumsum(counts) - counts

    def draw(self, rng: np.random.Generator) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The new numbers of the genes, and of the exons."""
        genes, exons = self._trade.draw(rng), np.arange(len(self._hosts))
        hosts = self._hosts[self._exons]
        places = np.arange(len(hosts)) - self._firsts[hosts] + self._firsts[genes[hosts]]
        exons[self._exons] = self._exons[places]
        return genes, exons


class Scramble:
    """The null for recurrence: a renaming for each group of datasets, on its own."""

    def __init__(self, layers: Layers) -> None:
        self._layers, self._renamings = layers, []
        for group in np.unique(layers.groups):
            present = [(stack.rows[layers.groups == group] >= 0).any(0) for stack in layers.stacks]
            genes = present[0] if layers.coupled else np.ones(len(layers.level), bool)
            self._renamings.append(Renaming(layers.level, genes, layers.hosts, present[-1]))

    def draw(self, rng: np.random.Generator) -> Layers:
        layers = self._layers
        drawn = [renaming.draw(rng)[-len(layers.stacks) :] for renaming in self._renamings]
        stacks = (
            stack.relabelled([drawn[group][layer] for group in layers.groups])
            for layer, stack in enumerate(layers.stacks)
        )
        return replace(layers, stacks=tuple(stacks))
