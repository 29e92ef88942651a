"""What a study's config and sheets ask for, known before any table's values are read."""

from dataclasses import dataclass
from pathlib import Path

from cospex.config import Config
from cospex.config.addresses import is_address, local_path
from cospex.errors import InputError
from cospex.paths import RECOUNT3_LINKS
from cospex.profiles.checks.limits import check_count
from cospex.profiles.normal_tissue import barcodes_in_files, with_normals_apart
from cospex.readers.datasets_sheet import Entry, read_datasets
from cospex.readers.recount3.layout import Mirror, Recount3Study
from cospex.readers.samples_sheet import apply_samples
from cospex.readers.table import missing_file


@dataclass(frozen=True)
class Inputs:
    """`entries` are the sound datasets, sorted by name. A file that is not used is ""."""

    entries: list[Entry]
    layers: tuple[str, ...]
    annotation: str
    exons: str
    sheets: list[str]
    problems: list[InputError]
    gene_ids: str = ""

    @property
    def files(self) -> list[str]:
        tables = [file for entry in self.entries for file in entry.files]
        return sorted({*self.sheets, self.annotation, self.exons, self.gene_ids, *tables} - {""})

    @property
    def recount3(self) -> dict[str, Recount3Study]:
        """By dataset. The parts of a study that the samples sheet splits have the same."""
        return {entry.name: entry.recount3 for entry in self.entries if entry.recount3}

    @property
    def recount3_by_accession(self) -> dict[str, Recount3Study]:
        return {study["accession"]: study for study in self.recount3.values()}


def survey_inputs(config: Config, by_tissue: bool = True) -> Inputs:
    """Collect every problem that the sheets show. Paths start at the working directory.
    `by_tissue` makes normal samples among tumours a dataset of their own."""
    sheets = {key: _path(config, key) for key in ("datasets", "samples") if key in config}
    entries, problems = read_datasets(config | sheets)
    if "samples" in sheets and not problems:
        try:
            entries = apply_samples(entries, sheets["samples"])
        except InputError as problem:
            problems.append(problem)
    if "samples" in sheets and problems:
        entries = []  # which samples they hold is not known
    entries.sort(key=lambda entry: entry.name)
    check_count("datasets", len(entries), sheets["datasets"])
    wanted = config["network"]["layers"]
    layers = _layers(entries, wanted)
    problems += _lacking(entries, wanted, sheets["datasets"])
    problems += _listed_twice(entries, sheets["datasets"])
    if by_tissue and not config["example"]:
        entries = with_normals_apart(entries, barcodes_in_files, layers)
    annotation = _path(config, "annotation")
    exons = _path(config, "exons") if any(entry.inclusion for entry in entries) else ""
    mirrored = [file for entry in entries if entry.recount3 for file in entry.files]
    if mirrored and not annotation:
        mirror = Mirror.of(config["recount3"])
        annotation = mirror.path(mirror.annotation["exons"])
    if not config["example"]:
        problems += [
            missing_file(file)
            for file in dict.fromkeys([annotation, exons, *mirrored])
            if file and not (Path(file).is_file() or Path(file).is_relative_to(RECOUNT3_LINKS))
        ]
    problems += [
        InputError(f"{file}: Snakemake takes braces in a path for a wildcard. Rename the file.")
        for file in (annotation, exons, *(file for entry in entries for file in entry.files))
        if "{" in file or "}" in file
    ]
    gene_ids = config["references"].get("gene_ids", "")
    if gene_ids and not (config["example"] or is_address(gene_ids) or Path(gene_ids).is_file()):
        problems.append(missing_file(gene_ids))
    return Inputs(
        entries, layers, annotation, exons, list(sheets.values()), problems, local_path(gene_ids)
    )


def require_inputs(config: Config, by_tissue: bool = True) -> Inputs:
    inputs = survey_inputs(config, by_tissue)
    if inputs.problems:
        raise InputError("\n".join(map(str, inputs.problems)))
    return inputs


def _layers(entries: list[Entry], wanted: str) -> tuple[str, ...]:
    if wanted != "both":
        return (wanted,)
    layers = tuple(layer for layer in ("genes", "exons") if any(e.has(layer) for e in entries))
    return layers or ("genes",)


def _lacking(entries: list[Entry], wanted: str, sheet: str) -> list[InputError]:
    column = {"genes": "expression", "exons": "inclusion"}.get(wanted)
    return [
        InputError(
            f"{sheet}: `{entry.name}` has no `{column}`, which network.layers asks for. Add it, "
            "remove the row, or set network.layers to `both`."
        )
        for entry in entries
        if column and not entry.has(wanted)
    ]


def _path(config: Config, key: str) -> str:
    return str(Path(config[key]).expanduser()) if config.get(key) else ""


def _listed_twice(entries: list[Entry], sheet: str) -> list[InputError]:
    """Datasets may share a file only where the samples sheet, or `inclusion`, tells them apart."""
    problems = []
    users: dict[Path, list[Entry]] = {}
    for entry in entries:
        for file in entry.inclusion or entry.abundance:
            earlier = users.setdefault(Path(file).resolve(), [])
            other = next((other for other in earlier if _overlap(entry, other)), None)
            earlier.append(entry)
            if other:
                shown = entry.recount3["accession"] if entry.recount3 else file
                problems.append(
                    InputError(
                        f"{sheet}: {shown} is listed twice, for `{other.name}` and `{entry.name}`, "
                        "so its modules would seem to recur. Remove a row, or share the samples "
                        "out in a samples sheet."
                    )
                )
                break
    return problems


def _overlap(one: Entry, other: Entry) -> bool:
    if not (one.samples or other.samples):
        return True
    if one.samples and other.samples:
        return not set(one.samples).isdisjoint(other.samples)
    return not {*one.samples, *other.samples} <= {*one.excluded, *other.excluded}
