"""How large each dataset is: counted in a study, or judged from its files without reading them."""

import math
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.presence import exon_reasons, gene_reasons
from cospex.profiles.study import Dataset
from cospex.readers.containers import BINARY_SUFFIXES
from cospex.readers.datasets_sheet import Entry
from cospex.readers.numbers import is_number, parse_number
from cospex.readers.splicing.events import EVENT_TYPES
from cospex.readers.table import Table, open_table

# Typical of human tissues, for tables whose rows are not the nodes.
_EXPRESSED_GENES, _TRANSCRIPTS_A_GENE, _TRANSCRIPTS_AN_EVENT = 15_000, 8, 5
_PRESENT_SHARE_OF_A_TOOLS_EVENTS = 0.25
_HEAD_ROWS, _SAMPLED_ROWS = 50, 2000
# A tool writes up to seven files for the types of event, or else one for each sample.
_TYPE_FILES = 7


@dataclass(frozen=True)
class Size:
    """`genes` and `exons` are those present. The rows of the tables are `features` and `events`."""

    samples: int
    genes: int
    exons: int
    features: int
    events: int


def counted_size(dataset: Dataset, estimate: Size) -> Size:
    """With the true counts of samples and nodes."""
    genes, exons = (len(dataset.stored(name).matrix) for name in ("expression", "inclusion"))
    return replace(estimate, samples=len(dataset.samples), genes=genes, exons=exons)


def estimated_size(entry: Entry, with_exons: bool, settings: Config | None = None) -> Size:
    """From the first rows of its tables. With the `profiles` `settings`, rows from all over its
    matrices tell how many pass them, which takes a pass through the files."""
    features, columns = _shape(entry.abundance[0]) if entry.abundance else (0, 0)
    by_type = len(entry.inclusion) <= _TYPE_FILES
    shapes = [_shape(file) for file in (entry.inclusion if by_type else entry.inclusion[:1])]
    events = sum(rows for rows, _ in shapes)
    if len(entry.abundance) > 1:
        columns = len(entry.abundance)
    elif not entry.abundance:
        columns = shapes[0][1] if by_type else len(entry.inclusion)
    genes = features // _TRANSCRIPTS_A_GENE if entry.of_transcripts else features
    genes = genes if entry.scale == "log" else min(genes, _EXPRESSED_GENES)
    exons = events or features // _TRANSCRIPTS_AN_EVENT * (with_exons and entry.of_transcripts)
    if settings and entry.scale == "log" and len(entry.abundance) == 1:
        values, rows = _sampled(entry.abundance[0], features)
        genes = round(rows * np.mean(gene_reasons(values, None, settings) == ""))
    if settings and _is_whole_matrix(entry, settings):
        values, rows = _sampled(entry.inclusion[0], events)
        shares = values / 100 if np.nanmax(values, initial=0) > 50 else values
        exons = round(rows * np.mean(exon_reasons(shares, settings) == ""))
    elif settings and entry.inclusion:
        exons = round(_PRESENT_SHARE_OF_A_TOOLS_EVENTS * events)
    return Size(len(entry.samples) or columns, genes, exons, features, events)


def text_bytes(path: str, compression: int = 4) -> int:
    """The size once unpacked; 0 for a file that a rule is yet to make."""
    file = Path(path)
    size = file.stat().st_size if file.is_file() else 0
    if file.suffix in (".zip", *BINARY_SUFFIXES):
        return compression * size
    if file.suffix != ".gz" or size < 4:
        return size
    with file.open("rb") as packed:
        packed.seek(-4, 2)
        # gzip ends with the size, but only modulo 4 GB and of its last block.
        stated = int.from_bytes(packed.read(), "little")
    return stated if 2 * size < stated < 200 * size else compression * size


def _is_whole_matrix(entry: Entry, settings: Config) -> bool:
    """Whether its events' levels alone decide which are present."""
    # Imported here, since every start of the workflow needs this module.
    from cospex.readers.inclusion import format_of

    if len(entry.inclusion) != 1 or set(settings["events"]) != set(EVENT_TYPES):
        return False
    return (entry.inclusion_format or format_of(open_table(entry.inclusion[0]))) == "matrix"


def _shape(path: str) -> tuple[int, int]:
    """About how many rows a table has, and how many columns of numbers."""
    try:
        table = open_table(path)
        head = [cells for _, cells in islice(table.rows(), _HEAD_ROWS)]
    except InputError:  # reading it will say what is wrong
        return 0, 0
    length = sum(len(" ".join(cells)) + 1 for cells in head)
    return text_bytes(path) * len(head) // max(length, 1), len(_number_columns(table, head[:2]))


def _number_columns(table: Table, rows: list[list[str]]) -> list[int]:
    columns = range(1, len(table.header)) if rows else ()
    return [c for c in columns if all(c < len(cells) and is_number(cells[c]) for cells in rows)]


def _sampled(path: str, about: int) -> tuple[np.ndarray, int]:
    """Evenly spaced rows of a matrix, and the number of all its rows."""
    step = about // _SAMPLED_ROWS + 1
    try:
        table = open_table(path)
        rows = [cells for _, cells in islice(table.rows(), 0, None, step)]
        columns = _number_columns(table, rows)
        values = [[parse_number(cells[column]) for column in columns] for cells in rows]
    except (InputError, ValueError):
        rows, values = [], []
    return np.array(values or [[math.nan]]), step * len(rows)
