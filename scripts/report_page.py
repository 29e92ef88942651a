from pathlib import Path

from cospex.report.steps import write_report
from cospex.runtime.job import running

with running(snakemake) as job:
    settings, inputs = snakemake.params.settings, snakemake.input.files
    job.companions.extend(write_report(Path(), settings, inputs, snakemake.threads))
