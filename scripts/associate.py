from cospex.associations.steps import write_regulators
from cospex.runtime.job import running

with running(snakemake) as job:
    write_regulators(job.paths, snakemake.params.references)
