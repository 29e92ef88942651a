"""Tell Snakemake which results to make again, without changing the disk while it plans.

A job whose files cannot stay gets a receipt as one more input. The rule `make_room` clears those
files and writes the receipt, so the job runs after it. Each time needs a receipt of a new number.
The last one stays an input, or Snakemake would see a change and run the job once more.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cospex.paths import DOWNLOADS, EXAMPLE_FOLDER, ResultPaths, file_key
from cospex.runtime.manifest import Manifest


@dataclass(frozen=True)
class Chore:
    reason: str
    files: list[str]


class Upkeep:
    """Of the study in the working directory. `chores` are by their receipts."""

    def __init__(self, paths: ResultPaths) -> None:
        self.paths = paths
        self.chores: dict[str, Chore] = {}
        self._own = Manifest(paths.folder)
        # All of a study's results folders share these.
        self._shared = [Manifest(DOWNLOADS), Manifest(EXAMPLE_FOLDER)]
        self._receipts: dict[str, list[str]] = {}

    def manifest(self, path: str) -> Manifest:
        return next((m for m in self._shared if Path(path).is_relative_to(m.folder)), self._own)

    def before_job(self, outputs: Sequence[str], forgotten: bool = False) -> list[str]:
        """The receipt that a job waits for, if any.

        Where Snakemake has `forgotten` a job, it would miss any change of settings.
        """
        job = file_key(outputs[0])
        if job not in self._receipts:
            faults = filter(None, map(self.manifest(outputs[0]).fault, outputs))
            reason = next(faults, None)
            if not reason and forgotten and Path(outputs[0]).is_file():
                reason = f"the settings of {outputs[0]} are not known"
            self._receipts[job] = self._receipt(job, reason, list(outputs))
        return self._receipts[job]

    def last_receipt(self, outputs: Sequence[str]) -> list[str]:
        """For a cluster's job, which plans itself again and must ask for nothing new."""
        return self._receipt(file_key(outputs[0]), None, list(outputs))

    def before_target(self, wanted: Callable[[str], bool]) -> list[str]:
        """The receipt for the removal of the files that are not `wanted` any more, if any."""
        if "unwanted" not in self._receipts:
            files = [path for path in map(str, self._own.files()) if not wanted(path)]
            reason = f"the config no longer asks for {', '.join(files)}"
            self._receipts["unwanted"] = self._receipt("unwanted", reason, files) if files else []
        return self._receipts["unwanted"]

    def make_room(self, files: Sequence[str], receipt: str) -> list[str]:
        """Clear the files, and say which of them were kept."""
        notices = [notice for path in files for notice in self.manifest(path).clear([path])]
        for parent in {Path(path).parent for path in files}:
            if parent.parent == Path(self.paths.queries):
                with suppress(OSError):  # It holds something else.
                    parent.rmdir()
        for earlier in Path(receipt).parent.iterdir():
            earlier.unlink()
        Path(receipt).write_text("".join(f"{path}\n" for path in files), encoding="utf-8")
        return notices

    def remember(self) -> None:
        # Only speed depends on it, so a disk that is full or read-only is no error.
        with suppress(OSError):
            for manifest in (self._own, *self._shared):
                manifest.remember()

    def _receipt(self, job: str, reason: str | None, files: list[str]) -> list[str]:
        folder = Path(self.paths.receipt.format(job=job, number=0)).parent
        number = max((int(path.name) for path in folder.glob("[0-9]*")), default=0) + bool(reason)
        if not number:
            return []
        receipt = self.paths.receipt.format(job=job, number=number)
        self.chores[receipt] = Chore(reason or "the workflow has changed", files)
        return [receipt]
