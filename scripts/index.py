from cospex.networks.steps import write_listings
from cospex.profiles.steps import write_index
from cospex.runtime.job import running

with running(snakemake) as job:
    params = snakemake.params
    write_index(dict(snakemake.input.items()), params.settings, params.exons_only, job.paths)
    write_listings(job.paths, snakemake.threads)
