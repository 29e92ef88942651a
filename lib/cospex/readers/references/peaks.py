"""Read ChIP peaks from BED or narrowPeak files."""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.readers.references.factor_names import factors_of
from cospex.readers.references.source import data_lines, unzipped

# Names that say where or which a peak is, and not whose: `.`, `7`, HOMER's `chr1-1`, `1:5-90`.
_ANONYMOUS = re.compile(
    r"\.?|[\d.]+|(?:merged-)?(?:chr[\w.]+|\d+|[XY]|MT)[-_:]\d+.*|.*:\d+-\d+.*"
    r"|(?:peak|rank|region|interval)s?[-_.]?\d*[a-z]?",
    re.IGNORECASE,
)
_MACS = re.compile(r"(.+?)[-_.]?peak[-_.]?\d+[a-z]*", re.IGNORECASE)
_CHIP_ATLAS = re.compile(r"(?:^|;)Name=([^;]+?)(?:\s*\(@|;|$)")
_REMAP_CELLS = re.compile(r"(?<!:):(?!:).*")
_SERIAL = re.compile(r"(.*?)[-_.]\d+")
# From this many rows on, names that hardly repeat are not those of factors.
_MANY_ROWS = 50


def holds_peaks(path: str | Path) -> bool:
    """Whether a file of targets is BED, rather than GMT."""
    if ".gmt" in Path(path).name.lower():
        return False
    with unzipped(path) as plain:
        return next((_is_interval(cells) for _, cells in _records(plain)), False)


def read_peaks(path: str | Path, factor: str | None = None) -> pd.DataFrame:
    """The columns chrom, start, end and factor, 1-based and inclusive.

    Without `factor`, column 4 names it or, where that only tells the peaks apart, the file's name.
    """
    chroms: dict[str, int] = {}
    labels: dict[str, int] = {}
    numbers = array("q")  # A file of all factors has ten million rows.
    name, unnamed_line = "", 0
    with unzipped(path) as plain:
        for line, cells in _records(plain):
            if not _is_interval(cells):
                raise InputError(
                    f"{plain}, line {line}: a BED line starts with a chromosome, a start and an "
                    "end. Mend or remove this one."
                )
            name = "".join(cells[3:4]).strip()
            place = chroms.setdefault(cells[0], len(chroms)), int(cells[1]) + 1, int(cells[2])
            for label in (factor,) if factor else _labels(name):
                numbers.extend((*place, labels.setdefault(label, len(labels))))
                if not label:
                    unnamed_line = unnamed_line or line
    if not numbers:
        raise InputError(f"{path} has no peaks. Give a BED or narrowPeak file with rows.")
    chrom, start, end, codes = np.frombuffer(numbers, np.int64).reshape(-1, 4).T
    names = list(labels)
    one_macs_run = len(names) == 1 and _MACS.fullmatch(name)
    if not factor and (names == [""] or one_macs_run or _are_serial(names, len(codes))):
        names, codes = [_file_label(path)], np.zeros_like(codes)
    elif unnamed_line:
        raise InputError(
            f"{path}, line {unnamed_line}: column 4 names no factor, while that of other lines "
            "does. Name it, or give one factor's file as `tf_targets: {FACTOR: file}`."
        )
    return pd.DataFrame(
        {
            "chrom": pd.Categorical.from_codes(chrom, list(chroms)),
            "start": start,
            "end": end,
            "factor": pd.Categorical.from_codes(codes, names),
        }
    )


@lru_cache(maxsize=2**16)
def _labels(name: str) -> tuple[str, ...]:
    """The factors or experiments in a peak's name, or "" for none."""
    if atlas := _CHIP_ATLAS.search(unquote(name)):
        return (atlas[1],)
    if _ANONYMOUS.fullmatch(name):
        return ("",)
    if macs := _MACS.fullmatch(name):
        return (macs[1].rpartition("/")[2],)
    # ReMap has `FACTOR:cell,cell` for merged peaks, and `FACTOR,FACTOR` for modules.
    return tuple(_REMAP_CELLS.sub("", name).split(","))


def _are_serial(names: list[str], rows: int) -> bool:
    """Whether each peak has a name of its own, whatever the program that made it up."""
    if 2 * len(names) <= rows or len(names) == 1:
        return False
    stems = {found[1] if (found := _SERIAL.fullmatch(name)) else name for name in names}
    return rows >= _MANY_ROWS or len(stems) == 1


def _file_label(path: str | Path) -> str:
    """Up to the first dot, unless that is only an accession and the factor may follow."""
    name = Path(path).name
    if factors_of(stem := name.partition(".")[0]):
        return stem
    return re.sub(r"(?i)(\.(bed|narrowPeak|broadPeak|txt|tsv|gz|bz2|xz|zip))+$", "", name)


def _records(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in data_lines(path):
        if not line.startswith(("#", "track ", "browser ", "chrom\t")):
            yield number, line.split("\t" if "\t" in line else None, 4)


def _is_interval(cells: list[str]) -> bool:
    return len(cells) > 2 and cells[1].isdecimal() and cells[2].isdecimal()
