"""How the databases spell an organism."""

from collections.abc import Collection
from pathlib import Path

from cospex.errors import InputError

# NCBI taxon: the name in CORUM and Enrichr, and that in ATtRACT and BioGRID's archive.
_NAMES = {
    9606: ("human", "Homo_sapiens"),
    10090: ("mouse", "Mus_musculus"),
    10116: ("rat", "Rattus_norvegicus"),
    7955: ("zebrafish", "Danio_rerio"),
    7227: ("fly", "Drosophila_melanogaster"),
    6239: ("worm", "Caenorhabditis_elegans"),
    3702: ("arabidopsis", "Arabidopsis_thaliana"),
    559292: ("yeast", "Saccharomyces_cerevisiae"),
}


def common_name(taxon: int) -> str:
    return _NAMES[taxon][0] if taxon in _NAMES else str(taxon)


def latin_name(taxon: int) -> str:
    return _NAMES[taxon][1] if taxon in _NAMES else str(taxon)


def nothing_for(taxon: int, path: str | Path, seen: Collection[str]) -> InputError:
    others = f" It has rows for {', '.join(sorted(seen)[:5])}." if seen else ""
    return InputError(
        f"{path} has no usable rows for taxon {taxon}.{others} "
        "Give your organism's file, or set references.taxon."
    )
