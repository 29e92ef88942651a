"""The default search: grow the best starts, one after another."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from cospex.mining import tuning
from cospex.mining.growth import Grown, grow
from cospex.mining.merge import Register, merge
from cospex.mining.model import Family, Layers, Limits, Module, Scores, Search
from cospex.mining.starts import ranked_starts

SOLUTIONS = "solutions"


@dataclass
class Harvest:
    """The families of a search, and how many solutions ended in each way."""

    families: list[Family] = field(default_factory=list)
    funnel: Counter[str] = field(default_factory=Counter)

    def add(self, outcome: Family | str) -> None:
        self.funnel[SOLUTIONS] += 1
        if isinstance(outcome, str):
            self.funnel[outcome] += 1
        else:
            self.families.append(outcome)

    def __add__(self, other: "Harvest") -> "Harvest":
        return Harvest(self.families + other.families, self.funnel + other.funnel)

    def merged(self, overlap: float, ratio: float = np.inf) -> "Harvest":
        return Harvest(merge(self.families, overlap, ratio), self.funnel)


def limits_of(layers: Layers, search: Search) -> Limits:
    least = max(search.least_sizes[: len(layers.stacks)])
    return Limits(least, search.max_size, search.min_coverage)


def grown_modules(layers: Layers, limits: Limits, search: Search) -> list[Grown]:
    """Grow the starts in their order, until so many have given no strong new module.

    They are counted in all, not in a row: or a study with much to find would also get more
    chances than its shuffles do.
    """
    found, modules = _Known(), list[Grown]()
    limits = replace(limits, floor=tuning.FLOOR * np.log(len(layers.hosts)))
    scale = np.clip(len(layers.hosts) / tuning.PAIRS_A_START, *tuning.STARTS_A_PATIENCE)
    chances = search.patience * scale
    # The pairs that lie in a known module or lead nowhere new. A broad one has thousands of starts.
    spent = np.zeros(len(layers.hosts), bool)
    for start in ranked_starts(layers):
        if chances <= 0 or len(modules) >= search.rounds:
            break
        if spent[start[-1].nodes].sum() >= tuning.SPENT_ENDS[len(start)]:
            continue
        grown = grow(layers, start, limits, found.absorbs)
        if found.absorbed:
            chances -= tuning.ABSORBED_COST[len(start)]
            spent[start[-1].nodes], found.absorbed = True, False
        elif not (grown and _reaches(grown.scores, tuning.STRONG, layers)):
            chances -= 1
        if grown:
            modules.append(grown)
            if _reaches(grown.scores, tuning.KNOWN, layers):
                found.add(grown.module)
                spent[grown.module[-1].nodes] = True
    return modules


class _Known(Register):
    absorbed = False

    def absorbs(self, module: Module) -> bool:
        self.absorbed = self.holds(module, tuning.KNOWN_SHARE)
        return self.absorbed


def _reaches(scores: Scores, multiples: tuple[float, float], layers: Layers) -> bool:
    recurrence, coupling = np.multiply(multiples, np.log(len(layers.hosts)))
    return bool(scores.recurrence > recurrence and not scores.coupling < coupling)
