"""Pool families, and keep the best of those whose cores overlap strongly."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from cospex.mining.model import Family


class Catalogue:
    """Families by node, to find quickly those that a new core overlaps."""

    def __init__(self, overlap: float) -> None:
        self.overlap = overlap
        self.families: list[Family] = []
        self._holders: tuple[defaultdict[int, list[int]], ...] = (
            defaultdict(list),
            defaultdict(list),
        )

    def add(self, family: Family) -> None:
        for holders, nodes in zip(self._holders, (family.genes, family.exons), strict=True):
            for node in nodes.tolist():
                holders[node].append(len(self.families))
        self.families.append(family)

    def twins(self, family: Family) -> list[Family]:
        genes, exons = (
            Counter(number for node in nodes.tolist() for number in holders[node])
            for holders, nodes in zip(self._holders, (family.genes, family.exons), strict=True)
        )
        others = ((number, self.families[number]) for number in genes)
        return [
            other
            for number, other in others
            if genes[number] >= self.overlap * min(len(family.genes), len(other.genes))
            and exons[number] >= self.overlap * min(len(family.exons), len(other.exons))
        ]


def merge(families: Iterable[Family], overlap: float) -> list[Family]:
    """The distinct families, best first, whatever order they came in."""
    kept = Catalogue(overlap)
    for family in sorted(families, key=_rank):
        if not kept.twins(family):
            kept.add(family)
    return kept.families


def _rank(family: Family) -> tuple:
    parts = (family.genes, family.exons, family.next_genes, family.next_exons)
    return (-family.score, *(part.tolist() for part in parts))
