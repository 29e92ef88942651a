from cospex.mining.steps import write_tables
from cospex.runtime.job import running
from cospex.runtime.settings import write_settings

with running(snakemake) as job:
    inputs, params = dict(snakemake.input.items()), snakemake.params
    write_tables(inputs, params.kinds, params.settings, job.paths, snakemake.threads)
    if "settings" in snakemake.output.keys():  # noqa: SIM118
        write_settings(params.recorded, snakemake.output.settings)
