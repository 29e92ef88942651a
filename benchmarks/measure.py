"""Write a simulated study to disk, and time a run of it with the memory of all its jobs."""

import os
import re
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv

from cospex.profiles.study import Study

_JOB = re.compile(r"rule (\w+):\n((?:    .*\n)+)")


@dataclass(frozen=True)
class Usage:
    """`gigabytes` is the peak over all processes together. A shared page counts once. `held` leaves
    out the pages of files, which the system takes back when memory is short. `peaks` has each
    job's, by its log."""

    seconds: float
    cpu_seconds: float
    gigabytes: float
    held: float
    peaks: Mapping[str, float]

    def __str__(self) -> str:
        memory = f"{self.gigabytes:.2f} GB ({self.held:.2f} GB without mapped files)"
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s of CPU), {memory}"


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
    command, peak, peaks = [sys.executable, *map(str, arguments)], np.zeros(2), {}
    # An installed package has its bytecode, whatever this shell says.
    variables["PYTHONDONTWRITEBYTECODE"] = ""
    began, before = time.perf_counter(), _children_cpu()
    with (
        log.open("w") as said,
        subprocess.Popen(command, stdout=said, stderr=said, env=os.environ | variables) as run,
    ):
        while run.poll() is None:
            with suppress(psutil.Error, OSError):
                peak = np.maximum(peak, _memory(psutil.Process(run.pid), peaks))
            with suppress(subprocess.TimeoutExpired):
                run.wait(min(0.5 + peak[0] / 2, 4))
    if run.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{log.read_text()[-3000:]}")
    return Usage(time.perf_counter() - began, _children_cpu() - before, *peak, peaks)


def run_study(folder: Path, *arguments: str, cores: int = 2, **variables: str) -> Usage:
    command = ["-m", "cospex", "run", folder, "--cores", cores, *arguments]
    return run_python(command, folder / "run.log", **variables)


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _memory(run: psutil.Process, peaks: dict[str, float]) -> list[float]:
    """Of all processes now. A job on a node of its own would share no page with the others."""
    used = {process: _gigabytes(process) for process in (run, *run.children(True))}
    for job in used:
        if ".snakemake/scripts" in "".join(job.cmdline()[-1:]) and job.parent() in used:
            family = [used[member] for member in (job, *job.children()) if member in used]
            size = max(sum(each["Pss"] for each in family), *(each["Rss"] for each in family))
            for log in (file.path for file in job.open_files() if file.path.endswith(".log")):
                peaks[log] = max(peaks.get(log, 0), size)
    return [sum(each[field] for each in used.values()) for field in ("Pss", "Pss_Anon")]


def _gigabytes(process: psutil.Process) -> Mapping[str, float]:
    lines = re.findall(r"(\w+): +(\d+) kB", Path(f"/proc/{process.pid}/smaps_rollup").read_text())
    return defaultdict(float, {field: int(size) * 1024 / 1e9 for field, size in lines})


def jobs_of(folder: Path, usage: Usage) -> pd.DataFrame:
    """The last run's jobs in the order of their starts, with the seconds of their benchmark files.
    `chain` is the longest chain of jobs that ends with each."""
    rows, ends = [], dict[str, float]()
    for rule, lines in _JOB.findall((folder / "run.log").read_text()):
        job, seconds = dict(re.findall(r"    (\w+): (.*)", lines)), 0
        if "benchmark" in job:
            seconds = pd.read_csv(folder / job["benchmark"], sep="\t")["s"][0]
        chain = seconds + max(ends.get(file, 0) for file in job.get("input", "").split(", "))
        ends |= dict.fromkeys(job.get("output", "").split(", "), chain)
        ends[""] = 0
        if seconds:
            peak = usage.peaks.get(str((folder / job["log"]).resolve()), np.nan)
            declared = int(re.findall(r"\bmem_mb=(\d+)", job["resources"])[0]) / 1000
            rows.append((rule, seconds, chain, peak, peak / declared))
    return pd.DataFrame(rows, columns=["rule", "seconds", "chain", "peak_gb", "of_declared"])


def by_rule(jobs: pd.DataFrame) -> pd.DataFrame:
    rules = jobs.groupby("rule", sort=False)
    return rules.max().assign(jobs=rules.size(), all_seconds=rules["seconds"].sum())
