"""The mining jobs, from the study's files to the tables."""

from collections.abc import Iterable, Mapping
from typing import Any

from cospex.kinds import KINDS
from cospex.mining.pipeline import mine
from cospex.mining.results import write_results
from cospex.networks.build import layer_names
from cospex.networks.store import open_networks
from cospex.paths import ResultPaths
from cospex.profiles.study import load_study


def write_tables(
    inputs: Mapping[str, Any],
    kinds: Iterable[str],
    config: Mapping[str, Any],
    paths: ResultPaths,
    cores: int,
) -> None:
    """`inputs` has the `study`, and each layer's networks."""
    study = load_study(inputs["study"], None)
    networks = open_networks({layer: inputs[layer] for layer in layer_names(study.nodes)}, study)
    for kind in map(KINDS.__getitem__, kinds):
        write_results(mine(study, config, kind, cores, networks), paths.home(kind))
