from pathlib import Path

from cospex.job import logged
from cospex.report.steps import write_exports

with logged(snakemake.log[0]):
    params = snakemake.params
    write_exports(Path(), Path(), params.drawn_families, params.least_weight, params.simulated)
