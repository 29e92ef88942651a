"""Threads, memory (MB) and run time (minutes) of the jobs that write or map the store."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from cospex.profiles.study import load_dataset, load_names

_BASE_MB = 450
_EDGES_A_THREAD = 4e8


@dataclass(frozen=True)
class Cost:
    threads: int
    mem_mb: int
    runtime: int


def build_cost(study_file: str, name: str) -> Cost:
    """The least cost while the study's file is yet to hold the dataset."""
    if not Path(study_file).is_file() or name not in load_names(study_file):
        return Cost(1, _BASE_MB, 10)
    dataset = load_dataset(study_file, name)
    nodes, samples = max(len(dataset.genes), len(dataset.exons)), len(dataset.samples)
    # Half of the matrix as 16-bit scores, and a few working copies of the values.
    memory = _BASE_MB + (1.2 * nodes**2 + 100 * nodes * samples) / 1e6
    work = nodes**2 * max(samples / 15, 1)
    # On small networks, a job for each core beats threads.
    threads = min(1 + work // _EDGES_A_THREAD, 8)
    return Cost(int(threads), int(memory), int(10 + work / 2e8))


def mapped_mb(paths: Iterable[str]) -> int:
    """The size of the stored networks among `paths`."""
    return sum(Path(path).stat().st_size for path in paths if path.endswith(".net")) // 10**6
