from cospex.job import logged
from cospex.mining.steps import write_null

with logged(snakemake.log[0]):
    write_null(
        dict(snakemake.input.items()),
        snakemake.params.settings,
        snakemake.params.seed,
        snakemake.params.shuffles,
        snakemake.output[0],
    )
