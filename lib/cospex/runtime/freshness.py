"""A finished run as its readers meet it: where it is, and whether it can still be trusted."""

import shlex
import zipfile
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from pathlib import Path

from cospex.config import study_config
from cospex.errors import InputError
from cospex.kinds import KINDS
from cospex.paths import CONFIG_FILE, MINED_TABLES, RESULTS, ResultPaths
from cospex.runtime.manifest import Manifest


def find_results(study: Path, results: str | Path | None = None) -> ResultPaths:
    """The folder that `results` names, from the study or else from here; or the config's."""
    if results is None:
        has_config = (study / CONFIG_FILE).is_file()
        return ResultPaths(study_config(study)["results"] if has_config else RESULTS)
    if not (study / results).is_dir() and Path(results).is_dir():
        here, home = Path(results).resolve(), study.resolve()
        return ResultPaths(here.relative_to(home) if here.is_relative_to(home) else here)
    return ResultPaths(results)


def rerun_advice(study: Path, paths: ResultPaths, target: str) -> str:
    """A `target` that would leave other results behind gives way to one that does not."""
    _, families, *later = ((study / name).is_file() for name in stages_of(paths))
    targets = [] if any(later) else ["families" if families else target]
    command = f"`{shlex.join(['cospex', 'run', str(study), '--cores', '2', *targets])}`"
    return command if paths.folder == RESULTS else f"{command}, with the settings of {paths.folder}"


def require_whole(study: Path, paths: ResultPaths, files: Iterable[str], target: str) -> None:
    """Refuse files that are missing, not as cospex wrote them, or of an earlier run. `target`
    makes them."""
    manifest, advice = Manifest(paths.folder, study), rerun_advice(study, paths, target)
    earlier = of_earlier_run(study, paths)
    for name in files:
        file = study / name
        if not file.is_file():
            verb = "Build" if target == "networks" else "Find"
            raise InputError(f"{file} does not exist. {verb} the {target} with {advice}.")
        parts = (study / paths.profile).parent.glob("[!.]*.npz") if name == paths.study else ()
        names = [name, *(paths.profile.format(key=part.stem) for part in parts)]
        damaged = next(filter(manifest.altered, names), None)
        if damaged or (file.suffix == ".npz" and not zipfile.is_zipfile(file)):
            raise InputError(
                f"{study / (damaged or name)} is damaged or was edited. Write it again with "
                f"{advice}. An edited table is kept."
            )
        if name != paths.study and earlier(name):
            raise InputError(
                f"{file} is of an earlier run than the results beside it. Update it with {advice}."
            )


def of_earlier_run(study: Path, paths: ResultPaths) -> Callable[[str], bool]:
    """A test of whether a run to a partial target, or one that failed, has left a file behind."""
    manifest = Manifest(paths.folder, study)
    find = cache(manifest.find)
    if not find(paths.study):
        return lambda _: False  # Release 0.1.0 kept no records.
    # Neither search is made from the other, so only their settings tell them apart.
    searches = [paths.table("families", kind) for kind in KINDS.values()]
    newest = max(filter(None, map(find, searches)), key=attrgetter("time"), default=None)

    @cache
    def earlier(path: str) -> bool:
        if not (record := find(path)):
            return (study / path).is_file()
        if newest and path in searches and record.settings != newest.settings:
            return True
        sources = (f"{paths.folder}/{name}" for name in record.upstream)
        return bool(manifest.lost_source(path)) or any(map(earlier, sources))

    return earlier


def mined_tables(study: Path, paths: ResultPaths) -> list[str]:
    """Those that are there, of the kinds that the latest run has sought."""
    earlier = of_earlier_run(study, paths)
    kinds = [kind for kind in KINDS.values() if not earlier(paths.table("families", kind))]
    tables = (paths.table(name, kind) for kind in kinds for name in MINED_TABLES)
    return [name for name in tables if (study / name).is_file()]


def later_tables(study: Path, paths: ResultPaths) -> list[str]:
    """The latest run's tables beside the mined ones. An editor may have saved older ones there."""
    names = [*paths.associations.values(), paths.table("diagnostics")]
    for kind in KINDS.values():
        files = (study / paths.home(kind)).glob("enrichment/*.tsv")
        names += [paths.table(f"enrichment/{file.stem}", kind) for file in files]
    earlier = of_earlier_run(study, paths)
    return [name for name in names if (study / name).is_file() and not earlier(name)]


def stages_of(paths: ResultPaths) -> list[str]:
    """Files that stand for the jobs, the earliest first."""
    return [
        paths.study,
        *(paths.table("families", kind) for kind in KINDS.values()),
        *map(paths.table, ("regulators", "links", "traits", "diagnostics", "enrichment/summary")),
        paths.report,
    ]
