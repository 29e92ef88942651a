"""A limit of the machine's ends in a message, or is worked around."""

import errno
import os
import subprocess
import sys

import pytest
from studies import COSPEX, cospex

from cospex.runtime.logs import plain_errors


@pytest.fixture
def study(tmp_path):
    cospex("init", tmp_path / "study", "--example").check_returncode()
    return tmp_path / "study"


@pytest.fixture
def homeless(tmp_path, monkeypatch):
    """Not even root can make a folder in a file."""
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOME", str(tmp_path / "file/home"))
    for name in ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
@pytest.mark.parametrize("verb", ["run", "check"])
def test_too_little_address_space_is_named(study, verb):
    command = ["sh", "-c", 'ulimit -v 250000; exec "$@"', "sh", *COSPEX, verb, study]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert "`ulimit -v` allows a process 256.0 MB" in done.stderr


@pytest.mark.parametrize(
    "error, words",
    [
        (MemoryError(), "out of memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), "out of memory"),
        (OSError(errno.EROFS, "Read-only file system", "out"), "out: Read-only file system"),
    ],
)
def test_what_the_machine_denies_ends_in_one_message(error, words):
    with pytest.raises(SystemExit, match=words), plain_errors():
        raise error


def test_a_run_needs_no_home(study, homeless):
    done = cospex("run", study, "--dry-run")
    assert done.returncode == 0 and "rule index:" in done.stdout, done.stderr


def test_kernels_are_imported_where_neither_the_package_nor_the_home_can_be_written(homeless):
    code = (
        "import os, tempfile; os.access = lambda *_: False; import cospex, numba; "
        "assert numba.config.CACHE_DIR.startswith(tempfile.gettempdir()); "
        "print(numba.config.CACHE_DIR, end='')"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and not os.access(done.stdout, os.F_OK), done.stderr
