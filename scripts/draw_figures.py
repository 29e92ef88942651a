from pathlib import Path

from cospex.job import logged
from cospex.report.steps import write_figures

with logged(snakemake.log[0]):
    params = snakemake.params
    write_figures(Path(), Path(), params.shuffles, params.drawn_families, params.simulated)
