import math
from contextlib import suppress
from zipfile import BadZipFile

from cospex.runtime import resources as costs
from cospex.errors import InputError
from cospex.profiles.study import load_datasets


@cache
def estimated_costs(made):
    """`made` says whether the example's tables exist yet."""
    references = [analysis.files for analysis in PLAN.analyses.values()]
    return costs.estimated_costs(INPUTS, SETTINGS, references)


def first_costs():
    return estimated_costs(Path(INPUTS.entries[0].files[0]).exists())


@cache
def counted_costs(written):
    """While jobs are planned, the study's file may be missing, damaged or of an earlier run."""
    with suppress(InputError, OSError, BadZipFile, KeyError):
        return costs.counted_costs(first_costs(), load_datasets(PATHS.study))
    return first_costs()


def best_costs():
    study = Path(PATHS.study)
    return counted_costs(study.exists() and study.stat().st_mtime_ns)


def cost_of(rule):
    return (first_costs if rule in ("catalogue", "index") else best_costs)().jobs[rule]


def memory_here():
    """A cluster's nodes are not known."""
    return costs.machine_memory() if workflow.local_exec else math.inf


def workers(rule):
    """For `threads:`. With `input`, Snakemake asks again once the job's inputs are made."""

    def count(wildcards, input):
        allowed = workflow.global_resources.get("mem_mb").value or math.inf
        memory = min(memory_here(), 1e6 * allowed)
        return cost_of(rule).workers(sys.maxsize, memory)

    return count


def needs(rule):
    """For `resources:`."""
    return {
        "mem_mb": lambda wildcards, input, threads: math.ceil(
            cost_of(rule).memory(threads) / 1e6
        ),
        "runtime": lambda wildcards, input, threads: cost_of(rule).minutes_to_allow(
            threads
        ),
    }


def refuse_what_cannot_fit():
    """Before the first job, and by the jobs that are to run."""
    rules = {job.rule.name for job in workflow.dag.needrun_jobs()}
    if "index" in rules:
        costs.refuse_early(first_costs(), memory_here(), rules)
    else:
        costs.require_room(best_costs(), memory_here(), rules)
