"""Read a table of features by samples, and tell its samples from its annotation columns."""

import logging
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from cospex.errors import InputError
from cospex.readers.columns import is_certain, one_column_each, statistics
from cospex.readers.ids import is_accession
from cospex.readers.numbers import MISSING, full_rows, is_number, read_numbers, sampled_numbers
from cospex.readers.sample_files import sample_names
from cospex.readers.statistic_values import MIN_ROWS, confirmed
from cospex.readers.table import Table, column_key, distinct_samples, first_few, no_rows

log = logging.getLogger(__name__)

SYMBOL_KEYS = ("gene_name", "gene_symbol", "symbol", "gene_short_name", "hgnc_symbol", "name")
# The finest feature first: a table of transcripts or exons often names their genes too.
_ID_KEYS = (
    "exon",
    "exon_id",
    "event_id",
    "event",
    "tx",
    "transcript",
    "transcript_id",
    "gene_id",
    "gene",
    "id",
)
_NOT_SAMPLES = re.compile(
    r"(gene|transcript|tx|exon|entrez|entrezgene|entrez_gene|ncbi_gene|ensembl_gene|hgnc)_?ids?"
    r"|((gene|transcript|exon|effective|eff)_?)?(length|start|end|width)|(start|end)_position"
    r"|chr|chrom|chromosome|chromosome_name|seqnames?|strand|entrez|gc_content"
    r"|id|gene|description|notes?|comments?|" + "|".join(SYMBOL_KEYS)
)
_NAMES_IDS = re.compile(
    r"(.*[_. ])?((gene|transcript|feature|probe|exon|event|sample|patient|entrez)s?_?)?"
    r"(ids?|names?|symbols?)?"
)
_ROW_NUMBERS = ("", "id", "index", "row", "no", "no.", "x", "unnamed:_0")
# The summary rows of HTSeq, STAR and spreadsheets.
_SUMMARY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(grand )?totals?:?)|Sum"
)
_SAMPLED_ROWS = 200
# A table may start with many rows of zeros, which confirm no statistic.
_SEARCHED_ROWS = 2000


@dataclass(frozen=True)
class Matrix:
    """`labels` holds the annotation columns. `samples` names those left unread, too.

    `passed_over` names the number columns that are no samples.
    """

    values: pd.DataFrame
    labels: pd.DataFrame
    samples: tuple[str, ...]
    passed_over: tuple[str, ...]


def read_matrix(
    table: Table,
    wanted: Collection[str] | None = None,
    of_events: bool = False,
    scale: str = "",
    unique: bool = True,
) -> Matrix:
    """Read all samples, or only the `wanted` ones, which are samples whatever they are called."""
    head = [cells for _, cells in islice(full_rows(table), _SAMPLED_ROWS)]
    if not head:
        raise no_rows(table)
    filled = [
        [cell for cells in head if (cell := cells[column].strip()).lower() not in MISSING]
        for column in range(len(table.header))
    ]
    ids = _id_column(table, filled, of_events)
    keys = table.keys
    others = [c for c, key in enumerate(keys) if c != ids and (key or (c > ids and filled[c]))]
    if keys[0] in _ROW_NUMBERS and all(map(str.isdecimal, filled[0])):
        others = [column for column in others if column]
    labels = [c for c in others if _NOT_SAMPLES.fullmatch(keys[c]) or _is_text(filled[c])]
    columns = sorted(set(others) - set(labels))
    names = [table.header[column] for column in columns]
    _check_names(table, names, ids)
    named = _sample_columns(
        f"{table.path}, line {table.header_line}",
        names,
        lambda: sampled_numbers(table, columns, _SEARCHED_ROWS),
        wanted or (),
        scale,
    )
    samples = {
        column: named[name] or sample_names([table.path])[0]
        for column, name in zip(columns, names, strict=True)
        if name in named
    }
    numeric = [c for c in others if c not in samples and filled[c] and not _is_text(filled[c])]
    numeric = [column for column in numeric if keys[column] != "description"]
    passed_over = tuple(dict.fromkeys(table.header[column] for column in numeric))
    _note_passed_over(str(table.path), passed_over)
    chosen = {c: name for c, name in samples.items() if wanted is None or name in wanted}
    values, text = read_numbers(table, ids, list(chosen), labels, unique)
    values.columns = pd.Index(list(chosen.values()), dtype=str)
    text = text.loc[:, ~text.columns.duplicated()]
    return Matrix(values, text, tuple(samples.values()), passed_over)


