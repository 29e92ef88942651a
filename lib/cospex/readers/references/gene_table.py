"""Read the names and ids of genes from HGNC's complete set or NCBI's gene_info."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.references.organisms import nothing_for
from cospex.readers.references.source import first_line, named_cells, unzipped
from cospex.readers.table import open_table

# The complete set's columns, then those of HGNC's custom downloads.
_SYMBOL = ("symbol", "approved_symbol")
_IDS = ("hgnc_id", "entrez_id", "ensembl_gene_id", "uniprot_ids", "ncbi_gene_id", "uniprot_id")
_PREVIOUS = ("prev_symbol", "previous_symbols")
_ALIASES = ("alias_symbol", "alias_symbols")


@dataclass(frozen=True)
class GeneNames:
    symbol: str
    ids: list[str]
    previous: list[str]
    aliases: list[str]


def read_gene_table(path: str | Path, taxon: int) -> list[GeneNames]:
    with unzipped(path) as plain:
        if first_line(plain).startswith("#tax_id"):
            return _gene_info(plain, taxon)
        return list(_hgnc(plain))


def _items(cell: str) -> list[str]:
    return [item for item in re.split(r"\s*[|,]\s*", cell.strip()) if item not in ("", "-")]


def _gene_info(path: Path, taxon: int) -> list[GeneNames]:
    genes, seen = [], set()
    columns = ("tax_id", "geneid", "symbol", "synonyms", "dbxrefs")
    for organism, entrez, symbol, synonyms, links in named_cells(path, columns):
        seen.add(organism)
        if organism == str(taxon):
            ids = re.findall(r"(?:Ensembl|HGNC|MGI|FLYBASE|WormBase):([^|]+)", links)
            genes.append(GeneNames(symbol, [entrez, *ids], [], _items(synonyms)))
    if not genes:
        raise nothing_for(taxon, path, seen)
    return genes


def _hgnc(path: Path) -> Iterator[GeneNames]:
    table = open_table(path, _SYMBOL + _IDS)
    keys = [key.partition("(")[0] for key in table.keys]
    groups = [
        [place for place, key in enumerate(keys) if key in wanted]
        for wanted in (_SYMBOL, _IDS, _PREVIOUS, _ALIASES)
    ]
    if not (groups[0] and groups[1]):
        raise InputError(
            f"{path} needs the column `symbol` and one of {', '.join(_IDS[:4])}. "
            "Give HGNC's complete set or NCBI's gene_info."
        )
    for _, cells in table.rows():
        symbol, ids, previous, aliases = (
            [item for place in places if place < len(cells) for item in _items(cells[place])]
            for places in groups
        )
        if symbol:
            yield GeneNames(symbol[0], ids, previous, aliases)
