"""What a study's networks will need, and the refusal of one that cannot fit."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from cospex.errors import InputError
from cospex.paths import NETWORK_FILE, file_key
from cospex.profiles.study import Study

LIMITS = {"datasets": 5_000, "genes": 200_000, "exons": 500_000}
_BUILD_BYTES = 400e6
_SEARCH_BYTES = 600e6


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


def study_needs(study: Study) -> Needs:
    """For the study in the working directory. A network on disk gives way to its successor."""
    sizes = {
        Path(NETWORK_FILE.format(key=file_key(dataset.name), layer=layer)): len(nodes) ** 2
        for dataset in study.datasets
        for layer, nodes in (("genes", dataset.genes), ("exons", dataset.exons))
    }
    stored = sum(path.stat().st_size for path in sizes if path.is_file())
    folder = next(parent for parent in Path(NETWORK_FILE).parents if parent.is_dir())
    return Needs(
        store=sum(sizes.values()),
        new_disk=max(sum(sizes.values()) - stored, 0),
        free_disk=shutil.disk_usage(folder).free,
        build=int(max(sizes.values()) + _BUILD_BYTES),
        search=int(_SEARCH_BYTES),
    )


def check_fit(study: Study, source: str) -> None:
    check_count("genes", len(study.nodes.genes), source)
    check_count("exons", len(study.nodes.exons), source)
    needs = study_needs(study)
    if needs.new_disk > needs.free_disk:
        raise InputError(
            f"{source}: the networks need {needs.new_disk / 1e9:,.1f} GB of disk under results/, "
            f"and {needs.free_disk / 1e9:,.1f} GB is free. Free some, move the study, or raise "
            "the thresholds under `profiles`."
        )
