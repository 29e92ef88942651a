from cospex.mining.steps import open_miner, write_search
from cospex.runtime.job import running

with running(snakemake) as job:
    kind, settings = snakemake.wildcards.kind, snakemake.params.settings
    miner = open_miner(job.paths, kind, settings, snakemake.threads)
    write_search(miner, snakemake.output[0])
