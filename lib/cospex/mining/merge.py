"""Find the modules that a new one overlaps, and keep the best of families that do."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from cospex.mining.model import Family, Module


class Register:
    """Modules by node."""

    def __init__(self) -> None:
        self._sizes: list[list[int]] = []
        self._holders: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def add(self, module: Module) -> None:
        for layer, members in enumerate(module):
            for node in members.nodes.tolist():
                self._holders[layer, node].append(len(self._sizes))
        self._sizes.append([len(members) for members in module])

    def holds(self, module: Module, share: float) -> bool:
        """Whether one module has this share of the given one, in each layer."""
        return any(
            all(n >= share * len(members) for n, members in zip(counts, module, strict=True))
            for counts, _ in self._overlaps(module)
        )

    def has_twin(self, module: Module, share: float, ratio: float) -> bool:
        """Whether this share of the smaller lies in one up to `ratio` times as large, in each
        layer."""
        return any(
            all(
                n >= share * min(size, len(members)) >= share * max(size, len(members)) / ratio
                for n, size, members in zip(counts, sizes, module, strict=True)
            )
            for counts, sizes in self._overlaps(module)
        )

    def _overlaps(self, module: Module) -> list[tuple[list[int], list[int]]]:
        shared = [
            Counter(
                n for node in members.nodes.tolist() for n in self._holders.get((layer, node), ())
            )
            for layer, members in enumerate(module)
        ]
        return [
            ([counts[number] for counts in shared], self._sizes[number]) for number in shared[0]
        ]


def merge(families: Iterable[Family], overlap: float, ratio: float = float("inf")) -> list[Family]:
    """The distinct families, best first, whatever order they came in."""
    cores, modules, kept = Register(), Register(), []
    for family in sorted(families, key=_rank):
        # Two cuts of one module may share little, and are still one finding.
        twins = (cores, family.core), (modules, family.module)
        if not any(known.has_twin(own, overlap, ratio) for known, own in twins):
            cores.add(family.core)
            modules.add(family.module)
            kept.append(family)
    return kept


def _rank(family: Family) -> tuple:
    nodes = [members.nodes.tolist() for members in family.core]
    return (-family.scores.leading, -sum(map(len, nodes)), nodes, -family.scores.recurrence)
