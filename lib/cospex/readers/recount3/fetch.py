"""Fetch recount3's files into the cache that all of a user's studies share."""

import fcntl
import gzip
from collections.abc import Collection, Iterable
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.recount3.layout import METADATA, OPTIONAL, Mirror, Recount3Study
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


def fetch_study(
    mirror: Mirror, study: Recount3Study, roles: Collection[str] = ()
) -> dict[str, Path]:
    """Its files in the cache, or those of some `roles`, but for optional ones that it lacks."""
    files = {}
    for role, place in mirror.places(study).items():
        try:
            if not roles or role in roles:
                files[role] = fetch(mirror, place)
        except NotOnServer:
            if role not in OPTIONAL:
                raise mirror.unknown(study["accession"], "" if role == "runs" else place) from None
    return files


def with_cached_metadata(mirror: Mirror, study: Recount3Study) -> Recount3Study:
    """The study with its metadata alone, which are small, as they are in the cache."""
    files = fetch_study(mirror, study, METADATA)
    return study | {"files": {role: str(path) for role, path in files.items()}}


def cached_mirror(mirror: Mirror, studies: Iterable[Recount3Study]) -> str:
    """The cache, as a root that has these studies and the annotation."""
    for study in studies:
        fetch_study(mirror, study)
    for place in mirror.annotation.values():
        fetch(mirror, place)
    return str(mirror.cached(""))


def link_into_study(mirror: Mirror, place: str, cached: Path | None) -> None:
    """Snakemake removes a failed job's outputs, so those are only links. A table that the study
    lacks is an output too, and has no rows."""
    with atomic(mirror.path(place)) as scratch:
        if cached:
            scratch.symlink_to(cached)
        else:
            scratch.write_bytes(gzip.compress(b"external_id\n", mtime=0))


def sizes_to_fetch(mirror: Mirror, places: Iterable[str]) -> list[int | None]:
    """The bytes of each file that the cache lacks, where the server tells."""
    lacking = (place for place in places if not mirror.cached(place).is_file())
    return [announced_size(mirror.address(place), _REMEDY) for place in lacking]
