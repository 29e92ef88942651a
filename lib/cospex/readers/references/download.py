"""Fetch a reference whose place in the config is an address."""

import errno
import ftplib
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from cospex.config.addresses import CHECKSUM, without_credentials
from cospex.errors import InputError
from cospex.readers.references.source import is_web_page
from cospex.runtime.files import atomic

_CHUNK_BYTES = 2**20


def check_address(address: str) -> None:
    """Refuse what can be refused without a connection."""
    shown = without_credentials(address)
    url, _, checksum = address.partition("#")
    try:
        parts = urlsplit(url)
        well_formed = bool(parts.hostname) and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or parts.scheme not in ("http", "https", "ftp"):
        raise InputError(
            f"{shown} is no http, https or ftp address. Mend it, or give the path of a file. In a "
            "password, write `/`, `?` and `#` as %2F, %3F and %23."
        )
    if checksum and not CHECKSUM.fullmatch(checksum):
        raise InputError(
            f"{shown}: what follows `#` is no checksum. Write `#sha256=` and 64 hexadecimal "
            "digits, or `#md5=` and 32."
        )


def download(address: str, path: str | Path) -> None:
    """Fetch `address`, which may end in `#sha256=...` or `#md5=...`. A refusal leaves no file."""
    import pooch  # Every workflow start imports this module, and few of them download.

    check_address(address)
    url, _, checksum = address.partition("#")
    shown = without_credentials(url)
    with atomic(path) as scratch:
        if failure := _fetch(url, scratch):
            raise InputError(
                f"{shown} cannot be fetched: {failure}. Mend the address, or download the file "
                "yourself and give its path."
            )
        if is_web_page(scratch):
            raise InputError(
                f"{shown} answers with an HTML page, not with data. Give the file's direct link, "
                "or download it yourself and give its path."
            )
        if checksum:
            algorithm, expected = checksum.lower().split("=")
            found = pooch.file_hash(str(scratch), algorithm)
            if found != expected:
                raise InputError(
                    f"{shown} fails its checksum: the {algorithm} is {found}, not {expected}. "
                    "Try again, or update the checksum if the file has a new release."
                )


def _keep_packed(response: Any, **_: Any) -> None:
    """Some servers declare a .gz file's own compression as an encoding, which would be undone."""
    response.raw.headers.pop("Content-Encoding", None)


def _fetch(url: str, path: Path) -> str:
    """Why it failed, or "". The libraries' messages, and `pooch.retrieve`, quote the address."""
    import pooch

    parts = urlsplit(url)
    packed = {"headers": {"Accept-Encoding": "identity"}, "hooks": {"response": _keep_packed}}
    options = packed if parts.path.endswith(".gz") else {}
    downloader = pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, **options)
    if parts.scheme == "ftp":
        login = unquote(parts.username or "anonymous"), unquote(parts.password or "")
        downloader = pooch.FTPDownloader(parts.port or 21, *login, chunk_size=_CHUNK_BYTES)
        url = f"ftp://{parts.hostname}{unquote(parts.path)}"
    with path.open("wb") as file:
        try:
            downloader(url, file, None)
        except ftplib.Error as error:
            return f"the server's reply is {str(error)[:3]}"
        except (OSError, EOFError, ValueError) as error:
            if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise  # The address is not to blame.
            if (response := getattr(error, "response", None)) is not None:
                return f"{response.status_code} {responses.get(response.status_code, '')}".strip()
            return getattr(error, "strerror", None) or type(error).__name__
    return ""
