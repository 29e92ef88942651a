from pathlib import Path

from cospex.job import logged
from cospex.report.steps import write_page

with logged(snakemake.log[0]):
    write_page(Path(), Path(), snakemake.params.settings)
