"""Read the protein complexes of CORUM, releases 3 to 5."""

import re
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.references.gene_sets import GeneSets, Spellings, Term, collect
from cospex.readers.references.organisms import common_name, nothing_for
from cospex.readers.references.source import unzipped
from cospex.readers.table import read_table

_RELEASE_5_NAMES = {
    "complexid": "complex_id",
    "complexname": "complex_name",
    "subunits(gene_name)": "subunits_gene_name",
    "subunits(uniprot_ids)": "subunits_uniprot_id",
}
_COLUMNS = [*_RELEASE_5_NAMES.values(), "organism"]


def read_corum(path: str | Path, taxon: int) -> GeneSets:
    with unzipped(path) as plain:
        table = read_table(plain, [*_RELEASE_5_NAMES, *_COLUMNS]).rename(columns=_RELEASE_5_NAMES)
    for column in _COLUMNS:
        if column not in table:
            raise InputError(
                f"{path} has no column `{column}`, nor its like in releases 3 and 4. "
                "Give CORUM's humanComplexes.txt or allComplexes.txt."
            )
    ours = table[table["organism"].str.lower() == common_name(taxon)]
    if ours.empty:
        raise nothing_for(taxon, path, set(table["organism"]))
    return collect(
        [
            (Term(number, " ".join(name.split())), _subunits(symbols, accessions))
            for number, name, symbols, accessions, _ in ours[_COLUMNS].to_numpy()
        ]
    )


def _subunits(symbol_cell: str, accession_cell: str) -> list[Spellings]:
    symbols = re.split(r"\s*;\s*", symbol_cell)
    # An isoform's accession is its protein's, a hyphen and a number.
    accessions = [item.partition("-")[0] for item in re.split(r"\s*;\s*", accession_cell)]
    subunits: list[Spellings] = [(name,) for name in accessions + symbols]
    if len(symbols) == len(accessions):
        subunits = list(zip(accessions, symbols, strict=True))
    named = (tuple(name for name in names if name not in ("", "None")) for names in subunits)
    return [names for names in named if names]
