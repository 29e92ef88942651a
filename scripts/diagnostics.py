from pathlib import Path

from cospex.job import logged
from cospex.query.steps import write_diagnostics

with logged(snakemake.log[0]):
    write_diagnostics(Path(), snakemake.params.seed, snakemake.output[0])
