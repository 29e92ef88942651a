"""The mining jobs, and the JSON files that pass from one to the next."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from cospex.files import atomic
from cospex.kinds import FAMILIES
from cospex.mining.growth import Grown
from cospex.mining.model import Family, Module, Point, Scores
from cospex.mining.pipeline import Miner
from cospex.mining.results import write_results
from cospex.mining.search import Findings
from cospex.mining.shuffles import make_layers
from cospex.networks.build import layer_names, stacks_of
from cospex.networks.sampling import sampled_stack
from cospex.networks.stack import Oriented
from cospex.networks.store import open_networks
from cospex.profiles.study import load_groups, load_nodes, load_study

# A rule's named inputs: `study`, the networks, and the files of earlier steps.
Inputs = Mapping[str, Any]


def write_modules(inputs: Inputs, settings: Mapping[str, Any], path: str) -> None:
    _save([asdict(grown) for grown in _miner(inputs, settings).modules()], path)


def write_findings(inputs: Inputs, settings: Mapping[str, Any], point: Point, path: str) -> None:
    modules = (
        Grown(_module(m["module"]), Scores(**m["scores"]), np.array(m["datasets"]), m["guiding"])
        for m in _load(inputs["modules"])
    )
    (found,) = _miner(inputs, settings).at_points(modules, [point])
    _save({"families": [asdict(family) for family in found.families], "funnel": found.funnel}, path)


def write_null(
    inputs: Inputs, settings: Mapping[str, Any], seed: int, shuffles: Sequence[int], path: str
) -> None:
    _save(_miner(inputs, settings).nulls(seed, shuffles), path)


def write_tables(inputs: Inputs, settings: Mapping[str, Any], folder: str | Path) -> None:
    found = [
        Findings(
            [
                Family(Scores(**f["scores"]), _module(f["core"]), _module(f["module"]))
                for f in saved["families"]
            ],
            Counter(saved["funnel"]),
        )
        for saved in map(_load, inputs["findings"])
    ]
    miner = _miner(inputs, settings)
    nulls = miner.nulls(seed=0, shuffles=[])
    for shard in map(_load, inputs.get("null", [])):
        for kind, shuffles in shard.items():
            nulls[kind] |= {int(number): np.array(scores) for number, scores in shuffles.items()}
    write_results(miner.results(load_study(inputs["study"]), found, nulls), folder)


def _miner(inputs: Inputs, settings: Mapping[str, Any]) -> Miner:
    whole = load_nodes(inputs["study"], None)
    networks = open_networks({name: inputs[name] for name in layer_names(whole)})
    stacks = dict(zip(networks, stacks_of(networks, whole, FAMILIES), strict=True))
    nodes = whole.part(FAMILIES)
    level = nodes.genes["level"].to_numpy()
    layers = make_layers(list(stacks.values()), load_groups(inputs["study"]), level)
    if "sampled_genes" not in inputs:
        return Miner(layers, settings)
    sampled = (
        sampled_stack(stack, [np.asarray(np.load(path, "r")) for path in inputs[f"sampled_{name}"]])
        for name, stack in stacks.items()
    )
    return Miner(layers, settings, replace(layers, stacks=tuple(sampled)))


def _module(saved: list[dict[str, list[int]]]) -> Module:
    return tuple(Oriented(np.array(own["nodes"]), np.array(own["signs"])) for own in saved)


def _save(value: Any, path: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(value, default=np.ndarray.tolist), encoding="utf-8")


def _load(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
