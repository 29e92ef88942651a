"""What Snakemake cannot know: the content of users' files, and whether a result is as written."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from cospex.paths import DOWNLOADS, EXAMPLE_FOLDER, ResultPaths, file_key, source_hash
from cospex.runtime.files import atomic
from cospex.runtime.logs import NOTE, tell
from cospex.runtime.manifest import Manifest

SCRATCH = Path(".snakemake/cospex")


class Guard:
    """Of the study in the working directory."""

    def __init__(self, paths: ResultPaths) -> None:
        self.paths, self._own, self._sources = paths, Manifest(paths.folder), source_hash()
        # All of a study's results folders share these.
        self._shared = [Manifest(DOWNLOADS), Manifest(EXAMPLE_FOLDER)]

    def manifest(self, path: str) -> Manifest:
        return next((m for m in self._shared if Path(path).is_relative_to(m.folder)), self._own)

    def content(self, files: Iterable[str]) -> str:
        """A parameter that changes with these files, and with the package."""
        digests = [self._sources, *map(self._own.digest, files)]
        return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16]

    def last_damage(self, outputs: Sequence[str]) -> str:
        """A parameter that changes when a job's outputs are damaged, and stays once they are
        mended, or the job would run yet again."""
        manifest, note = self.manifest(outputs[0]), SCRATCH / file_key(outputs[0])
        for path in outputs:
            file = manifest.damage(path) or (path if manifest.may_be_work(path) else None)
            # Snakemake would not miss an earlier job's files, which that one's failure has cost.
            if file := file or (manifest.lost_source(path) if path == outputs[0] else None):
                seen = (
                    record.time if (record := manifest.find(path)) else Path(path).stat().st_ctime
                )
                with atomic(note) as scratch:
                    scratch.write_text(f"{file} is damaged, edited or gone ({seen})", "utf-8")
                break
        return note.read_text("utf-8") if note.exists() else ""

    def clear(self, files: Iterable[str]) -> None:
        """Before Snakemake deletes these. The run's last words repeat what was kept."""
        for path in files:
            for notice in self.manifest(path).clear([path]):
                with atomic(f"{self.paths.logs}/kept/{file_key(path)}.log") as log:
                    log.write_text(f"{NOTE}{notice}\n", encoding="utf-8")
                tell([notice])

    def tidy(self, wanted: Callable[[str], bool]) -> None:
        """Remove the results that the config no longer asks for."""
        self.clear(path for path in map(str, self._own.files()) if not wanted(path))
        for folder in Path(self.paths.queries).glob("*/"):
            with suppress(OSError):  # It holds something.
                folder.rmdir()

    def remember(self) -> None:
        # Only speed depends on it, so a disk that is full or read-only is no error.
        with suppress(OSError):
            for manifest in (self._own, *self._shared):
                manifest.remember()
