"""The workflow's three profile jobs, from files to files."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from cospex.config import Config
from cospex.files import write_result
from cospex.paths import RESULTS
from cospex.profiles.catalogue import Catalogue, make_catalogue
from cospex.profiles.dropped import describe_dropped
from cospex.profiles.groups import describe_groups
from cospex.profiles.index import build_index
from cospex.profiles.limits import check_fit
from cospex.profiles.load import load_profile
from cospex.profiles.profile import Profile
from cospex.profiles.record import load_record, save_record
from cospex.profiles.study import save_study
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.datasets_sheet import Entry
from cospex.readers.exon_table import read_exon_table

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
    entry: Mapping[str, Any],
    settings: Config,
    with_exons: bool,
    catalogue: str | None,
    exon_table: str | None,
    output: str,
    synonyms: Synonyms = DATES_ONLY,
) -> None:
    profile = load_profile(
        Entry(**entry),
        settings,
        load_record(Catalogue, catalogue) if catalogue else None,
        read_exon_table(exon_table) if exon_table else None,
        with_exons,
        synonyms,
    )
    log.info("%s (%s), samples: %s", profile.name, profile.format, ", ".join(profile.samples))
    for layer, table in (("genes", profile.genes), ("exons", profile.exons)):
        for reason, count in table["reason"].value_counts().items():
            log.info("%d %s: %s", count, layer, reason or "present")
    save_record(profile, output)


def write_index(
    profiles: Sequence[str],
    catalogue: str | None,
    settings: Config,
    sheet: str,
    outputs: Mapping[str, str],
    results: str = RESULTS,
    synonyms: Synonyms = DATES_ONLY,
) -> None:
    """`settings` are those of `index_settings`."""
    index = build_index(
        [load_record(Profile, path) for path in profiles],
        catalogue=load_record(Catalogue, catalogue) if catalogue else None,
        synonyms=synonyms,
        **settings,
    )
    nodes = index.study.nodes
    log.info("%d genes and %d exons are nodes", len(nodes.genes), len(nodes.exons))
    for line in describe_groups(index.study.datasets, index.shared_samples):
        log.warning(line)
    for line in describe_dropped(index.dropped):
        log.info("Dropped %s", line)
    check_fit(index.study, sheet, results)
    save_study(index.study, outputs["study"])
    for name in TABLES:
        write_result(getattr(index, name), outputs[name])
