"""Keep a dataclass of frames, arrays and plain values in one .npz file, without pickling."""

from dataclasses import fields
from pathlib import Path
from sys import intern
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cospex.files import atomic

Record = TypeVar("Record")


def save_record(record: Any, path: str | Path) -> None:
    arrays = {}
    for field in fields(record):
        value = getattr(record, field.name)
        if isinstance(value, pd.DataFrame):
            for column in value:
                if pd.api.types.is_numeric_dtype(value[column]):
                    arrays[f"{field.name}/{column}"] = value[column].to_numpy()
                else:
                    # Reasons and chromosomes repeat, and NumPy pads text to its longest item.
                    codes, words = pd.factorize(value[column])
                    joined = "\0".join(words).encode()
                    arrays[f"{field.name}/{column}"] = codes.astype(np.int32)
                    arrays[f"words:{field.name}/{column}"] = np.frombuffer(joined, np.uint8)
        else:
            arrays[field.name] = np.asarray(value)
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def load_record(kind: type[Record], path: str | Path) -> Record:
    values: dict[str, Any] = {}
    frames: dict[str, dict[str, Any]] = {}
    with np.load(path) as stored:
        for key in stored:
            if key.startswith("words:"):
                continue
            name, _, column = key.partition("/")
            value = stored[key]
            if f"words:{key}" in stored:
                # Interned, since the index holds the same ids of hundreds of datasets.
                words = list(map(intern, stored[f"words:{key}"].tobytes().decode().split("\0")))
                value = pd.Series(np.array(words, dtype=object)[value], dtype=str)
            if column:
                frames.setdefault(name, {})[column] = value
            elif value.ndim == 0:
                values[name] = value.item()
            else:
                values[name] = tuple(value.tolist()) if value.dtype.kind == "U" else value
    return kind(**values, **{name: pd.DataFrame(columns) for name, columns in frames.items()})
