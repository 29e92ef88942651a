"""Significant findings of each kind in real studies, and in their scrambled and flipped controls.

    python benchmarks/controls.py STUDY... [--scrambled 5] [--flipped 5]

Each STUDY has built profiles, and is searched with the default settings.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cospex.config import complete
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING
from cospex.mining.pipeline import mine
from cospex.mining.results import SIGNIFICANT
from cospex.networks.build import build_networks
from cospex.paths import STUDY_FILE
from cospex.profiles.study import load_study
from cospex.simulate.controls import flipped, scrambled

CONTROLS = {"intact": lambda study, _: study, "scrambled": scrambled, "flipped": flipped}
FIRST_SEED = 101
MARKS = ("follows_host", "unstable", "broad", "capped", "neighbours")


def judge(run: tuple[Path, str, int]) -> str:
    folder, control, seed = run
    study = CONTROLS[control](load_study(folder / STUDY_FILE, None), seed)
    lines = [f"{folder.name}, {control} {seed}"]
    config = complete({"datasets": ""})
    networks = build_networks(study, config["network"])
    # Flipping leaves expression as it is.
    for kind in (FAMILIES, SPLICING, EXPRESSION)[: 2 if control == "flipped" else 3]:
        results = mine(study, config, kind, networks=networks)
        found = results.families[results.families["q_value"] <= SIGNIFICANT]
        marks = ", ".join(f"{found[mark].sum():.0f} {mark}" for mark in MARKS)
        size = found[["n_genes", "n_exons"]].max(axis=1).median()
        lines.append(
            f"  {kind.name}: {len(found)} of median size {size} ({marks}), "
            f"least q {results.families['q_value'].min():.3f}"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=Path, nargs="+")
    for control, count in (("intact", 1), ("scrambled", 5), ("flipped", 5)):
        parser.add_argument(f"--{control}", type=int, default=count, help="the number of seeds")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    runs = [
        (folder, control, FIRST_SEED + number)
        for control in CONTROLS
        for number in range(getattr(options, control))
        for folder in options.studies
    ]
    with ProcessPoolExecutor(options.jobs) as pool:
        for line in pool.map(judge, runs):
            print(line, flush=True)


if __name__ == "__main__":
    main()
