from pathlib import Path

from cospex.job import running
from cospex.report.steps import write_report

with running(snakemake) as job:
    job.companions.extend(write_report(Path(), snakemake.params.settings, snakemake.input.files))
