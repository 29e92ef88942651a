from cospex.readers.recount3.fetch import link_into_study
from cospex.readers.recount3.layout import Mirror
from cospex.runtime.job import running

with running(snakemake):
    link_into_study(Mirror.handed_over(), [snakemake.params.place])
