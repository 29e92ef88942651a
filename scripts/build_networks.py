from cospex.networks.steps import write_networks
from cospex.runtime.job import running

with running(snakemake) as job:
    write_networks(job, snakemake.params.settings)
