"""The files that a query reads from a study, and those that it writes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.kinds import Kind
from cospex.paths import ResultPaths
from cospex.profiles.study import Study, load_study
from cospex.runtime.files import read_result, write_result
from cospex.runtime.freshness import of_earlier_run, require_whole


def open_profiles(folder: Path, paths: ResultPaths) -> tuple[Study, pd.DataFrame | None]:
    """The whole study, and its table of dropped nodes."""
    require_whole(folder, paths, [paths.study], "networks")
    text = ["layer", "id", "symbol", "reason"]
    dropped = _table(folder, paths, paths.table("profiles/dropped"), text, "networks")
    return load_study(folder / paths.study, None), dropped


def finding_table(folder: Path, paths: ResultPaths, kind: Kind) -> pd.DataFrame | None:
    """A kind's families.tsv, if the latest run has written it."""
    text, target = ["family", "genes", "exons"], "programmes" if kind.layer else "families"
    return _table(folder, paths, paths.table("families", kind), text, target)


def write_tables(
    tables: Mapping[str, pd.DataFrame], folder: str | Path, optional: Sequence[str] = ()
) -> None:
    """Only an earlier table of a query is replaced. It may end before the `optional` columns."""
    files = {Path(folder) / f"{name}.tsv": table for name, table in tables.items()}
    try:
        for path, table in files.items():
            header = "\t".join(table.columns.difference(optional, sort=False)).encode()
            if path.exists() and not path.read_bytes().startswith(header):
                raise InputError(f"{path} exists and is no query's table. Choose another folder.")
        for path, table in files.items():
            write_result(table, path)
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error}. Choose another folder.") from error


def _table(
    folder: Path, paths: ResultPaths, name: str, text: Sequence[str], target: str
) -> pd.DataFrame | None:
    if not (folder / name).is_file() or of_earlier_run(folder, paths)(name):
        return None
    require_whole(folder, paths, [name], target)
    return read_result(folder / name, text)
