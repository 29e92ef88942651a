import atexit
import os
import sys
import time
from functools import cache, partial
from pathlib import Path

from snakemake_interface_logger_plugins.common import LogEvent

HOME = Path(str(workflow.current_basedir)).resolve().parents[1]
SCRIPTS = HOME / "scripts"
ENVIRONMENT = str(HOME / "envs" / "cospex.yaml")

# A checkout runs its own library, whether or not one is installed.
if (HOME / "lib").is_dir():
    sys.path.insert(0, str(HOME / "lib"))
    search_path = filter(None, [str(HOME / "lib"), os.getenv("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(search_path))

from cospex.config import complete, read_config
from cospex.runtime.job import closing_words, failures, keep_edits, notes, plain_errors
from cospex.runtime.locks import announce_life
from cospex.runtime.machine import require_address_space
from cospex.paths import CONFIG_FILE, DOWNLOADS, EXAMPLE_FOLDER, ResultPaths
from cospex.paths import file_key, source_hash
from cospex.config.addresses import without_credentials

STARTED = time.time()
SOURCES = source_hash()
IS_MODULE = workflow.modifier.skip_configfile
FOREIGN_RULES = {each.name for each in workflow.rules}
# Snakemake logs its command line, where --config may give an address.
sys.argv = without_credentials(sys.argv)

with plain_errors():
    require_address_space()
    # As a module of another workflow, cospex is handed its config.
    if not IS_MODULE:
        read_config(".")

    configfile: CONFIG_FILE

    SETTINGS = complete(config)


# Snakemake copies `config` into each job's script file, which outlasts a kill.
config = without_credentials(config)

PATHS = ResultPaths(SETTINGS["results"])


def given(files):
    """The user's files count as changed by their content, whatever their time. "" is no file."""
    if not isinstance(files, str):
        return [given(file) for file in files]
    if not files:
        return []
    made = any(map(Path(files).is_relative_to, (DOWNLOADS, EXAMPLE_FOLDER)))
    # Another workflow's rule may make the file, and `ancient` would hide that it runs.
    return files if made or IS_MODULE else ancient(files)


def awaited_receipt(own_rule, wildcards):
    begin_run()
    if not own_rule.output:
        return UPKEEP.before_target(is_wanted)
    values = dict(wildcards.items())
    outputs = [file.apply_wildcards(values) for file in own_rule.output]
    if not workflow.is_main_process:
        return UPKEEP.last_receipt(list(map(str, outputs)))
    forgotten = not workflow.persistence.metadata(outputs[0])
    receipts = UPKEEP.before_job(list(map(str, outputs)), forgotten)
    # Snakemake would not make a missing file for a job that looks up to date.
    workflow.dag.forcefiles.update(path for path in receipts if not Path(path).exists())
    return receipts


def keep_late_edits(record):
    """A log filter. Snakemake deletes a job's outputs as it starts and if it fails, and has no
    other hook before that than these events."""
    deleting = getattr(record, "event", None) in (LogEvent.JOB_INFO, LogEvent.JOB_ERROR)
    if deleting and not (workflow.dryrun or workflow.touch):
        with plain_errors():
            keep_edits(PATHS, filter(is_wanted, map(str, record.output)))
    return True


def is_wanted(path):
    """Does a rule make this file, under today's config?"""
    if path in PIECES:
        return True
    graphs = [Path(PATHS.exports(kind).graphs) for kind in kinds_of(LAYERS)]
    return Path(path).parent in graphs or any(
        file.match(path) for each in OWN_RULES for file in each.output
    )


@cache
def begin_run():
    """Called as jobs are planned, since `onstart` comes after the lock and not in a module."""
    if workflow.is_main_process and workflow.executor_plugin and not workflow.dryrun:
        # A cluster's jobs outlive the run that sent them.
        announce_life(unlock=workflow.local_exec and not IS_MODULE)
        atexit.register(UPKEEP.remember)


def adaptor(name):
    return str(SCRIPTS / f"{name}.py")
