from cospex.networks.steps import write_networks
from cospex.profiles.steps import write_profile
from cospex.readers.datasets_sheet import Entry
from cospex.runtime.job import running

with running(snakemake) as job:
    settings, layers = snakemake.params.settings, snakemake.params.layers
    entry = Entry(**snakemake.params.entry, samples_sheet=snakemake.config.get("samples", ""))
    files = dict(snakemake.input.items())
    profile = write_profile(entry, files, settings, "exons" in layers, snakemake.output.profile)
    write_networks(profile, layers, settings["network"], job.paths)
