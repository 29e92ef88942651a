"""What jobs ask for, by the bytes that they read. `benchmarks/scale.py` holds it against runs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from cospex.config import Config

# Python with its libraries and the compiler, and a forked worker's own part of that.
_PROCESS, _WORKER = 600e6, 100e6
_PACKED = {".gz": 6, ".zip": 6, ".bz2": 8, ".xz": 8, ".zst": 6, ".xlsx": 6}
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True)
class Need:
    """For each byte: the memory that a job holds once, that in `each` worker, and the seconds of
    CPU for a megabyte. No more than `most` bytes count."""

    shared: float = 0
    each: float = 0
    seconds: float = 0
    fixed: float = 0
    most: float = math.inf

    def memory(self, size: float, workers: int = 1) -> float:
        size = min(size, self.most)
        return _PROCESS + self.fixed + self.shared * size + workers * (_WORKER + self.each * size)

    def minutes(self, size: float) -> int:
        """For a cluster's time limit, on a node that may be far slower."""
        return math.ceil(30 + 10 * self.seconds * size / 1e6 / 60)

    def workers(self, size: float, cores: int, memory: float) -> int:
        """As many as fit, and one in any case."""
        return max([n for n in range(2, cores + 1) if self.memory(size, n) <= memory], default=1)


# By the bytes of the users' files. Most of a very large one is read past.
READING = Need(shared=15, seconds=0.5, fixed=400e6, most=400e6)
REFERENCES = Need(shared=12, seconds=0.2, fixed=400e6, most=400e6)
# By those of the profiles and networks, which are mapped and so need not all be in memory.
INDEX = Need(shared=0.8, seconds=0.03, fixed=400e6)
SEARCH = Need(shared=0.5, each=0.15, seconds=0.3, fixed=500e6)
ANALYSIS = Need(shared=0.6, each=0.05, seconds=0.1, fixed=500e6)


def search_need(mining: Config, nodes: Iterable[int]) -> Need:
    """The uniform start holds a byte for each ordered pair of the `nodes` of every network."""
    if mining["start"] != "uniform":
        return SEARCH
    passes, pairs = mining["rounds"] * mining["iterations"], sum(count**2 for count in nodes)
    return replace(SEARCH, seconds=SEARCH.seconds + 0.001 * passes, fixed=1.3 * pairs)


def unpacked_bytes(files: Iterable[str | Path]) -> int:
    """About. A file that is yet to be made has none."""
    paths = filter(Path.is_file, map(Path, files))
    return sum(path.stat().st_size * _PACKED.get(path.suffix, 1) for path in paths)


def machine_memory() -> int:
    """Or a container's share of it."""
    limits = [Path(path).read_text().strip() for path in _CONTAINER_LIMITS if Path(path).exists()]
    return min([psutil.virtual_memory().total, *map(int, filter(str.isdecimal, limits))])
