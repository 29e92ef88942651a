from cospex.associations.steps import associate_study
from cospex.runtime.job import running
from cospex.runtime.logs import tell

with running(snakemake) as job:
    tell(associate_study(job.paths, snakemake.params.references, snakemake.input.samples or ""))
