"""Open the tables that are not plain text: workbooks, Parquet, AnnData and zip archives."""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from cospex.errors import InputError

BINARY_SUFFIXES = (".xlsx", ".parquet", ".h5ad")
_SYMBOL_COLUMNS = ("gene_name", "gene_symbol", "gene_symbols", "symbol", "feature_name")
_ROWS_AT_ONCE, _TITLE_ROWS = 1000, 10


def binary_rows(path: Path) -> Iterator[list[str]]:
    """The rows as a text file would hold them, so that one reader interprets every table."""
    with _reading(path) as suffix:
        if suffix == ".xlsx":
            yield from _workbook_rows(path)
        else:
            yield from _frame_rows(_anndata(path) if suffix == ".h5ad" else pd.read_parquet(path))


def binary_header(path: Path) -> list[str]:
    """The samples' names among other cells, without reading the values."""
    with _reading(path) as suffix, warnings.catch_warnings(action="ignore"):
        if suffix == ".xlsx":
            return [cell for row in islice(_workbook_rows(path), _TITLE_ROWS) for cell in row]
        if suffix == ".parquet":
            from pyarrow.parquet import read_schema

            return read_schema(path).names
        import anndata

        data = anndata.read_h5ad(path, backed="r")
        data.file.close()
        return data.obs_names.tolist()


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    try:
        yield (suffix := path.suffix.lower())
    except InputError:
        raise
    except Exception as error:  # Each library has errors of its own, with no common base.
        raise InputError(
            f"{path} cannot be read as {suffix}: {error}. Save it again, or as TSV."
        ) from error


def choose_member(path: str | Path, archive: zipfile.ZipFile, marks: Sequence[str] = ()) -> str:
    """An archive's only file apart from its notes, or else the only one named with a mark."""
    names = [name for name in archive.namelist() if not name.endswith("/")]
    files = [
        name
        for name in names
        if "__MACOSX" not in name
        and not Path(name).name.lower().startswith((".", "readme", "licen"))
    ]
    for mark in ("", *marks):
        if len(chosen := [name for name in files if mark in name]) == 1:
            return chosen[0]
    raise InputError(
        f"{path} holds {len(files)} files ({', '.join(files[:4])}), and which to read is not "
        "clear. Unpack it and name the file."
    )


def _workbook_rows(path: Path) -> Iterator[list[str]]:
    import openpyxl  # Every workflow start imports this module, and few read a workbook.

    with path.open("rb") as file:
        with warnings.catch_warnings(action="ignore"):  # about styles and validation
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        filled = []
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs state them wrongly.
            if sheet.sheet_state == "visible" and any(set(row) - {None} for row in sheet.values):
                filled.append(sheet)
        if len(filled) > 1:
            raise InputError(
                f"{path} has {len(filled)} worksheets ({', '.join(s.title for s in filled[:4])}), "
                "and which to read is not clear. Hide the others, or save the table by itself."
            )
        width = 0
        for row in filled[0].values if filled else ():
            # A workbook does not store the empty cells at the end of a row.
            width = max(width, len(row))
            yield ["" if cell is None else str(cell) for cell in row] + [""] * (width - len(row))


def _anndata(path: Path) -> pd.DataFrame:
    import anndata

    with warnings.catch_warnings(action="ignore"):  # about older layouts and repeated names
        return anndata_frame(anndata.read_h5ad(path), str(path))


def anndata_frame(data: Any, source: str) -> pd.DataFrame:
    """`X` or else the only layer, as features by samples, with any column of symbols."""
    layers = [None] if data.X is not None else list(filter(None, data.layers))
    if len(layers) != 1:
        raise InputError(
            f"{source} has no `X`, and {len(layers)} layers ({', '.join(map(str, layers))}). Put "
            "the values to use in `X`."
        )
    values = data.to_df(layers[0]).T.rename_axis(index="id")
    for column in data.var.columns.intersection(_SYMBOL_COLUMNS)[:1]:
        values.insert(0, "gene_name", data.var[column].to_numpy())
    return values


def _frame_rows(frame: pd.DataFrame) -> Iterator[list[str]]:
    if frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(
            names=None if any(frame.index.names) else "", allow_duplicates=True
        )
    yield list(map(str, frame.columns))
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        for row in (
            frame.iloc[start : start + _ROWS_AT_ONCE].astype(object).fillna("").to_numpy().tolist()
        ):
            yield list(map(str, row))
