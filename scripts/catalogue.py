from cospex.profiles.steps import write_catalogue
from cospex.runtime.job import running

with running(snakemake):
    write_catalogue(snakemake.input[0], snakemake.params.inclusion_rule, snakemake.output[0])
