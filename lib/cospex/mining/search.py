"""The default search: grow the best starts, one after another."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from cospex.mining import tuning
from cospex.mining.growth.grow import Absorbed, Grown, chance_excess, grow
from cospex.mining.growth.starts import ranked_starts
from cospex.mining.merge import Register, merge
from cospex.mining.model import Family, Layers, Limits, Scores, Search

SOLUTIONS = "solutions"


@dataclass
class Harvest:
    """The families of a search, and how many solutions ended in each way."""

    families: list[Family] = field(default_factory=list)
    funnel: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Family | str) -> None:
        """Of a new solution."""
        self.funnel[SOLUTIONS] += 1
        self.judge(outcome)

    def judge(self, outcome: Family | str) -> None:
        if isinstance(outcome, str):
            self.funnel[outcome] += 1
        else:
            self.families.append(outcome)

    def __add__(self, other: "Harvest") -> "Harvest":
        return Harvest(self.families + other.families, self.funnel + other.funnel)

    def merged(self, overlap: float, nesting: int | None = None) -> "Harvest":
        return Harvest(merge(self.families, overlap, nesting), self.funnel)


def limits_of(layers: Layers, search: Search) -> Limits:
    least = max(search.least_sizes[: len(layers.stacks)])
    return Limits(least, search.max_size, search.min_coverage)


def grown_modules(
    layers: Layers, limits: Limits, search: Search, nesting: int | None = None
) -> list[Grown]:
    """Grow each list of starts in its order, until so many have led to no strong module.

    They are counted in all, not in a row: or a study with much to find would also get more
    chances than its shuffles do.
    """
    strong, reached = Register(search.merge_overlap, nesting), Register(search.merge_overlap)
    # The pairs that have led to a strong module. A large one has thousands of starts.
    spent, modules = np.zeros(len(layers.hosts), bool), list[Grown]()
    for starts, most in zip(ranked_starts(layers), tuning.MOST_STARTS, strict=False):
        chances = search.patience * np.clip(len(layers.hosts) / tuning.PAIRS_A_START, 1, most)
        for start in starts:
            if chances <= 0 or len(modules) >= search.rounds:
                break
            if reached.holds(start) or spent[start[-1].nodes].all():
                continue
            reached.add(start)
            try:
                grown = grow(layers, start, limits, strong.absorbs)
            except Absorbed:
                spent[start[-1].nodes] = True
                continue
            if grown:
                modules.append(grown)
                reached.add(grown.module)
            if grown and _is_strong(grown.scores, layers):
                strong.add(grown.module)
            else:
                chances -= 1
    return modules


def _is_strong(scores: Scores, layers: Layers) -> bool:
    recurs = scores.recurrence > tuning.STRONG * np.log(len(layers.hosts))
    return recurs and scores.leading > chance_excess(layers)
