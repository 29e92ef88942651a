"""The settings that a study's families were found with, whichever files and options gave them."""

from pathlib import Path

import yaml

from cospex.config import Config, stored_config, study_config
from cospex.paths import CONFIG_FILE, DEFAULT_PATHS, ResultPaths
from cospex.runtime.files import atomic

_RECORDED = (
    "datasets",
    "annotation",
    "exons",
    "seed",
    "profiles",
    "network",
    "mining",
    "programmes",
)


def settings_to_record(config: Config, gene_ids: str) -> Config:
    """`gene_ids` is that reference's local path, or "": an address may hold credentials."""
    references = {"gene_ids": gene_ids, "taxon": config["references"]["taxon"]} if gene_ids else {}
    return {key: config[key] for key in _RECORDED if key in config} | {"references": references}


def write_settings(settings: Config, path: str | Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(yaml.safe_dump(settings, allow_unicode=True), encoding="utf-8")


def settings_used(study: Path, paths: ResultPaths = DEFAULT_PATHS) -> Config:
    """A complete config. Where no run has recorded one, it is the study's own."""
    path = study / paths.settings
    return (
        stored_config(yaml.safe_load(path.read_bytes()), path)
        if path.is_file()
        else study_config(study)
    )


def run_config(study: Path, paths: ResultPaths) -> Config:
    """Today's config, with the settings that the run in `paths` has recorded."""
    used = settings_used(study, paths)
    today = study_config(study) if (study / CONFIG_FILE).is_file() else used
    return today | {key: used[key] for key in _RECORDED if key in used} | {"results": paths.folder}
