"""Find the events whose levels say nothing beyond those of another event of their gene."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.events.quantify import Values
from cospex.readers.splicing.events import EVENT_TYPES
from cospex.stats.rows import row_means, spread

# Two levels that were each rounded to three decimals.
_ROUNDING = 0.0011
_MAX_SHARE_OF_SD = 0.1


def find_twins(datasets: Iterable[tuple[pd.Series, Values]], events: pd.DataFrame) -> pd.Series:
    """By key, the id of the event that stands for it. `events` are the candidates for nodes, and
    each of the `datasets` has the keys and the levels of its present events.

    An event gives way to one that equals or mirrors it in every dataset in which it is present, so
    no measurement is lost. Placed cassette exons are merged by the annotation alone.
    """
    ranked = events.assign(order=events["type"].map(EVENT_TYPES.index)).sort_values(
        ["presence", "order", "id"], ascending=[False, True, True]
    )
    hosts = pd.factorize(ranked["host"])[0]
    counts: Counter[tuple[int, int]] = Counter()
    for keys, levels in datasets:
        ranks = ranked.index.get_indexer(keys)
        ranks, levels = ranks[ranks >= 0], levels[ranks >= 0]
        for rows in _mirror_pairs(hosts[ranks], levels):
            counts.update(zip(*np.sort(ranks[rows], axis=0)[::-1].tolist(), strict=True))
    presence = ranked["presence"].to_numpy()
    cassette = ((ranked["type"] == "SE") & (ranked["start"] > 0)).to_numpy()
    keepers: dict[int, int] = {}
    for (event, better), count in sorted(counts.items()):
        stays = cassette[event] and cassette[better]
        if count == presence[event] and not stays and better not in keepers:
            keepers.setdefault(event, better)
    ids = ranked["id"].to_numpy()[list(keepers.values())]
    return pd.Series(ids, ranked.index[list(keepers)], dtype=str)


def first_mirrors(hosts: NDArray, levels: Values) -> NDArray[np.int32]:
    """For each event of one dataset, the first row that it equals or mirrors, or its own."""
    firsts = np.arange(len(levels), dtype=np.int32)
    for rows in _mirror_pairs(hosts, levels):
        np.minimum.at(firsts, rows.max(axis=0), rows.min(axis=0))
    while (firsts[firsts] != firsts).any():
        firsts = firsts[firsts]
    return firsts


def _mirror_pairs(hosts: NDArray, levels: Values) -> Iterator[NDArray[np.intp]]:
    """Pairs of rows, as two arrays. Mirrors' means are equally far from 0.5, so they sort close."""
    distance = np.abs(row_means(levels) - 0.5)
    tolerance = np.minimum(_ROUNDING, _MAX_SHARE_OF_SD * spread(levels))
    order = np.lexsort((distance, hosts))
    places = np.arange(len(order))
    for step in range(1, len(order)):
        places = places[places + step < len(order)]
        one, other = order[places], order[places + step]
        near = (hosts[one] == hosts[other]) & (distance[other] - distance[one] <= _ROUNDING)
        if not near.any():
            return
        places, one, other = places[near], one[near], other[near]
        ours, theirs = levels[one], levels[other]
        gaps = [np.fmax.reduce(np.abs(gap), axis=1) for gap in (ours - theirs, ours + theirs - 1)]
        same = (np.minimum(*gaps) <= tolerance[one]) & (np.isnan(ours) == np.isnan(theirs)).all(1)
        yield np.array([one[same], other[same]])
