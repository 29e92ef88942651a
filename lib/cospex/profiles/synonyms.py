"""Tell which names stand for one gene: old symbols, aliases, ids, and dates of spreadsheets."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.readers.ids import bare_id
from cospex.readers.references.gene_table import GeneNames, read_gene_table

_MONTHS = {"3": "MAR", "9": "SEP", "12": "DEC"}
_DATES = (
    re.compile(r"0?(?P<day>\d\d?)[-. ] ?(?P<month>MAR|SEP|DEC)T?\.?([- ]\d\d(\d\d)?)?"),
    re.compile(r"(?P<month>MAR|SEP|DEC)[-. ]0?(?P<day>\d\d?)"),
    re.compile(r"20\d\d-0?(?P<month>3|9|12)-0?(?P<day>\d\d?)([ T]00:00:00)?"),
)
_MAY_BE_DATE = re.compile(r"\d|MAR|SEP|DEC", re.IGNORECASE)
# The symbols that become dates, as they were and as they are. MARC1 and MARCH1 become the same
# date, and so do MARC2 and MARCH2.
_DATED = {
    **{("SEP", day): (f"SEPT{day}", f"SEPTIN{day}") for day in range(1, 15)},
    **{("MAR", day): (f"MARCH{day}", f"MARCHF{day}") for day in range(3, 12)},
    ("SEP", 15): ("SEP15", "SELENOF"),
    ("DEC", 1): ("DEC1", "DELEC1"),
}
_UNKNOWN = (9, "")


def as_date(name: str) -> tuple[str, int] | None:
    """The month and day, if a spreadsheet has made a date of the name."""
    if not _MAY_BE_DATE.match(name):
        return None
    match = next(filter(None, (form.fullmatch(name.upper()) for form in _DATES)), None)
    return (_MONTHS.get(match["month"], match["month"]), int(match["day"])) if match else None


def before_spreadsheet(name: str) -> tuple[str, ...]:
    """The symbols that may have been turned into this name, the current one first."""
    return _DATED.get(as_date(name) or ("", 0), ())[::-1]


class Synonyms:
    """In order of trust: current symbols, ids, previous symbols, aliases.

    A name that several genes share at its level names none. Without a table, only the symbols
    that spreadsheets turn into dates are known.
    """

    def __init__(self, table: Sequence[GeneNames] = ()) -> None:
        levels = (
            ((gene.symbol, gene) for gene in table),
            ((name, gene) for gene in table for name in gene.ids),
            ((name, gene) for gene in table for name in gene.previous),
            ((name, gene) for gene in table for name in gene.aliases),
        )
        self._bands = {gene.symbol: gene.band for gene in table}
        self._known: dict[str, tuple[int, str]] = {}
        for doubt, level in enumerate(levels):
            found: dict[str, tuple[int, str]] = {}
            for name, gene in level:
                same = found.setdefault(name.upper(), (doubt, gene.symbol))[1] == gene.symbol
                if not same:
                    found[name.upper()] = _UNKNOWN
            self._known = found | self._known
        for old, new in _DATED.values():
            symbol = self._known.get(new, self._known.get(old, _UNKNOWN))[1] or new
            self._known.setdefault(new, (len(levels), symbol))
            self._known.setdefault(old, (len(levels) + 1, symbol))

    def _look_up(self, name: str) -> tuple[int, str]:
        if symbols := before_spreadsheet(name):
            return _UNKNOWN[0] - 1, self._known[symbols[0]][1]
        return self._known.get(bare_id(name).upper(), _UNKNOWN)

    def symbol(self, name: str) -> str:
        """The gene's current symbol, or ""."""
        return self._look_up(name)[1]

    def bands(self, ids: Iterable[str], symbols: Iterable[str]) -> list[str]:
        """Each gene's cytoband, or ""."""
        names = zip(ids, symbols, strict=True)
        return [self._bands.get(self.symbol(name) or self.symbol(own), "") for name, own in names]

    def rows(self, spellings: Iterable[tuple[str, str]]) -> dict[str, int]:
        """For each current symbol, the row of ids and symbols that names it most surely."""
        claims = []
        for row, (name, label) in enumerate(spellings):
            doubt, symbol = self._look_up(name)
            by_label = not symbol
            if by_label and label:
                doubt, symbol = self._look_up(label)
            claims.append((by_label, doubt, name, row, symbol))
        return {symbol: row for *_, row, symbol in sorted(claims, reverse=True) if symbol}

    def match(self, names: Sequence[str], genes: pd.DataFrame) -> NDArray[np.intp]:
        """Each name's row of `genes`, which has id and symbol, or -1."""
        rows = self.rows(zip(genes["id"].tolist(), genes["symbol"].tolist(), strict=True))
        return np.array([rows.get(self.symbol(name), -1) for name in names], dtype=np.intp)


DATES_ONLY = Synonyms()


def read_synonyms(path: str, taxon: int) -> Synonyms:
    """From `references.gene_ids`, or from nothing if `path` is ""."""
    return Synonyms(read_gene_table(path, taxon)) if path else DATES_ONLY


def gene_aliases(path: str, taxon: int, genes: pd.DataFrame) -> list[list[str]]:
    """For each of `genes`, the other names in `references.gene_ids` that lead to it."""
    table = read_gene_table(path, taxon) if path else []
    synonyms, own = (
        Synonyms(table),
        list(zip(genes["id"].tolist(), genes["symbol"].tolist(), strict=True)),
    )
    rows, names = synonyms.rows(own) if table else {}, [list[str]() for _ in own]
    for gene in (gene for gene in table if gene.symbol in rows):
        row = rows[gene.symbol]
        others = dict.fromkeys([gene.symbol, *gene.previous, *gene.aliases, *gene.ids])
        names[row] = [n for n in others if n not in own[row] and synonyms.symbol(n) == gene.symbol]
    return names
