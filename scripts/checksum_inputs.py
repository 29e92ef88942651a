from pathlib import Path

from cospex.report.provenance import write_checksums
from cospex.runtime.job import running

with running(snakemake):
    write_checksums(snakemake.input.files, Path(snakemake.output[0]))
