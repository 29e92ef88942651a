"""What the search works on, what it is told, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.mining.grid import ONLY_POINT, Point
from cospex.networks.stack import Oriented, Stack

# A set of oriented nodes for each layer.
Module = tuple[Oriented, ...]


@dataclass(frozen=True)
class Layers:
    """The networks that are searched: one layer's, or the genes' and then the exons'.

    The search moves *pairs*. Pair j is node j of the last stack, with gene `hosts[j]` if there
    are two. Datasets of one of `groups` are not independent, and count once. `level` is each gene's
    expression, and `strata` sorts them into like ones. `spreads` says how much more than others
    a node of one layer varies along the directions that the datasets share. `point` is where on
    the grid the search stands.
    """

    stacks: tuple[Stack, ...]
    hosts: NDArray[np.int64]
    groups: NDArray[np.int64]
    level: NDArray[np.float64]
    strata: NDArray[np.int64]
    spreads: NDArray[np.float32] | None = None
    point: Point = ONLY_POINT

    @property
    def coupled(self) -> bool:
        return len(self.stacks) == 2

    @cached_property
    def dimensions(self) -> NDArray[np.float64]:
        return np.array([stack.dimensions for stack in self.stacks])

    @cached_property
    def by_stratum(self) -> NDArray[np.uint32]:
        return np.argsort(self.pair_strata, kind="stable").astype(np.uint32)

    @cached_property
    def tails(self) -> int:
        """The ways in which a pair can stand out: each signed layer has two."""
        return 2 ** sum(stack.signed for stack in self.stacks)

    @cached_property
    def stratum_sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.pair_strata)

    @cached_property
    def pair_strata(self) -> NDArray[np.uint16]:
        return self.strata[self.hosts].astype(np.uint16)

    def nodes_of(self, pairs: NDArray) -> tuple[NDArray, ...]:
        return (self.hosts.take(pairs), pairs) if self.coupled else (pairs,)

    def hosts_of(self, module: Module) -> tuple[NDArray, ...]:
        """The gene that each member is, or is hosted by."""
        return (*(genes.nodes for genes in module[:-1]), self.hosts[module[-1].nodes])


@dataclass(frozen=True)
class Search:
    """The config's `mining` section, whose schema describes each field."""

    min_genes: int
    min_exons: int
    min_datasets: int
    min_heaviness: float
    min_coverage: float
    max_size: int
    start: str
    core: str
    rounds: int
    patience: int
    f: float
    g: float
    h: float
    iterations: int
    merge_overlap: float

    @property
    def least_sizes(self) -> tuple[int, int]:
        return self.min_genes, self.min_exons

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Search":
        if settings["max_size"] < max(settings["min_genes"], settings["min_exons"]):
            raise InputError(
                "The config's mining.max_size is below min_genes or min_exons. Raise it."
            )
        return cls(**{field.name: settings[field.name] for field in fields(cls)})


@dataclass(frozen=True)
class Limits:
    """The fewest and the most pairs, and the least share of a layer's members that are paired.

    `pairs` marks those that may join, and `datasets` lists those that may guide. `complete`
    asks for growth's last step, completion. A module with less excess than `floor` is not scored.
    One layer's members reach at least to a false discovery rate of `chance_share`.
    """

    least: int
    most: int
    coverage: float = 1
    pairs: NDArray[np.bool_] | None = None
    datasets: NDArray[np.int64] | None = None
    complete: bool = True
    floor: float = 0
    chance_share: float = 0


@dataclass(frozen=True)
class Scores:
    """How rare a module is. A single layer has no `coupling`, and an unsigned one no `direction`.

    `direction` is 1 where the closest nodes have the same signs in all datasets.
    """

    recurrence: float
    coupling: float
    direction: float = np.nan

    @property
    def leading(self) -> float:
        """The score that orders families."""
        return self.recurrence if np.isnan(self.coupling) else self.coupling


@dataclass(frozen=True)
class Stability:
    """The share of resamples that give a finding again, and of those that hold each member of
    its core."""

    whole: float
    members: tuple[NDArray[np.float64], ...]


@dataclass(frozen=True)
class Family:
    """A core, best members first, with the `module` that it lies in and that one's scores.

    A programme is its whole module. It has its active `datasets`.
    """

    scores: Scores
    core: Module
    module: Module
    datasets: NDArray[np.int64] | None = None
    stability: Stability | None = None
    point: Point = ONLY_POINT


def joined(one: Module, other: Module) -> Module:
    return tuple(first + second for first, second in zip(one, other, strict=True))


def first_seen(values: NDArray) -> NDArray[np.int64]:
    """The places at which each distinct value first occurs, in order."""
    return np.sort(np.unique(values, return_index=True)[1])
