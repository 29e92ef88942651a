"""A finished run as its readers meet it: where it is, and whether it can still be trusted."""

import shlex
import zipfile
from collections.abc import Iterable
from contextlib import chdir, suppress
from pathlib import Path

from cospex.config import load_config
from cospex.errors import InputError
from cospex.files import read_checksums
from cospex.manifest import Manifest
from cospex.paths import CONFIG_FILE, RESULTS, ResultPaths

_NAMED_INPUTS = 5


def find_results(study: Path, results: str | Path | None = None) -> ResultPaths:
    """The folder that `results` names, from the study or else from here; or the config's."""
    if results is None:
        has_config = (study / CONFIG_FILE).is_file()
        return ResultPaths(load_config(study)["results"] if has_config else RESULTS)
    if not (study / results).is_dir() and Path(results).is_dir():
        here, home = Path(results).resolve(), study.resolve()
        return ResultPaths(here.relative_to(home) if here.is_relative_to(home) else here)
    return ResultPaths(results)


def rerun_advice(study: Path, paths: ResultPaths, target: str) -> str:
    command = f"`cospex run {shlex.quote(str(study))} --cores 2 {target}`"
    return command if paths.folder == RESULTS else f"{command}, with the settings of {paths.folder}"


def require_whole(study: Path, paths: ResultPaths, files: Iterable[str], target: str) -> None:
    """Refuse files that are missing, or not as cospex wrote them. `target` makes them."""
    manifest, advice = Manifest(paths.folder, study), rerun_advice(study, paths, target)
    for name in files:
        file = study / name
        if not file.is_file():
            verb = "Build" if target == "networks" else "Find"
            raise InputError(f"{file} does not exist. {verb} the {target} with {advice}.")
        damaged = manifest.damage(name) if name == paths.study else manifest.altered(name) and name
        if damaged or (file.suffix == ".npz" and not zipfile.is_zipfile(file)):
            raise InputError(
                f"{study / (damaged or name)} is damaged or was edited. Write it again with "
                f"{advice}. An edited table is kept."
            )


def staleness(study: Path, paths: ResultPaths) -> str | None:
    """A warning, if the results are not those of the inputs as they are now."""
    manifest, checksums = Manifest(paths.folder, study), study / paths.checksums
    families = paths.table("families")
    if manifest.find(paths.study):
        used = manifest.sources([paths.study, paths.sheets, families])
    else:
        used = set(read_checksums(checksums).items()) if checksums.is_file() else set()
    now = manifest.input_digests({path for path, _ in used})
    added = _listed_inputs(study, paths) - now.keys() if used else set()
    changed = sorted({path for path, digest in used if now[path] != digest} | added)
    if not changed:
        return None
    # The user's own files tell more than those between jobs.
    changed = [path for path in changed if not manifest.find(path)] or [paths.study]
    more = f" and {len(changed) - _NAMED_INPUTS:,} more" * (len(changed) > _NAMED_INPUTS)
    target = "families" if (study / families).is_file() else "networks"
    return (
        f"Warning: the results are out of date. New, changed or gone since they were made: "
        f"{', '.join(changed[:_NAMED_INPUTS])}{more}. "
        f"Update them with {rerun_advice(study, paths, target)}."
    )


def _listed_inputs(study: Path, paths: ResultPaths) -> set[str]:
    """What a run would read today, which may be a new file in a folder of samples."""
    # Imported here, so that `cospex --help` does not wait for pandas.
    from cospex.profiles.inputs import survey_inputs

    with suppress(InputError):
        config = load_config(study)
        if ResultPaths(config["results"]).folder == paths.folder:
            with chdir(study):
                return set(survey_inputs(config).files)
    return set()
