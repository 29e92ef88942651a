"""Fetch a file by its address, with retries that go on where the last try stopped."""

import errno
import ftplib
import time
import zlib
from collections.abc import Sequence
from http.client import responses
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from xopen import xopen

from cospex.config.addresses import CHECKSUM, without_credentials
from cospex.errors import InputError
from cospex.readers.references.source import first_bytes, is_web_page
from cospex.runtime.files import atomic

# A cut connection loses the chunk that it was in.
_CHUNK_BYTES = 2**13
STALL_SECONDS = 20
# Before each further try. One that got further than all before it does not count.
WAIT_SECONDS: Sequence[float] = (0.5, 2, 4)
_GZIP = b"\x1f\x8b"
_AS_STORED = {"Accept-Encoding": "identity"}
_OWN_COPY = "Mend the address, or download the file yourself and give its path."


class NotOnServer(InputError):
    """The server answers 404."""


class _Failure(Exception):
    """Its words never quote the address, as the libraries' do. A `final` one is not retried."""

    def __init__(self, cause: str, final: bool = False, status: int = 0) -> None:
        self.cause, self.final, self.status = cause, final, status

    @classmethod
    def of(cls, error: Exception) -> "_Failure":
        if isinstance(error, ftplib.Error):
            final = isinstance(error, ftplib.error_perm)
            return cls(f"the server's reply is {str(error)[:3]}", final)
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise error  # The address is not to blame.
        if (response := getattr(error, "response", None)) is not None:
            status = response.status_code
            final = status < 500 and status not in (408, 416, 429)
            return cls(f"{status} {responses.get(status, '')}".strip(), final, status)
        kind = type(error).__name__
        if "timed out" in str(error):
            return cls(f"the server sent nothing for {STALL_SECONDS:g} s")
        plain = {
            "ConnectionError": "the server cannot be reached",
            "ChunkedEncodingError": "the connection was cut",
        }
        return cls(getattr(error, "strerror", None) or plain.get(kind, kind))

    def told(self, url: str, remedy: str) -> InputError:
        kind = NotOnServer if self.status == 404 else InputError
        return kind(f"{without_credentials(url)} cannot be fetched: {self.cause}. {remedy}")


def check_address(address: str, schemes: Sequence[str] = ("http", "https", "ftp")) -> None:
    """Refuse what can be refused without a connection."""
    shown = without_credentials(address)
    url, _, checksum = address.partition("#")
    try:
        parts = urlsplit(url)
        well_formed = bool(parts.hostname) and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or parts.scheme not in schemes:
        raise InputError(
            f"{shown} is no {', '.join(schemes[:-1])} or {schemes[-1]} address. Mend it, or give a "
            "path. In a password, write `/`, `?` and `#` as %2F, %3F and %23."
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
    with atomic(path) as scratch:
        _fetch(url, scratch, _OWN_COPY, packed=False)
        if checksum:
            algorithm, expected = checksum.lower().split("=")
            found = pooch.file_hash(str(scratch), algorithm)
            if found != expected:
                raise InputError(
                    f"{without_credentials(url)} fails its checksum: the {algorithm} is {found}, "
                    f"not {expected}. Try again, or update the checksum if the file has a new "
                    "release."
                )


def download_packed(url: str, path: Path, remedy: str) -> None:
    """A gzip file, which proves itself whole. So what a failed call got is kept for the next."""
    part = path.with_name(f".{path.name}.part")
    _fetch(url, part, remedy, packed=True)
    part.replace(path)


def announced_size(url: str, remedy: str) -> int | None:
    import requests

    try:
        answer = requests.head(url, headers=_AS_STORED, timeout=STALL_SECONDS, allow_redirects=True)
        if answer.status_code == 404:
            answer.raise_for_status()
    except (OSError, ValueError) as error:
        raise _Failure.of(error).told(url, remedy) from None
    size = answer.headers.get("Content-Length", "")
    return int(size) if answer.ok and size.isdecimal() else None


def is_whole_gzip(path: Path) -> bool:
    try:
        with xopen(path, "rb", threads=0, format="gz") as file:
            while file.read(2**22):
                pass
    except (OSError, EOFError, zlib.error):
        return False
    return first_bytes(path).startswith(_GZIP)


def _fetch(url: str, path: Path, remedy: str, packed: bool) -> None:
    waits, furthest = list(WAIT_SECONDS), 0
    while True:
        try:
            _try(url, path, packed)
            return
        except _Failure as failure:
            size = path.stat().st_size
            if failure.final or not (waits or size > furthest):
                raise failure.told(url, remedy) from None
            if size <= furthest:
                time.sleep(waits.pop(0))
            furthest = max(furthest, size)


def _try(url: str, path: Path, packed: bool) -> None:
    transfer = _from_ftp if urlsplit(url).scheme == "ftp" else _from_http
    with path.open("ab") as file:
        # Without gzip's checksum, nothing would show that the two parts are of one file.
        if file.tell() and not first_bytes(path).startswith(_GZIP):
            _restart(file)
        try:
            transfer(url, file)
        except (ftplib.Error, OSError, EOFError, ValueError) as error:
            raise _Failure.of(error) from None
    if is_web_page(path):
        # From a mirror it may be a passing fault. Elsewhere the link is not the file's own.
        failure = _Failure("it answers with an HTML page, not with data", final=not packed)
    elif (packed or first_bytes(path).startswith(_GZIP)) and not is_whole_gzip(path):
        failure = _Failure("what arrives is no whole gzip file")
    else:
        return
    path.write_bytes(b"")
    raise failure


def _restart(file: IO[bytes]) -> None:
    if file.tell():
        file.seek(0)
        file.truncate()


def _from_http(url: str, file: IO[bytes]) -> None:
    import requests

    packed = urlsplit(url).path.endswith(".gz")
    headers = dict(_AS_STORED) if packed or file.tell() else {}
    if file.tell():
        headers["Range"] = f"bytes={file.tell()}-"
    with requests.get(url, headers=headers, timeout=STALL_SECONDS, stream=True) as response:
        if response.status_code == 416:
            _restart(file)
        response.raise_for_status()
        if packed:
            # Some servers declare a .gz file's own compression as an encoding, to be undone.
            response.raw.headers.pop("Content-Encoding", None)
        if response.status_code != 206:
            _restart(file)
        file.writelines(response.iter_content(_CHUNK_BYTES))


def _from_ftp(url: str, file: IO[bytes]) -> None:
    import pooch

    parts = urlsplit(url)
    login = unquote(parts.username or "anonymous"), unquote(parts.password or "")
    downloader = pooch.FTPDownloader(parts.port or 21, *login, timeout=STALL_SECONDS)
    _restart(file)
    downloader(f"ftp://{parts.hostname}{unquote(parts.path)}", file, None)
