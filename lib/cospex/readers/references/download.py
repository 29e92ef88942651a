"""Fetch a reference whose place in the config is an address."""

import hashlib
import re
from pathlib import Path
from urllib.parse import urlsplit

from cospex.errors import InputError
from cospex.files import atomic
from cospex.readers.references.source import is_web_page

_CHECKSUM = re.compile(r"sha256=[0-9a-f]{64}|md5=[0-9a-f]{32}", re.IGNORECASE)


def is_address(source: str) -> bool:
    return source.startswith(("http://", "https://", "ftp://"))


def download_name(address: str) -> str:
    """The file's own name, in a folder that changes with the address."""
    name = re.sub(r"[^A-Za-z0-9._-]", "_", Path(urlsplit(address).path).name)[-80:].strip(".")
    return f"{hashlib.sha256(address.encode()).hexdigest()[:12]}/{name or 'file'}"


def download(address: str, path: str | Path) -> None:
    """Fetch `address`, which may end in `#sha256=...` or `#md5=...`. A refusal leaves no file."""
    import pooch  # Every workflow start imports this module, and few of them download.

    url, _, checksum = address.partition("#")
    if checksum and not _CHECKSUM.fullmatch(checksum):
        raise InputError(
            f"{address}: `{checksum}` is no checksum. Write `#sha256=` and 64 hexadecimal digits, "
            "or `#md5=` and 32."
        )
    with atomic(path) as scratch:
        scratch.unlink(missing_ok=True)
        try:
            pooch.retrieve(url, None, fname=scratch.name, path=scratch.parent)
        except OSError as error:
            raise InputError(
                f"{url} cannot be fetched: {error}. Mend the address, or download the file "
                "yourself and give its path."
            ) from error
        if is_web_page(scratch):
            raise InputError(
                f"{url} answers with an HTML page, not with data. Give the file's direct link, or "
                "download it yourself and give its path."
            )
        if checksum:
            algorithm, expected = checksum.lower().split("=")
            found = pooch.file_hash(str(scratch), algorithm)
            if found != expected:
                raise InputError(
                    f"{url} fails its checksum: the {algorithm} is {found}, not {expected}. "
                    "Try again, or update the checksum if the file has a new release."
                )
