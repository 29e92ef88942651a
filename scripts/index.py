from cospex.profiles.inputs import Inputs
from cospex.profiles.steps import write_profiles
from cospex.runtime.job import running

with running(snakemake) as job:
    write_profiles(job, Inputs.from_plain(snakemake.params.inputs), snakemake.params.settings)
