"""Read LeafCutter's counts of introns, as each intron's share of its cluster."""

import re
from array import array

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.readers.numbers import full_rows
from cospex.readers.splicing.events import Event, Inclusion, event_frame
from cospex.readers.table import Table, distinct_samples, no_rows

_INTRON = re.compile(r"(.+):(\d+):(\d+):(clu_\d+)(?:_([-+])|_NA|_\?)?(?::\w+)?")
_COUNT = re.compile(r"\d+(/\d+)?")
_FILE_ENDING = re.compile(r"([._]?(Aligned\.sortedByCoord\.out|junctions\.out|sorted|bam|junc))+$")


def holds_intron_counts(table: Table) -> bool:
    _, cells = next(table.rows(), (0, [""]))
    counts = (_COUNT.fullmatch(cell.strip()) for cell in cells[1 : len(table.header)])
    return bool(_INTRON.fullmatch(cells[0].strip())) and all(counts)


def read_leafcutter(table: Table, min_reads: int) -> Inclusion:
    """Of `perind_numers.counts`, or of `perind.counts`, whose cells are `intron/cluster`."""
    samples = distinct_samples(table, [_FILE_ENDING.sub("", n) or n for n in table.header[1:]])
    introns, numbers = _read(table)
    names = pd.Index([intron[0] for intron in introns])
    clusters = pd.factorize(np.array([f"{i[1]}:{i[4]}:{i[5]}" for i in introns], dtype=object))[0]
    if numbers.shape[2] == 1 and clusters.max() + 1 == len(clusters):
        raise InputError(
            f"{table.path} holds read counts of one intron for each cluster, which give no share. "
            "Give LeafCutter's whole table, with all introns of each cluster."
        )
    counts = numbers[:, :, 0]
    totals = numbers[:, :, -1]
    if numbers.shape[2] == 1:
        totals = pd.DataFrame(counts).groupby(clusters).transform("sum").to_numpy()
    shares = counts / np.where(totals >= max(min_reads, 1), totals, np.nan)
    events = [
        Event("", "", i[1], i[5] or "", "other", int(i[2]) + 1, int(i[3]) - 1) for i in introns
    ]
    return Inclusion(
        pd.DataFrame(shares, names, samples),
        event_frame(events, names),
        str(table.path),
        "leafcutter",
        pd.DataFrame(totals, names, samples),
        clusters=clusters,
    )


def _read(table: Table) -> tuple[list[re.Match[str]], NDArray[np.float64]]:
    """The ids, and introns by samples by the one or two numbers of a cell."""
    introns, numbers, width = [], array("d"), 0
    n_samples = len(table.header) - 1
    for line, cells in full_rows(table):
        intron = _INTRON.fullmatch(cells[0].strip())
        parts = "/".join(cells[1 : 1 + n_samples]).replace(" ", "").split("/")
        width = width or n_samples * (1 + ("/" in cells[1]))
        if not (intron and len(parts) == width and all(map(str.isdecimal, parts))):
            raise InputError(
                f"{table.path}, line {line}: not an intron such as `chr1:100:200:clu_1_+` with its "
                "read counts. A spreadsheet damages them: give the file as LeafCutter wrote it."
            )
        introns.append(intron)
        numbers.extend(map(float, parts))
    if not introns:
        raise no_rows(table)
    return introns, np.frombuffer(numbers).reshape(len(introns), n_samples, -1)
