"""Read a table of features by samples, and tell its samples from its annotation columns."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from cospex.errors import InputError
from cospex.readers.ids import is_accession
from cospex.readers.numbers import MISSING, full_rows, is_number, read_numbers
from cospex.readers.table import Table

log = logging.getLogger(__name__)

SYMBOL_KEYS = ("gene_name", "gene_symbol", "symbol", "gene_short_name", "hgnc_symbol", "name")
# The finest feature first: a table of transcripts or exons often names their genes too.
_ID_KEYS = (
    "exon",
    "exon_id",
    "event_id",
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
    r"|gene|description|notes?|comments?|total|sum|mean|average|basemean|" + "|".join(SYMBOL_KEYS)
)
_SAMPLED_ROWS = 200


@dataclass(frozen=True)
class Matrix:
    """`labels` holds the annotation columns. `samples` names those left unread, too."""

    values: pd.DataFrame
    labels: pd.DataFrame
    samples: tuple[str, ...]


def read_matrix(table: Table, wanted: Collection[str] | None = None) -> Matrix:
    """Read all samples, or only the `wanted` ones of a large table."""
    head = [cells for _, cells in islice(full_rows(table), _SAMPLED_ROWS)]
    if not head:
        raise InputError(f"{table.path} has a header and no rows. Give the whole table.")
    filled = [
        [cell for cells in head if (cell := cells[column].strip()).lower() not in MISSING]
        for column in range(len(table.header))
    ]
    ids = _id_column(table, filled)
    keys = table.keys
    others = [c for c, key in enumerate(keys) if c != ids and (key or (c > ids and filled[c]))]
    labels = [c for c in others if _NOT_SAMPLES.fullmatch(keys[c]) or _is_text(filled[c])]
    samples = sorted(set(others) - set(labels))
    names = [table.header[column] for column in samples]
    _check_names(table, names, table.header[ids])
    if numeric := [table.header[c] for c in labels if filled[c] and not _is_text(filled[c])]:
        log.warning("%s: not taken as samples: %s.", table.path, ", ".join(dict.fromkeys(numeric)))
    chosen = [c for c in samples if wanted is None or table.header[c] in wanted]
    values, text = read_numbers(table, ids, chosen, labels)
    return Matrix(values, text.loc[:, ~text.columns.duplicated()], tuple(names))


def _is_text(cells: list[str]) -> bool:
    # A few words among numbers are damage, and `read_numbers` says where.
    return bool(cells) and not is_number(cells[0]) and 10 * sum(map(is_number, cells)) <= len(cells)


def _id_column(table: Table, filled: list[list[str]]) -> int:
    """The first column, unless it is empty, or holds row numbers, a sample or repeated names."""
    first, keys = filled[0], table.keys
    texts = [column for column, cells in enumerate(filled) if _is_text(cells)]
    named = [keys.index(key) for key in _ID_KEYS if key in keys]
    if 0 in texts:
        return named[0] if named and 5 * len(set(first)) < 4 * len(first) else 0
    if keys[0]:
        holds_ids = keys[0].endswith("id") or bool(_NOT_SAMPLES.fullmatch(keys[0]))
    else:
        holds_ids = first[:1] not in ([], ["0"], ["1"])
    return 0 if holds_ids else next(iter([c for c in named if c in texts] + texts), 0)


def _check_names(table: Table, names: list[str], corner: str) -> None:
    place = f"{table.path}, line {table.header_line}"
    if not names:
        raise InputError(
            f"{place}: no column of numbers. Give a table with ids in its first column and a "
            "column for each sample, separated by tabs, commas or semicolons."
        )
    if "" in names:
        raise InputError(f"{place}: a column has values and no name. Name its sample.")
    if is_accession(corner) or (
        all(map(is_number, names)) and 2 * sum(not n.isdecimal() for n in names) > len(names)
    ):
        raise InputError(f"{place} holds values, so there is no header. Add a row of sample names.")
    if 2 * sum(is_accession(name) or ";SE:" in name for name in names) > len(names):
        raise transposed(str(table.path), f"its columns have names such as `{names[-1]}`")
    repeated = pd.Index(names).duplicated()
    if repeated.any():
        raise InputError(
            f"{place}: duplicate sample `{names[repeated.argmax()]}`. Rename or remove one."
        )


def transposed(source: str, sign: str) -> InputError:
    return InputError(
        f"{source} seems transposed: {sign}. Give a row for each feature, a column for each sample."
    )
