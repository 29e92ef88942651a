"""`cospex score`, from new datasets to verdicts and tables."""

from collections.abc import Mapping
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cospex.associations.numbered_cores import find_cores
from cospex.config import Config
from cospex.errors import InputError
from cospex.kinds import KINDS, Kind
from cospex.mining.results import Results, read_results
from cospex.paths import ResultPaths
from cospex.profiles.study import Study, load_study
from cospex.replication.new_datasets import read_new
from cospex.replication.verdicts import Replication, replicate, testable_layers
from cospex.runtime.files import write_result
from cospex.runtime.freshness import find_results, mined_tables, require_whole
from cospex.runtime.manifest import Manifest
from cospex.runtime.settings import settings_used

DRAWS = 9999


def score_datasets(
    new: Study, results: Mapping[Kind, Results], config: Config, draws: int = DRAWS, cores: int = 1
) -> dict[Kind, Replication]:
    """`new` is on the whole mined study's nodes, as `on_nodes` lays it.

    A kind with no findings, or none of whose layers was measured, is left out.
    """
    found = {}
    for kind, tables in results.items():
        if len(tables.families) and testable_layers(part := new.part(kind)):
            # Their active datasets are none of the new ones.
            unmined = tables.families.assign(datasets="")
            sets = find_cores(part, replace(tables, families=unmined))
            found[kind] = replicate(part, kind, sets, tables.families, config, draws, cores)
    return found


def score_study(
    folder: Path,
    sheets: Mapping[str, Path],
    draws: int,
    seed: int | None = None,
    results: str | Path | None = None,
    cores: int = 1,
) -> dict[Kind, Replication]:
    """`sheets` has `datasets`, and perhaps `samples` and `exons`. Their paths start at `folder`."""
    paths = find_results(folder, results)
    needed = [paths.table("families"), paths.table("members"), paths.study]
    others = mined_tables(folder, paths) + [paths.settings] * (folder / paths.settings).exists()
    require_whole(folder, paths, [*needed, *others], "families")
    config = settings_used(folder, paths)
    if seed is not None:
        config["seed"] = seed
    mined = {
        kind: read_results(folder / paths.home(kind))
        for kind in KINDS.values()
        if paths.table("families", kind) in (*needed, *others)
    }
    if not any(len(found.families) for found in mined.values()):
        raise InputError(
            f"{folder / paths.folder} has no family or programme to score. "
            "The study's report says what to try."
        )
    study = load_study(folder / paths.study, None)
    given = {key: str(path.absolute()) for key, path in sheets.items()}
    with chdir(folder):
        new = read_new(config, given, study)
    if not (found := score_datasets(new, mined, config, draws, cores)):
        raise InputError(
            f"{sheets['datasets']} measures no layer in which the study found anything. "
            "Give its datasets both `expression` and `inclusion`."
        )
    return found


def write_replication(found: Mapping[Kind, Replication], out: Path) -> list[str]:
    """Replace an earlier score, and say which of its files were kept."""
    paths = ResultPaths(out)
    tables: dict[str, pd.DataFrame] = {}
    for kind, own in found.items():
        parts = {"": own.families, ".datasets": own.activity}
        parts |= {f".samples.{layer}": table for layer, table in own.sample_scores.items()}
        tables |= {paths.table(f"replication{part}", kind): table for part, table in parts.items()}
    manifest = Manifest(paths.folder, name=".manifest.score")
    try:
        notices = manifest.clear(sorted({*map(Path, tables), *manifest.files()}))
        for path, table in tables.items():
            write_result(table, path)
        manifest.record(tables)
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error}. Choose another folder.") from error
    return notices
