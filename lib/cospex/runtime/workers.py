"""Work side by side. Workers are forked, so they share what is mapped, imported and compiled."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

from threadpoolctl import threadpool_limits

_work: Callable[[Any], Any]


@contextmanager
def in_order(work: Callable[[Any], Any], items: Sequence[Any], cores: int) -> Iterator[Iterator]:
    """The result for each item. Those not taken by the end of the block are given up."""
    if min(cores, len(items)) < 2:
        yield map(work, items)
        return
    pool = ProcessPoolExecutor(min(cores, len(items)), get_context("fork"), _adopt, (work,))
    try:
        yield pool.map(_do, items)
    finally:
        # Python has no public way to stop a running worker before 3.14.
        for worker in pool._processes.values():
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # BLAS threads that wait for each other on busy cores are many times slower.
    threadpool_limits(1)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A job that is killed, as for its memory, would leave its workers waiting for ever."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(item: Any) -> Any:
    return _work(item)
