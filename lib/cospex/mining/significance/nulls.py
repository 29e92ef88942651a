"""Run the very same search on shuffles, until their verdict is in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Family, Layers
from cospex.mining.results import SIGNIFICANT
from cospex.mining.significance.q_values import Nulls, q_values, settled
from cospex.mining.significance.shuffles import HostShuffle, Scramble
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

_NULLS: dict[str, type[Scramble | HostShuffle]] = {"recurrence": Scramble, "coupling": HostShuffle}
# From the views of a study to its findings.
Finder = Callable[[Sequence[Layers]], list[Family]]


@dataclass(frozen=True)
class Shuffling:
    """Each shuffle has its own random stream and they are taken in order, so `cores` changes
    no result."""

    seed: int
    planned: int
    cores: int = 1

    def nulls(self, views: Sequence[Layers], find: Finder, real: Sequence[Family]) -> Nulls:
        """`views` are one study as the search's parts see it. A shuffle is the same in all."""
        nulls: Nulls = {name: [] for name in list(_NULLS)[: len(views[0].stacks)]}
        open_to = np.ones(len(real), bool)
        # Coupling rules out more, and so spares scrambles.
        for name in reversed(nulls if real and self.planned else {}):
            scores = _scores(real, name)
            search = partial(self._search, name, [_NULLS[name](view) for view in views], find)
            with in_order(search, range(self.planned), self.cores) as shuffles:
                for shuffle in progress(shuffles, f"Shuffles for {name}", self.planned):
                    nulls[name].append(shuffle)
                    if settled(scores, nulls[name], self.planned, open_to):
                        break
            open_to &= q_values(scores, nulls[name]) <= SIGNIFICANT
        return nulls

    def _search(
        self, name: str, shufflers: Sequence[Scramble | HostShuffle], find: Finder, number: int
    ) -> NDArray[np.float64]:
        stream = [self.seed, list(_NULLS).index(name), number, *b"null"]
        return _scores(find([each.draw(np.random.default_rng(stream)) for each in shufflers]), name)


def _scores(families: Sequence[Family], name: str) -> NDArray[np.float64]:
    return np.array([getattr(family.scores, name) for family in families], float)
