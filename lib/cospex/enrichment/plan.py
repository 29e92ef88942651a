"""Which analyses a config allows, and what each reads. Light enough for every workflow start."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cospex.config import Config
from cospex.config.addresses import (
    download_name,
    is_address,
    local_path,
    without_credentials,
)
from cospex.errors import InputError
from cospex.paths import CONFIG_FILE, file_key
from cospex.readers.sample_files import find_files

# Every run writes these.
SUMMARY_TABLES = ("summary", "folds", "terms", "factors", "matches", "skipped")
EVENT_TABLES = ("event_features", "words", "word_maps", "motif_positions", "splicing_targets")
TRANSCRIPTION = ("tf_targets", "tf_motifs")
MOTIFS = ("tf_motifs", "splicing_motifs")
_BUILT_IN = ("go", "corum", *TRANSCRIPTION, "splicing_motifs", "splicing_targets", "interactions")
# Those that reading a reference needs, besides `min_match_rate`.
_SETTINGS = {
    "go": ("max_go_genes",),
    "tf_targets": ("promoter_length", "min_peak_excess"),
    "tf_motifs": ("promoter_length", "tf_motif_p", "min_splice_sites", "attract_sources"),
    "splicing_motifs": ("intron_flank", "splicing_motif_p", "min_splice_sites", "attract_sources"),
    "words": ("intron_flank", "min_splice_sites"),
}
TEST_SETTINGS = ("max_q", "min_overlap", "random_families", "splicing_motif_p")


@dataclass(frozen=True)
class Analysis:
    """`files` are local paths by their role, and `gene_ids` is that table's path or ""."""

    name: str
    files: dict[str, str]
    gene_ids: str
    taxon: int
    settings: Config

    @property
    def inputs(self) -> list[str]:
        return [path for path in (*self.files.values(), self.gene_ids) if path]


@dataclass(frozen=True)
class Plan:
    """`analyses` by file key, reasons by `skipped` reference, and addresses by `downloads` name.

    `for_regulators` are the files that name the candidates, and are no analysis.

    A plan reaches Snakemake's records, so its addresses are without their credentials.
    """

    analyses: dict[str, Analysis]
    skipped: dict[str, str]
    downloads: dict[str, str]
    for_regulators: list[str]

    @property
    def analysed(self) -> list[str]:
        return sorted({path for analysis in self.analyses.values() for path in analysis.inputs})

    @property
    def inputs(self) -> list[str]:
        return sorted({*self.analysed, *self.for_regulators})

    @property
    def tables(self) -> list[str]:
        """The names of those that each kind's `enrichment/` holds."""
        pairs = ["pairs"] * ("interactions" in self.analyses)
        return list(dict.fromkeys([*SUMMARY_TABLES, *EVENT_TABLES, *self.analyses, *pairs]))


def addresses(references: Config) -> dict[str, str]:
    """Every address among the references, by the name of its download."""
    found = {}
    for given in references.values():
        for source in given.values() if isinstance(given, dict) else [given]:
            if isinstance(source, str) and is_address(source):
                found[download_name(source)] = source
    return found


def make_plan(references: Config, settings: Config, has_exons: bool, annotation: str = "") -> Plan:
    """The `annotation` places the promoters, so their genome is checked against it."""
    analyses: dict[str, Analysis] = {}
    skipped = {}
    gene_ids = local_path(references.get("gene_ids", ""))
    for name, sources in _sources(references, has_exons):
        if lacking := _lacking(name, references, analyses, has_exons):
            skipped[name] = f"It needs {lacking}."
            continue
        files = {role: local_path(source) for role, source in sources.items()}
        if name == "splicing_targets":
            files = _opened_folders(files)
        if name == "tf_motifs" and annotation:
            files["annotation"] = annotation
        analyses[file_key(name)] = Analysis(
            name,
            files,
            gene_ids,
            references["taxon"],
            {key: settings[key] for key in ("min_match_rate", *_SETTINGS.get(name, ()))},
        )
    regulators = local_path(references.get("regulators", ""))
    needed = {
        gene_ids,
        regulators,
        *(path for analysis in analyses.values() for path in analysis.inputs),
    }
    downloads = {
        name: without_credentials(address)
        for name, address in addresses(references).items()
        if local_path(address) in needed
    }
    return Plan(
        analyses, skipped, downloads, [p for p in (regulators, gene_ids) if p and regulators]
    )


def _sources(references: Config, has_exons: bool) -> Iterator[tuple[str, dict[str, str]]]:
    """A lone file has the role ""."""
    for name in _BUILT_IN:
        if given := references.get(name):
            files = dict(given) if isinstance(given, dict) else {"": given}
            if name in MOTIFS:
                files["genome"] = references.get("genome", "")
            yield name, {str(role): source for role, source in files.items()}
    if has_exons and references.get("genome"):
        yield "words", {"genome": references["genome"]}
    for name, source in references.get("gene_sets", {}).items():
        if name in (*_BUILT_IN, *SUMMARY_TABLES, *EVENT_TABLES, "pairs"):
            raise InputError(
                f"{CONFIG_FILE}, references.gene_sets: another result is called `{name}`. "
                "Give this file another name."
            )
        yield str(name), {"": source}


def _opened_folders(files: dict[str, str]) -> dict[str, str]:
    """The tables of an rMATS folder have the roles `FACTOR/1`, `FACTOR/2` and so on."""
    opened: dict[str, str] = {}
    for role, path in files.items():
        try:
            is_folder = Path(path).is_dir()
            tables = find_files(Path(path), "inclusion", "rmats") if is_folder else [path]
        except InputError as error:
            raise InputError(
                f"{path} holds no table of rMATS, such as SE.MATS.JC.txt. Give "
                "references.splicing_targets its output folder, or a table."
            ) from error
        opened |= {f"{role}/{number}": str(table) for number, table in enumerate(tables, 1)}
    return opened


def _lacking(name: str, references: Config, planned: dict[str, Analysis], has_exons: bool) -> str:
    if name in ("splicing_motifs", "splicing_targets", "interactions") and not has_exons:
        return "a study with exons"
    if name in MOTIFS and not references.get("genome"):
        return "references.genome"
    if name == "interactions" and not (
        "splicing_motifs" in planned and planned.keys() & TRANSCRIPTION
    ):
        return "references.genome and splicing_motifs, and tf_targets or tf_motifs"
    return ""
