"""Find the modules that a new one repeats, and keep the best of families that do."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Family, Module


class Register:
    """Modules, best members first. Two are twins if `share` of the smaller lies in the larger, in
    each layer.

    With `nesting`, the larger is only its best members, so many times as many as the smaller has:
    a small programme at the edge of a large one is another.
    """

    def __init__(self, share: float, nesting: int | None = None) -> None:
        self._share, self._nesting = share, nesting
        self._modules: list[Module] = []
        self._holders: dict[int, list[int]] = {}

    def add(self, module: Module) -> None:
        for node in module[-1].nodes.tolist():
            self._holders.setdefault(node, []).append(len(self._modules))
        self._modules.append(module)

    def holds(self, module: Module) -> bool:
        """Whether one module has all of its pairs."""
        holders = (self._holders.get(node, ()) for node in module[-1].nodes.tolist())
        return bool(set(next(holders)).intersection(*holders))

    def absorbs(self, module: Module) -> bool:
        """Whether it has a twin that is not a mere part of it."""
        least = self._share * len(module[-1])
        if sum(node in self._holders for node in module[-1].nodes.tolist()) < least:
            return False
        return any(self._are_twins(module, other) for other in self._sharing(module, least))

    def repeats(self, module: Module) -> bool:
        """Whether it has a twin or, with `nesting`, lies in several together, as a slice of a
        continuum does."""
        others = list(self._sharing(module, 1))
        if self._nesting and others:
            nodes = module[0].nodes
            leading = np.concatenate([self._best(own.nodes, len(nodes)) for (own,) in others])
            if np.isin(nodes, leading).mean() >= self._share:
                return True
        return any(self._are_twins(module, other) for other in others)

    def _sharing(self, module: Module, least: float) -> Iterator[Module]:
        listed = [n for node in module[-1].nodes.tolist() for n in self._holders.get(node, ())]
        return (
            self._modules[n] for n in np.flatnonzero(np.bincount(np.array(listed, int)) >= least)
        )

    def _are_twins(self, one: Module, other: Module) -> bool:
        pairs = (sorted((a.nodes, b.nodes), key=len) for a, b in zip(one, other, strict=True))
        return all(
            np.isin(small, self._best(large, len(small))).mean() >= self._share
            for small, large in pairs
        )

    def _best(self, nodes: NDArray, against: int) -> NDArray:
        return nodes[: self._nesting and self._nesting * against]


def merge(families: Iterable[Family], overlap: float, nesting: int | None = None) -> list[Family]:
    """The distinct families, best first, whatever order they came in."""
    cores, modules, kept = Register(overlap, nesting), Register(overlap, nesting), []
    for family in best_first(families):
        # Two cuts of one module may share little, and are still one finding.
        if not (cores.repeats(family.core) or modules.repeats(family.module)):
            cores.add(family.core)
            modules.add(family.module)
            kept.append(family)
    return kept


def best_first(families: Iterable[Family]) -> list[Family]:
    def rank(family: Family) -> tuple:
        nodes = [members.nodes.tolist() for members in family.core]
        worth = family.scores.leading * (family.stability.whole**2 if family.stability else 1)
        return -worth, -sum(map(len, nodes)), nodes, -family.scores.recurrence

    return sorted(families, key=rank)
