"""How many simulated studies with nothing to find give a finding at q <= 0.05.

python benchmarks/calibration.py
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from cospex.config import complete
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT
from cospex.simulate.modules import Design, simulate

NOISE = Design(genes=600, exons=900, datasets=12, modules=0, decoys=0)
# The design, the kind of finding, and the seeds.
CASES = {
    "noise": (NOISE, FAMILIES, range(101, 121)),
    "decoys": (replace(NOISE, decoys=15), FAMILIES, range(121, 141)),
    "noise, expression": (NOISE, EXPRESSION, range(141, 161)),
    "noise, splicing": (NOISE, SPLICING, range(161, 181)),
}


def significant_families(design: Design, kind: Kind, seed: int) -> int:
    study = simulate(design, seed).study
    families = mine(study, complete({"datasets": "", "seed": seed}), kind).families
    return int((families["q_value"] <= SIGNIFICANT).sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    with ProcessPoolExecutor(parser.parse_args().jobs) as pool:
        for case, (design, kind, seeds) in CASES.items():
            counts = list(pool.map(partial(significant_families, design, kind), seeds))
            hits = [count for count in counts if count]
            print(f"{case}: {len(hits)} of {len(counts)} studies, with {hits} findings", flush=True)


if __name__ == "__main__":
    main()
