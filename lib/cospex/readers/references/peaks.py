"""Read ChIP peaks from BED or narrowPeak files."""

import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.readers.references.source import data_lines, unzipped

# What peak callers write in the name column, where UCSC's clusters name the factor.
_PEAK_NAME = re.compile(r"^\.?$|^\d+$|peak|^rank_|^region|:\d+-\d+", re.IGNORECASE)


def holds_peaks(path: str | Path) -> bool:
    """Whether a file of targets is BED, rather than GMT."""
    if ".gmt" in Path(path).name.lower():
        return False
    with unzipped(path) as plain:
        return next((_is_interval(cells) for _, cells in _records(plain)), False)


def read_peaks(path: str | Path, factor: str | None = None) -> pd.DataFrame:
    """The columns chrom, start, end and factor, 1-based and inclusive.

    Without `factor`, column 4 names it or, where that only numbers the peaks, the file's name.
    """
    chroms: dict[str, int] = {}
    names: dict[str, int] = {}
    numbers = array("q")  # A file of all factors has ten million rows.
    with unzipped(path) as plain:
        for line, cells in _records(plain):
            if not _is_interval(cells):
                raise InputError(
                    f"{plain}, line {line}: a BED line starts with a chromosome, a start and an "
                    "end. Mend or remove this one."
                )
            label = "".join(cells[3:4])
            if not (numbers or factor) and _PEAK_NAME.search(label):
                factor = Path(path).name.partition(".")[0]
            chrom = chroms.setdefault(cells[0], len(chroms))
            code = names.setdefault(factor or label, len(names))
            numbers.extend((chrom, int(cells[1]) + 1, int(cells[2]), code))
    if not numbers:
        raise InputError(f"{path} has no peaks. Give a BED or narrowPeak file with rows.")
    columns = np.frombuffer(numbers, np.int64).reshape(-1, 4).T
    return pd.DataFrame(
        {
            "chrom": pd.Categorical.from_codes(columns[0], list(chroms)),
            "start": columns[1],
            "end": columns[2],
            "factor": pd.Categorical.from_codes(columns[3], list(names)),
        }
    )


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in data_lines(path):
        if not line.startswith(("#", "track ", "browser ", "chrom\t")):
            yield number, line.split("\t" if "\t" in line else None, 4)


def _is_interval(cells: list[str]) -> bool:
    return len(cells) > 2 and cells[1].isdecimal() and cells[2].isdecimal()
