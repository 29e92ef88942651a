"""Match gene and transcript ids that two sources spell differently."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

# What tools and spreadsheets write where a gene has no name. `na` is a gene of the fly.
NO_NAME = frozenset(["", "?", "-", "--", "---", "."]).union(
    ["NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"]
)
# Ensembl's and RefSeq's GFF3 put the kind of feature before its id.
_PREFIX = re.compile(r"^(gene|transcript|rna)(:|-(?=\D))")
_PARTS = re.compile(r"\s*\|\s*| \((?=.*\)$)|\)$")
_VERSIONED = re.compile(r"(ENS[A-Z]*[GT]\d+|[NX][MR]_\d+|uc\d{3}[a-z]{3})\.\d+(_\d+)?")
_COPY = re.compile(r"([NX][MR]_\d+(\.\d+)?)_(dup)?\d+")
_SUFFIX = re.compile(r"\.\d+$")
_ACCESSION = re.compile(r"ENS[A-Z]*[GT]\d|[NX][MR]_\d|uc\d{3}[a-z]{3}")

_ID = r"(?:ENS[A-Z]*[GT]|[NX][MR]_|FBgn|WBGene)\d+(?:\.\d+)?"
_JOINED = (
    re.compile(rf"(?P<id>{_ID})[_|: ](?!and_)\(?(?P<name>[A-Za-z][^\s|()]*)\)?"),
    re.compile(rf"(?P<name>[^\s|()]+?)(?:[_|]| \()(?P<id>{_ID})\)?"),
    re.compile(r"(?P<name>[^\s|()]+)(?:\|| \()(?P<id>\d+)\)?"),
)


def named(name: str) -> str:
    """The name, or "" for what stands in for none."""
    return "" if name in NO_NAME else name


def unprefixed(name: str) -> str:
    return name[match.end() :] if (match := _PREFIX.match(name)) else name


def bare_id(name: str) -> str:
    """What all spellings of an id have in common."""
    return unversioned(unprefixed(name))


def split_joined(name: str) -> tuple[str, str]:
    """The id and the name in `ENSG00000141510_TP53` or `TP53|7157`, or else `name` and ""."""
    for form in () if name.isalnum() else _JOINED:
        if match := form.fullmatch(name):
            return match["id"], named(match["name"].strip("?"))
    return name, ""


def is_accession(name: str) -> bool:
    return bool(_ACCESSION.match(name))


def unversioned(name: str) -> str:
    """Drop the version of an Ensembl, RefSeq or UCSC id. Elsewhere `.1` may name an isoform."""
    match = _VERSIONED.fullmatch(name)
    return match[1] if match else name


def primary(name: str) -> str:
    """The id in a GENCODE FASTA name, and the original of a copy on Y or on another contig."""
    if name.startswith("ENS") or name.count("|") > 4:
        name = name.partition("|")[0]
    return original(name.replace("_PAR_Y", ""))


def original(name: str) -> str:
    """UCSC and NCBI number the further copies of a RefSeq transcript."""
    match = _COPY.fullmatch(name)
    return match[1] if match else name


def match_ids(
    ids: Sequence[str], known: Sequence[str], symbols: Sequence[str] = ()
) -> NDArray[np.intp]:
    """Each id's place in `known`, or -1. `symbols` are second names of the known ids."""
    exact = {name: place for place, name in enumerate(known)}
    found = np.array([exact.get(name, -1) for name in ids], dtype=np.intp)

    def retry(ours: Sequence[str], theirs: Iterable[str]) -> None:
        places = _unambiguous(theirs)
        for row in np.flatnonzero(found < 0).tolist():
            found[row] = places.get(ours[row], -1)

    if (found < 0).any():
        retry([bare_id(name) for name in ids], map(bare_id, known))
    if (found < 0).mean() > 0.5:
        # Any other suffix is a version if only one side has it, and it tells no two ids apart.
        retry(_without_suffix(ids), known)
        retry(ids, _without_suffix(known))
    if (found < 0).any():
        retry([unprefixed(name) for name in ids], symbols)
    if (found < 0).mean() > 0.5:
        ours, theirs = ([split_joined(name) for name in names] for names in (ids, known))
        retry([unversioned(own) for own, _ in ours], (unversioned(own) for own, _ in theirs))
    if (found < 0).any():
        _match_parts(ids, known, symbols, found)
    return found


def _match_parts(
    ids: Sequence[str], known: Sequence[str], symbols: Sequence[str], found: NDArray[np.intp]
) -> None:
    """Fill in `found` for names such as `MSTRG.1|TP53`, on either side. Ids count before symbols,
    and a known id goes to one name only."""
    ours = {ids[row]: _parts(ids[row]) for row in np.flatnonzero(found < 0).tolist()}
    if not any(_PARTS.search(name) for names in (ours, known) for name in names):
        return
    for names in (known, symbols):
        places: dict[str, int] = {}
        for place, name in enumerate(names):
            for part in _parts(name):
                places[part] = place if places.get(part, place) == place else -1
        claims = {
            name: next((places[part] for part in parts if places.get(part, -1) >= 0), -1)
            for name, parts in ours.items()
        }
        counts = Counter([*claims.values(), *set(found.tolist())])
        claims = {
            name: place for name, place in claims.items() if place >= 0 and counts[place] == 1
        }
        for row in np.flatnonzero(found < 0).tolist():
            found[row] = claims.get(ids[row], -1)
        ours = {name: parts for name, parts in ours.items() if name not in claims}


def _parts(name: str) -> list[str]:
    return [bare_id(part) for part in _PARTS.split(name) if named(part)]


def _without_suffix(names: Sequence[str]) -> Sequence[str]:
    bare = [_SUFFIX.sub("", name) for name in names]
    return bare if len(set(bare)) == len(set(names)) else names


def _unambiguous(names: Iterable[str]) -> dict[str, int]:
    places = {"": -1}
    for place, name in enumerate(names):
        places[name] = -1 if name in places else place
    return places
