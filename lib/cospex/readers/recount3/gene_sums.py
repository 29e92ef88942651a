"""Read recount3's gene sums, which count covered bases, as TPM."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa

from cospex.errors import InputError
from cospex.readers.abundance import Abundance
from cospex.readers.annotation import feature_lines, gtf_attributes
from cospex.readers.numbers import read_numbers
from cospex.readers.table import Table


def read_gene_sums(table: Table, lengths_file: str, sample_of: Mapping[str, str]) -> Abundance:
    """Of the runs in `sample_of`, added up by sample."""
    lengths = _exonic_lengths(lengths_file)
    sums = read_numbers(table, 0, [table.header.index(run) for run in sample_of])[0]
    pa.default_memory_pool().release_unused()  # Arrow would keep as much again.
    known = sums.index.isin(lengths.index)
    if known.mean() < 0.5:
        raise InputError(
            f"{lengths_file} lacks most genes of {table.path}, such as `{sums.index[~known][0]}`. "
            "Set recount3.root to a whole mirror."
        )
    # Seven digits are more than reads give, and a large study has 64,000 rows of them.
    numbers, samples = pd.factorize(pd.Index(list(sample_of.values())))
    values = np.zeros((known.sum(), len(samples)), np.float32, order="F")
    for number, run in zip(numbers, sample_of, strict=True):
        values[:, number] += sums[run].to_numpy()[known]
    genes = sums.index[known]
    values /= lengths[genes].to_numpy()[:, None]
    totals = np.nansum(values, axis=0)
    values *= 1e6 / np.where(totals > 0, totals, 1)
    frame = pd.DataFrame(values, genes, samples, copy=False)
    return Abundance(frame, str(table.path), "recount3", "linear", "genes")


def _exonic_lengths(path: str) -> pd.Series:
    """recount3 writes them in the place of the score."""
    lengths = {}
    for line, cells in feature_lines(path):
        if not cells[5].isdecimal() or not int(cells[5]):
            raise InputError(
                f"{path}, line {line}: `{cells[5]}` is no gene's length. Give recount3's own file."
            )
        lengths[gtf_attributes(cells[8]).get("gene_id")] = int(cells[5])
    return pd.Series(lengths, dtype=float)
