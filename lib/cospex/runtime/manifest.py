"""What cospex wrote into a folder and from which inputs, so that it removes nothing else.

Each file has a record of its own, since jobs on many machines write at once.
"""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cospex.runtime.files import atomic

KEPT = "kept"
NETWORK_MAGIC = b"COSPEXNW"
# Nobody edits these, so a change in one is damage.
_WORKING_FILES = (".net", ".npy", ".npz", ".json")

File = str | Path


@dataclass(frozen=True)
class Record:
    """A job's inputs are digests by path: `upstream` those that cospex wrote into the folder, and
    `inputs` the others. `companions` are files of the same job that no rule can list.
    `settings` are a digest of the settings and the code that a file was made with, and `stamp` is
    its size and time as it was written.

    The paths of `inputs` start at the study. All others start at the folder, which may be renamed.
    """

    name: str
    digest: str
    inputs: dict[str, str]
    upstream: dict[str, str]
    companions: list[str]
    settings: str = ""
    stamp: list[int] | None = None

    @property
    def time(self) -> int:
        return self.stamp[1] if self.stamp else 0


class Manifest:
    """Paths start at `study`. Only `record`, `clear` and `remember` write to the disk."""

    def __init__(self, folder: File, study: File = ".", name: str = ".manifest") -> None:
        self.study = Path(study).absolute()
        self.folder = Path(folder)
        self.place = self.folder / name

    def digest(self, path: File) -> str:
        """The SHA-256, or "" of a missing file. One whose status is unchanged is not read again."""
        file = self.study / path
        if not file.is_file():
            return ""
        status = file.stat()
        # A move, or a copy that keeps the old time, still changes the last two.
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        record = self.find(path) if file.suffix in _WORKING_FILES else None
        if record and record.stamp == stamp[:2]:
            return record.digest
        if self._digests.get(str(path), [])[:-1] != stamp:
            with file.open("rb") as opened:
                digest = hashlib.file_digest(opened, "sha256").hexdigest()
            self._digests[str(path)] = [*stamp, digest]
        return self._digests[str(path)][-1]

    def remember(self) -> None:
        """Save the digests of all recorded files and inputs, which keeps the next start quick."""
        paths = {
            str(path)
            for record in self._records()
            for path in (self.folder / record.name, *record.inputs)
        }
        hashed = (path for path in paths if self.digest(path) and path in self._digests)
        if known := {path: self._digests[path] for path in hashed}:
            self._save(known, self.study / self.place / "digests.json")

    def input_digests(self, inputs: Iterable[File]) -> dict[str, str]:
        """Of a job's inputs. Those that cospex wrote are not read."""
        return {
            str(path): record.digest if (record := self.find(path)) else self.digest(path)
            for path in inputs
        }

    def record(
        self,
        paths: Iterable[File],
        inputs: Mapping[str, str] | None = None,
        companions: Iterable[File] = (),
        settings: str = "",
    ) -> None:
        others = [self._name(path) for path in companions]
        given = dict(inputs or {})
        upstream = {self._name(path): given.pop(path) for path in list(given) if self.find(path)}
        for path in paths:
            digest, status = self.digest(path), (self.study / path).stat()
            stamp = [status.st_size, status.st_mtime_ns]
            record = Record(self._name(path), digest, given, upstream, others, settings, stamp)
            self._save(asdict(record), self._record_file(path))

    def find(self, path: File) -> Record | None:
        saved = _load(self._record_file(path))
        return Record(**saved) if saved else None

    def files(self) -> list[Path]:
        return sorted(self.folder / record.name for record in self._records())

    def altered(self, path: File) -> bool:
        """Is it there, and no longer as cospex wrote it?"""
        record = self.find(path)
        return record is not None and self.digest(path) not in ("", record.digest)

    def may_be_work(self, path: File) -> bool:
        """Is it there, and someone's edit or own file?"""
        if self.find(path):
            return Path(path).suffix not in _WORKING_FILES and self.altered(path)
        if not (self.study / path).is_file():
            return False
        with (self.study / path).open("rb") as file:
            return file.read(len(NETWORK_MAGIC)) != NETWORK_MAGIC

    def damage(self, path: File) -> File | None:
        """The file or its companion that is no longer as cospex wrote it, if any."""
        record = self.find(path)
        files = [path, *(self.folder / name for name in record.companions)] if record else []
        return next((file for file in files if self.altered(file) or not self.digest(file)), None)

    def lost_source(self, path: File) -> Path | None:
        """A result that it was made from, and that has since been removed or replaced."""
        record = self.find(path)
        for name, digest in record.upstream.items() if record else ():
            if not (source := self.find(self.folder / name)) or source.digest != digest:
                return self.folder / name
        return None

    def sources(self, paths: Iterable[File]) -> set[tuple[str, str]]:
        """All that `paths` were made from, at any remove, each with its digest of that time."""
        found: set[tuple[str, str]] = set()
        waiting = list(paths)
        while waiting:
            if record := self.find(waiting.pop()):
                upstream = {(str(self.folder / n), digest) for n, digest in record.upstream.items()}
                waiting += [path for path, _ in upstream - found]
                found |= upstream | record.inputs.items()
        return found

    def clear(self, paths: Iterable[File]) -> list[str]:
        """Delete what cospex wrote, move what may be someone's work, and say where that went."""
        notices = []
        for path in paths:
            file = self.study / path
            if self.may_be_work(path):
                kept = self._free_place(path)
                (self.study / kept).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, self.study / kept)
                notices.append(f"{path} may hold your own work, and was moved to {kept}.")
            elif file.is_file():
                file.unlink()
            self._record_file(path).unlink(missing_ok=True)
        return notices

    def _free_place(self, path: File) -> Path:
        day, number = time.strftime("%Y-%m-%d"), 1
        place = self.folder / KEPT / day / self._name(path)
        while (self.study / place).exists():
            number += 1
            place = self.folder / KEPT / f"{day}.{number}" / self._name(path)
        return place

    @cached_property
    def _digests(self) -> dict[str, list]:
        return _load(self.study / self.place / "digests.json") or {}

    def _name(self, path: File) -> str:
        return os.path.relpath(self.study / path, self.study / self.folder)

    def _record_file(self, path: File) -> Path:
        key = hashlib.sha256(os.fsencode(self._name(path))).hexdigest()[:24]
        return self.study / self.place / f"{key}.record"

    def _records(self) -> list[Record]:
        saved = map(_load, (self.study / self.place).glob("[!.]*.record"))
        return [Record(**fields) for fields in saved if fields]

    def _save(self, value: Any, path: Path) -> None:
        with atomic(path) as scratch:
            scratch.write_text(json.dumps(value), encoding="utf-8")


def _load(path: Path) -> Any:
    """A record that a power cut has torn counts as none."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        return json.loads(path.read_bytes())
    return None
