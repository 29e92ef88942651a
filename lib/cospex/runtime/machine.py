"""What a machine may deny a run: address space, disk, or a home to write to."""

import atexit
import errno
import os
import resource
import shutil
import tempfile
from pathlib import Path

from cospex.errors import InputError

# The libraries map this much for the smallest study, and some abort where they cannot.
_LEAST_ADDRESS_SPACE = 1e9
# How the loader and the threads fail for lack of it.
_UNMAPPED = ("failed to map segment", "can't start new thread")


def size_text(count: float) -> str:
    size, unit = next(((s, u) for s, u in ((1e9, "GB"), (1e6, "MB")) if count >= s), (1e3, "kB"))
    return f"{count / size:,.1f} {unit}"


def address_advice() -> str:
    """Empty where there is no limit."""
    if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) < 0:
        return ""
    return (
        f"`ulimit -v` allows a process {size_text(limit)}. It also counts libraries and mapped "
        "files, which take little memory. Raise it, or remove it."
    )


def require_address_space() -> None:
    if 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _LEAST_ADDRESS_SPACE:
        raise InputError(
            f"any study needs {size_text(_LEAST_ADDRESS_SPACE)} of address space, and "
            f"{address_advice()}"
        )


def explain(error: Exception) -> str:
    """The cause and the remedy, or "" if the machine is not to blame."""
    code = getattr(error, "errno", None)
    if code in (errno.ENOSPC, errno.EDQUOT):
        return f"the disk of {Path.cwd()} is full. Free some space and run again."
    if code in (errno.EACCES, errno.EROFS) and isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Change its permissions, or work on a copy."
    unmapped = any(words in str(error) for words in _UNMAPPED) and address_advice()
    if isinstance(error, MemoryError) or code == errno.ENOMEM or unmapped:
        return f"out of memory. {address_advice() or 'Use fewer --cores, or a larger machine.'}"
    return ""


def prepare_scratch(folder: Path) -> None:
    """For Snakemake, which ends in a traceback if it cannot write there or to the user's cache."""
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as trial:
        trial.write(bytes(2**16))
    if not _has_cache():
        os.environ["XDG_CACHE_HOME"] = cache = str(folder.absolute() / "cache")
        os.environ.setdefault("MPLCONFIGDIR", f"{cache}/matplotlib")


def place_kernels(package: Path) -> None:
    """numba refuses to import a cached kernel if it has nowhere to save it."""
    if os.access(package, os.W_OK) or os.getenv("NUMBA_CACHE_DIR") or _has_cache():
        return
    import numba

    vars(numba.config)["CACHE_DIR"] = folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def _has_cache() -> bool:
    try:
        cache = Path(os.getenv("XDG_CACHE_HOME") or "~/.cache").expanduser()
        cache.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    return os.access(cache, os.W_OK)
