"""Read the names and ids of genes from HGNC's complete set or NCBI's gene_info."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.ids import named
from cospex.readers.references.organisms import nothing_for
from cospex.readers.references.source import first_line, named_cells, unzipped
from cospex.readers.table import column_key, open_table

# The complete set's columns, then those of HGNC's custom downloads.
_SYMBOL = ("symbol", "approved_symbol")
_IDS = ("hgnc_id", "entrez_id", "ensembl_gene_id", "uniprot_ids", "ncbi_gene_id", "uniprot_id")
_PREVIOUS = ("prev_symbol", "previous_symbols")
_ALIASES = ("alias_symbol", "alias_symbols")
_LOCATION = ("location", "chromosome")
_BAND = re.compile(r"(\d+|[XY])[pq]\d+(\.\d+)?")
_AUTHORITY = "symbol_from_nomenclature_authority"
# The sources in dbXrefs whose ids name genes in annotations and references.
_GENE_DATABASES = (
    "Ensembl",
    "HGNC",
    "MGI",
    "RGD",
    "ZFIN",
    "FLYBASE",
    "WormBase",
    "SGD",
    "TAIR",
    "Araport",
)


@dataclass(frozen=True)
class GeneNames:
    symbol: str
    ids: list[str]
    previous: list[str]
    aliases: list[str]
    band: str = ""


def read_gene_table(path: str | Path, taxon: int) -> list[GeneNames]:
    with unzipped(path) as plain:
        of_ncbi = first_line(plain).startswith("#tax_id")
        return _without_doubtful(_gene_info(plain, taxon) if of_ncbi else list(_hgnc(plain)))


def _without_doubtful(genes: list[GeneNames]) -> list[GeneNames]:
    """Without the former names that more likely mean something else: `NA`, and the stem of a
    family that the gene is not in (`STAT` was SOAT1)."""
    symbols = {gene.symbol.upper() for gene in genes}
    stems = Counter(symbol[:-1] for symbol in symbols if symbol[-1:] in "123456789")

    def is_sound(name: str, gene: GeneNames) -> bool:
        stem = name.upper()
        family = stem[-1:].isalpha() and stems[stem] > 2
        return bool(named(name)) and (not family or gene.symbol.upper().startswith(stem))

    for gene in genes:
        for names in (gene.previous, gene.aliases):
            names[:] = [name for name in names if is_sound(name, gene)]
    return genes


def qualified(database: str, name: str) -> str:
    """A bare number is an Entrez id, so any other database's number carries its prefix."""
    return f"{database}:{name}" if name.isdecimal() else name


def _items(cell: str) -> list[str]:
    return [name for item in cell.replace(",", "|").split("|") if (name := named(item.strip()))]


def _band(locations: list[str]) -> str:
    """The first band of a range or a list."""
    match = _BAND.match(locations[0]) if locations else None
    return match[0] if match else ""


def _gene_info(path: Path, taxon: int) -> list[GeneNames]:
    header = [column_key(name) for name in first_line(path).split("\t")]
    columns = ["tax_id", "geneid", "symbol", "synonyms", "dbxrefs"]
    columns += [column for column in (_AUTHORITY, "locustag", "map_location") if column in header]
    genes, seen = [], set()
    for cells in named_cells(path, columns):
        seen.add(cells[0])
        if cells[0] == str(taxon):
            row = {key: cell for key, cell in zip(columns, cells, strict=True) if cell != "-"}
            genes.append((_ncbi_gene(row), _AUTHORITY in row))
    if not genes:
        raise nothing_for(taxon, path, seen)
    # NCBI gives some unnamed loci a symbol that is officially another gene's.
    taken = {gene.symbol for gene, official in genes if official}
    return [gene for gene, official in genes if official or gene.symbol not in taken]


def _ncbi_gene(row: dict[str, str]) -> GeneNames:
    """NCBI's own symbol may differ from the official one, as COX1 does from MT-CO1."""
    links = (link.partition(":") for link in row.get("dbxrefs", "").split("|"))
    ids = [qualified(source, name) for source, _, name in links if source in _GENE_DATABASES]
    own = row.get("symbol", "")
    symbol = row.get(_AUTHORITY, own)
    return GeneNames(
        symbol,
        list(filter(None, [row.get("geneid"), *ids, row.get("locustag")])),
        [own] if own != symbol else [],
        list(filter(None, row.get("synonyms", "").split("|"))),
        _band([row.get("map_location", "")]),
    )


def _hgnc(path: Path) -> Iterator[GeneNames]:
    table = open_table(path, _SYMBOL + _IDS)
    keys = [key.partition("(")[0] for key in table.keys]
    groups = [
        [place for place, key in enumerate(keys) if key in wanted]
        for wanted in (_SYMBOL, _IDS, _PREVIOUS, _ALIASES, _LOCATION)
    ]
    if not (groups[0] and groups[1]):
        raise InputError(
            f"{path} needs the column `symbol` and one of {', '.join(_IDS[:4])}. "
            "Give HGNC's complete set or NCBI's gene_info."
        )
    numbered = [place for place, key in enumerate(keys) if key == "hgnc_id"]
    for _, cells in table.rows():
        cells += [""] * (len(keys) - len(cells))
        for place in numbered:
            cells[place] = qualified("HGNC", cells[place].strip())
        symbol, ids, previous, aliases, locations = (
            _items("|".join([cells[place] for place in places])) for places in groups
        )
        if symbol:
            yield GeneNames(symbol[0], ids, previous, aliases, _band(locations))
