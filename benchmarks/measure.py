"""Write a simulated study to disk, and time a run of it with the memory of all its jobs."""

import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv

from cospex.config import load_config
from cospex.enrichment.plan import make_plan
from cospex.paths import STUDY_FILE
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import Study, load_datasets
from cospex.runtime import resources as costs

_JOB = re.compile(r"rule (\w+):\n((?:    .*\n)+)")


@dataclass(frozen=True)
class Usage:
    """`gigabytes` is the peak over all processes together. A shared page counts once. `peaks` has
    each job's, by its log."""

    seconds: float
    cpu_seconds: float
    gigabytes: float
    peaks: Mapping[str, float]

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {self.gigabytes:.2f} GB"


def write_study(study: Study, folder: Path) -> list[Path]:
    """As expression and inclusion tables. Returns the expression tables."""
    genes, exons = study.nodes.genes["id"].to_numpy(), study.nodes.exons["id"].to_numpy()
    (folder / "config").mkdir(parents=True)
    sheet = ["dataset\texpression\tinclusion\tscale\n"]
    plain = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    for dataset in study.datasets:
        for kind, ids in (("expression", genes), ("inclusion", exons)):
            columns = [pa.array(v, from_pandas=True) for v in getattr(dataset, kind).round(4).T]
            names = ["id", *dataset.samples]
            with (folder / f"{dataset.name}.{kind}.tsv").open("wb") as file:
                file.write("\t".join(names).encode() + b"\n")
                csv.write_csv(pa.table([pa.array(ids), *columns], names), file, plain)
        sheet.append(
            f"{dataset.name}\t{dataset.name}.expression.tsv\t{dataset.name}.inclusion.tsv\tlog\n"
        )
    (folder / "config/datasets.tsv").write_text("".join(sheet))
    hosts = pd.DataFrame({"exon": exons, "gene": genes[study.nodes.hosts]})
    hosts.to_csv(folder / "exons.tsv", sep="\t", index=False)
    (folder / "config/config.yaml").write_text("datasets: config/datasets.tsv\nexons: exons.tsv\n")
    return sorted(folder.glob("*.expression.tsv"))


def run_python(arguments: Sequence[object], log: Path, **variables: str) -> Usage:
    command, peak, peaks = [sys.executable, *map(str, arguments)], 0.0, {}
    began, before = time.perf_counter(), _children_cpu()
    with (
        log.open("w") as said,
        subprocess.Popen(command, stdout=said, stderr=said, env=os.environ | variables) as run,
    ):
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, _memory(psutil.Process(run.pid), peaks))
            with suppress(subprocess.TimeoutExpired):
                run.wait(0.5)
    if run.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{log.read_text()[-3000:]}")
    return Usage(time.perf_counter() - began, _children_cpu() - before, peak, peaks)


def run_study(folder: Path, *arguments: str, cores: int = 2, **variables: str) -> Usage:
    command = ["-m", "cospex", "run", folder, "--cores", cores, *arguments]
    return run_python(command, folder / "run.log", **variables)


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory(run: psutil.Process, peaks: dict[str, float]) -> float:
    """Of all processes now. A job on a node of its own would share no page with the others."""
    used = {process: process.memory_full_info() for process in (run, *run.children(True))}
    for job in used:
        if ".snakemake/scripts" in "".join(job.cmdline()[-1:]) and job.parent() in used:
            family = [used[member] for member in (job, *job.children()) if member in used]
            size = max(sum(each.pss for each in family), *(each.rss for each in family)) / 1e9
            for log in (file.path for file in job.open_files() if file.path.endswith(".log")):
                peaks[log] = max(peaks.get(log, 0), size)
    return sum(each.pss for each in used.values()) / 1e9


def against_model(folder: Path, usage: Usage) -> pd.DataFrame:
    """The last run's jobs: their time and peak, and those of `cospex.runtime.resources`."""
    with chdir(folder):
        config = load_config(".")
        inputs = require_inputs(config)
        plan = make_plan(config["references"], config["enrichment"], True, inputs.annotation)
        estimated = costs.estimated_costs(inputs, config, [a.files for a in plan.analyses.values()])
        model = costs.counted_costs(estimated, load_datasets(STUDY_FILE)).jobs
    rows = {}
    for rule, lines in _JOB.findall((folder / "run.log").read_text()):
        job = dict(re.findall(r"    (\w+): (.*)", lines))
        if rule in model and "benchmark" in job:
            workers = int(job.get("threads", 1))
            rows[rule] = (
                workers,
                pd.read_csv(folder / job["benchmark"], sep="\t")["s"][0],
                model[rule].seconds(workers),
                usage.peaks.get(str((folder / job["log"]).resolve()), np.nan),
                int(re.findall(r"\bmem_mb=(\d+)", job["resources"])[0]) / 1000,
            )
    columns = ["workers", "seconds", "expected", "peak_gb", "declared_gb"]
    table = pd.DataFrame.from_dict(rows, "index", columns=columns)
    return table.assign(used=table["peak_gb"] / table["declared_gb"])
