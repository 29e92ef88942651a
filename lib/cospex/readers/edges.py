"""Read a network as an edge list: two nodes and perhaps a weight, with a header or without."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.readers.numbers import MISSING, is_number, read_numbers
from cospex.readers.table import Table, open_table

_NODE_COLUMN = re.compile(
    r"(source|target|from|to)(_?(node|gene|id|name))?|[uv]|tf|regulator"
    r"|(node|gene|protein|vertex|id|symbol|interactor|var)_?[12ab]"
)
_WEIGHT_COLUMNS = ("weight", "weights", "combined_score", "score", "correlation", "cor", "r", "w")
_ENDINGS = re.compile(r"(\.(tsv|csv|txt|tab|edges|edgelist|el|ncol))?(\.(gz|bz2|xz|zst))?$", re.I)


def edge_list_files(paths: Iterable[str | Path]) -> dict[str, Path]:
    """The files by their networks' names. A folder stands for all its files but hidden ones."""
    files: dict[str, Path] = {}
    for place in map(Path, paths):
        listed = [place]
        if place.is_dir():
            listed = sorted(p for p in place.iterdir() if p.is_file() and p.name[0] != ".")
        if not listed or not place.exists():
            raise InputError(f"{place} is no edge list and holds none. Mend the path.")
        for path in listed:
            name = _ENDINGS.sub("", path.name)
            if not files.setdefault(name, path).samefile(path):
                raise InputError(
                    f"{files[name]} and {path} both name network `{name}`. Rename one."
                )
    return files


def read_edges(path: str | Path) -> pd.DataFrame:
    """The columns source, target and weight. A list without weights has weights of 1."""
    table = _with_header(open_table(path))
    named = [place for place, key in enumerate(table.keys) if _NODE_COLUMN.fullmatch(key)]
    # R and pandas write row numbers under an empty name.
    columns = [place for place, key in enumerate(table.keys) if key or place]
    source, target = (named if len(named) >= 2 else columns)[:2]
    rest = [place for place in columns if place not in (source, target)]
    if rest:
        weight = _weight_column(table, rest)
        numbers, labels = read_numbers(table, source, [weight], [target], unique=False)
        cells = (
            numbers.index.to_numpy(),
            labels.iloc[:, 0].to_numpy(),
            numbers.iloc[:, 0].to_numpy(),
        )
        edges = pd.DataFrame(dict(zip(("source", "target", "weight"), cells, strict=True)))
    else:
        edges = table.text().iloc[:, [source, target]].set_axis(["source", "target"], axis=1)
        edges = edges.reset_index(drop=True).assign(weight=1.0)
    if edges.empty:
        raise InputError(f"{path} has a header and no edges. Give the whole list.")
    if (lone := (edges["source"] == "") | (edges["target"] == "")).any():
        line = [line for line, _ in table.rows()][lone.argmax()]
        raise InputError(f"{path}, line {line}: an edge needs two nodes. Add one, or drop the row.")
    return edges


def _with_header(table: Table) -> Table:
    """If the first row is an edge, put column names above it."""
    if len(table.header) < 2:
        raise InputError(
            f"{table.path}, line {table.header_line}: one column only. An edge list has two nodes "
            "and a weight in each row, parted by tabs, commas or spaces."
        )
    first, second, *rest = table.header
    if first.startswith("#") or not first or all(map(_NODE_COLUMN.fullmatch, table.keys[:2])):
        return table
    if rest and not any(is_number(cell) or cell.lower() in MISSING for cell in rest):
        return table
    names = ("source", "target", *(f"column {place + 3}" for place in range(len(rest))))
    return replace(table, header=names, header_line=table.header_line - 1)


def _weight_column(table: Table, rest: list[int]) -> int:
    for key in _WEIGHT_COLUMNS:
        if key in table.keys:
            return table.column(key)
    if len(rest) > 1:
        raise InputError(
            f"{table.path}: any of {', '.join(table.header[place] for place in rest[:8])} could be "
            "the weight. Name the columns `source`, `target` and `weight` in a header."
        )
    return rest[0]
