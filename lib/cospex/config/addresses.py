"""What may be shown of an address, and where its file is kept."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from typing import Any

from cospex.paths import DOWNLOADS

_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]*://"
_PARTS = re.compile(
    # A password may hold any character, so after a colon the login runs to the last `@`.
    rf"(?P<scheme>{_SCHEME})(?P<login>(?:[^/?#:]*:.*|[^/?#]*)@)?(?P<place>[^?#;]*)"
    r"(?P<session>;[^?#]*)?(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.DOTALL,
)
CHECKSUM = re.compile(r"sha256=[0-9a-f]{64}|md5=[0-9a-f]{32}", re.IGNORECASE)
# A token can have any name, so only the values of these are shown.
_HARMLESS = ("dl", "download", "format", "libraryname", "mode", "raw", "release", "version")
_PASSWORD = re.compile(
    r"^(\w+://[^/?#:]*):[^/?#]*(?=@)|([?&](?:pass\w*|pwd)=)[^&#]*", re.IGNORECASE
)
_HIDDEN = "***"
_VARIABLE = "COSPEX_ADDRESSES"


def is_address(source: str) -> bool:
    return re.match(_SCHEME, source) is not None


def without_credentials(value: Any) -> Any:
    """A copy of a config, or of a text, whose addresses have lost their logins and tokens."""
    if isinstance(value, Mapping):
        return {key: without_credentials(item) for key, item in value.items()}
    if isinstance(value, list):
        return [without_credentials(item) for item in value]
    if not isinstance(value, str):
        return value
    address = ".*" if is_address(value) else r"\S*"
    return re.sub(f"(?s){_SCHEME}{address}", lambda found: _PARTS.sub(_shown, found[0]), value)


def download_name(address: str) -> str:
    """The file's own name, in a folder that changes with the address."""
    place = _PARTS.sub(r"\g<place>", address).partition("/")[2].rstrip("/")
    name = re.sub(r"[^A-Za-z0-9._-]", "_", place.rpartition("/")[2])[-80:].strip(".")
    # A password could be guessed from its digest. A token cannot, and it may choose the file.
    digest = hashlib.sha256(_PASSWORD.sub(r"\1\2", address).encode()).hexdigest()
    return f"{digest[:12]}/{name or 'file'}"


def local_path(source: str) -> str:
    """Where a reference is read from: its path, or the file that its address is fetched to."""
    return f"{DOWNLOADS}/{download_name(source)}" if is_address(source) else source


def hand_over(addresses: Mapping[str, str]) -> None:
    """To this process's jobs. What Snakemake hands to a script, it writes to the disk."""
    os.environ[_VARIABLE] = json.dumps({**handed_over(), **addresses})


def handed_over() -> dict[str, str]:
    """The addresses by the names of their downloads."""
    return json.loads(os.getenv(_VARIABLE, "{}"))


def _shown(parts: re.Match[str]) -> str:
    shown = parts["scheme"] + (f"{_HIDDEN}@" if parts["login"] else "")
    if parts["login"] and "?" in parts["login"]:
        return shown + _HIDDEN  # The `@` may have been inside the query.
    shown += parts["place"]
    if parts["query"]:
        shown += "?" + "&".join(map(_shown_parameter, parts["query"].split("&")))
    if parts["fragment"]:
        shown += "#" + (parts["fragment"] if CHECKSUM.fullmatch(parts["fragment"]) else _HIDDEN)
    return shown


def _shown_parameter(parameter: str) -> str:
    name, _, value = parameter.partition("=")
    if name.lower() in _HARMLESS and ";" not in value:
        return parameter
    # Without a value, the name is the token, perhaps with base64's padding.
    return f"{name}={_HIDDEN}" if value.strip("=") else _HIDDEN
