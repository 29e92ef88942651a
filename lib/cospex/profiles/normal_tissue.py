"""Part normal tissue from the tumours that it came with, or their difference would be the data."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cospex.errors import InputError
from cospex.profiles.presence import MIN_SAMPLES
from cospex.readers.containers import BINARY_SUFFIXES, binary_header
from cospex.readers.datasets_sheet import Entry
from cospex.readers.sample_files import sample_names
from cospex.readers.sample_spellings import is_barcode, pair_names, tissue_of
from cospex.readers.table import open_table, open_text

SUFFIX = "_normal"
_HEAD_CHARACTERS = 20_000

# From a dataset to the names in its tables of abundance and of inclusion.
Names = Callable[[Entry], Sequence[Sequence[str]]]


def with_normals_apart(entries: list[Entry], names: Names, layers: Collection[str]) -> list[Entry]:
    """Sorted by name. Both parts are of the same patients, and so one group. A dataset whose
    samples the samples sheet lists stays as it is."""
    taken, parted = {entry.name for entry in entries}, []
    for entry in entries:
        if entry.recount3:  # The jobs are planned before its samples are known.
            parted.append(entry if entry.samples else replace(entry, tissue="tumour"))
            continue
        own = [[], []] if entry.samples else names(entry)
        kept = [[name for name in table if name not in entry.excluded] for table in own]
        if len({tissue_of(name) for table in kept for name in table if is_barcode(name)}) < 2:
            parted.append(entry)
            continue
        tumours = replace(entry, tissue="tumour")
        normal = _normal(entry, *([n for n in table if tissue_of(n) == "normal"] for table in kept))
        if normal and normal.name not in taken and any(map(normal.has, layers)):
            parted += [replace(part, group=entry.group or entry.name) for part in (tumours, normal)]
        else:
            parted.append(tumours)
    return sorted(parted, key=lambda entry: entry.name)


def barcodes_in_files(entry: Entry) -> tuple[Sequence[str], Sequence[str]]:
    return _barcodes(entry.abundance), entry.inclusion_samples or _barcodes(entry.inclusion)


def _normal(entry: Entry, expressed: list[str], spliced: list[str]) -> Entry | None:
    """With the layers that enough of its samples have."""
    normal = replace(entry, name=entry.name + SUFFIX, tissue="normal")
    if len(pair_names(spliced, expressed)) >= MIN_SAMPLES:
        return normal
    if len(spliced) >= max(len(expressed), MIN_SAMPLES):
        excluded = [name for name in entry.excluded if name in spliced]
        return replace(normal, abundance=[], of_transcripts=False, excluded=excluded)
    return replace(normal, inclusion=[]) if len(expressed) >= MIN_SAMPLES else None


def _barcodes(files: list[str]) -> Sequence[str]:
    """Every start of the workflow asks, so no values are read. A dataset's job tells its faults."""
    paths = list(map(Path, files))
    with suppress(InputError):
        if len(paths) != 1:
            return sample_names(paths) if "tcga" in "".join(files).lower() else []
        if paths[0].suffix.lower() in BINARY_SUFFIXES:
            return binary_header(paths[0])
        with open_text(paths[0]) as file:
            if "tcga" in file.read(_HEAD_CHARACTERS).lower():
                return open_table(paths[0]).header
    return []
