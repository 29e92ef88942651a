from cospex.job import logged
from cospex.simulate.parameter_figure import write_summary

with logged(snakemake.log[0]):
    write_summary(snakemake.input, snakemake.output.table, snakemake.output.figures)
