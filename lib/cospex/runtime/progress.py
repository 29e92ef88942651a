"""Progress of long work, with the time left. It is told in whole lines, since jobs share a
terminal with Snakemake and each other."""

import sys
from collections.abc import Iterable
from typing import TextIO, TypeVar

Item = TypeVar("Item")

SECONDS_BETWEEN = 10
# A job's standard error is its log, so it adds the terminal here.
LISTENERS: list[TextIO] = []


def progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Such as `Networks: 12 of 38, about 00:41 left`. Short work says nothing.

    `total` is needed where the `items` have no length.
    """
    from tqdm import tqdm

    # Its watching thread would not survive a fork.
    tqdm.monitor_interval = 0
    return tqdm(
        items,
        what,
        total,
        leave=False,
        file=_Lines(),
        mininterval=SECONDS_BETWEEN,
        miniters=1,
        delay=SECONDS_BETWEEN,
        smoothing=0,
        position=0,
        bar_format="{desc}: {n} of {total}, about {remaining} left",
    )


class _Lines:
    def write(self, text: str) -> None:
        for stream in {sys.stderr, *LISTENERS} if text.strip() else ():
            print(text.strip(), file=stream, flush=True)
