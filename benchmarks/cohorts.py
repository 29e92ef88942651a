"""One cohort, and small experiments.

    python benchmarks/cohorts.py PART... [--study STUDY --trait NAME --level LEVEL] [--first-seed N]

STUDY is of one dataset, whose tables are plain matrices, and its samples sheet has the trait.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
from stability import share_back

import cospex
from cospex.config import complete
from cospex.kinds import KINDS, SPLICING
from cospex.mining.pipeline import mine, mine_all
from cospex.mining.results import SIGNIFICANT
from cospex.mining.significance.shuffles import Renaming
from cospex.profiles.cohorts import first_half
from cospex.profiles.study import Study
from cospex.simulate.modules import Design, simulate
from cospex.simulate.recovery import RECOVERED, RELATED, jaccard
from cospex.stats.correlation import correlate

CONFIG = complete({"datasets": ""})
COHORT = Design(datasets=1, samples=(60, 60, 60), recurrences=(1,), decoys=0)
# An event follows the trait from this correlation on.
FOLLOWS = 0.6


def called(results):
    names = results.families["family"][results.families["q_value"] <= SIGNIFICANT]
    return results.members[results.members["family"].isin(names)]


def planted(design: Design, seed: int) -> dict:
    simulation, row = simulate(design, seed), {}
    ids = {layer: getattr(simulation.study.nodes, layer)["id"] for layer in ("genes", "exons")}
    for kind, results in mine_all(simulation.study, CONFIG).items():
        layers = [kind.layer] if kind.layer else list(ids)
        true = [[i for x in layers for i in ids[x][getattr(m, x)]] for m in simulation.modules]
        found = [own for _, own in called(results).groupby("family")["id"]]
        likeness = np.reshape([jaccard(a, b) for a in true for b in found], (len(true), len(found)))
        row[kind.name, "recovered"] = (likeness.max(axis=1, initial=0) >= RECOVERED).sum()
        row[kind.name, "false"] = (likeness.max(axis=0, initial=0) < RELATED).sum()
    return row


@dataclass
class Parts:
    folder: Path
    trait: str
    level: str
    first_seed: int
    draws: int | None

    def simulated(self) -> None:
        """Recall in cohorts of 24 and 60 samples with 30 modules, and findings without any."""
        for samples in (24, 60):
            design = replace(COHORT, samples=(samples,) * 3)
            rows = self._each(partial(planted, design), 5)
            print(f"{samples} samples, of 150 modules:\n{pd.DataFrame(rows).sum().to_string()}")
        rows = pd.DataFrame(self._each(partial(planted, replace(COHORT, modules=0)), 20))
        print(f"nothing planted: {(rows.sum(axis=1) > 0).sum()} of {len(rows)} have a finding")

    def programme(self) -> None:
        """The programme with most of the trait's events, and what other halves give again."""
        first, *others = self._each(self._searched, 6)
        print(f"{len(self._events)} events follow the trait")
        for members in (first, *others):
            own = members[members["family"] == self._closest(members)]
            count = members.groupby(members["family"].str[0])["family"].nunique().to_dict()
            print(f"{own['id'].isin(self._events).sum()} of them in {len(own)}; {count}")
        for kind in KINDS.values():
            ours, *theirs = (m[m["family"].str[0] == kind.prefix] for m in (first, *others))
            print(
                f"{kind.name}: {np.mean([share_back(ours, own) for own in theirs]):.0%} come back"
            )

    def scrambled(self) -> None:
        """Findings once like genes trade names in one half."""
        print(pd.DataFrame(self._each(self._scrambled, 5)).to_string())

    def power(self) -> None:
        """Three of the level against three others, with signatures from the other samples."""
        table = pd.DataFrame(self._each(self._three_against_three, 20))
        passed = (table["rank"] == 1) & (table["q_value"] <= SIGNIFICANT)
        print(f"{table.to_string()}\nfirst, and significant: {passed.sum()} of {len(table)}")

    def null(self) -> None:
        """Random groups of the cohort."""
        self._signatures = self._found(self._labels.index, 1).signatures
        for self._sizes in ((3, 3), (2, 2), (2, 8), (7, 7)):
            tests = self._each(self._random_groups, 100)
            any_called = sum((own["q_value"] <= SIGNIFICANT).any() for own in tests)
            share = (pd.concat(tests)["p_value"] <= 0.05).mean()
            print(f"{self._sizes}: {any_called} of {len(tests)} with a q ≤ 0.05; {share:.1%} of p")

    def _each(self, function, count: int) -> list:
        seeds = range(self.first_seed, self.first_seed + (self.draws or count))
        with ProcessPoolExecutor(2) as pool:
            return list(pool.map(function, seeds, chunksize=1 + len(seeds) // 40))

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        (row,) = pd.read_csv(self.folder / "config/datasets.tsv", sep="\t").to_dict("records")
        return {
            role: pd.read_csv(self.folder / row[role], sep="\t", index_col=0)
            for role in ("expression", "inclusion")
            if role in row
        }

    @cached_property
    def _labels(self) -> pd.Series:
        sheet = pd.read_csv(self.folder / "config/samples.tsv", sep="\t", dtype=str)
        values = sheet.set_index("sample")[f"trait_{self.trait}"]
        return values.reindex(self._tables["inclusion"].select_dtypes("number").columns).eq(
            self.level
        )

    @cached_property
    def _events(self) -> pd.Index:
        levels = self._tables["inclusion"][self._labels.index]
        (r,), _ = correlate(self._labels.to_numpy(float)[None], levels.to_numpy())
        return levels.index[np.abs(r) >= FOLLOWS]

    def _closest(self, members: pd.DataFrame) -> str:
        spliced = members[members["family"].str[0] == SPLICING.prefix]
        return spliced["id"].isin(self._events).groupby(spliced["family"]).sum().idxmax()

    def _frames(self, samples) -> dict[str, pd.DataFrame]:
        others = self._labels.index.difference(samples)
        return {role: table.drop(columns=others) for role, table in self._tables.items()}

    def _found(self, samples, seed: int) -> cospex.Run:
        """Signatures hold all findings, whatever their q-values."""
        study = cospex.load(**self._frames(samples), scale="linear")
        return cospex.find(study, progress=False, seed=seed, significance={"shuffles": 0})

    def _searched(self, seed: int) -> pd.DataFrame:
        study = cospex.load(**self._tables, scale="linear").study
        return pd.concat(map(called, mine_all(study, CONFIG | {"seed": seed}).values()))

    def _scrambled(self, seed: int) -> dict[str, int]:
        study = cospex.load(**self._tables, scale="linear").study
        (dataset,), nodes = study.datasets, study.nodes
        present = np.isin(range(len(nodes.genes)), dataset.genes), np.ones(len(nodes.exons), bool)
        renaming = Renaming(nodes.genes["level"].to_numpy(), present[0], nodes.hosts, present[1])
        other = dataset.renumbered(*renaming.draw(np.random.default_rng(seed)))
        first = first_half(dataset, CONFIG["seed"])
        names = "expression", "inclusion", "host_abundance"
        mixed = {
            name: np.where(first, getattr(dataset, name), getattr(other, name)) for name in names
        }
        control = Study(nodes, (dataset.changed(**mixed),))
        return {
            name: called(mine(control, CONFIG, kind))["family"].nunique()
            for name, kind in KINDS.items()
        }

    def _tests(self, signatures: pd.DataFrame, groups: list) -> pd.DataFrame:
        samples = [sample for group in groups for sample in group]
        sheet = pd.DataFrame({"sample": samples, "trait_group": [s in groups[0] for s in samples]})
        frames = self._frames(samples)
        scored = cospex.score(signatures, **frames, samples=sheet, scale="linear", draws=19)
        return scored.traits[scored.traits["dataset"] == ""].reset_index(drop=True)

    def _three_against_three(self, seed: int) -> dict:
        rng, labels = np.random.default_rng(seed), self._labels
        groups = [
            list(rng.choice(labels.index[own], 3, replace=False)) for own in (labels, ~labels)
        ]
        signatures = self._found(labels.index.difference(sum(groups, [])), 1).signatures
        tests = self._tests(signatures, groups)
        best = tests[tests["family"] == self._closest(signatures)].iloc[0]
        return {
            "rank": best.name + 1,
            "tests": len(tests),
            **best[["p_value", "q_value", "mean_change"]],
        }

    def _random_groups(self, seed: int) -> pd.DataFrame:
        drawn = np.random.default_rng(seed).permutation(self._labels.index).tolist()
        first, second = self._sizes
        return self._tests(self._signatures, [drawn[:first], drawn[first : first + second]])


def main() -> None:
    listed = {n: f.__doc__ for n, f in vars(Parts).items() if n[0] != "_" and f.__doc__}
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:12}{text}" for name, text in listed.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="+", choices=listed, metavar="PART")
    parser.add_argument("--study", type=Path)
    parser.add_argument("--trait")
    parser.add_argument("--level")
    parser.add_argument("--first-seed", type=int, default=101)
    parser.add_argument("--draws", type=int, help="in place of each part's own number")
    options = parser.parse_args()
    runner = Parts(options.study, options.trait, options.level, options.first_seed, options.draws)
    for name in options.parts:
        getattr(runner, name)()


if __name__ == "__main__":
    main()
