"""The working files that pass between the jobs of a search."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Family, Module, Scores
from cospex.mining.search import Harvest
from cospex.mining.significance.nulls import Shuffles
from cospex.networks.stack import Oriented
from cospex.runtime.arrays import MappedArrays, save_arrays


def save_harvest(found: Harvest, path: str) -> None:
    families = found.families
    arrays = _packed([module for each in families for module in (each.core, each.module)])
    facts = [
        (
            astuple(each.scores),
            None if each.datasets is None else each.datasets.tolist(),
            each.point,
        )
        for each in families
    ]
    save_arrays(path, arrays | {"facts": json.dumps([facts, found.funnel])})


def load_harvest(path: str) -> Harvest:
    stored = MappedArrays(path)
    (facts, funnel), modules = json.loads(stored["facts"].item()), _unpacked(stored)
    families = [
        Family(Scores(*scores), core, module, active and np.array(active), point=tuple(point))
        for (scores, active, point), core, module in zip(
            facts, modules[::2], modules[1::2], strict=True
        )
    ]
    return Harvest(families, Counter(funnel))


def save_resamples(resamples: dict[int, list[Module]], path: str) -> None:
    modules = [module for own in resamples.values() for module in own]
    save_arrays(path, _packed(modules) | {"numbers": np.array(list(resamples), int)})


def load_resamples(paths: Iterable[str]) -> dict[int, list[Module]]:
    found: dict[int, list[Module]] = {}
    for stored in map(MappedArrays, paths):
        numbers, modules = stored["numbers"].tolist(), iter(_unpacked(stored))
        found |= {n: list(islice(modules, len(stored["sizes"]) // len(numbers))) for n in numbers}
    return found


def save_shuffles(shuffles: Shuffles, path: str) -> None:
    save_arrays(path, {f"{name}/{number}": scores for (name, number), scores in shuffles.items()})


def load_shuffles(paths: Iterable[str]) -> Shuffles:
    items = ((key.split("/"), own) for path in paths for key, own in MappedArrays(path).items())
    return {(name, int(number)): scores for (name, number), scores in items}


def _packed(modules: Sequence[Module]) -> dict[str, NDArray]:
    sets = [members for module in modules for members in module]
    return {
        "sizes": np.array([list(map(len, module)) for module in modules], int),
        "nodes": np.concatenate([np.zeros(0, int), *(members.nodes for members in sets)]),
        "weights": np.concatenate([np.zeros(0, "f4"), *(own.signed_weights for own in sets)]),
    }


def _unpacked(stored: MappedArrays) -> list[Module]:
    sizes, ends = stored["sizes"], stored["sizes"].cumsum()
    parts = (np.split(stored[name].copy(), ends) for name in ("nodes", "weights"))
    sets = (
        Oriented(nodes, np.where(weights < 0, -1, 1), np.abs(weights))
        for nodes, weights in zip(*parts, strict=True)
    )
    return [tuple(islice(sets, len(own))) for own in sizes]
