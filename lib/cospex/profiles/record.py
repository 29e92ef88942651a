"""Keep a dataclass of frames, arrays and plain values in one .npz file, without pickling."""

from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cospex.runtime.arrays import MappedArrays, save_arrays

Record = TypeVar("Record")


def save_record(record: Any, path: str | Path) -> None:
    arrays = {}
    for field in fields(record):
        value = getattr(record, field.name)
        if isinstance(value, pd.DataFrame):
            for column in value:
                if pd.api.types.is_numeric_dtype(value[column]):
                    arrays[f"{field.name}/{column}"] = _narrow(value[column].to_numpy())
                else:
                    # Reasons and chromosomes repeat, and NumPy pads text to its longest item.
                    codes, words = pd.factorize(value[column])
                    joined = "\0".join(words.tolist()).encode()
                    arrays[f"{field.name}/{column}"] = _narrow(codes)
                    arrays[f"words:{field.name}/{column}"] = np.frombuffer(joined, np.uint8)
        else:
            arrays[field.name] = np.asarray(value)
    save_arrays(path, arrays)


def load_record(kind: type[Record], path: str | Path) -> Record:
    """Its arrays are mapped."""
    values: dict[str, Any] = {}
    frames: dict[str, dict[str, Any]] = {}
    stored = MappedArrays(path)
    for key, value in stored.items():
        name, _, column = key.partition("/")
        if key.startswith("words:"):
            continue
        if f"words:{key}" in stored:
            words = pd.Index(stored[f"words:{key}"].tobytes().decode().split("\0"), dtype=str)
            frames.setdefault(name, {})[column] = pd.Series(words.take(value))
        elif column:
            whole = value.dtype.kind == "u"
            frames.setdefault(name, {})[column] = value.astype(np.int64) if whole else value
        elif value.ndim == 0:
            values[name] = value.item()
        else:
            values[name] = tuple(value.tolist()) if value.dtype.kind == "U" else value
    return kind(**values, **{name: pd.DataFrame(columns) for name, columns in frames.items()})


def _narrow(column: np.ndarray) -> np.ndarray:
    """Counts and places in as few bytes as hold them."""
    if column.dtype.kind != "i" or column.min(initial=0) < 0:
        return column
    return column.astype(np.min_scalar_type(column.max(initial=0)))
