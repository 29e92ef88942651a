"""The network store: a file for each dataset and layer, written once and then only mapped.

A file holds the magic word, the format version and the number n of present nodes (16 bytes,
little-endian), their n node numbers as int32, and their n x n weights as bytes.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.files import atomic

FORMAT_VERSION = 1
_MAGIC = b"COSPEXNW"
_HEADER = struct.Struct("<8sII")


@dataclass(frozen=True)
class Network:
    """One dataset's network of one layer: its present nodes and their weights, 0 to 255."""

    nodes: NDArray[np.int32]
    weights: NDArray[np.uint8]


def write_network(path: str | Path, nodes: NDArray, rows: Iterable[NDArray[np.uint8]]) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(_HEADER.pack(_MAGIC, FORMAT_VERSION, len(nodes)))
        file.write(nodes.astype("<i4").tobytes())
        for band in rows:
            file.write(band.data)


def defect(path: str | Path) -> str | None:
    """Why a stored network cannot be used, if it cannot."""
    with Path(path).open("rb") as file:
        magic, version, size = _HEADER.unpack(file.read(_HEADER.size).rjust(_HEADER.size))
    if magic == _MAGIC and version != FORMAT_VERSION:
        return f"has format version {version}, not {FORMAT_VERSION}"
    if magic != _MAGIC or Path(path).stat().st_size != _HEADER.size + 4 * size + size * size:
        return "is cut short or damaged"
    return None


def discard_defective(folder: Path) -> list[str]:
    """Delete the networks that cannot be used, so that they are built again, and say which."""
    notices = []
    for path in sorted(folder.rglob("[!.]*.net")):
        if problem := defect(path):
            path.unlink()
            notices.append(f"{path} {problem}, and will be rebuilt.")
    return notices


def open_network(path: str | Path) -> Network:
    if problem := defect(path):
        raise InputError(f"{path} {problem}. Run the workflow again, which rebuilds it.")
    mapped = np.memmap(path, np.uint8, mode="r").view(np.ndarray)
    size = _HEADER.unpack(mapped[: _HEADER.size].tobytes())[2]
    weights_at = _HEADER.size + 4 * size
    nodes = mapped[_HEADER.size : weights_at].view("<i4").copy()
    return Network(nodes, mapped[weights_at:].reshape(size, size))
