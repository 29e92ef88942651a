"""The parameter study: recovery of simulated modules over the solver's settings."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from cospex.config import complete
from cospex.mining.grid import Point, grid_points
from cospex.mining.growth.grow import Grown
from cospex.mining.miner import study_layers
from cospex.mining.model import Search
from cospex.mining.paper.cores import family_of
from cospex.mining.search import Harvest, grown_modules, limits_of
from cospex.networks.build import build_stack
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import NodeSets, recovery

logger = logging.getLogger(__name__)
NORMS = (1.0, 1.3, 1.7)
DATASET_NORMS = (2.0, 10.0, 50.0)
POINTS = ((0.25, 1.0), (1.0, 0.2), (1.0, 1.0), (1.0, 5.0), (4.0, 1.0))
CORES = ("prefix", "refined")


def variants(mining: Mapping[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """What is varied, a label, and the settings that differ from `mining`."""
    one_point = mining["grid"][:1]
    for f, g, h in product(NORMS, NORMS, DATASET_NORMS):
        yield "norms", f"f {f:g}, g {g:g}, h {h:g}", {"f": f, "g": g, "h": h, "grid": one_point}
    points = [{"lambda": weight, "mu": coupling} for weight, coupling in POINTS]
    for point in points:
        yield "grid", f"λ {point['lambda']:g}, μ {point['mu']:g}", {"grid": [point]}
    yield "grid", "all five", {"grid": points}
    yield "grid", "the config's grid", {}
    yield "updates", "no updates", {"iterations": 0}


def study_parameters(design: Design, seed: int, mining: Mapping[str, Any]) -> pd.DataFrame:
    """Recall before any null. A `prefix` core is the solver's own cut around a module."""
    planted = simulate(design, seed)
    config = complete({"datasets": "", "mining": {**mining, "start": "local"}})
    stacks = [build_stack(planted.study, layer, config["network"]) for layer in ("genes", "exons")]
    layers = study_layers(planted.study, stacks)
    grown, rows = dict[Point, list[Grown]](), []
    for core, (varied, label, changes) in product(CORES, variants(mining)):
        settings, found = {**config["mining"], "core": core, **changes}, Harvest()
        search = Search.from_settings(settings)
        for point in grid_points(settings, True):
            here = replace(layers, point=point)
            # Of all that is varied, only the point changes growth.
            if point not in grown:
                grown[point] = grown_modules(here, limits_of(here, search), search)
            for module in grown[point]:
                found.add(family_of(here, module, search))
        families = found.merged(search.merge_overlap).families
        cores = [NodeSets(*(members.nodes for members in family.core)) for family in families]
        recall = recovery(cores, planted.coupled).recovered.mean()
        rows.append((seed, core, varied, label, search.f, search.g, search.h, recall))
        logger.info("%s core, %s: recall %.2f", core, label, recall)
    return pd.DataFrame(rows, columns=["seed", "core", "varied", "setting", *"fgh", "recall"])
