"""Recall and false families on simulated studies, for cospex and its peers.

    python benchmarks/recovery.py [--real STUDY]

cospex runs with its defaults, but for a `max_size` that holds the `large` modules.
 Each other method is run on the first seed at a few settings, and is
judged on all of its modules, since it has no q-values. The peers need R's WGCNA and
leidenalg. `--real` is a study with built profiles, in which modules are spiked.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from peers import leiden, wgcna
from simulated_reads import READS, simulate_reads
from spiked_modules import spike_in

from cospex.config import complete
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT
from cospex.paths import STUDY_FILE
from cospex.profiles.study import Study, load_study
from cospex.simulate.modules import HARD, LARGE_MODULES, STANDARD, Simulation, simulate
from cospex.simulate.recovery import NodeSets, cores_of, recovery

Row = dict[str, Any]


def uniform_start(study: Study, coupling: float, core: str) -> list[NodeSets]:
    mining = {"start": "uniform", "core": core, "rounds": 45, "iterations": 100}
    mining["grid"] = [{"lambda": 1, "mu": coupling}]
    config = complete({"datasets": "", "mining": mining, "significance": {"shuffles": 0}})
    return cores_of(mine(study, config).families, study)


OTHERS: dict[str, tuple[Callable[..., list[NodeSets]], list[tuple]]] = {
    "uniform": (uniform_start, [(3, "prefix"), (3, "refined"), (10, "refined")]),
    "wgcna": (wgcna, [(6, 0.5), (6, 0.9), (6, 0.95)]),
    "leiden": (leiden, [(0.5, 0.1), (0.6, 0.05), (0.6, 0.1), (0.7, 0.03)]),
}


def simulation(name: str, seed: int, real: Path | None) -> Simulation:
    if name == "spike-in" and real:
        return spike_in(load_study(real / STUDY_FILE), seed)
    if name == "reads":
        return simulate_reads(READS, seed)
    return simulate({"standard": STANDARD, "hard": HARD, "large": LARGE_MODULES}[name], seed)


def judge_cospex(name: str, real: Path | None, seed: int) -> Row:
    planted = simulation(name, seed, real)
    mining = {"max_size": 400} if name == "large" else {}
    families = mine(planted.study, complete({"datasets": "", "mining": mining})).families
    families = families[families["q_value"] <= SIGNIFICANT]
    found = recovery(cores_of(families, planted.study), planted.coupled)
    marked = families["follows_host"].to_numpy(bool)
    counted = ~marked if name == "reads" else np.ones(len(marked), bool)
    row = {
        "recall": found.recovered.mean(),
        "families": counted.sum(),
        "false": np.nan if name == "spike-in" else found.false[counted].sum(),
        "dataset_jaccard": np.mean(found.dataset_jaccards),
    }
    if name == "reads":
        kinds = np.array([module.kind for module in planted.coupled])
        for kind in ("own_factor", "one_factor"):
            row[f"{kind}_recall"] = found.recovered[kinds == kind].mean()
            row[f"{kind}_marked"] = marked[found.closest[found.recovered & (kinds == kind)]].mean()
        row["false_marked"] = found.false[marked].sum()
    return row


def judge_other(method: str, name: str, seed: int, setting: tuple) -> Row:
    planted, began = simulation(name, seed, None), perf_counter()
    cores = OTHERS[method][0](planted.study, *setting)
    # To a method that sees genes only, a decoy with co-expressed genes is a true module.
    true = planted.coupled
    if method != "uniform":
        true = [module for module in planted.modules if len(module.gene_datasets)]
    return {
        "setting": " ".join(map(str, setting)),
        "recall": recovery(cores, planted.coupled).recovered.mean(),
        "families": len(cores),
        "false": recovery(cores, true).false.sum(),
        "seconds": perf_counter() - began,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", type=Path)
    parser.add_argument(
        "--studies", nargs="+", default=["standard", "hard", "reads", "large", "spike-in"]
    )
    parser.add_argument("--methods", nargs="+", default=["cospex", *OTHERS])
    parser.add_argument("--seeds", nargs="+", type=int, default=list(range(101, 106)))
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        for name, method in product(options.studies, options.methods):
            if method == "cospex" and (name != "spike-in" or options.real):
                rows = pool.map(partial(judge_cospex, name, options.real), options.seeds)
                table = pd.DataFrame(rows, options.seeds)
                table = pd.concat([table, table.mean().to_frame("mean").T])
            elif name in ("standard", "hard"):
                judge = partial(judge_other, method, name, options.seeds[0])
                table = pd.DataFrame(pool.map(judge, OTHERS[method][1]))
            else:
                continue
            print(f"\n{name}, {method}\n{table.round(3).to_string()}", flush=True)


if __name__ == "__main__":
    main()
