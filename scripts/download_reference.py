from cospex.job import logged
from cospex.readers.references.download import download

with logged(snakemake.log[0]):
    download(snakemake.params.address, snakemake.output[0])
