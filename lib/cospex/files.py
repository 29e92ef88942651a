"""Write result files whole or not at all, and read result tables back."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

# What a spreadsheet would run as a formula. A lone sign is a strand.
_FORMULA = re.compile(r"^(?='*[=+\-@].)")
_GUARD = re.compile(r"^'(?='*[=+\-@].)")


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only when the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".partial.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_result(table: pd.DataFrame, path: str | Path) -> None:
    """Write a tab-separated table. Text that looks like a formula gets a leading apostrophe."""
    guarded = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        guarded[column] = table[column].map(
            lambda cell: _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
        )
    with atomic(path) as scratch:
        guarded.to_csv(scratch, sep="\t", index=False, float_format="%.6g", lineterminator="\n")


def read_result(path: str | Path, text: Iterable[str]) -> pd.DataFrame:
    """Read a table of `write_result`. The `text` columns stay text, also `NA` and `01`."""
    converters = dict.fromkeys(text, lambda cell: _GUARD.sub("", cell))
    others = pd.read_csv(path, sep="\t", nrows=0).columns.difference(list(converters))
    empty = dict.fromkeys(others, [""])
    return pd.read_csv(
        path, sep="\t", converters=converters, keep_default_na=False, na_values=empty
    )


def split_list(cell: str) -> list[str]:
    """The items of a comma-joined cell."""
    return cell.split(",") if cell else []
