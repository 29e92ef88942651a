from cospex.job import running
from cospex.profiles.steps import write_index
from cospex.profiles.synonyms import read_synonyms

with running(snakemake) as job:
    write_index(
        snakemake.input.profiles,
        snakemake.input.catalogue or None,
        snakemake.params.settings,
        snakemake.config["datasets"],
        dict(snakemake.output.items()),
        job.paths.folder,
        read_synonyms(snakemake.input.gene_ids or "", snakemake.params.taxon),
    )
