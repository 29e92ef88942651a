"""What jobs say: their logs, their notes for the terminal, and errors without a traceback."""

import logging
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from cospex.config.addresses import without_credentials
from cospex.errors import InputError
from cospex.paths import ResultPaths
from cospex.runtime.machine import address_advice, explain

_MARK = "cospex: "
NOTE = "Note from cospex: "


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with one message, and no traceback, on a problem that the user can mend."""
    try:
        yield
    except InputError as error:
        sys.exit(without_credentials(f"{_MARK}{error}"))
    except BrokenExecutor:
        sys.exit(f"{_MARK}a worker was killed, probably for lack of memory. Use fewer --cores.")
    except Exception as error:
        if not (cause := explain(error)):
            raise
        sys.exit(f"{_MARK}{cause}")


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


def tell(notices: Iterable[str]) -> None:
    """On the terminal and in the job's log, from where the run's last words repeat them."""
    for notice in notices:
        for stream in {sys.stderr, sys.__stderr__}:
            print(f"{NOTE}{notice}", file=stream)


def failures(logs: str | Path, since: float) -> list[str]:
    """The messages that jobs ended with. A cluster's jobs have no terminal of their own."""
    endings = [text.partition(f"\n{_MARK}")[2] for text in _recent_logs(logs, since)]
    if not any(endings) and (advice := address_advice()):
        # A library that runs out of address space may abort, and leave Python no last word.
        endings = [f"the job may have run out of memory. {advice}"]
    return [_MARK + ending.strip() for ending in dict.fromkeys(endings) if ending]


def notes(logs: str | Path, since: float) -> list[str]:
    """What jobs had to `tell`."""
    lines = (line for text in _recent_logs(logs, since) for line in text.splitlines())
    return [line for line in lines if line.startswith(NOTE)]


def _recent_logs(logs: str | Path, since: float) -> list[str]:
    recent = [path for path in sorted(Path(logs).rglob("*.log")) if path.stat().st_mtime >= since]
    return [path.read_text("utf-8", "replace") for path in recent]


def closing_words(paths: ResultPaths) -> str:
    """Where to look after a run. A report from before the tables is not worth naming."""
    report, families = Path(paths.report).resolve(), Path(paths.table("families"))
    written = report.is_file() and families.is_file()
    if written and report.stat().st_mtime >= families.stat().st_mtime:
        return f"The report is {report}"
    return f"The results are in {report.parent}"
