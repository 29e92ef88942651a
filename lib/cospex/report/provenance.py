"""What a run was made with: its inputs' checksums, and the software's versions."""

import hashlib
import platform
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from cospex.runtime.files import atomic

_PACKAGES = ("cospex", "snakemake", "numpy", "scipy", "pandas", "numba", "goatools")


def write_checksums(paths: Iterable[str], target: Path) -> None:
    """As `sha256sum` prints them."""
    with atomic(target) as scratch, scratch.open("w", encoding="utf-8") as listing:
        for path in sorted(paths):
            with Path(path).open("rb") as file:
                listing.write(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path}\n")


def versions() -> dict[str, str]:
    """Of the installed packages. A checkout can run without being one."""
    found = {name: package.version for name in _PACKAGES for package in distributions(name=name)}
    return found | {"Python": platform.python_version()}
