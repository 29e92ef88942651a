"""The workflow's profile jobs, from files to files."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cospex.config import Config
from cospex.events.catalogue import Catalogue, make_catalogue
from cospex.paths import ResultPaths
from cospex.profiles.checks.groups import describe_groups
from cospex.profiles.checks.limits import check_count
from cospex.profiles.checks.quality import sample_quality
from cospex.profiles.dropped import describe_dropped
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.load import load_profile
from cospex.profiles.profile import Profile
from cospex.profiles.record import load_record, save_record
from cospex.profiles.study import save_study
from cospex.profiles.synonyms import Synonyms, read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.datasets_sheet import Entry
from cospex.readers.exon_table import read_exon_table
from cospex.runtime.files import write_result
from cospex.runtime.logs import tell

log = logging.getLogger(__name__)

TABLES = ("genes", "exons", "datasets", "dropped", "shared_samples")


def write_catalogue(annotation: str, inclusion_rule: str, output: str) -> None:
    catalogue = make_catalogue(read_annotation(annotation), inclusion_rule, annotation)
    log.info(
        "%d genes, %d transcripts and %d events",
        *map(len, (catalogue.genes, catalogue.transcripts, catalogue.events)),
    )
    save_record(catalogue, output)


def write_profile(
    entry: Entry, files: Mapping[str, Any], config: Config, with_exons: bool, output: str
) -> Profile:
    """`files` may have the `catalogue`, the table of `exons`, and the `gene_ids`."""
    catalogue, synonyms = _names(files, config)
    named = read_exon_table(files["exons"]) if files.get("exons") else None
    with _telling():
        profile = load_profile(entry, config["profiles"], catalogue, named, with_exons, synonyms)
    _log_profile(profile)
    # Before its networks, whose time grows with the square.
    for layer, values in (("genes", profile.expression), ("exons", profile.inclusion)):
        check_count(layer, len(values), profile.source, f"`{entry.name}`")
    save_record(profile, output)
    return profile


def write_index(
    files: Mapping[str, Any], config: Config, exons_only: bool, paths: ResultPaths
) -> None:
    """`files` also has the `profiles`, in the order of the datasets' names."""
    catalogue, synonyms = _names(files, config)
    index = build_index(
        [load_record(Profile, path) for path in files["profiles"]],
        catalogue=catalogue,
        synonyms=synonyms,
        **index_settings(config, exons_only),
    )
    nodes = index.study.nodes
    log.info("%d genes and %d exons are nodes", len(nodes.genes), len(nodes.exons))
    tell(describe_groups(index.study.datasets, index.shared_samples))
    for line in describe_dropped(index.dropped):
        log.info("Dropped %s", line)
    save_study(index.study, paths.study, files["profiles"])
    write_result(sample_quality(index.study), paths.table("sample_quality"))
    for name in TABLES:
        write_result(getattr(index, name), paths.table(f"profiles/{name}"))


def _names(files: Mapping[str, Any], config: Config) -> tuple[Catalogue | None, Synonyms]:
    catalogue = load_record(Catalogue, files["catalogue"]) if files.get("catalogue") else None
    return catalogue, read_synonyms(files.get("gene_ids") or "", config["references"]["taxon"])


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell([record.getMessage()])


@contextmanager
def _telling() -> Iterator[None]:
    """What reading had to guess or leave out goes to the terminal, and not only to a log."""
    teller = _Teller(logging.WARNING)
    logging.getLogger("cospex").addHandler(teller)
    try:
        yield
    finally:
        logging.getLogger("cospex").removeHandler(teller)


def _log_profile(profile: Profile) -> None:
    log.info("%s (%s), samples: %s", profile.name, profile.format, ", ".join(profile.samples))
    for layer, table in (("genes", profile.genes), ("exons", profile.exons)):
        for reason, count in table["reason"].value_counts().items():
            log.info("%d %s: %s", count, layer, reason or "present")
