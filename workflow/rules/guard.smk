import atexit

from snakemake_interface_logger_plugins.common import LogEvent

from cospex.runtime.guard import SCRATCH, Guard
from cospex.runtime.locks import announce_life

GUARD = Guard(PATHS)
OWN_RULES, WILDCARD_VALUES = [], {}
# An input of the first jobs. Without its records, Snakemake would miss any change of settings.
RECORDS_BEGAN = SCRATCH / "began"
if not RECORDS_BEGAN.exists():
    SCRATCH.mkdir(parents=True, exist_ok=True)
    RECORDS_BEGAN.touch()


def given(files):
    """The user's files count as changed by their `content`, whatever their time. "" is no file."""
    if not isinstance(files, str):
        return [given(file) for file in files if file]
    if not files:
        return []
    made = any(map(Path(files).is_relative_to, (DOWNLOADS, EXAMPLE_FOLDER)))
    # Another workflow's rule may make the file, and `ancient` would hide that it runs.
    return files if made or IS_MODULE else ancient(files)


def content(*files):
    """For `params:`, so that an upgrade, or a change in these files, reruns the job."""
    return lambda wildcards: GUARD.content(filter(None, files))


def damage(name):
    """For the `params:` of the rule of this name, so that damaged outputs are made again."""
    OWN_RULES.append(name)

    def last(wildcards):
        # A cluster's job plans itself again, and only the run's own parameters are recorded.
        if not workflow.is_main_process:
            return ""
        return GUARD.last_damage(expand(getattr(rules, name).output, **wildcards))

    return last


@cache
def own_outputs():
    """All that the rules make under today's config."""
    patterns = [file for name in OWN_RULES for file in getattr(rules, name).output]
    return set(expand(patterns, **WILDCARD_VALUES))


def is_wanted(path):
    graphs = [Path(PATHS.exports(kind).graphs) for kind in kinds_of(LAYERS)]
    return path in own_outputs() or Path(path).parent in graphs


@cache
def begin_run():
    """`onstart` would do, but a module has none."""
    announce_life(whole_run=workflow.local_exec)
    GUARD.tidy(is_wanted)
    atexit.register(GUARD.remember)


def keep_edits(record):
    """A log filter. Snakemake deletes a job's outputs as it starts and if it fails, and has no
    other hook before that than these events."""
    if getattr(record, "event", None) in (LogEvent.JOB_INFO, LogEvent.JOB_ERROR):
        if not (workflow.dryrun or workflow.touch):
            with plain_errors():
                if workflow.is_main_process:
                    begin_run()
                GUARD.clear(sorted(own_outputs().intersection(record.output)))
    return True


logger.addFilter(keep_edits)
