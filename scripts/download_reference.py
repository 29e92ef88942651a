import json
import os

from cospex.job import running
from cospex.readers.references.download import download

with running(snakemake):
    address = json.loads(os.environ["COSPEX_ADDRESSES"])[snakemake.wildcards.name]
    download(address, snakemake.output[0])
