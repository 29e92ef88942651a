from pathlib import Path

from cospex.runtime.job import running
from cospex.simulate.example import EXAMPLE, EXAMPLE_REGULATION, write_simulation

with running(snakemake):
    folder = Path(snakemake.output.truth).parent
    write_simulation(EXAMPLE, snakemake.params.seed, folder, EXAMPLE_REGULATION)
