"""What the workflow and its scripts share: log files, and errors that reach the terminal."""

import errno
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from cospex.errors import InputError
from cospex.paths import REPORT_FILE

_MARK = "cospex: "


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with one message, and no traceback, on a problem that the user can mend."""
    try:
        yield
    except InputError as error:
        sys.exit(f"{_MARK}{error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(f"{_MARK}the disk of {Path.cwd()} is full. Free some space and run again.")


@contextmanager
def logged(path: str | Path) -> Iterator[None]:
    """Send logging, progress bars and prints to a rule's log."""
    with plain_errors(), Path(path).open("w", buffering=1, encoding="utf-8") as log:
        logging.basicConfig(stream=log, format="%(asctime)s %(message)s", force=True)
        logging.getLogger("cospex").setLevel(logging.INFO)
        try:
            with plain_errors(), redirect_stdout(log), redirect_stderr(log):
                yield
        except SystemExit as stop:
            print(f"\n{stop.code}", file=log)
            raise


def failures(logs: str | Path, since: float) -> list[str]:
    """The messages that jobs ended with. A cluster's jobs have no terminal of their own."""
    recent = [path for path in sorted(Path(logs).rglob("*.log")) if path.stat().st_mtime >= since]
    endings = [path.read_text("utf-8", "replace").partition(f"\n{_MARK}")[2] for path in recent]
    return [_MARK + ending.strip() for ending in dict.fromkeys(endings) if ending]


def closing_words() -> str:
    """Where to look after a run. A report from before the tables is not worth naming."""
    report, families = Path(REPORT_FILE).resolve(), Path("results/families.tsv")
    written = report.is_file() and families.is_file()
    if written and report.stat().st_mtime >= families.stat().st_mtime:
        return f"The report is {report}"
    return f"The results are in {report.parent}"
