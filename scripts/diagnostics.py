from pathlib import Path

from cospex.query.diagnostics import write_diagnostics
from cospex.runtime.job import running

with running(snakemake) as job:
    write_diagnostics(Path(), snakemake.params.seed, snakemake.output[0], job.paths.folder)
