from cospex.runtime.job import running
from cospex.simulate.parameter_figure import write_summary

with running(snakemake):
    write_summary(snakemake.input.tables, snakemake.output.table, snakemake.output.figures)
