"""The recall of a merged grid against that of its single points, where the layers are unequal.

    python benchmarks/grid.py [--seeds ...]

The studies are simulated. Each grid has its own nulls, and its families count at q <= 0.05.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product

import pandas as pd

from cospex.config import complete
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT
from cospex.simulate.modules import HARD, UNEQUAL_LAYERS, simulate
from cospex.simulate.recovery import cores_of, recovery

DESIGNS = {
    "unequal": UNEQUAL_LAYERS,
    "unequal and hard": replace(HARD, correlations=(0.85,), weaker=0.45),
}
POINTS = [{"lambda": weight, "mu": mu} for weight, mu in ((1, 1), (0.25, 1), (4, 1), (1, 0.1))]
GRIDS = {f"{p['lambda']}, {p['mu']}": [p] for p in POINTS} | {"merged": POINTS}


def judged(task: tuple[str, str, int]) -> tuple:
    planted = simulate(DESIGNS[task[0]], task[2])
    config = complete({"datasets": "", "mining": {"grid": GRIDS[task[1]]}})
    families = mine(planted.study, config).families
    cores = cores_of(families[families["q_value"] <= SIGNIFICANT], planted.study)
    found = recovery(cores, planted.coupled)
    sides = found.recovered[::2].mean(), found.recovered[1::2].mean()
    return *task[:2], found.recovered.mean(), *sides, found.false.sum(), len(cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(101, 106)))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        rows = list(pool.map(judged, product(options.designs, GRIDS, options.seeds)))
    columns = ["design", "lambda, mu", "recall", "weak exons", "weak genes", "false", "families"]
    print(pd.DataFrame(rows, columns=columns).groupby(columns[:2], sort=False).mean().round(3))


if __name__ == "__main__":
    main()
