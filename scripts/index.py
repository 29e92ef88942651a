from cospex.job import logged
from cospex.profiles.steps import write_index

with logged(snakemake.log[0]):
    write_index(
        snakemake.input.profiles,
        snakemake.input.catalogue or None,
        snakemake.params.settings,
        snakemake.config["datasets"],
        dict(snakemake.output.items()),
    )
