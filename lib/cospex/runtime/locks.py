"""Tell a live run's locks from those that a killed one left.

Every run and job shares a lock of the operating system's, which ends with its process.
"""

import fcntl
import os
from contextlib import suppress
from pathlib import Path

_SIGN_OF_LIFE = Path(".snakemake/cospex.alive")
_SNAKEMAKE_LOCKS = Path(".snakemake/locks")


def announce_life(unlock: bool = False) -> None:
    """Until this process ends. With `unlock`, first drop Snakemake's locks if nothing is alive."""
    # Without the file, whoever locked the folder gave no sign of life, and may be at work.
    unlock = unlock and _SIGN_OF_LIFE.exists()
    _SIGN_OF_LIFE.parent.mkdir(exist_ok=True)
    handle = os.open(_SIGN_OF_LIFE, os.O_RDWR | os.O_CREAT, 0o666)
    # Another run is alive, or the file system has no locks. Snakemake's then stand.
    with suppress(OSError):
        if unlock:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for lock in _SNAKEMAKE_LOCKS.iterdir():
                lock.unlink()
    with suppress(OSError):
        fcntl.flock(handle, fcntl.LOCK_SH)
