"""Findings of cospex, robustica, FastICA and WGCNA: whether they replicate, and what is called.

    python benchmarks/programmes.py STUDY [--parts left_out scrambled planted] [--methods ...]

STUDY has built profiles. `left_out` searches it without each dataset in turn, and scores there;
for cospex, the other kinds too. `scrambled` does so with the first one left out and the others
scrambled. `planted` is simulated, and has no families.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from peers import ica_events, robustica_events, wgcna_events

from cospex.associations.numbered_cores import find_cores
from cospex.config import complete
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT, Results, no_results
from cospex.networks.stack import Oriented
from cospex.paths import STUDY_FILE
from cospex.profiles.study import Study, load_study
from cospex.replication.scoring import DRAWS
from cospex.replication.verdicts import replicate
from cospex.simulate.controls import scrambled
from cospex.simulate.modules import STANDARD, simulate
from cospex.simulate.recovery import RECOVERED, RELATED, jaccard

CONFIG = complete({"datasets": ""})
SEED = 101


def _as_results(find: Callable[[Study], list[Oriented]], study: Study) -> Results:
    """A peer has no error rate, so all its modules count as called."""
    modules, ids, empty = find(study), study.nodes.exons["id"].to_numpy(), no_results()
    names = [f"S{number}" for number in range(len(modules))]
    families = pd.DataFrame({"family": names, "q_value": 0.0, "n_genes": 0})
    members = [
        pd.DataFrame({"family": name, "id": ids[module.nodes], "sign": module.signs})
        for name, module in zip(names, modules, strict=True)
    ]
    return replace(
        empty,
        families=families.assign(n_exons=list(map(len, modules))).reindex(
            columns=empty.families.columns
        ),
        members=pd.concat(members or [empty.members])
        .reindex(columns=empty.members.columns)
        .assign(layer="exon", membership=1.0, stability=1.0),
    )


METHODS: dict[str, tuple[Kind, Callable[[Study], Results]]] = {
    "cospex": (SPLICING, partial(mine, config=CONFIG, kind=SPLICING)),
    "cospex_expression": (EXPRESSION, partial(mine, config=CONFIG, kind=EXPRESSION)),
    "cospex_families": (FAMILIES, partial(mine, config=CONFIG, kind=FAMILIES)),
    "robustica": (SPLICING, partial(_as_results, robustica_events)),
    "fastica": (SPLICING, partial(_as_results, ica_events)),
    "wgcna": (SPLICING, partial(_as_results, wgcna_events)),
}


def search(method: str, study: Study) -> tuple[Results, pd.DataFrame, dict[str, Any]]:
    began = perf_counter()
    results = METHODS[method][1](study)
    called = results.families[results.families["q_value"] <= SIGNIFICANT]
    size = (called["n_genes"] + called["n_exons"]).median()
    return results, called, {"seconds": perf_counter() - began, "called": len(called), "size": size}


def left_out(folder: Path, scramble: bool, method: str, k: int) -> dict[str, Any]:
    whole, kind = load_study(folder / STUDY_FILE, None), METHODS[method][0]
    study = Study(whole.nodes, whole.datasets[:k] + whole.datasets[k + 1 :])
    results, called, row = search(method, scrambled(study, SEED) if scramble else study)
    if len(results.families):
        cores = find_cores(whole, replace(results, families=results.families.assign(datasets="")))
        new = Study(whole.nodes, whole.datasets[k : k + 1])
        verdicts = replicate(new, kind, cores, CONFIG, DRAWS).families.query("n_tested > 0")
        verdicts = verdicts[verdicts["family"].isin(called["family"])]
        row |= {"testable": len(verdicts), "replicate": verdicts["replicates"].sum()}
    return {"left out": whole.names[k], **row}


def planted(method: str, seed: int) -> dict[str, Any]:
    """Any planted set that recurs with its signs is to be found. The others are decoys."""
    simulation, layer = simulate(STANDARD, seed), METHODS[method][0].layer
    results, called, row = search(method, simulation.study)
    ids = getattr(simulation.study.nodes, layer)["id"].to_numpy()
    true = [
        ids[getattr(module, layer)]
        for module in simulation.modules
        if len(getattr(module, f"{layer[:-1]}_datasets")) > 1
        and (layer, module.kind) != ("exons", "random_signs")
    ]
    found = results.members[results.members["family"].isin(called["family"])].groupby("family")
    likeness = np.reshape([jaccard(a, b) for a in true for _, b in found["id"]], (len(true), -1))
    recall = (likeness.max(axis=1, initial=0) >= RECOVERED).mean()
    return {"seed": seed, **row, "recall": recall, "false": (likeness.max(axis=0) < RELATED).sum()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--parts", nargs="+", default=["left_out", "scrambled", "planted"])
    parser.add_argument("--methods", nargs="+", default=list(METHODS))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--folds", type=int, help="how many datasets to leave out; by default all")
    options = parser.parse_args()
    datasets = range(len(load_study(options.study / STUDY_FILE).datasets))
    parts = {
        "left_out": (partial(left_out, options.study, False), datasets[: options.folds]),
        "scrambled": (partial(left_out, options.study, True), [0]),
        "planted": (planted, [SEED]),
    }
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = {
            (part, method): pool.map(partial(parts[part][0], method), parts[part][1])
            for part, method in product(options.parts, options.methods)
            if part != "planted" or METHODS[method][0].layer
        }
        for (part, method), rows in runs.items():
            print(f"\n{part}, {method}\n{pd.DataFrame(rows).round(2).to_string()}", flush=True)


if __name__ == "__main__":
    main()
