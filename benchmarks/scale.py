"""Speed and memory on two cores, each as a ratio measured in one run. Studies are simulated,
but for `--real`.

    python benchmarks/scale.py FOLDER PART... [--against REVISION] [--real STUDY] [--shrink FACTOR]

Parts that compare with the paper's size share one run of it. Every run's jobs are listed by
rule, with their longest time and their largest share of the declared memory.
"""

import argparse
import shutil
import subprocess
import tarfile
import tempfile
from contextlib import chdir
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from measure import Usage, by_rule, jobs_of, run_python, run_study, write_study
from peers import wgcna_on_tables
from threadpoolctl import threadpool_limits

from cospex.mining.results import SIGNIFICANT, read_results
from cospex.networks.whitening import nearest, whiten
from cospex.paths import CONFIG_FILE, DEFAULT_PATHS, ROOT
from cospex.simulate.modules import PAPER_SIZE, STANDARD, Design, simulate
from cospex.simulate.recovery import cores_of, recovery

SEED = 101
ATLAS = Design(genes=15_000, exons=60_000, datasets=100, modules=200, recurrences=(*range(5, 13),))
FIVE_HUNDRED = replace(ATLAS, datasets=500, samples=(6, 17, 60))
COHORTS = replace(PAPER_SIZE, datasets=30, samples=(300, 300, 300))
SMALL = Design(genes=300, exons=450, datasets=10, modules=6, decoys=0)
# Prints the time of the call alone. Its arguments are a study's folder and the shuffles.
IN_MEMORY = """
import pathlib, sys, time
import pandas as pd
from cospex.notebook import find_families
folder = pathlib.Path(sys.argv[1])
def frames(kind):
    files = folder.glob(f"*.{kind}.tsv")
    return {file.name.split(".")[0]: pd.read_csv(file, sep="\\t", index_col=0) for file in files}
hosts = pd.read_csv(folder / "exons.tsv", sep="\\t", index_col=0)["gene"].to_dict()
given, began = (frames("expression"), frames("inclusion"), hosts), time.perf_counter()
find_families(*given, significance={"shuffles": int(sys.argv[2])})
print(time.perf_counter() - began)
"""


def say(text: str) -> None:
    print(text, flush=True)


