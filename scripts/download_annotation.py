from cospex.profiles.recount3 import download_annotation
from cospex.readers.recount3.layout import Mirror
from cospex.runtime.job import running

with running(snakemake):
    download_annotation(Mirror.handed_over(), snakemake.params.place)
