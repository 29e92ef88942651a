import atexit

from snakemake_interface_logger_plugins.common import LogEvent

from cospex.runtime.guard import SCRATCH, Guard
from cospex.runtime.locks import announce_life

GUARD = Guard(PATHS)
OWN_RULES = []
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
    return [file for name in OWN_RULES for file in getattr(rules, name).output]


def is_wanted(path):
    """Does a rule make this file, under today's config?"""
    if Path(path).parent in [Path(PATHS.exports(k).graphs) for k in kinds_of(LAYERS)]:
        return True
    found = next(filter(None, (file.match(path) for file in own_outputs())), None)
    return bool(found) and found.groupdict().get("shard", SHARDS[0]) in SHARDS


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
                files = map(str, record.output)
                GUARD.clear(f for f in files if any(o.match(f) for o in own_outputs()))
    return True


logger.addFilter(keep_edits)
