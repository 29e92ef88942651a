"""Which analyses a config allows, and what each reads. Light enough for every workflow start."""

from collections.abc import Iterator
from dataclasses import dataclass

from cospex.config import Config
from cospex.errors import InputError
from cospex.paths import CONFIG_FILE, file_key
from cospex.readers.references.download import download_name, is_address

FOLDER = "results/enrichment"
DOWNLOADS = "results/downloads"
SUMMARY_TABLES = ("summary", "folds", "terms", "factors", "matches", "skipped")
TRANSCRIPTION = ("tf_targets", "tf_motifs")
_BUILT_IN = ("go", "corum", *TRANSCRIPTION, "splicing_motifs", "interactions")
# Besides those of the test itself.
_SETTINGS = {
    "go": ("max_go_genes",),
    "tf_targets": ("promoter_length",),
    "tf_motifs": ("promoter_length", "tf_motif_p", "min_splice_sites", "attract_sources"),
    "splicing_motifs": ("intron_flank", "splicing_motif_p", "min_splice_sites", "attract_sources"),
}
_TEST_SETTINGS = ("max_q", "min_overlap", "random_families", "min_match_rate")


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
    """`analyses` by file key, reasons by `skipped` reference, and addresses by `downloads` name."""

    analyses: dict[str, Analysis]
    skipped: dict[str, str]
    downloads: dict[str, str]

    @property
    def inputs(self) -> list[str]:
        return sorted({path for analysis in self.analyses.values() for path in analysis.inputs})


def make_plan(references: Config, settings: Config, has_exons: bool) -> Plan:
    downloads = {}

    def local(source: str) -> str:
        if not is_address(source):
            return source
        downloads[download_name(source)] = source
        return f"{DOWNLOADS}/{download_name(source)}"

    analyses: dict[str, Analysis] = {}
    skipped = {}
    for name, sources in _sources(references):
        if lacking := _lacking(name, references, analyses, has_exons):
            skipped[name] = f"It needs {lacking}."
            continue
        analyses[file_key(name)] = Analysis(
            name,
            {role: local(source) for role, source in sources.items()},
            local(references.get("gene_ids", "")),
            references["taxon"],
            {key: settings[key] for key in (*_TEST_SETTINGS, *_SETTINGS.get(name, ()))},
        )
    return Plan(analyses, skipped, downloads)


def _sources(references: Config) -> Iterator[tuple[str, dict[str, str]]]:
    """A lone file has the role ""."""
    for name in _BUILT_IN:
        if given := references.get(name):
            files = dict(given) if isinstance(given, dict) else {"": given}
            if name.endswith("_motifs"):
                files["genome"] = references.get("genome", "")
            yield name, {str(role): source for role, source in files.items()}
    for name, source in references.get("gene_sets", {}).items():
        if name in (*_BUILT_IN, *SUMMARY_TABLES, "pairs"):
            raise InputError(
                f"{CONFIG_FILE}, references.gene_sets: another result is called `{name}`. "
                "Give this file another name."
            )
        yield str(name), {"": source}


def _lacking(name: str, references: Config, planned: dict[str, Analysis], has_exons: bool) -> str:
    if name in ("splicing_motifs", "interactions") and not has_exons:
        return "a study with exons"
    if name in ("tf_motifs", "splicing_motifs") and not references.get("genome"):
        return "references.genome"
    if name == "interactions" and not (
        "splicing_motifs" in planned and planned.keys() & TRANSCRIPTION
    ):
        return "references.genome and splicing_motifs, and tf_targets or tf_motifs"
    return ""
