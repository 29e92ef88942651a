"""The mining jobs, and the JSON files that pass from one to the next."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from cospex.files import atomic
from cospex.mining.model import Family
from cospex.mining.pipeline import Miner, open_layers
from cospex.mining.results import write_results
from cospex.mining.search import Findings, Starts
from cospex.profiles.study import load_nodes, load_study

# A rule's named inputs: `study`, the networks, and the files of earlier steps.
Inputs = Mapping[str, Any]


def write_modules(inputs: Inputs, settings: Mapping[str, Any], path: str) -> None:
    _save(_miner(inputs, settings).modules(), path)


def write_cliques(inputs: Inputs, settings: Mapping[str, Any], path: str) -> None:
    _save(_miner(inputs, settings).cliques(), path)


def write_findings(
    inputs: Inputs, settings: Mapping[str, Any], point: tuple[float, float], path: str
) -> None:
    starts = Starts(np.array(_load(inputs["cliques"]), np.int64), _modules(inputs))
    found = _miner(inputs, settings).at_point(starts, point)
    _save({"families": [asdict(family) for family in found.families], "funnel": found.funnel}, path)


def write_null(
    inputs: Inputs, settings: Mapping[str, Any], seed: int, shuffles: Sequence[int], path: str
) -> None:
    level = load_nodes(inputs["study"]).genes["level"].to_numpy()
    _save(_miner(inputs, settings).null_scores(_modules(inputs), level, seed, shuffles), path)


def write_tables(inputs: Inputs, settings: Mapping[str, Any], folder: str | Path) -> None:
    found = [
        Findings([_family(**family) for family in saved["families"]], Counter(saved["funnel"]))
        for saved in map(_load, inputs["findings"])
    ]
    null_scores = {
        int(number): np.array(scores)
        for shard in map(_load, inputs.get("null", []))
        for number, scores in shard.items()
    }
    results = _miner(inputs, settings).results(load_study(inputs["study"]), found, null_scores)
    write_results(results, folder)


def _miner(inputs: Inputs, settings: Mapping[str, Any]) -> Miner:
    nodes = load_nodes(inputs["study"])
    layers = sampled = open_layers(nodes, inputs["genes"], inputs.get("exons", []))
    if "sampled_genes" in inputs:
        sampled = open_layers(nodes, inputs["sampled_genes"], inputs.get("sampled_exons", []))
    return Miner(layers, sampled, settings)


def _modules(inputs: Inputs) -> list[np.ndarray]:
    return [np.array(module, np.int64) for module in _load(inputs["modules"])]


def _family(score: float, **nodes: list[int]) -> Family:
    return Family(score, **{name: np.array(numbers, np.int64) for name, numbers in nodes.items()})


def _save(value: Any, path: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(value, default=np.ndarray.tolist), encoding="utf-8")


def _load(path: str) -> Any:
    return json.loads(Path(path).read_bytes())
