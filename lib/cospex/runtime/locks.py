"""Tell a killed run from a live one, so that `cospex run` can ask Snakemake to unlock.

Every run and job shares a lock of the operating system's, which ends with its process.
"""

import atexit
import fcntl
import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_ALIVE, _UNFINISHED = ".snakemake/cospex.alive", ".snakemake/cospex.unfinished"


def announce_life(whole_run: bool = False) -> None:
    """Until this process ends. Only a `whole_run` on this machine leaves no job behind."""
    # On a file system without such locks, no run counts as killed.
    with suppress(OSError):
        fcntl.flock(os.open(_ALIVE, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)
    if whole_run:
        Path(_UNFINISHED).touch()
        atexit.register(Path(_UNFINISHED).absolute().unlink, missing_ok=True)


def unlock_if_killed(study: Path, command: Sequence[str]) -> None:
    """`command` runs Snakemake on the study."""
    with suppress(OSError), (study / _ALIVE).open("r+") as sign:
        fcntl.flock(sign, fcntl.LOCK_EX | fcntl.LOCK_NB)
        marker, unlock = study / _UNFINISHED, [*command, "--unlock"]
        # If that fails, the run itself says why.
        if marker.exists() and not subprocess.run(unlock, capture_output=True).returncode:
            marker.unlink()
