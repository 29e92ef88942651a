"""Find a study's genes under the ids and symbols that the databases use."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from cospex.profiles.synonyms import before_spreadsheet
from cospex.readers.ids import named, unprefixed
from cospex.readers.references.gene_table import GeneNames

Lookup = dict[str, list[str]]
_VERSION = re.compile(r"^(ENS[A-Z]*G\d+)\.\d+$")


class GeneIndex:
    """Resolves a name to a gene's one symbol, and that to rows of the study's genes.

    In order of trust: the study's ids, the table's current symbols and ids, the study's symbols,
    previous symbols, aliases. A previous symbol or an alias that several genes share names none.
    """

    def __init__(self, genes: pd.DataFrame, table: Sequence[GeneNames] = ()) -> None:
        ids = _lookup((name, gene.symbol) for gene in table for name in gene.ids)
        official = ids | _lookup((gene.symbol, gene.symbol) for gene in table)
        former = _lookup((name, gene.symbol) for gene in table for name in gene.aliases)
        former |= _lookup((name, gene.symbol) for gene in table for name in gene.previous)
        former = {name: symbols for name, symbols in former.items() if len(symbols) == 1}

        self._rows: dict[str, list[int]] = defaultdict(list)
        own_ids, own_symbols = [], []
        for row, (name, symbol) in enumerate(zip(genes["id"], genes["symbol"], strict=True)):
            label = _plain(named(symbol) or name)
            known = official.get(_plain(name)) or official.get(label) or former.get(label)
            if known and len(known) > 1:
                # NCBI gives one Ensembl id to a gene and to its readthrough or its copy.
                known = [current for current in known if _plain(current) == label] or known
            for current in known or [label]:
                self._rows[current].append(row)
                own_ids.append((name, current))
                own_symbols.append((label, current))
        sure = _lookup(own_symbols) | official | _lookup(own_ids)
        self._symbols = former | sure
        owners = _lookup(
            (_letters(name), gene.symbol)
            for gene in table
            for name in (*gene.previous, *gene.aliases)
        )
        self._contested = {n for n in former.keys() - sure.keys() if len(owners[_letters(n)]) > 1}

    def symbols(self, spellings: Iterable[str]) -> list[str]:
        """The genes that the first known spelling names. One protein may have several."""
        for spelling in spellings:
            for name in (plain := _plain(spelling), *before_spreadsheet(plain)):
                if name in self._symbols:
                    return self._symbols[name]
        return []

    def symbol(self, name: str) -> str:
        """One spelling for a protein, whether or not the study has its gene."""
        return next(iter(self._of_protein(name)), _plain(name))

    def protein_rows(self, name: str) -> list[int]:
        return [row for symbol in self._of_protein(name) for row in self._rows.get(symbol, ())]

    def _of_protein(self, name: str) -> list[str]:
        """Proteins go by aliases, so a former symbol is no proof: `STF1` was CSTA, and `STF-1` is
        PDX1."""
        return [] if _plain(name) in self._contested else self.symbols([name])

    def rows(self, spellings: Iterable[str]) -> list[int]:
        return [row for symbol in self.symbols(spellings) for row in self._rows.get(symbol, ())]


def _plain(name: str) -> str:
    name = unprefixed(name.strip()).upper()
    return _VERSION.sub(r"\1", name) if name.startswith("ENS") else name


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.upper())


def _lookup(pairs: Iterable[tuple[str, str]]) -> Lookup:
    found: Lookup = {}
    for name, symbol in pairs:
        symbols = found.setdefault(_plain(name), [])
        if symbol not in symbols:
            symbols.append(symbol)
    return found
