from cospex.runtime.files import write_result
from cospex.runtime.job import running
from cospex.simulate.modules import HARD
from cospex.simulate.parameters import study_parameters

with running(snakemake):
    table = study_parameters(HARD, int(snakemake.wildcards.seed), snakemake.params.settings)
    write_result(table, snakemake.output[0])