def frame_matrix(
    frame: pd.DataFrame,
    source: str,
    wanted: Collection[str] | None = None,
    scale: str = "",
    unique: bool = True,
) -> Matrix:
    """As `read_matrix`, of a frame with the ids in its index."""
    ids = pd.Index(["" if pd.isna(name) else str(name).strip() for name in frame.index], dtype=str)
    frame = frame.set_axis(ids).rename(columns=lambda name: str(name).strip())
    for axis in frame.axes[not unique :]:
        if axis.has_duplicates:
            raise InputError(f"{source}: duplicate id `{axis[axis.duplicated()][0]}`. Keep one.")
    text = frame.select_dtypes(exclude="number").astype(object).fillna("").map(str)
    words = [name for name in text if _is_text([c for c in text[name] if c.lower() not in MISSING])]
    labels = [name for name in frame if name in words or _NOT_SAMPLES.fullmatch(column_key(name))]
    if words and ids.equals(pd.RangeIndex(len(ids)).astype(str)) and not unique:
        raise InputError(f"{source} holds text in `{words[0]}`. Move the ids to the index.")
    try:
        numbers = frame.drop(columns=labels)
        cells = numbers.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} holds text ({error}). Give numbers or NaN.") from error
    if not cells.size:
        raise InputError(f"{source} has no numbers. Give features in rows and samples in columns.")
    numbers, names = pd.DataFrame(cells, ids, numbers.columns), numbers.columns.tolist()
    _refuse_features(names, source)
    named = _sample_columns(source, names, lambda: numbers[:_SEARCHED_ROWS], wanted or (), scale)
    samples = {name: named[name] or name for name in names if name in named}
    passed_over = tuple(name for name in frame if name not in samples and name not in text)
    _note_passed_over(source, passed_over)
    chosen = {name: own for name, own in samples.items() if wanted is None or own in wanted}
    values = numbers[list(chosen)].rename(columns=chosen)
    if np.isinf(values.to_numpy()).any():
        raise InputError(f"{source} has infinite values. Give numbers or NaN.")
    described = frame[labels].astype(object).fillna("").map(str).rename(columns=column_key)
    return Matrix(
        values,
        described.loc[:, ~described.columns.duplicated()],
        tuple(samples.values()),
        passed_over,
    )


def _note_passed_over(source: str, names: Sequence[str]) -> None:
    if names:
        log.warning("%s: not taken as samples: %s.", source, first_few(names, 20))


def _statistics(names: list[str], head: Callable[[], pd.DataFrame], place: str) -> set[str]:
    """A name raises the suspicion, and the values decide, unless they are too few."""
    suspects = statistics(names)
    certain = set(filter(is_certain, suspects))
    if suspects == certain:
        return suspects
    rows = head().drop(columns=list(certain))
    rows = rows.where(np.isfinite(rows))
    rows = rows[(rows.notna() & (rows != 0)).mean(axis=1) >= 0.5][:_SAMPLED_ROWS]
    if len(rows) < MIN_ROWS:
        return suspects
    found = certain | confirmed(rows, suspects - certain)
    if kept := [name for name in names if name in suspects - found]:
        log.warning(
            "%s: taken as samples, since their values are no statistics of the others: %s.",
            place,
            first_few(kept, 20),
        )
    return found


