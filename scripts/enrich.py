from cospex.enrichment.steps import write_enrichment
from cospex.runtime.job import running

with running(snakemake) as job:
    params = snakemake.params
    write_enrichment(
        job.paths,
        bool(snakemake.input.laid),
        params.tables,
        params.skipped,
        params.settings,
        snakemake.threads,
    )
