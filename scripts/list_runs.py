from cospex.profiles.recount3 import run_table
from cospex.runtime.files import write_result
from cospex.runtime.job import running

with running(snakemake):
    write_result(run_table(snakemake.params.studies), snakemake.output[0])
