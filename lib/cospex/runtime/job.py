"""What the workflow and its scripts share: logs, records, and errors for the terminal."""

import gc
import hashlib
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from cospex.config.addresses import without_credentials
from cospex.errors import InputError
from cospex.paths import RESULTS, ResultPaths, file_key
from cospex.runtime.files import GUARDS, atomic
from cospex.runtime.locks import announce_life
from cospex.runtime.machine import address_advice, explain
from cospex.runtime.manifest import Manifest
from cospex.runtime.progress import LISTENERS
from cospex.runtime.upkeep import Upkeep

_MARK = "cospex: "
_NOTE = "Note from cospex: "


@dataclass(frozen=True)
class Job:
    """A script adds to `companions` the files that it wrote beside its rule's outputs.

    `sources` is the hash of the code that makes them.
    """

    paths: ResultPaths
    manifest: Manifest
    cores: int = 1
    sources: str = ""
    companions: list[str] = field(default_factory=list)

    @contextmanager
    def piece(self, path: str, inputs: Iterable[str], settings: Any) -> Iterator[bool]:
        """Whether the block must write a file that outlasts the job's reruns, as Snakemake's own
        outputs do not. It must unless the file is whole, and of these inputs and settings."""
        digests = self.manifest.input_digests(inputs)
        stamp = self.made_with(settings)
        due = not self.manifest.is_current(path, digests, stamp)
        if due:
            tell(self.manifest.clear([path]))
        yield due
        if due:
            self.manifest.record([path], digests, settings=stamp)

    def made_with(self, settings: Any) -> str:
        text = json.dumps([settings, self.sources], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with one message, and no traceback, on a problem that the user can mend."""
    try:
        yield
    except InputError as error:
        sys.exit(without_credentials(f"{_MARK}{error}"))
    except BrokenExecutor:
        sys.exit(f"{_MARK}a worker was killed, probably for lack of memory. Use fewer --cores.")
    except Exception as error:
        if not (cause := explain(error)):
            raise
        sys.exit(f"{_MARK}{cause}")


@contextmanager
def logged(path: str | Path) -> Iterator[None]:
    """Send logging, progress bars and prints to a rule's log."""
    with plain_errors(), Path(path).open("w", buffering=1, encoding="utf-8") as log:
        logging.basicConfig(stream=log, format="%(asctime)s %(message)s", force=True)
        logging.getLogger("cospex").setLevel(logging.INFO)
        try:
            with plain_errors(), redirect_stdout(log), redirect_stderr(log):
                yield
        except SystemExit as stop:
            print(f"\n{stop.code}", file=log)
            raise


@contextmanager
def logging_to(path: str) -> Iterator[None]:
    """Keep a piece's messages in a log of its own too, which lasts as long as the piece."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    handler = logging.FileHandler(path, "w", "utf-8")
    logging.getLogger("cospex").addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger("cospex").removeHandler(handler)
        handler.close()


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    """Run a script's block with its log, and record what it wrote from which inputs."""
    paths = _paths(snakemake)
    # A job's cores go to its workers. The variable is for a BLAS that is yet to be loaded.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)
    # What is imported lives to the end. Collecting it costs time, and workers their shared pages.
    gc.freeze()
    gc.set_threshold(50_000)
    with logged(snakemake.log[0]):
        announce_life()
        LISTENERS.extend(filter(None, [sys.__stderr__]))
        manifest = Upkeep(paths).manifest(snakemake.output[0])
        job = Job(paths, manifest, snakemake.threads, snakemake.params.get("sources", ""))
        receipts = snakemake.input.get("receipt", [])
        # Taken first, so that an input which changes meanwhile counts as changed.
        inputs = manifest.input_digests(path for path in snakemake.input if path not in receipts)
        for path in filter(manifest.may_be_work, filter(manifest.find, inputs)):
            raise InputError(f"{path} was edited during the run. Run again, which keeps the edit.")
        settings = job.made_with(snakemake.params.get("settings"))
        record = partial(manifest.record, inputs=inputs, settings=settings)

        @contextmanager
        def replacing(path: str) -> Iterator[None]:
            """Keep what was saved there meanwhile, and tell a later edit from the job's work."""
            tell(manifest.clear([path]))
            yield
            record([path])

        tell(manifest.clear(snakemake.output))
        GUARDS.update({Path(p).absolute(): partial(replacing, p) for p in snakemake.output})
        yield job
        record(filterfalse(manifest.altered, snakemake.output), companions=job.companions)
    gc.freeze()


def keep_edits(paths: ResultPaths, outputs: Iterable[str]) -> None:
    """For the workflow, just before Snakemake deletes a job's outputs."""
    upkeep = Upkeep(paths)
    for path in outputs:
        if (manifest := upkeep.manifest(path)).may_be_work(path):
            (notice,) = manifest.clear([path])
            # The run's last words repeat it from there.
            with atomic(f"{paths.logs}/kept/{file_key(path)}.log") as log:
                log.write_text(f"{_NOTE}{notice}\n", encoding="utf-8")
            tell([notice])


def make_room(snakemake: Any) -> None:
    with logged(snakemake.log[0]):
        announce_life()
        upkeep = Upkeep(_paths(snakemake))
        tell(upkeep.make_room(snakemake.params.files, snakemake.output[0]))


def tell(notices: Iterable[str]) -> None:
    """On the terminal and in the job's log, from where the run's last words repeat them."""
    for notice in notices:
        for stream in {sys.stderr, sys.__stderr__}:
            print(f"{_NOTE}{notice}", file=stream)


def _paths(snakemake: Any) -> ResultPaths:
    return ResultPaths(snakemake.config.get("results") or RESULTS)


def failures(logs: str | Path, since: float) -> list[str]:
    """The messages that jobs ended with. A cluster's jobs have no terminal of their own."""
    endings = [text.partition(f"\n{_MARK}")[2] for text in _recent_logs(logs, since)]
    if not any(endings) and (advice := address_advice()):
        # A library that runs out of address space may abort, and leave Python no last word.
        endings = [f"the job may have run out of memory. {advice}"]
    return [_MARK + ending.strip() for ending in dict.fromkeys(endings) if ending]


def notes(logs: str | Path, since: float) -> list[str]:
    """What jobs had to `tell`."""
    lines = (line for text in _recent_logs(logs, since) for line in text.splitlines())
    return [line for line in lines if line.startswith(_NOTE)]


def _recent_logs(logs: str | Path, since: float) -> list[str]:
    recent = [path for path in sorted(Path(logs).rglob("*.log")) if path.stat().st_mtime >= since]
    return [path.read_text("utf-8", "replace") for path in recent]


def closing_words(paths: ResultPaths) -> str:
    """Where to look after a run. A report from before the tables is not worth naming."""
    report, families = Path(paths.report).resolve(), Path(paths.table("families"))
    written = report.is_file() and families.is_file()
    if written and report.stat().st_mtime >= families.stat().st_mtime:
        return f"The report is {report}"
    return f"The results are in {report.parent}"
