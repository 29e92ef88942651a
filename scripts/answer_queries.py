from pathlib import Path

from cospex.query.steps import write_queries
from cospex.runtime.job import running

with running(snakemake) as job:
    write_queries(
        Path(),
        snakemake.params.queries,
        snakemake.params.settings,
        snakemake.params.seed,
        job.paths.folder,
    )
