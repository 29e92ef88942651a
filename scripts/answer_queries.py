from pathlib import Path

from cospex.job import logged
from cospex.query.steps import write_queries

with logged(snakemake.log[0]):
    write_queries(
        Path(), snakemake.params.queries, snakemake.params.settings, snakemake.params.seed
    )