@dataclass
class Parts:
    folder: Path
    revision: str | None
    real_study: Path | None
    shrink: float
    with_wgcna: bool

    def paper(self) -> None:
        """The paper's size to the report, against `--wgcna` and `--against`."""
        own, study = self._paper, self.folder / "paper"
        self._compare(own, study)
        if self.with_wgcna:
            began, tables = perf_counter(), sorted(study.glob("*.expression.tsv"))
            wgcna_on_tables(tables, power=6, quantile=0, threads=2)
            seconds = perf_counter() - began
            say(f"WGCNA: {seconds:.0f} s; the whole run over that {own.seconds / seconds:.3f}")

    def score(self) -> None:
        """100 new samples, scored from the signatures of the paper's size."""
        base, study = self._paper, self.folder / "scored"
        design = replace(self._shrunk(PAPER_SIZE), samples=(100, 100, 100))
        new = simulate(design, SEED).study
        write_study(replace(new, datasets=new.datasets[:1]), study)
        signatures = self.folder / "paper" / DEFAULT_PATHS.signatures
        with chdir(study):
            command = ["-m", "cospex", "score", signatures, "config/datasets.tsv", "--out", "out"]
            usage = min(
                (run_python([*command, "--exons", "exons.tsv"], Path("run.log")) for _ in range(2)),
                key=lambda own: own.cpu_seconds,
            )
        say(f"\nscore: {usage}; over the search's CPU {usage.cpu_seconds / base.cpu_seconds:.3f}")

    def added(self) -> None:
        """One dataset added to the others of the paper's size, up to the networks."""
        study = self.folder / "added"
        write_study(simulate(self._shrunk(PAPER_SIZE), SEED).study, study)
        sheet = study / "config/datasets.tsv"
        lines = sheet.read_text().splitlines(keepends=True)

        def pieces() -> set[tuple[Path, int]]:
            files = *study.glob("results/networks/*.net"), *study.glob("results/profiles/*/*")
            return {(file, file.stat().st_mtime_ns) for file in files}

        sheet.write_text("".join(lines[:-1]))
        first, before = run_study(study, "networks"), pieces()
        sheet.write_text("".join(lines))
        second = run_study(study, "networks")
        say(
            f"\nadded: {second}, {second.seconds / first.seconds:.2f} of the first run's time. "
            f"{len(before - pieces())} of the others' {len(before)} files were written again"
        )

    def atlas(self) -> None:
        """100 datasets of 60,000 events to the report, and a query on them."""
        base, usage, study = self._paper, self._atlas, self.folder / "atlas"
        disk = sum(file.stat().st_size for file in study.glob("results/**/*") if file.is_file())
        say(
            f"over the paper's size {usage.seconds / base.seconds:.1f}; {disk / 1e9:.2f} GB of disk"
        )
        gene = read_results(study / "results").members["id"][0]
        commands = (
            ["-m", "cospex", "query", study, gene, "--out", study / "query"],
            ["-c", "import pandas, numba"],
        )
        query, imports = (
            min(run_python(command, study / "query.log").seconds for _ in range(3))
            for command in commands
        )
        say(f"query: {query:.2f} s, against 2 x {imports:.2f} s + 2 s = {2 * imports + 2:.2f} s")

    def five_hundred(self) -> None:
        """The atlas with 500 datasets of 20 samples on average."""
        base, usage = self._atlas, self._simulated("five_hundred", FIVE_HUNDRED)
        say(f"over the atlas {usage.seconds / base.seconds:.2f}")

    def chain(self) -> None:
        """The atlas's jobs as planned for 64 cores. They get one thread each, two at a time."""
        study, before = self.folder / "atlas", self._atlas
        datasets = jobs_of(study, before).query("rule == 'prepare_dataset'")["seconds"]
        tables = {path: path.read_bytes() for path in study.glob("results/**/*.tsv")}
        shutil.rmtree(study / "results/search")
        options = "--max-threads 1 --default-resources slots=1 --resources slots=2 -R index"
        usage = self._run("atlas, for 64 cores", study, *options.split(), cores=64)
        jobs = jobs_of(study, usage)
        longest, total = (
            jobs["chain"].max() + datasets.max(),
            jobs["seconds"].sum() + datasets.sum(),
        )
        same = sum(path.read_bytes() == content for path, content in tables.items())
        say(f"the longest chain, {longest:.0f} s, is 1 / {total / longest:.1f} of {total:.0f} s")
        say(f"{same} of {len(tables)} tables are the same")

    def example(self) -> None:
        """The built-in example, against the one that `--against` has."""
        own, other = self.folder / "example", self.folder / "earlier_example"
        for study, library in ((own, ROOT / "lib"), (other, self.revision and self._earlier)):
            if library:
                init = ["-m", "cospex", "init", study, "--example"]
                run_python(init, self.folder / "init.log", PYTHONPATH=str(library))
                run_study(_inputs_of(study, "warm"), PYTHONPATH=str(library))
        self._compare(self._run("example", own), other)

    def cohorts(self) -> None:
        """30 datasets of 300 samples at the paper's nodes."""
        base, usage = self._paper, self._simulated("cohorts", COHORTS)
        say(f"over the paper's size {usage.seconds / base.seconds:.1f}")

    def growth(self) -> None:
        """Ten times the datasets, samples or events of the standard study."""
        base = self._simulated("standard", STANDARD)
        least, median, most = STANDARD.samples
        for name, design in {
            "datasets": replace(STANDARD, datasets=10 * STANDARD.datasets),
            "samples": replace(STANDARD, samples=(10 * least, 10 * median, 10 * most)),
            "events": replace(STANDARD, exons=10 * STANDARD.exons),
        }.items():
            usage = self._simulated(f"ten_times_the_{name}", design)
            ratios = usage.seconds / base.seconds, usage.gigabytes / base.gigabytes
            say("over standard: time {:.1f}, memory {:.1f}".format(*ratios))

    def neighbours(self) -> None:
        """The neighbour pass on one core, by nodes and by samples."""
        rng, times = np.random.default_rng(SEED), []
        for nodes, samples in ((100, 15), (6000, 15), (60_000, 15), (6000, 150)):
            rows = whiten(rng.normal(size=(round(nodes / self.shrink), samples)))
            with threadpool_limits(1):
                began = process_time()
                nearest(rows, np.arange(len(rows)), signed=True)
                times.append(process_time() - began)
        # The first only loads the compiled code.
        say(
            f"\nneighbours: {times[1]:.3f} s for {6000 / self.shrink:,.0f} nodes of 15 samples. "
            f"Ten times the nodes take {times[2] / times[1]:.0f} times that, and ten times the "
            f"samples {times[3] / times[1]:.1f}"
        )

    def small(self) -> None:
        """300 genes and 450 events by `cospex run`, against `find_families`."""
        for datasets, shuffles in ((10, 0), (10, 20), (round(150 / self.shrink), 0)):
            study = self.folder / f"small_{datasets}_{shuffles}"
            write_study(simulate(replace(SMALL, datasets=datasets), SEED).study, study)
            with (study / CONFIG_FILE).open("a") as config:
                config.write(f"significance: {{shuffles: {shuffles}}}\n")
            script = run_python(["-c", IN_MEMORY, study, shuffles], study / "call.log")
            call = float((study / "call.log").read_text().split()[-1])
            say(
                f"\n{datasets} datasets, {shuffles} shuffles: find_families {call:.1f} s, and "
                f"{script.seconds:.1f} s as a script. Three times those and 5 s are "
                f"{3 * call + 5:.1f} s and {3 * script.seconds + 5:.1f} s"
            )
            for target in ("families", "all"):
                say(f"cospex run, {target}: {run_study(_inputs_of(study, target), target)}")

    def install(self) -> None:
        """That small study's first default run after an install, which compiles, and the next."""
        study, cache = self.folder / "install", str(self.folder / "compiled")
        write_study(simulate(SMALL, SEED).study, study)
        for name in ("first", "second"):
            say(f"\n{name} run: {run_study(_inputs_of(study, name), NUMBA_CACHE_DIR=cache)}")

    def real(self) -> None:
        """The `--real` study to its report, against `--against`."""
        assert self.real_study, "Name a study with --real."
        study = _inputs_of(self.real_study.resolve(), "real", self.folder)
        own = self._run(str(self.real_study), study)
        self._compare(own, study)

    def cores(self) -> None:
        """One core against two, at the paper's size."""
        two, one = self._paper, self._simulated("one_core", PAPER_SIZE, cores=1)
        say(f"one core over two: {one.seconds / two.seconds:.2f}")

    @cached_property
    def _paper(self) -> Usage:
        return self._simulated("paper", PAPER_SIZE)

    @cached_property
    def _atlas(self) -> Usage:
        return self._simulated("atlas", ATLAS)

    @cached_property
    def _earlier(self) -> str:
        """The library of `--against`, with its code compiled as today's is."""
        archive, checkout = self.folder / "earlier.tar", self.folder / "earlier"
        subprocess.run(["git", "archive", "-o", archive, str(self.revision)], cwd=ROOT, check=True)
        with tarfile.open(archive) as files:
            files.extractall(checkout, filter="data")
        self.warm_up("warm_earlier", PYTHONPATH=str(checkout / "lib"))
        return str(checkout / "lib")

    def warm_up(self, name: str, **variables: str) -> None:
        write_study(simulate(replace(SMALL, datasets=8), SEED).study, self.folder / name)
        run_study(self.folder / name, "--config", "significance={shuffles: 1}", **variables)

    def _shrunk(self, design: Design) -> Design:
        counts = ("genes", "exons", "modules", "decoys")
        return replace(design, **{n: int(getattr(design, n) / self.shrink) for n in counts})

    def _run(self, title: str, study: Path, *targets: str, cores: int = 2) -> Usage:
        usage = run_study(study, *targets, cores=cores)
        say(f"\n{title}: {usage}\n{by_rule(jobs_of(study, usage)).round(2).to_string()}")
        return usage

    def _compare(self, own: Usage, study: Path) -> None:
        if self.revision:
            other = run_study(_inputs_of(study, "earlier"), PYTHONPATH=self._earlier)
            say(f"{self.revision}: {other}; over that {own.seconds / other.seconds:.2f}")

    def _simulated(self, name: str, design: Design, cores: int = 2) -> Usage:
        planted, study = simulate(self._shrunk(design), SEED), self.folder / name
        write_study(planted.study, study)
        # The run is to have the memory that the values took.
        none = dict.fromkeys(("expression", "inclusion", "host_abundance"), np.empty((0, 0)))
        datasets = tuple(dataset.changed(**none) for dataset in planted.study.datasets)
        planted = replace(planted, study=replace(planted.study, datasets=datasets))
        usage = self._run(name, study, cores=cores)
        families = read_results(study / "results").families
        significant = cores_of(families[families["q_value"] <= SIGNIFICANT], planted.study)
        found = recovery(significant, planted.coupled)
        say(f"recall {found.recovered.mean():.3f}; {found.false.sum()} of {len(found.false)} false")
        return usage


def _inputs_of(study: Path, suffix: str, folder: Path | None = None) -> Path:
    """A new study with its config, links to its data, and no results."""
    copy = (folder or study.parent) / f"{study.name}_{suffix}"
    shutil.copytree(study / "config", copy / "config")
    for file in study.iterdir():
        if file.name not in ("config", "results", "logs", ".snakemake", "run.log"):
            (copy / file.name).symlink_to(file.resolve())
    return copy


def main() -> None:
    parts = {n: f.__doc__ for n, f in vars(Parts).items() if n[0] != "_" and f.__doc__}
    listed = "\n".join(f"{name:14}{text}" for name, text in parts.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listed, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="for scratch files")
    parser.add_argument("parts", nargs="+", choices=parts, metavar="PART")
    parser.add_argument("--against", help="a revision of this repository")
    parser.add_argument("--wgcna", action="store_true", help="time it too, in the part `paper`")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--shrink", type=float, default=1, help="divides the nodes, for a trial")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
        runner = Parts(
            Path(scratch).resolve(), options.against, options.real, options.shrink, options.wgcna
        )
        runner.warm_up("warm")
        for name in options.parts:
            getattr(runner, name)()


if __name__ == "__main__":
    main()
