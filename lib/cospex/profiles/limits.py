"""What a study's networks will need, and the refusal of one that cannot fit."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from cospex.errors import InputError
from cospex.paths import RESULTS, ResultPaths, file_key
from cospex.profiles.study import Study

LIMITS = {"datasets": 5_000, "genes": 200_000, "exons": 500_000}
# Python, its libraries and the compiler.
BASE_BYTES = 550e6
# A node has its value and whitened coordinate for each sample, its neighbours and its numbers.
_BYTES_A_VALUE, _BYTES_A_NODE = 4, 124
# A search holds the indexes, and each dataset's evidence for every candidate edge.
_BYTES_A_PAIR_AND_DATASET = 250


@dataclass(frozen=True)
class Needs:
    """In bytes. `store` is mapped and shared by all jobs; `build` and `search` are one job's."""

    store: int
    new_disk: int
    free_disk: int
    build: int
    search: int


def check_count(kind: str, count: int, source: str) -> None:
    if count > LIMITS[kind]:
        remedy = (
            "Split the study" if kind == "datasets" else "Raise the thresholds under `profiles`"
        )
        raise InputError(
            f"{source}: the study has {count:,} {kind}; the limit is {LIMITS[kind]:,}. {remedy}."
        )


def network_bytes(nodes: int, samples: int) -> int:
    return nodes * (_BYTES_A_VALUE * samples + _BYTES_A_NODE)


def build_bytes(nodes: int, samples: int) -> int:
    """A job that builds a network has a few working copies of its values."""
    return int(BASE_BYTES + 8 * network_bytes(nodes, samples))


def search_bytes(pairs: int, datasets: int) -> int:
    """Beside the mapped networks."""
    return int(BASE_BYTES + _BYTES_A_PAIR_AND_DATASET * pairs * datasets)


def study_needs(study: Study, results: str = RESULTS) -> Needs:
    """For the study in the working directory. A network on disk gives way to its successor."""
    network = ResultPaths(results).network
    shapes = {
        Path(network.format(key=file_key(dataset.name), layer=layer)): dataset.stored(
            values
        ).matrix.shape
        for dataset in study.datasets
        for layer, values in (("genes", "expression"), ("exons", "inclusion"))
    }
    sizes = {path: network_bytes(*shape) for path, shape in shapes.items()}
    stored = sum(path.stat().st_size for path in sizes if path.is_file())
    folder = next(parent for parent in Path(network).parents if parent.is_dir())
    return Needs(
        store=sum(sizes.values()),
        new_disk=max(sum(sizes.values()) - stored, 0),
        free_disk=shutil.disk_usage(folder).free,
        build=max(build_bytes(*shape) for shape in shapes.values()),
        search=search_bytes(len(study.nodes.exons) or len(study.nodes.genes), len(study.datasets)),
    )


def check_fit(study: Study, source: str, results: str = RESULTS) -> None:
    check_count("genes", len(study.nodes.genes), source)
    check_count("exons", len(study.nodes.exons), source)
    needs = study_needs(study, results)
    if needs.new_disk > needs.free_disk:
        raise InputError(
            f"{source}: the networks need {needs.new_disk / 1e9:,.1f} GB of disk in {results}, "
            f"and {needs.free_disk / 1e9:,.1f} GB is free. Free some, move the study, or raise "
            "the thresholds under `profiles`."
        )
