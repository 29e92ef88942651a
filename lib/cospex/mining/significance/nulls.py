"""Run the very same search on shuffles, until their verdict is in."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Family, Layers
from cospex.mining.results import SIGNIFICANT
from cospex.mining.significance.q_values import Nulls, least_shuffles, q_values, settled
from cospex.mining.significance.shuffles import HostShuffle, Scramble
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

_NULLS: dict[str, type[Scramble | HostShuffle]] = {"recurrence": Scramble, "coupling": HostShuffle}
# The findings' scores, by the name of the null and the number of the shuffle.
Shuffles = dict[tuple[str, int], NDArray[np.float64]]


@dataclass(frozen=True)
class Shuffling:
    """`views` gives one study as the parts of `find` see it, and a shuffle is the same in all.

    Each shuffle has its own random stream, and they are judged in order. So no result depends on
    who has run which, or on any that were run in vain.
    """

    coupled: bool
    views: Callable[[], Sequence[Layers]]
    find: Callable[[Sequence[Layers]], list[Family]]
    seed: int
    planned: int
    cores: int = 1

    @property
    def names(self) -> list[str]:
        return list(_NULLS)[: 1 + self.coupled]

    def first(self, shard: slice) -> Shuffles:
        """A shard of those that any findings need."""
        return self._shard(self.names, range(least_shuffles(self.planned)), shard)

    def further(self, real: Sequence[Family], first: Shuffles, shard: slice) -> Shuffles:
        """A shard of all the others, of the nulls whose verdict the `first` leave open."""
        least, everyone = least_shuffles(self.planned), np.ones(len(real), bool)
        names = [
            name
            for name in (self.names if real else [])
            if not settled(
                _scores(real, name), [first[name, n] for n in range(least)], self.planned, everyone
            )
        ]
        return self._shard(names, range(least, self.planned), shard)

    def nulls(self, real: Sequence[Family], known: Shuffles) -> Nulls:
        nulls: Nulls = {name: [] for name in self.names}
        open_to = np.ones(len(real), bool)
        # Coupling rules out more, and so spares scrambles.
        for name in reversed(nulls if real and self.planned else {}):
            scores = _scores(real, name)
            missing = [n for n in range(self.planned) if (name, n) not in known]
            with closing(self._run(name, missing)) as new:
                for number in range(self.planned):
                    nulls[name].append(
                        known[name, number] if (name, number) in known else next(new)
                    )
                    if settled(scores, nulls[name], self.planned, open_to):
                        break
            open_to &= q_values(scores, nulls[name]) <= SIGNIFICANT
        return nulls

    def _shard(self, names: Sequence[str], numbers: Sequence[int], shard: slice) -> Shuffles:
        found, tasks = Shuffles(), list(product(names, numbers))[shard]
        for name in dict(tasks):
            own = [task for task in tasks if task[0] == name]
            found.update(zip(own, self._run(name, [number for _, number in own]), strict=True))
        return found

    def _run(self, name: str, numbers: Sequence[int]) -> Generator[NDArray[np.float64]]:
        shufflers = [_NULLS[name](view) for view in self.views()]

        def search(number: int) -> NDArray[np.float64]:
            stream = [self.seed, list(_NULLS).index(name), number, *b"null"]
            views = [each.draw(np.random.default_rng(stream)) for each in shufflers]
            return _scores(self.find(views), name)

        with in_order(search, numbers, self.cores) as found:
            yield from progress(found, f"Shuffles for {name}", len(numbers))


def _scores(families: Sequence[Family], name: str) -> NDArray[np.float64]:
    return np.array([getattr(family.scores, name) for family in families], float)
