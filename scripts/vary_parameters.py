from cospex.files import write_result
from cospex.job import logged
from cospex.simulate.modules import HARD
from cospex.simulate.parameters import study_parameters

with logged(snakemake.log[0]):
    table = study_parameters(HARD, int(snakemake.wildcards.seed), snakemake.params.settings)
    write_result(table, snakemake.output[0])
