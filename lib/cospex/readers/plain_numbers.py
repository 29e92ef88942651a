"""Read a table that a program wrote at the speed of Arrow's parser."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from cospex.readers.table import Table, open_text

_CHUNK_CHARACTERS = 2**23


def arrow_chunks(
    table: Table, skip: int, kinds: Mapping[int, pa.DataType], missing: Sequence[str]
) -> Iterator[pa.Table]:
    """The columns in `kinds`, named by their numbers, of the lines after the first `skip`."""
    names = [str(column) for column in range(len(table.header))]
    types = {str(column): kind for column, kind in kinds.items()}
    converting = csv.ConvertOptions(
        column_types=types, include_columns=list(types), null_values=missing
    )
    parsing = csv.ParseOptions(
        delimiter=table.delimiter,
        invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
    )
    with open_text(table.path) as file:
        list(islice(file, skip))
        while chunk := (file.read(_CHUNK_CHARACTERS) + file.readline()).encode():
            reading = csv.ReadOptions(
                use_threads=False, block_size=len(chunk) + 1, column_names=names
            )
            yield csv.read_csv(pa.py_buffer(chunk), reading, parsing, converting)


def read_plain_numbers(
    table: Table, labels: Sequence[int], columns: Sequence[int], missing: Collection[str]
) -> tuple[list[list[str]], NDArray[np.float64]] | None:
    """The columns of `labels`, and the matrix of the `columns`.

    None unless every row is full, holds plain numbers, and can be no comment.
    """
    if table.delimiter not in ("\t", ",", ";") or not columns or set(labels) & set(columns):
        return None
    kinds = {c: pa.string() for c in (0, *labels)} | {c: pa.float64() for c in columns}
    spellings = {spell(word) for word in missing for spell in (str, str.upper, str.title)}
    try:
        parts = list(arrow_chunks(table, table.header_line, kinds, sorted(spellings)))
    except pa.ArrowInvalid:
        return None
    if not parts:
        return None
    whole = pa.concat_tables(parts)
    texts = {c: pd.Series(whole[str(c)].to_pandas(), dtype=str) for c in {0, *labels} - {*columns}}
    # Notes, quotes that Arrow reads otherwise, and rows that may be empty.
    odd = any(cells.str.contains(r'^[#!]|["\n]').any() for cells in texts.values())
    cleaned = [texts[column].str.strip() for column in labels]
    if odd or (cleaned[0] == "").any():
        return None
    matrix = np.empty((len(whole), len(columns)))
    for place, column in enumerate(columns):
        matrix[:, place] = whole[str(column)].to_numpy()
    return [cells.tolist() for cells in cleaned], matrix
