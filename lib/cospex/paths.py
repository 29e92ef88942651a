"""Where the workflow lives, and where a study keeps its files."""

import hashlib
import os
import re
from pathlib import Path

from cospex.kinds import FAMILIES, Kind

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it beside lib/.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]

# Relative to the study folder.
CONFIG_FILE = "config/config.yaml"
RESULTS = "results"
# These are inputs, so every results folder of a study reads the same.
DOWNLOADS = f"{RESULTS}/downloads"
RECOUNT3_LINKS = f"{DOWNLOADS}/recount3"
EXAMPLE_FOLDER = f"{RESULTS}/example"

MINED_TABLES = (
    *("families", "members", "clusters", "activity"),
    *("null_scores", "scrambled_scores", "funnel", "nulls"),
)
FIGURES = ("scores", "activity", "folds")


class ExportPaths:
    """One kind's files for other tools."""

    def __init__(self, folder: str) -> None:
        self.figure = f"{folder}/figures/{{figure}}.{{ending}}"
        self.graphs = f"{folder}/networks"
        self.sample_scores = f"{folder}/sample_scores.{{layer}}.tsv"
        self.gene_sets = {"id": f"{folder}/cores.gmt", "symbol": f"{folder}/cores.symbols.gmt"}
        self.exons = f"{folder}/exons.bed"


class ResultPaths:
    """All that a run writes, from the study folder. Braces mark what varies."""

    def __init__(self, folder: str | Path = RESULTS) -> None:
        self.folder = folder = os.path.normpath(Path(folder).expanduser())
        self.logs = "logs" if folder == RESULTS else f"{folder}/logs"

        self.catalogue = f"{folder}/profiles/annotation.npz"
        self.profile = f"{folder}/profiles/datasets/{{key}}.npz"
        self.study = f"{folder}/profiles/study.npz"
        self.sheets = f"{folder}/profiles/sheets.sha256"
        self.runs = self.table("profiles/runs")
        self.network = f"{folder}/networks/{{key}}.{{layer}}.net"
        self.listing = f"{folder}/networks/{{layer}}.npz"
        self.search = f"{folder}/search/{{search}}/point.{{point}}.npz"
        self.resamples = f"{folder}/search/{{search}}/resamples.{{shard}}.npz"
        self.first_shuffles = f"{folder}/search/{{search}}/first_shuffles.{{shard}}.npz"
        self.further_shuffles = f"{folder}/search/{{search}}/further_shuffles.{{shard}}.npz"
        self.settings = f"{folder}/settings.yaml"
        self.laid_references = f"{folder}/enrichment/references.npz"
        self.queries = f"{folder}/queries"
        self.parameter_study = f"{folder}/parameter_study"
        self.report = f"{folder}/report.html"
        associations = "regulators", "links", "traits", "family_programmes"
        self.associations = {name: self.table(name) for name in associations}
        self.associations["sample_traits"] = self.table("profiles/traits")

        self.checksums = f"{folder}/exports/inputs.sha256"
        self.signatures = f"{folder}/exports/signatures.tsv"
        self.methods = f"{folder}/exports/methods.txt"

    def exports(self, kind: Kind = FAMILIES) -> ExportPaths:
        return ExportPaths(f"{self.home(kind)}/exports")

    def home(self, kind: Kind) -> str:
        """The folder of a kind's tables, and of its `enrichment/` and `exports/`."""
        return f"{self.folder}/{kind.name}" if kind.layer else self.folder

    def table(self, name: str, kind: Kind = FAMILIES) -> str:
        """Such as `families` or `profiles/dropped`."""
        return f"{self.home(kind)}/{name}.tsv"

    def fold_figures(self, kind: Kind) -> list[str]:
        return [f"{self.home(kind)}/enrichment/folds.{ending}" for ending in ("svg", "png")]

    def query(self, name: str) -> str:
        return f"{self.queries}/{file_key(name)}"


DEFAULT_PATHS = ResultPaths()
STUDY_FILE = DEFAULT_PATHS.study
REPORT_FILE = DEFAULT_PATHS.report
SETTINGS_FILE = DEFAULT_PATHS.settings


def file_key(name: str) -> str:
    """A file name for a user's label: safe in a shell and on a disk that ignores case."""
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:60]
    if plain == name:
        return name
    return f"{plain or 'x'}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def search_key(kind: Kind, within: str) -> str:
    """The folder of a search across datasets, or `within` the one so named."""
    return f"{kind.name}.{file_key(within)}" if within else kind.name


def source_hash() -> str:
    """A digest of the whole package, so that an upgrade reruns the rules."""
    digest = hashlib.sha256()
    for source in sorted(PACKAGE.rglob("[!.]*")):
        if source.is_file() and "__pycache__" not in source.relative_to(PACKAGE).parts:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