def _sample_columns(
    place: str,
    names: list[str],
    head: Callable[[], pd.DataFrame],
    wanted: Collection[str],
    scale: str,
) -> dict[str, str]:
    """The columns that are samples, with their samples' names. `head` gives their first rows."""
    computed = _statistics(names, head, place)
    named = one_column_each([name for name in names if name not in computed], place, scale)
    named |= {name: name for name in names if name in wanted and name not in named.values()}
    if not named:
        raise InputError(
            f"{place} has statistics ({first_few(names)}) and no samples. Give the table of "
            "values that they were computed from."
        )
    return named


def measured_rows(values: pd.DataFrame) -> pd.DataFrame:
    summary = [bool(_SUMMARY.fullmatch(name)) for name in values.index.tolist()]
    return values[~np.array(summary)] if any(summary) else values


def lacks_header(table: Table, ids: int, names: Sequence[str]) -> bool:
    """Whether the first row is an id and its values. Samples may be numbered, though."""
    if is_accession(table.header[ids]):
        return True
    if not all(map(is_number, names)):
        return False
    if 2 * sum(not name.isdecimal() for name in names) > len(names):
        return True
    numbers = [int(name) for name in names if name.isdecimal()]
    rising = len(numbers) > 4 and all(one < other for one, other in pairwise(numbers))
    return not (rising or _NAMES_IDS.fullmatch(table.keys[ids]))


def _is_text(cells: list[str]) -> bool:
    # A few words among numbers are damage, and `read_numbers` says where.
    return bool(cells) and not is_number(cells[0]) and 10 * sum(map(is_number, cells)) <= len(cells)


def _id_column(table: Table, filled: list[list[str]], of_events: bool) -> int:
    """The first column, unless it is empty, or holds row numbers, a sample or repeated names."""
    first, keys = filled[0], table.keys
    texts = [column for column, cells in enumerate(filled) if _is_text(cells)]
    named = [keys.index(key) for key in _ID_KEYS if key in keys]
    if 0 in texts:
        return named[0] if named and 5 * len(set(first)) < 4 * len(first) else 0
    # Beside events, a column of genes names their hosts.
    names = [c for c in texts if not (of_events and keys[c] not in _ID_KEYS[:4])]
    if names and first and keys[0] in _ROW_NUMBERS and all(map(str.isdecimal, first)):
        numbers = list(map(int, first))
        if accessions := [column for column in names if is_accession(filled[column][0])]:
            return next(iter([c for c in named if c in accessions] + accessions))
        if numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return next(iter([c for c in named if c in names] + names))
    if keys[0]:
        holds_ids = keys[0].endswith("id") or bool(_NOT_SAMPLES.fullmatch(keys[0]))
    else:
        holds_ids = first[:1] not in ([], ["0"], ["1"])
    return 0 if holds_ids else next(iter([c for c in named if c in texts] + texts), 0)


def _check_names(table: Table, names: list[str], ids: int) -> None:
    place = f"{table.path}, line {table.header_line}"
    if not names:
        raise InputError(
            f"{place}: no column of numbers. Give a table with ids in its first column and a "
            "column for each sample, separated by tabs, commas or semicolons."
        )
    if "" in names:
        raise InputError(f"{place}: a column has values and no name. Name its sample.")
    if lacks_header(table, ids, names):
        raise InputError(
            f"{place} holds values, so there is no header. Add a row of sample names; if these "
            "numbers are the names, call the first column `id`."
        )
    _refuse_features(names, str(table.path))
    distinct_samples(table, names)


def _refuse_features(names: list[str], source: str) -> None:
    if 2 * sum(is_accession(name) or ";SE:" in name for name in names) > len(names):
        raise transposed(source, f"its columns have names such as `{names[-1]}`")


def transposed(source: str, sign: str) -> InputError:
    return InputError(
        f"{source} seems transposed: {sign}. Give a row for each feature, a column for each sample."
    )
