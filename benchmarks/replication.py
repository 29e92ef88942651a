"""The power and the false calls of `cospex score`, on simulated data.

python benchmarks/replication.py
"""

from dataclasses import replace
from itertools import product

import numpy as np
from trials import random_sets, score_sets

from cospex.kinds import KINDS
from cospex.replication.scoring import DRAWS
from cospex.simulate.modules import Design, simulate

PLANTED, RANDOM = 40, 160
# Each module is in one of three new datasets.
DESIGN = Design(datasets=3, modules=PLANTED, recurrences=(1,), decoys=0)


def main() -> None:
    print("| Samples | Correlation | Kind | Planted | Random | Random at p ≤ 0.05 |")
    for seed, (samples, correlation) in enumerate(product((8, 16, 32), (0.4, 0.7))):
        design = replace(DESIGN, samples=(samples,) * 3, correlations=(correlation,))
        simulation = simulate(design, seed)
        sets = [(module.genes, module.exons) for module in simulation.modules]
        sets += random_sets(simulation.study.nodes, RANDOM, np.random.default_rng(seed))
        for kind in KINDS.values():
            found = score_sets(simulation.study, sets, DRAWS, kind)
            called = found.families["replicates"]
            chance = (found.activity["p_value"][DESIGN.datasets * PLANTED :] <= 0.05).mean()
            counts = f"{called[:PLANTED].sum()} of {PLANTED} | {called[PLANTED:].sum()} of {RANDOM}"
            print(f"| {samples} | {correlation} | {kind.name} | {counts} | {chance:.1%} |")


if __name__ == "__main__":
    main()
