"""The one error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A problem that the user can mend. The message names the file, the cause and the remedy."""


@contextmanager
def noting(problems: list[str]) -> Iterator[None]:
    """For a check that goes on after a problem."""
    try:
        yield
    except InputError as problem:
        problems.append(str(problem))
