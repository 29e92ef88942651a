"""The folder of `cospex score`: its tables, and its page."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from cospex.errors import InputError
from cospex.paths import ResultPaths
from cospex.report.findings import Findings
from cospex.report.page import render_page
from cospex.report.reading import Context
from cospex.report.wording import MEMBERS
from cospex.runtime.files import atomic, write_result
from cospex.runtime.manifest import Manifest


def members_met(members: pd.DataFrame) -> list[str]:
    """A sentence for each layer of replication.members.tsv."""
    distinct = (members["met"] != "").groupby([members["layer"], members["id"]]).any()
    return [
        f"{own.sum():,} of the signatures' {len(own):,} {MEMBERS[f'{layer}s']}s met."
        for layer, own in distinct.groupby("layer")
    ]


def require_own_folder(out: Path, inputs: Iterable[Path]) -> None:
    """A score's files have names that a run's have too, and a samples sheet may."""
    paths = ResultPaths(out)
    if Path(paths.study).exists():
        raise InputError(f"{out} holds a run's results. Give the score a folder of its own.")
    for file in inputs:
        if file.resolve() == Path(paths.table("traits")).resolve():
            raise InputError(f"The score would replace {file}. Give it a folder of its own.")


def write_score(findings: Findings, tables: Mapping[str, pd.DataFrame], out: Path) -> list[str]:
    """Replace an earlier score, and say which of its files were kept."""
    paths, met = ResultPaths(out), members_met(tables["replication.members"])
    page = render_page(findings, Context([], [], [], {}, met=met))
    files = {paths.table(name): table for name, table in tables.items()}
    manifest = Manifest(paths.folder, name=".manifest.score")
    try:
        notices = manifest.clear(sorted({*map(Path, [*files, paths.report]), *manifest.files()}))
        for path, table in files.items():
            write_result(table, path)
        with atomic(paths.report) as scratch:
            scratch.write_text(page + "\n", encoding="utf-8", newline="\n")
        manifest.record([*files, paths.report])
    except OSError as error:
        raise InputError(f"{out} cannot be written: {error}. Choose another folder.") from error
    return notices
