from cospex.associations.steps import write_traits
from cospex.runtime.job import running
from cospex.runtime.logs import tell

with running(snakemake) as job:
    tell(write_traits(job.paths, snakemake.input.samples or "", snakemake.params.recount3))
