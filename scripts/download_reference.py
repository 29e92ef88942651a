from cospex.job import running
from cospex.readers.references.addresses import handed_over
from cospex.readers.references.download import download

with running(snakemake):
    download(handed_over()[snakemake.wildcards.name], snakemake.output[0])
