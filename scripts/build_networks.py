from cospex.job import running
from cospex.networks.steps import write_networks

with running(snakemake) as job:
    write_networks(job, snakemake.params.settings)
