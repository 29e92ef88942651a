from cospex.mining.steps import open_miner, write_shuffles
from cospex.runtime.job import running

with running(snakemake) as job:
    search, settings = snakemake.wildcards.search, snakemake.params.settings
    miner = open_miner(job.paths, search, settings, snakemake.threads)
    write_shuffles(
        miner, dict(snakemake.input.items()), snakemake.wildcards.shard, snakemake.output[0]
    )
