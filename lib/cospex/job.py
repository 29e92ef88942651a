"""What every workflow script shares: a log file, and errors that reach the terminal."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from cospex.errors import InputError


@contextmanager
def logged(path: str | Path) -> Iterator[None]:
    """Send logging, progress bars and prints to a rule's log."""
    with Path(path).open("w", buffering=1, encoding="utf-8") as log:
        logging.basicConfig(stream=log, format="%(asctime)s %(message)s", force=True)
        logging.getLogger("cospex").setLevel(logging.INFO)
        try:
            with redirect_stdout(log), redirect_stderr(log):
                yield
        except InputError as error:
            logging.error("%s", error)
            sys.exit(f"cospex: {error}")
