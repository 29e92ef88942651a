from cospex.config.addresses import handed_over
from cospex.readers.references.download import download
from cospex.runtime.job import running

with running(snakemake):
    download(handed_over()[snakemake.wildcards.name], snakemake.output[0])
