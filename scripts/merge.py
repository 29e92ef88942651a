from cospex.mining.steps import write_tables
from cospex.runtime.job import running
from cospex.runtime.settings import write_settings

with running(snakemake) as job:
    files, params = dict(snakemake.input.items()), snakemake.params
    kind = snakemake.wildcards.get("kind", "families")
    write_tables(job.paths, kind, params.settings, files, snakemake.threads)
    if recorded := params.get("recorded"):
        write_settings(recorded, snakemake.output.settings)
