"""Find a dataset's files from a path, a folder or a glob, and name their samples."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from cospex.errors import InputError
from cospex.readers.table import missing_file

# What each tool calls its output. Of a tool's patterns, the first that matches is taken.
_NAMES = {
    "transcripts": {
        "salmon": ["quant.sf"],
        "kallisto": ["abundance.tsv"],
        "rsem": ["*.isoforms.results"],
        "cufflinks": ["*isoforms.fpkm_tracking"],
        "stringtie": ["*t_data.ctab", "*.transcripts.gtf", "*.gtf"],
    },
    "expression": {
        "salmon": ["quant.genes.sf"],
        "rsem": ["*.genes.results"],
        "cufflinks": ["*genes.fpkm_tracking"],
        "stringtie": ["*abund*.txt", "*abund*.tab"],
        "gdc": ["*star_gene_counts.tsv"],
        "gct": ["*gene_tpm.gct", "*.gct"],
    },
    "inclusion": {
        "rmats": ["*.MATS.JC.txt", "*.MATS.JCEC.txt", "*.MATS.Junction*.txt", "*.MATS.Reads*.txt"],
        "suppa or whippet": ["*.psi"],
        "vast-tools": ["INCLUSION_LEVELS_FULL*.tab"],
        "leafcutter": ["*perind.counts", "*perind_numers.counts"],
        "majiq": ["*.psi.tsv"],
    },
    "junctions": {
        "star": ["*SJ.out.tab"],
        "regtools": ["*.junc"],
        "recount3": ["*.ALL.MM", "*.MM"],
        "gct": ["*junctions.gct"],
    },
}
_ENDING = re.compile(
    r"([._]?(quant(\.genes)?\.sf|(gene[._])?abund(ance)?\.(tsv|txt|tab)|(isoforms|genes)\.results"
    r"|(isoforms|genes)\.fpkm_tracking|t_data\.ctab|transcripts\.gtf|gene_tpm\.gct"
    r"|(rna_seq\.)?(augmented_)?star_gene_counts\.tsv|(ReadsPerGene|SJ)\.out\.tab)"
    r"|\.psi(\.tsv)?"
    r"|\.(sf|tsv|csv|txt|xlsx|parquet|tab|gtf|gct|ctab|ballgown|fpkm_tracking|junc|bed)"
    r"|([._]?Aligned\.(sortedByCoord\.)?out)?(\.markdup)?(\.sorted)?\.[bs]am(\.junc)?)?"
    r"(\.gz|\.zip)?$"
)


def find_files(place: Path, role: str, format: str = "") -> list[Path]:
    """The files that a sheet's cell names, sorted. `role` is the cell's column."""
    if place.is_file():
        return [place]
    matches = [place] if place.is_dir() else _expand(place)
    if not matches:
        raise missing_file(place)
    folders = [match for match in matches if match.is_dir()]
    files = _outputs(folders, role, format, place) if folders else matches
    seen: dict[Path, Path] = {}
    for file in files:
        if seen.setdefault(file.resolve(), file) != file:
            raise InputError(f"{seen[file.resolve()]} and {file} are one file. List it once.")
    return files


def _expand(pattern: Path) -> list[Path]:
    # The folders that exist are taken as they are, even with brackets in their names.
    root = next(parent for parent in pattern.parents if parent.is_dir())
    found = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return sorted(root / name for name in found)


def _outputs(folders: list[Path], role: str, format: str, place: Path) -> list[Path]:
    files = sorted(
        {
            Path(parent) / name
            for folder in folders
            for parent, _, names in os.walk(folder, followlinks=True)
            for name in names
            # STAR keeps the junctions of its first pass too.
            if not (name.startswith(".") or parent.endswith("_STARpass1"))
        }
    )
    found: dict[str, list[Path]] = {}
    for tool, patterns in _NAMES.get(role, {}).items():
        for pattern in patterns:
            hits = [file for file in files if file.match(pattern) or file.match(f"{pattern}.gz")]
            if hits and format in ("", *tool.split(" or ")) and not (pattern == "*.gtf" and found):
                found[tool] = hits
                break
    if len(found) == 1:
        return next(iter(found.values()))
    if found:
        remedy = "with a glob" if role == "junctions" else "in the sheet's `format`"
        raise InputError(f"{place} holds output of {' and '.join(found)}. Choose one {remedy}.")
    raise InputError(
        f"{place} holds no quantifier's files for `{role}`. Name the file, or use a glob such as "
        f"{place}/*.tsv."
    )


def sample_names(paths: Sequence[Path]) -> list[str]:
    """The file names without the tool's ending, or else the folders that tell the files apart."""
    parts = [[_ENDING.sub("", part, count=1) for part in path.parts] for path in paths]
    if len(paths) == 1:
        return [next((part for part in reversed(parts[0]) if part), "sample")]
    for depth in range(1, min(map(len, parts)) + 1):
        names = [path[-depth] for path in parts]
        if len(set(names)) == len(names) and all(names):
            return names
    common = len(os.path.commonprefix(parts))
    names = ["/".join(filter(None, path[common:])) for path in parts]
    for place, name in enumerate(names):
        if names.index(name) != place:
            raise InputError(
                f"{paths[names.index(name)]} and {paths[place]} are the same sample. List it once."
            )
    return names
