from cospex.job import logged
from cospex.networks.steps import store_sampled

with logged(snakemake.log[0]):
    store_sampled(
        dict(snakemake.input.items()),
        snakemake.params.name,
        dict(snakemake.output.items()),
        snakemake.params.settings,
        snakemake.params.seed,
    )
