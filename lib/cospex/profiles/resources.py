"""Memory (MB) and run time (minutes) of the profile jobs, from the size of their input."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.containers import BINARY_SUFFIXES
from cospex.readers.datasets_sheet import Entry
from cospex.readers.table import open_table

_BASE_MB = 450


def annotation_memory(annotation: str) -> int:
    return int(_BASE_MB + 6 * _annotation_mb(annotation))


def dataset_memory(entry: Entry, annotation: str) -> int:
    rows, samples = _shape(entry.files[0], entry)
    samples = max(samples, len(entry.samples or entry.abundance))
    # Transcripts are laid out on the annotation, which has one for every 1,000 bytes at most.
    rows = max(rows, 1000 * _annotation_mb(annotation))
    # An annotation has about as many events as transcripts, and their levels are computed too.
    rows *= 1.5 if entry.of_transcripts else 1
    # A tool writes up to seven files for the types of event, or one for each sample.
    shapes = [_shape(file, entry) for file in entry.inclusion[:7]]
    events, event_samples = sum(s[0] for s in shapes), max((s[1] for s in shapes), default=0)
    per_row, per_cell = 1200, 64
    needed = rows * (per_row + per_cell * samples)
    needed += events * (2 * per_row + 2 * per_cell * max(samples, event_samples))
    return int(_BASE_MB + needed / 1e6)


def index_memory(profiles: Iterable[str], annotation: str) -> int:
    return int(_BASE_MB + 4 * sum(map(_text_mb, profiles)) + _annotation_mb(annotation))


def runtime(files: Iterable[str]) -> int:
    return int(10 + sum(map(_text_mb, files)) / 50)


def _annotation_mb(path: str) -> float:
    return _text_mb(path, compression=15)


def _text_mb(path: str, compression: int = 4) -> float:
    """The size once unpacked; 0 for a file that a rule is yet to make."""
    file = Path(path)
    size = file.stat().st_size if file.is_file() else 0
    if file.suffix in (".zip", *BINARY_SUFFIXES):
        return compression * size / 1e6
    if file.suffix != ".gz" or size < 4:
        return size / 1e6
    with file.open("rb") as packed:
        packed.seek(-4, 2)
        # gzip ends with the size, but only modulo 4 GB and of its last block.
        stated = int.from_bytes(packed.read(), "little")
    return max(stated if stated < 200 * size else 0, compression * size) / 1e6


def _shape(path: str, entry: Entry) -> tuple[float, int]:
    """About how many rows a table has, and how many of its columns the dataset reads."""
    try:
        table = open_table(path)
        lengths = [len(" ".join(cells)) + 1 for _, cells in islice(table.rows(), 50)]
    except InputError:  # the job itself will say what is wrong
        return 0, 0
    rows = 1e6 * _text_mb(path) * len(lengths) / max(sum(lengths), 1)
    return rows, len(entry.samples) or len(table.header)
