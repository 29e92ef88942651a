"""Read the datasets sheet, and find the files that it names."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cospex.config import Config
from cospex.errors import InputError
from cospex.readers.junctions import with_sparse_parts
from cospex.readers.recount3.layout import JUNCTIONS, Recount3Study, named_study
from cospex.readers.sample_files import find_files
from cospex.readers.sample_spellings import tissue_of
from cospex.readers.sheet import Sheet, read_sheet, spelled

_SOURCES = ("transcripts", "expression", "inclusion", "junctions", "recount3")


@dataclass(frozen=True)
class Entry:
    """All that one dataset's job needs of the sheets. Empty `samples` means all of them.

    It may have no `abundance`, or no `inclusion`. Where its tables hold TCGA's `tumour` and
    `normal` samples, `tissue` says which are its own. With `of_junctions`, the files of
    `inclusion` hold junction counts.
    """

    name: str
    abundance: list[str]
    of_transcripts: bool
    inclusion: list[str] = field(default_factory=list)
    scale: str = ""
    format: str = ""
    inclusion_format: str = ""
    inclusion_samples: list[str] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)
    covariates: dict[str, dict[str, float | str]] = field(default_factory=dict)
    samples_sheet: str = ""
    group: str = ""
    quality: dict[str, dict[str, float]] = field(default_factory=dict)
    subjects: dict[str, str] = field(default_factory=dict)
    tissue: str = ""
    of_junctions: bool = False
    recount3: Recount3Study | None = None

    @property
    def files(self) -> list[str]:
        if self.recount3:
            return list(self.recount3["files"].values())
        return [*self.abundance, *self.inclusion]

    def has(self, layer: str) -> bool:
        return bool(self.abundance if layer == "genes" else self.of_transcripts or self.inclusion)

    def owns(self, sample: str) -> bool:
        return self.tissue in ("", tissue_of(sample))


def read_datasets(config: Config) -> tuple[list[Entry], list[InputError]]:
    """The sound rows, and the problems of the others."""
    sheet = read_sheet(config["datasets"], "datasets")
    if set(_SOURCES).isdisjoint(sheet.columns):
        raise InputError(
            f"{sheet.path} has no column `{'`, `'.join(_SOURCES[:-1])}` or `recount3`. Add one."
        )
    if {"dataset", "recount3"}.isdisjoint(sheet.columns):
        raise InputError(f"{sheet.path} has no column `dataset`. Add it, with each row's name.")
    entries, problems = [], []
    lines: dict[str, int] = {}
    for line, row in sheet.rows.items():
        try:
            name = row.setdefault("dataset", row.get("recount3", ""))
            check_name(sheet, line, name)
            if lines.setdefault(name, line) != line:
                raise sheet.problem(
                    line, f"duplicate dataset `{name}`, as on line {lines[name]}. Rename one"
                )
            entries.append(_entry(sheet, line, config))
        except InputError as problem:
            problems.append(problem)
    return entries, problems


def check_name(sheet: Sheet, line: int, name: str) -> None:
    if not name:
        raise sheet.problem(line, "the dataset has no name. Fill in `dataset`")
    if re.search(r"[,\t\n]", name):
        raise sheet.problem(
            line,
            f"the name `{name}` holds a comma or a line break, which part the results' lists. "
            "Rename it",
        )


def _entry(sheet: Sheet, line: int, config: Config) -> Entry:
    row = sheet.rows[line]
    if "recount3" in row:
        return _recount3_entry(sheet, line, config)
    if "inclusion" in row and "junctions" in row:
        raise sheet.problem(line, "fill in either `inclusion` or `junctions`")
    splicing = "junctions" if "junctions" in row else "inclusion"
    wants_inclusion = splicing in row and config["network"]["layers"] != "genes"
    of_junctions = wants_inclusion and splicing == "junctions"
    given = ("transcripts" in row) + ("expression" in row)
    if given == 2 or not (given or wants_inclusion):
        raise sheet.problem(line, "fill in either `transcripts` or `expression`")
    role = "transcripts" if "transcripts" in row else "expression"
    if (role == "transcripts" or of_junctions) and not (
        "annotation" in config or any("recount3" in other for other in sheet.rows.values())
    ):
        raise sheet.problem(
            line,
            f"{splicing if of_junctions else role} need a GTF or GFF3 file. Name it as "
            "`annotation` in the config, or give `cospex score` its --annotation",
        )
    format, inclusion_format = _formats(sheet, line)

    def files(column: str, format: str) -> list[str]:
        if config["example"]:  # a rule is yet to make them
            return [row[column]]
        try:
            found = find_files(Path(row[column]).expanduser(), column, format)
            return list(map(str, with_sparse_parts(found) if column == "junctions" else found))
        except InputError as error:
            raise sheet.problem(line, str(error).rstrip(".")) from error

    inclusion = files(splicing, "" if of_junctions else inclusion_format) if wants_inclusion else []
    names = row.get("inclusion_samples", "")
    return Entry(
        name=row["dataset"],
        abundance=files(role, format) if given else [],
        of_transcripts=role == "transcripts",
        inclusion=inclusion,
        scale=sheet.choice(line, "scale", row.get("scale", "")),
        format=format,
        inclusion_format=inclusion_format,
        inclusion_samples=[name.strip() for name in names.split(",") if name.strip()],
        group=row.get("group", ""),
        of_junctions=of_junctions,
    )


def _recount3_entry(sheet: Sheet, line: int, config: Config) -> Entry:
    row = sheet.rows[line]
    for column in sorted(row.keys() - {"dataset", "recount3", "group"}):
        raise sheet.problem(line, f"`recount3` gives all of a dataset. Leave `{column}` empty")
    spliced = config["network"]["layers"] != "genes"
    try:
        study = named_study(row["recount3"], config["recount3"], spliced)
    except InputError as error:
        raise sheet.problem(line, str(error).rstrip(".")) from error
    files = study["files"]
    return Entry(
        name=row["dataset"],
        abundance=[files["genes"]],
        of_transcripts=False,
        inclusion=[files[role] for role in JUNCTIONS if spliced],
        group=row.get("group", ""),
        of_junctions=spliced,
        recount3=study,
    )


def _formats(sheet: Sheet, line: int) -> tuple[str, str]:
    row = sheet.rows[line]
    format, inclusion_format = "", row.get("inclusion_format", "")
    for word in filter(None, row.get("format", "").split("+")):
        of_inclusion = spelled(word, sheet.choices["inclusion_format"])
        if of_inclusion and (format or of_inclusion != "matrix"):
            inclusion_format = word
        else:
            format = sheet.choice(line, "format", word)
    return format, sheet.choice(line, "inclusion_format", inclusion_format)
