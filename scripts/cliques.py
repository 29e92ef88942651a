from cospex.job import logged
from cospex.mining.steps import write_cliques

with logged(snakemake.log[0]):
    write_cliques(dict(snakemake.input.items()), snakemake.params.settings, snakemake.output[0])
