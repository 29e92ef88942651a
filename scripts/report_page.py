from pathlib import Path

from cospex.report.steps import write_report
from cospex.runtime.job import running

with running(snakemake) as job:
    job.companions.extend(write_report(Path(), snakemake.params.settings, snakemake.input.files))
