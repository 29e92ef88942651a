"""What every script runs in: its log, and the record of what it wrote."""

import gc
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from cospex.errors import InputError
from cospex.paths import RESULTS, ResultPaths
from cospex.runtime.files import GUARDS
from cospex.runtime.guard import Guard
from cospex.runtime.locks import announce_life
from cospex.runtime.logs import logged, tell
from cospex.runtime.progress import LISTENERS


@dataclass(frozen=True)
class Job:
    """A script adds to `companions` the files that it wrote beside its rule's outputs."""

    paths: ResultPaths
    companions: list[str] = field(default_factory=list)


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    """Run a script's block with its log, and record what it wrote from which inputs."""
    job = Job(ResultPaths(snakemake.config.get("results") or RESULTS))
    # A job's cores go to its workers. The variable is for a BLAS that is yet to be loaded.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)
    # What is imported lives to the end. Collecting it costs time, and workers their shared pages.
    gc.freeze()
    gc.set_threshold(50_000)
    with logged(snakemake.log[0]):
        announce_life()
        LISTENERS.extend(filter(None, [sys.__stderr__]))
        guard = Guard(job.paths)
        manifest = guard.manifest(snakemake.output[0])
        # Taken first, so that an input which changes meanwhile counts as changed.
        inputs = manifest.input_digests(snakemake.input)
        for path in filter(manifest.may_be_work, filter(manifest.find, inputs)):
            raise InputError(f"{path} was edited during the run. Run again, which keeps the edit.")
        settings = json.dumps([snakemake.params.get("settings"), guard.content([])], sort_keys=True)
        digest = hashlib.sha256(settings.encode()).hexdigest()
        record = partial(manifest.record, inputs=inputs, settings=digest)

        @contextmanager
        def replacing(path: str) -> Iterator[None]:
            """Keep what was saved there meanwhile, and tell a later edit from the job's work."""
            tell(manifest.clear([path]))
            yield
            record([path])

        GUARDS.update({Path(p).absolute(): partial(replacing, p) for p in snakemake.output})
        yield job
        record(filterfalse(manifest.altered, snakemake.output), companions=job.companions)
    gc.freeze()
