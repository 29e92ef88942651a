from cospex.profiles.recount3 import download_study
from cospex.readers.recount3.layout import Mirror
from cospex.runtime.job import running

with running(snakemake):
    download_study(Mirror.handed_over(), snakemake.params.study)
