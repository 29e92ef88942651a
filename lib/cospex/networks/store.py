"""The network store, written once and then mapped.

Each dataset and layer has a file of its `OwnNetwork`: a header, and the arrays of `_shapes`. Each
layer has a small listing of those files, with what depends on the study: their scales.
"""

import os
import struct
from collections.abc import Mapping, Sequence
from math import prod
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from cospex.errors import InputError
from cospex.networks.build import Network, OwnNetwork, StudyFactors, layer_names
from cospex.networks.weights import Moments
from cospex.paths import ResultPaths, file_key
from cospex.profiles.study import Study
from cospex.runtime.arrays import MappedArrays, mapped, save_arrays
from cospex.runtime.files import atomic
from cospex.runtime.manifest import NETWORK_MAGIC, Manifest

FORMAT_VERSION = 4
# The magic word and the version; four sizes; signed.
_HEADER = struct.Struct("<8sI4II")
_REMEDY = "Run the workflow again, which rebuilds it."

Scales = Mapping[int, tuple[Moments, float]]


def write_network(path: str | Path, network: OwnNetwork) -> None:
    arrays = network.adjusted, network.whitened, network.neighbours, network.twins
    sizes = len(network.twins), *(array.shape[1] for array in arrays[:3])
    with atomic(path) as scratch, scratch.open("wb") as file:
        file.write(_HEADER.pack(NETWORK_MAGIC, FORMAT_VERSION, *sizes, network.signed))
        for array, (kind, _) in zip(arrays, _shapes(*sizes), strict=True):
            file.write(np.asarray(array, kind).tobytes())


def open_network(path: str | Path) -> OwnNetwork:
    with Path(path).open("rb") as file:
        magic, version, *sizes, signed = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
    length = _HEADER.size + sum(kind.itemsize * prod(shape) for kind, shape in _shapes(*sizes))
    if (magic, version, length) != (NETWORK_MAGIC, FORMAT_VERSION, Path(path).stat().st_size):
        raise InputError(f"{path} is cut short, damaged or of another version. {_REMEDY}")
    content, arrays, offset = mapped(path), [], _HEADER.size
    for kind, shape in _shapes(*sizes):
        arrays.append(np.frombuffer(content, kind, prod(shape), offset).reshape(shape))
        offset += arrays[-1].nbytes
    return OwnNetwork(bool(signed), *arrays)


def write_listing(paths: ResultPaths, layer: str, networks: Mapping[str, Scales]) -> None:
    """`networks` has each dataset's scales under its file, in the study's order."""
    path = Path(paths.listing.format(layer=layer))
    folder, manifest = path.parent, Manifest(paths.folder)
    scales = [
        (dataset, size, moments.mean, moments.deviation, dimension)
        for dataset, own in enumerate(networks.values())
        for size, (moments, dimension) in own.items()
    ]
    listing = {
        "layer": layer,
        "study": os.path.relpath(paths.study, folder),
        "checksum": MappedArrays(paths.study).checksum,
        "files": [os.path.relpath(file, folder) for file in networks],
        # So that the listing changes whenever a network does.
        "digests": [manifest.digest(file) for file in networks],
        "scales": scales,
    }
    save_arrays(path, listing)


def open_networks(listings: Mapping[str, Sequence[str | Path]], study: Study) -> StudyFactors:
    """Of a whole study, from each layer's listing, in a list of one as a rule's input has it."""
    return {layer: _listed(Path(path), study) for layer, (path,) in listings.items()}


def stored_networks(folder: Path, paths: ResultPaths, study: Study) -> StudyFactors | None:
    """Those of a study folder, unless any is missing, damaged, or made of other profiles."""
    manifest = Manifest(paths.folder, folder)
    names = {layer: paths.listing.format(layer=layer) for layer in layer_names(study.nodes)}
    files = (paths.network.format(key=file_key(n), layer=k) for n in study.names for k in names)
    if any(map(manifest.altered, [*names.values(), *files])):
        return None
    try:
        return open_networks({layer: [folder / name] for layer, name in names.items()}, study)
    except (InputError, FileNotFoundError, BadZipFile):
        return None


def _listed(path: Path, study: Study) -> list[Network]:
    listing = MappedArrays(path)
    study_file = os.path.normpath(path.parent / listing["study"].item())
    if MappedArrays(study_file).checksum != listing["checksum"]:
        raise InputError(f"{path} is of other profiles than {study_file}. {_REMEDY}")
    networks = [
        Network(open_network(path.parent / file), dataset, listing["layer"].item())
        for file, dataset in zip(listing["files"].tolist(), study.datasets, strict=True)
    ]
    for dataset, size, mean, deviation, dimension in listing["scales"].tolist():
        networks[int(dataset)].scales[int(size)] = Moments(mean, deviation), dimension
    return networks


def _shapes(
    nodes: int, samples: int, coordinates: int, neighbours: int
) -> list[tuple[np.dtype, tuple[int, ...]]]:
    return [
        (np.dtype("<f8"), (nodes, samples)),
        (np.dtype("<f4"), (nodes, coordinates)),
        (np.dtype("<i4"), (nodes, neighbours)),
        (np.dtype("<i4"), (nodes,)),
    ]
