"""A dataset's genes: matched to the annotation, added up from transcripts, and normalised."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.quantify import Values, gene_sums
from cospex.profiles.checks.scales import normalised, sample_factors, settle_scale
from cospex.profiles.gene_rows import one_row_each, split_ids
from cospex.profiles.notes import note_dates, note_unmatched
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import Abundance, sum_rows
from cospex.readers.ids import bare_id, is_accession, match_ids, primary
from cospex.readers.matrix import measured_rows, transposed

_RUN_LOCAL = re.compile(r"XLOC_\d|(M?STRG|CUFF)\.\d")


@dataclass(frozen=True)
class Genes:
    """`table` has id (as the dataset spells it), key (as the study does) and symbol.

    `abundance` is linear. `transcripts` has the catalogue's rows, on the same scale.
    """

    table: pd.DataFrame
    expression: Values
    abundance: Values
    as_given: bool
    match_rate: float
    transcripts: Values | None = None


def genes_from_transcripts(
    abundance: Abundance,
    scale: str,
    catalogue: Catalogue,
    settings: Config,
    synonyms: Synonyms = DATES_ONLY,
) -> Genes:
    """A transcript that the table does not list is 0."""
    source = abundance.source
    if abundance.level == "genes":
        raise InputError(f"{source} holds genes. Name it under `expression`, not `transcripts`.")
    values = _primary_rows(measured_rows(abundance.values), add=True)
    known = catalogue.transcripts["id"].tolist()
    rows = match_ids(values.index.tolist(), known)
    rate = _match_rate(values, rows, catalogue, "transcripts", source, settings)
    scale = settle_scale(replace(abundance, values=values), scale, transcripts=True)
    transcripts = np.zeros((len(known), values.shape[1]), order="F")
    transcripts[rows[rows >= 0]] = values.to_numpy()[rows >= 0]
    if scale == "counts":
        transcripts /= catalogue.transcripts[["length"]].to_numpy() / 1000
    note_unmatched(values.index, rows, catalogue, source)
    given = gene_sums(catalogue, transcripts)
    factors = _factors(given, values.columns, source, settings)
    transcripts *= factors
    linear = normalised(given, factors, settings["min_expression_sd"])
    ids = catalogue.genes["id"]
    symbols = [
        symbol or synonyms.symbol(name)
        for name, symbol in zip(ids, catalogue.genes["symbol"], strict=True)
    ]
    table = pd.DataFrame({"id": ids, "symbol": symbols, "key": ids})
    return Genes(table, np.log2(linear + 1), linear, False, rate, transcripts)


def genes_from_table(
    abundance: Abundance,
    scale: str,
    catalogue: Catalogue | None,
    settings: Config,
    synonyms: Synonyms = DATES_ONLY,
) -> Genes:
    """Genes that the annotation lacks are kept."""
    source = abundance.source
    if abundance.level == "transcripts":
        raise InputError(f"{source} holds transcripts. Name it under `transcripts`.")
    values = measured_rows(abundance.values)
    scale = settle_scale(replace(abundance, values=values), scale, transcripts=False)
    if scale == "counts" and abundance.lengths is not None:
        values = values.div(abundance.lengths[values.index] / 1000, axis=0)
    values = _primary_rows(one_row_each(values, scale == "log", source), add=scale != "log")
    written = values.index.tolist()
    ids, joined, spellings = split_ids(written)
    keys = [bare_id(name) for name in ids]
    symbols = [abundance.symbols.get(name, own) for name, own in zip(written, joined, strict=True)]
    # By id alone: another dataset may have the same ids without the symbols.
    meant = synonyms.rows(spellings)
    rate, rows = math.nan, np.full(len(ids), -1)
    if catalogue:
        known, names = catalogue.genes["id"].tolist(), catalogue.genes["symbol"].tolist()
        rows = match_ids(ids, known, catalogue.named_genes["symbol"].tolist())
        taken = set(rows.tolist()) - {-1}
        annotated = synonyms.match(list(meant), catalogue.named_genes)
        for place, row in zip(meant.values(), annotated.tolist(), strict=True):
            if rows[place] < 0 and row not in taken:
                rows[place] = row
        rate = _match_rate(values, rows, catalogue, "genes", source, settings)
        for place in np.flatnonzero(rows >= 0).tolist():
            keys[place], symbols[place] = known[rows[place]], names[rows[place]] or symbols[place]
    elif 2 * sum(bool(_RUN_LOCAL.match(name)) for name in ids) > len(ids):
        raise InputError(
            f"{source} has ids such as `{ids[0]}`, which mean another gene in each assembly. "
            "Quantify all datasets against one GTF, and name it as `annotation`."
        )
    _refuse_duplicates(written, pd.Index(keys), source)
    spoken_for = set(keys)
    for symbol, place in meant.items():
        symbols[place] = symbols[place] or symbol
        if rows[place] < 0 and symbol not in spoken_for:
            keys[place] = symbol
    note_dates(ids, symbols, source)
    table = pd.DataFrame({"id": written, "symbol": symbols, "key": keys})
    given = values.to_numpy()
    if scale == "log":
        return Genes(table, given, np.exp2(np.minimum(given, 1000)), True, rate)
    factors = _factors(given, values.columns, source, settings)
    linear = normalised(given, factors, settings["min_expression_sd"])
    shifted = linear + 1
    return Genes(table, np.log2(shifted, out=shifted), linear, False, rate)


def _primary_rows(values: pd.DataFrame, add: bool) -> pd.DataFrame:
    """Reads of a pseudoautosomal gene may be split between its copies, so they are added."""
    if not add:
        values = values[~values.index.str.contains("_PAR_Y", regex=False)]
    return sum_rows(values.set_axis([primary(name) for name in values.index]))


def check_shape(abundance: Abundance) -> None:
    """The only sign of a transposed table that no annotation or second table can expose."""
    rows, columns = abundance.values.shape
    if columns > 3 * rows and not any(map(is_accession, abundance.values.index)):
        sign = f"it has {rows} rows and {columns} columns (if rightly, set `format` to matrix)"
        raise transposed(abundance.source, sign)


def _match_rate(
    values: pd.DataFrame,
    rows: NDArray[np.intp],
    catalogue: Catalogue,
    level: str,
    source: str,
    settings: Config,
) -> float:
    """Matches as a share of the table or of the annotation, whichever is shorter."""
    known, ids = getattr(catalogue, level)["id"].tolist(), values.index.tolist()
    rate = float((rows >= 0).sum() / min(len(rows), len(known)))
    if rate > 0 and rate >= settings["min_match_rate"]:
        _refuse_duplicates(values.index[rows >= 0].tolist(), pd.Index(rows[rows >= 0]), source)
        return rate
    if (match_ids(values.columns.tolist(), known) >= 0).mean() > 0.5:
        raise transposed(source, f"its columns are named after {level}")
    other, column = ("genes", "expression") if level == "transcripts" else ("transcripts",) * 2
    if (match_ids(ids, getattr(catalogue, other)["id"].tolist()) >= 0).mean() > 0.5:
        raise InputError(f"{source} holds {other}, not {level}. Name it under `{column}`.")
    raise InputError(
        f"{source}: only {rate:.0%} of the ids match the {level} of the annotation "
        f"{catalogue.source} (`{ids[np.argmin(rows)]}` against `{known[0]}`). Use the annotation "
        "that the samples were quantified on, or lower profiles.min_match_rate."
    )


def _refuse_duplicates(ids: list[str], keys: pd.Index, source: str) -> None:
    if keys.has_duplicates:
        first, second = np.flatnonzero(keys == keys[keys.duplicated()][0])[:2]
        raise InputError(
            f"{source}: `{ids[first]}` and `{ids[second]}` are duplicate ids of one feature. "
            "Keep one row for each."
        )


def _factors(genes: Values, samples: pd.Index, source: str, settings: Config) -> Values:
    empty = ~(genes > 0).any(axis=0)
    if empty.any():
        raise InputError(
            f"{source}: nothing is expressed in sample `{samples[empty.argmax()]}`. Remove it, "
            "or exclude it in a samples sheet."
        )
    return sample_factors(genes, settings["normalisation"])
