from cospex.job import logged
from cospex.mining.steps import write_findings

with logged(snakemake.log[0]):
    write_findings(
        dict(snakemake.input.items()),
        snakemake.params.settings,
        snakemake.params.point,
        snakemake.output[0],
    )
