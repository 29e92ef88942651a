"""The network store: a file of factors for each dataset and layer, written once and then mapped.

A header gives the sizes and the scalars. The arrays follow it in the order of `_shapes`.
"""

import struct
from collections.abc import Iterable, Mapping
from math import prod
from pathlib import Path

import numpy as np

from cospex.errors import InputError
from cospex.files import atomic
from cospex.manifest import NETWORK_MAGIC
from cospex.networks.build import StudyFactors
from cospex.networks.factors import Factors
from cospex.networks.weights import Moments, Values

FORMAT_VERSION = 2
# The magic word and the version; four sizes; signed, fitted terms; mean, deviation, dimension.
_HEADER = struct.Struct("<8sI4I2I4x3d")


def write_network(path: str | Path, network: Factors) -> None:
    values, moments = network.values, network.moments
    sizes = *values.matrix.shape, network.whitened.shape[1], network.neighbours.shape[1]
    scalars = values.fitted_terms, moments.mean, moments.deviation, network.dimension
    arrays = values.matrix, network.whitened, network.neighbours, network.nodes, values.hosts
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(_HEADER.pack(NETWORK_MAGIC, FORMAT_VERSION, *sizes, network.signed, *scalars))
        for array, (kind, _) in zip(arrays, _shapes(*sizes), strict=True):
            file.write(np.asarray(array, kind).tobytes())


def defect(path: str | Path) -> str | None:
    """Why a stored network cannot be used, if it cannot."""
    size = Path(path).stat().st_size
    with Path(path).open("rb") as file:
        magic, version, *fields = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
    if magic == NETWORK_MAGIC and size >= _HEADER.size and version != FORMAT_VERSION:
        return f"has format version {version}, not {FORMAT_VERSION}"
    length = sum(kind.itemsize * prod(shape) for kind, shape in _shapes(*fields[:4]))
    if magic != NETWORK_MAGIC or size != _HEADER.size + length:
        return "is cut short or damaged"
    return None


def open_network(path: str | Path) -> Factors:
    if problem := defect(path):
        raise InputError(f"{path} {problem}. Run the workflow again, which rebuilds it.")
    mapped = np.memmap(path, np.uint8, mode="r")
    *sizes, signed, fitted_terms, mean, deviation, dimension = _HEADER.unpack_from(mapped.data)[2:]
    arrays, offset = [], _HEADER.size
    for kind, shape in _shapes(*sizes):
        arrays.append(np.frombuffer(mapped, kind, prod(shape), offset).reshape(shape))
        offset += arrays[-1].nbytes
    matrix, whitened, neighbours, nodes, hosts = arrays
    values, moments = Values(matrix, hosts, fitted_terms), Moments(mean, deviation)
    return Factors(nodes, bool(signed), values, moments, whitened, dimension, neighbours)


def open_networks(paths: Mapping[str, Iterable[str | Path]]) -> StudyFactors:
    """From each layer's files."""
    return {layer: [open_network(path) for path in own] for layer, own in paths.items()}


def _shapes(
    nodes: int, samples: int, coordinates: int, neighbours: int
) -> list[tuple[np.dtype, tuple[int, ...]]]:
    return [
        (np.dtype("<f8"), (nodes, samples)),
        (np.dtype("<f4"), (nodes, coordinates)),
        (np.dtype("<i4"), (nodes, neighbours)),
        (np.dtype("<i4"), (nodes,)),
        (np.dtype("<i4"), (nodes,)),
    ]
