"""Memory (MB) and run time (minutes) of the jobs that write or map the store."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

from cospex.profiles.limits import search_bytes
from cospex.profiles.study import load_datasets, load_nodes

# While jobs are planned, the study's file may be missing, damaged or of an earlier run.
_UNREADABLE = (OSError, EOFError, BadZipFile, KeyError, ValueError)


def search_mb(study_file: str, inputs: Iterable[str]) -> int:
    """Of a job that maps the networks among its `inputs`."""
    pairs = datasets = 0
    with suppress(*_UNREADABLE):
        nodes, datasets = load_nodes(study_file), len(load_datasets(study_file))
        pairs = len(nodes.exons) or len(nodes.genes)
    return search_bytes(pairs, datasets) // 10**6 + mapped_mb(inputs)


def mapped_mb(paths: Iterable[str]) -> int:
    """The size of the stored networks among `paths`."""
    mapped = (Path(path) for path in paths if path.endswith((".net", ".npy")))
    return sum(path.stat().st_size for path in mapped) // 10**6
