"""Give each row of a table of genes one name of its own."""

import logging
from collections import Counter
from typing import NamedTuple

import pandas as pd

from cospex.errors import InputError
from cospex.readers.abundance import sum_rows
from cospex.readers.ids import NO_NAME, is_accession, split_joined
from cospex.readers.table import first_few

log = logging.getLogger(__name__)


class SplitIds(NamedTuple):
    """For each row: the name to match, its symbol or "", and what to look up among synonyms."""

    names: list[str]
    symbols: list[str]
    spellings: list[tuple[str, str]]


def one_row_each(values: pd.DataFrame, logged: bool, source: str) -> pd.DataFrame:
    """Leave out rows without a name, and add up those of one symbol.

    Logs cannot be added, so the highest row stands for the others. A copied row counts once.
    """
    nameless = values.index.isin(NO_NAME)
    if nameless.all():
        raise InputError(f"{source}: no row has an id. Put the genes' ids in the first column.")
    if nameless.any():
        log.warning("%s: rows without a gene's name are left out: %d.", source, nameless.sum())
        values = values[~nameless]
    repeated = values.index[values.index.duplicated()].unique().tolist()
    if not repeated:
        return values
    if accession := next(filter(is_accession, repeated), None):
        raise InputError(f"{source}: duplicate id `{accession}`. Keep one row for each id.")
    log.warning(
        "%s: symbols on several rows, %s: %d (%s).",
        source,
        "of which the highest is kept" if logged else "which are added up",
        len(repeated),
        first_few(repeated),
    )
    if logged:
        means = pd.Series(values.mean(axis=1).fillna(float("-inf")).to_numpy())
        return values.iloc[means.groupby(values.index, sort=False).idxmax()]
    return sum_rows(
        values[~values.reset_index(drop=True).assign(_=values.index).duplicated().to_numpy()]
    )


def split_ids(written: list[str]) -> SplitIds:
    """An id that is joined with a symbol is matched by itself, but an Entrez id by the symbol.

    Annotations and hosts seldom have Entrez ids.
    """
    parts = [split_joined(name) for name in written]
    if 2 * sum(own != name for (own, _), name in zip(parts, written, strict=True)) <= len(written):
        parts = [(name, "") for name in written]
    counts = Counter(symbol for _, symbol in parts)
    names = [
        symbol if own.isdecimal() and symbol and counts[symbol] == 1 else own
        for own, symbol in parts
    ]
    return SplitIds(names, [symbol for _, symbol in parts], parts)
