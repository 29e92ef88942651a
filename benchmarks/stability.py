"""How many findings come back when a few samples of every dataset are left out.

    python benchmarks/stability.py STUDY [--methods ...] [--runs 5] [--without 2] [--out FILE]

STUDY has built profiles. Each run reads its tables again without those samples, so the nodes change
as they would for a user. A finding comes back if one of that run has a Jaccard index of 0.5 with
it, in each layer. `--out` gets the members of every run's findings.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from programmes import METHODS, search

from cospex.config import load_config
from cospex.events.catalogue import Catalogue
from cospex.mining.significance.stability import SAME
from cospex.paths import DEFAULT_PATHS, STUDY_FILE
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.inputs import require_inputs
from cospex.profiles.load import load_profile
from cospex.profiles.record import load_record
from cospex.profiles.study import Study, load_study
from cospex.profiles.synonyms import read_synonyms
from cospex.simulate.recovery import jaccard

FIRST_SEED = 101


def without_samples(folder: Path, count: int, seed: int) -> Study:
    rng, config = np.random.default_rng(seed), load_config(folder)
    samples = {d.name: d.samples for d in load_study(folder / STUDY_FILE).datasets}
    with chdir(folder):
        inputs = require_inputs(config)
        catalogue = load_record(Catalogue, DEFAULT_PATHS.catalogue) if inputs.annotation else None
        synonyms = read_synonyms(inputs.gene_ids, config["references"]["taxon"])
        entries = (
            replace(entry, samples=sorted(rng.permutation(samples[entry.name])[count:].tolist()))
            for entry in inputs.entries
        )
        profiles = [
            load_profile(entry, config["profiles"], catalogue, None, True, synonyms)
            for entry in entries
        ]
    settings = index_settings(config)
    return build_index(profiles, catalogue=catalogue, synonyms=synonyms, **settings).study


def members_of(options: argparse.Namespace, run: int) -> pd.DataFrame:
    """Of the significant findings. Run 0 has all samples."""
    study = without_samples(options.study, options.without * bool(run), FIRST_SEED + run - 1)
    tables = []
    for method in options.methods:
        results, called, row = search(method, study)
        members = results.members[results.members["family"].isin(called["family"])]
        unstable = members["family"].isin(called["family"][called["unstable"].isin([True])])
        tables.append(members.assign(method=method, run=run, unstable=unstable, **row))
    return pd.concat(tables)


def findings_of(members: pd.DataFrame) -> list[list[set[str]]]:
    return [
        [set(ids) for _, ids in own.groupby("layer")["id"]] for _, own in members.groupby("family")
    ]


def share_back(whole: pd.DataFrame, again: pd.DataFrame) -> float:
    others = findings_of(again)
    return np.mean(
        [
            any(min(map(jaccard, own, other)) >= SAME for other in others)
            for own in findings_of(whole)
        ]
        or [np.nan]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    peers = {"fastica", "wgcna"}
    parser.add_argument("--methods", nargs="+", default=[m for m in METHODS if m not in peers])
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--without", type=int, default=2, help="samples of each dataset")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        table = pd.concat(pool.map(partial(members_of, options), range(options.runs + 1)))
    if options.out:
        table.to_csv(options.out, sep="\t", index=False)
    for method, own in table.groupby("method", sort=False):
        whole, *others = (own[own["run"] == run] for run in range(options.runs + 1))
        shares = [share_back(whole, again) for again in others]
        unmarked = np.mean([share_back(whole[~whole["unstable"]], again) for again in others])
        print(
            f"{method}: {whole['family'].nunique()} of median size {whole['size'].max()} in "
            f"{whole['seconds'].max():.0f} s, a node in up to {whole['id'].value_counts().max()}; "
            f"the runs list {[again['family'].nunique() for again in others]}; "
            f"{np.mean(shares):.1%} come back ({min(shares):.0%} to {max(shares):.0%}), and "
            f"{unmarked:.0%} of the {whole['family'][~whole['unstable']].nunique()} not unstable"
        )


if __name__ == "__main__":
    main()
