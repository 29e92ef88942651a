"""Named arrays in one .npz file, aligned so that a reader maps them and copies nothing."""

import hashlib
import mmap
import resource
import struct
from collections.abc import Iterator, Mapping
from math import prod
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cospex.runtime.files import atomic

_ALIGNMENT = 64
# A member's header ends with the lengths of its name and of its extra fields.
_MEMBER = struct.Struct("<26x2H")
# The extra field with which Android's tools align a zip file, and the length of zip64's.
_PADDING, _ZIP64 = 0xD935, 20


def save_arrays(path: str | Path, arrays: Mapping[str, Any]) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file, ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = ZipInfo(f"{name}.npy")
            used = file.tell() + _MEMBER.size + len(member.filename.encode()) + 4 + _ZIP64
            gap = -used % _ALIGNMENT
            member.extra = struct.pack("<2H", _PADDING, gap) + bytes(gap)
            with archive.open(member, "w", force_zip64=True) as stream:
                npy.write_array(stream, np.asarray(array, order="C"), allow_pickle=False)


def mapped(path: str | Path) -> mmap.mmap:
    """A file's bytes. A change to them stays in this process."""
    with Path(path).open("rb") as file:
        # Each map keeps a file open, and a study may have thousands.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 2 * file.fileno() > allowed >= 0:
            wanted = 2 * allowed if most < 0 else min(2 * allowed, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)


class MappedArrays(Mapping[str, NDArray]):
    """Of any uncompressed .npz file. Only those of `save_arrays` are sure to be aligned."""

    def __init__(self, path: str | Path) -> None:
        with ZipFile(path) as archive:
            self._members = {m.filename.removesuffix(".npy"): m for m in archive.infolist()}
        self._bytes = mapped(path)

    @property
    def checksum(self) -> str:
        """Of the content, from the sums that the archive holds."""
        sums = [(name, member.CRC) for name, member in self._members.items()]
        return hashlib.sha256(repr(sums).encode()).hexdigest()[:16]

    def __getitem__(self, name: str) -> NDArray:
        start = self._members[name].header_offset
        self._bytes.seek(start + _MEMBER.size + sum(_MEMBER.unpack_from(self._bytes, start)))
        npy.read_magic(self._bytes)
        shape, by_column, kind = npy.read_array_header_1_0(self._bytes)
        array = np.frombuffer(self._bytes, kind, prod(shape), self._bytes.tell())
        return np.require(array.reshape(shape, order="F" if by_column else "C"), None, "A")

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)
