from pathlib import Path

from cospex.job import logged
from cospex.report.provenance import write_checksums

with logged(snakemake.log[0]):
    write_checksums(snakemake.input, Path(snakemake.output[0]))
