import math

from cospex.runtime.resources import ANALYSIS, INDEX, READING, REFERENCES
from cospex.runtime.resources import machine_memory, unpacked_bytes

CORES = workflow.resource_settings.cores or 1
MOST_WORKERS = 16


def store_bytes(_):
    """Of the profiles and networks."""
    folders = Path(PATHS.profile).parent, Path(PATHS.network).parent
    return sum(file.stat().st_size for own in folders for file in own.glob("[!.]*.n*"))


def workers(need, most=MOST_WORKERS):
    """For `threads:`. With `input`, Snakemake asks again once the job's inputs are made."""

    def count(wildcards, input):
        # A cluster's nodes are not known.
        memory = machine_memory() if workflow.local_exec else math.inf
        allowed = workflow.global_resources.get("mem_mb").value or math.inf
        size = store_bytes(input)
        return need.workers(size, min(most, CORES), min(memory, 1e6 * allowed))

    return count


def needs(need, size=store_bytes):
    """For `resources:`. Each further attempt gets twice as much."""

    def megabytes(wildcards, input, threads, attempt):
        own = need() if callable(need) else need
        return math.ceil(own.memory(size(input), threads) / 1e6) * 2 ** (attempt - 1)

    def minutes(wildcards, input, attempt):
        own = need() if callable(need) else need
        return own.minutes(size(input)) * 2 ** (attempt - 1)

    return {"mem_mb": megabytes, "runtime": minutes}
