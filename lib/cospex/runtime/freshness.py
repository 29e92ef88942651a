"""A finished run as its readers meet it: where it is, and whether it can still be trusted."""

import shlex
import zipfile
from collections.abc import Callable, Iterable
from contextlib import chdir, suppress
from functools import cache
from operator import attrgetter
from pathlib import Path

from cospex.config import study_config
from cospex.errors import InputError
from cospex.kinds import KINDS
from cospex.paths import CONFIG_FILE, RESULTS, ResultPaths
from cospex.runtime.files import read_checksums
from cospex.runtime.manifest import Manifest

_NAMED_FILES = 5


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
    _, families, *later = ((study / name).is_file() for name in _stages(paths))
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
        damaged = manifest.damage(name) if name == paths.study else manifest.altered(name) and name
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
        sources = {f"{paths.folder}/{name}": digest for name, digest in record.upstream.items()}
        return any(
            not (source := find(name)) or source.digest != digest or earlier(name)
            for name, digest in sources.items()
        )

    return earlier


def mined_tables(study: Path, paths: ResultPaths) -> list[str]:
    """Those that are there, of the kinds that the latest run has sought."""
    # Imported here, so that `cospex --help` does not wait for pandas.
    from cospex.mining.results import COLUMNS

    earlier = of_earlier_run(study, paths)
    kinds = [kind for kind in KINDS.values() if not earlier(paths.table("families", kind))]
    tables = (paths.table(name, kind) for kind in kinds for name in COLUMNS)
    return [name for name in tables if (study / name).is_file()]


def later_tables(study: Path, paths: ResultPaths) -> list[str]:
    """The latest run's tables beside the mined ones. An editor may have saved older ones there."""
    names = [*paths.associations.values(), paths.table("diagnostics")]
    for kind in KINDS.values():
        files = (study / paths.home(kind)).glob("enrichment/*.tsv")
        names += [paths.table(f"enrichment/{file.stem}", kind) for file in files]
    earlier = of_earlier_run(study, paths)
    return [name for name in names if (study / name).is_file() and not earlier(name)]


def staleness(study: Path, paths: ResultPaths) -> str | None:
    """A warning, if the results are not all of one run, and of the inputs as they are now."""
    manifest, checksums = Manifest(paths.folder, study), study / paths.checksums
    stages = [name for name in _stages(paths) if (study / name).is_file()]
    left_out = list(filter(of_earlier_run(study, paths), stages))
    if manifest.find(paths.study):
        sources = manifest.sources({paths.study, paths.sheets, *stages}.difference(left_out))
        used = {(path, digest) for path, digest in sources if not manifest.find(path)}
    else:
        used = set(read_checksums(checksums).items()) if checksums.is_file() else set()
    now = manifest.input_digests({path for path, _ in used})
    added = _listed_inputs(study, paths) - now.keys() if used else set()
    changed = sorted({path for path, digest in used if now[path] != digest} | added)
    causes = {
        "New, changed or gone since they were made": changed,
        "Of an earlier run than the rest, and not read": left_out,
    }
    if not (told := [f"{cause}: {_first(names)}." for cause, names in causes.items() if names]):
        return None
    advice = rerun_advice(study, paths, "networks")
    return f"Warning: the results are out of date. {' '.join(told)} Update them with {advice}."


def _stages(paths: ResultPaths) -> list[str]:
    """Files that stand for the jobs, the earliest first."""
    return [
        paths.study,
        *(paths.table("families", kind) for kind in KINDS.values()),
        *map(paths.table, ("regulators", "links", "traits", "diagnostics", "enrichment/summary")),
        paths.report,
    ]


def _first(names: list[str]) -> str:
    more = f" and {len(names) - _NAMED_FILES:,} more" * (len(names) > _NAMED_FILES)
    return ", ".join(names[:_NAMED_FILES]) + more


def _listed_inputs(study: Path, paths: ResultPaths) -> set[str]:
    """What a run would read today, which may be a new file in a folder of samples."""
    # Imported here, so that `cospex --help` does not wait for pandas.
    from cospex.profiles.inputs import survey_inputs

    with suppress(InputError):
        config = study_config(study)
        if ResultPaths(config["results"]).folder == paths.folder:
            with chdir(study):
                return set(survey_inputs(config).files)
    return set()
