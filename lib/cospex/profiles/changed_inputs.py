"""Whether a finished run is still of the study's inputs."""

from contextlib import chdir, suppress
from pathlib import Path

from cospex.config import study_config
from cospex.errors import InputError
from cospex.paths import ResultPaths
from cospex.runtime.files import read_checksums
from cospex.runtime.freshness import of_earlier_run, rerun_advice, stages_of
from cospex.runtime.manifest import Manifest

_NAMED_FILES = 5


def staleness(study: Path, paths: ResultPaths) -> str | None:
    """A warning, if the results are not all of one run, and of the inputs as they are now."""
    manifest, checksums = Manifest(paths.folder, study), study / paths.checksums
    stages = [name for name in stages_of(paths) if (study / name).is_file()]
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
