"""Write result files whole or not at all, and read result tables back."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cospex.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

NUMBER_FORMAT = "%.6g"
# What a spreadsheet would run as a formula. A lone sign is a strand.
_FORMULA = re.compile(r"^(?='*[=+\-@].)")
# The apostrophe that `as_text` puts before one.
TEXT_MARK = re.compile(r"^'(?='*[=+\-@].)")

# By absolute path, what to do around the moment at which `atomic` replaces a file.
GUARDS: dict[Path, Callable[[], AbstractContextManager]] = {}


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only when the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial.{target.name}")
    try:
        yield scratch
        with GUARDS.get(target.absolute(), nullcontext)():
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def as_text(cell: str) -> str:
    """With a leading apostrophe, if a spreadsheet would run it."""
    return _FORMULA.sub("'", cell)


def write_result(table: "pd.DataFrame", path: str | Path) -> None:
    """Write a tab-separated table. Text that looks like a formula gets a leading apostrophe."""
    guarded = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        guarded[column] = table[column].map(_guarded)
    guarded.columns = table.columns.map(_guarded)
    with atomic(path) as scratch:
        guarded.to_csv(
            scratch, sep="\t", index=False, float_format=NUMBER_FORMAT, lineterminator="\n"
        )


def read_result(path: str | Path, text: Iterable[str]) -> "pd.DataFrame":
    """Read a table of `write_result`. The `text` columns stay text, also `NA` and `01`."""
    # Imported here, so that a job which only moves files does not wait for it.
    import pandas as pd

    converters = dict.fromkeys(text, str)
    try:
        others = pd.read_csv(path, sep="\t", nrows=0).columns.difference(list(converters))
        empty = dict.fromkeys(others, [""])
        table = pd.read_csv(
            path, sep="\t", converters=converters, keep_default_na=False, na_values=empty
        )
    except (pd.errors.EmptyDataError, pd.errors.ParserError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is damaged. Run the workflow again, which rebuilds it."
        ) from error
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = table[column].map(_unguarded)
    return table.rename(columns=_unguarded)


def _guarded(cell: Any) -> Any:
    return as_text(cell) if isinstance(cell, str) else cell


def _unguarded(cell: Any) -> Any:
    return TEXT_MARK.sub("", cell) if isinstance(cell, str) else cell


def read_checksums(path: Path) -> dict[str, str]:
    """The digests by path, from a file of `sha256sum`."""
    lines = (line.partition("  ") for line in path.read_text(encoding="utf-8").splitlines())
    return {name: digest for digest, _, name in lines}


def split_list(cell: str) -> list[str]:
    """The items of a comma-joined cell."""
    return cell.split(",") if cell else []
