from cospex.job import logged
from cospex.profiles.steps import write_catalogue

with logged(snakemake.log[0]):
    write_catalogue(snakemake.input[0], snakemake.params.inclusion_rule, snakemake.output[0])
