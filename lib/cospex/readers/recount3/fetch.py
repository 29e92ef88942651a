"""Fetch recount3's files into the cache that all of a user's studies share."""

import fcntl
from collections.abc import Iterable
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.recount3.layout import METADATA, Mirror, Recount3Study
from cospex.readers.references.download import (
    NotOnServer,
    announced_size,
    download_packed,
    is_whole_gzip,
)
from cospex.runtime.files import atomic

_REMEDY = "Try again later, or set recount3.root to another mirror. Finished downloads are kept."


def fetch(mirror: Mirror, place: str) -> Path:
    """The file in the cache."""
    path = mirror.cached(place)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_name(f".{path.name}.lock").open("w")
    except OSError as error:
        raise InputError(
            f"The cache {path.parent} cannot be written: {error.strerror}. Set recount3.cache to "
            "another folder."
        ) from error
    with lock:
        # Snakemake locks one study, and another may be fetching the same file.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (path.is_file() and is_whole_gzip(path)):
            download_packed(mirror.address(place), path, _REMEDY)
    return path


def with_cached_metadata(mirror: Mirror, study: Recount3Study) -> Recount3Study:
    """The study with its metadata alone, which are small, as they are in the cache."""
    places = {r: p for r, p in mirror.study(study["accession"]).items() if r in METADATA}
    try:
        fetch(mirror, places["runs"])
    except NotOnServer:
        raise mirror.unknown(study["accession"]) from None
    return study | {"files": {role: str(fetch(mirror, place)) for role, place in places.items()}}


def link_into_study(mirror: Mirror, places: Iterable[str]) -> None:
    """Snakemake removes a failed job's outputs, so those are only links."""
    for place in places:
        with atomic(mirror.path(place)) as scratch:
            scratch.symlink_to(fetch(mirror, place))


def sizes_to_fetch(mirror: Mirror, places: Iterable[str]) -> list[int | None]:
    """The bytes of each file that the cache lacks, where the server tells."""
    lacking = (place for place in places if not mirror.cached(place).is_file())
    return [announced_size(mirror.address(place), _REMEDY) for place in lacking]
