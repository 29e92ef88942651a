from pathlib import Path

from cospex.job import logged
from cospex.simulate.example import EXAMPLE, write_simulation

with logged(snakemake.log[0]):
    write_simulation(EXAMPLE, snakemake.params.seed, Path(snakemake.output.truth).parent)
