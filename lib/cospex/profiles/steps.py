"""The workflow's two profile jobs, from files to files."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from cospex.config import Config
from cospex.events.catalogue import Catalogue, make_catalogue
from cospex.paths import file_key
from cospex.profiles.checks.groups import describe_groups, too_few_groups
from cospex.profiles.checks.quality import sample_quality
from cospex.profiles.dropped import describe_dropped
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.inputs import Inputs
from cospex.profiles.load import load_profile
from cospex.profiles.profile import Profile
from cospex.profiles.record import load_record, save_record
from cospex.profiles.study import save_study
from cospex.profiles.synonyms import read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.datasets_sheet import Entry
from cospex.readers.exon_table import read_exon_table
from cospex.runtime.files import write_result
from cospex.runtime.job import Job, logging_to, tell
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order

log = logging.getLogger(__name__)

TABLES = ("genes", "exons", "datasets", "dropped", "shared_samples")


def write_catalogue(annotation: str, inclusion_rule: str, output: str) -> None:
    catalogue = make_catalogue(read_annotation(annotation), inclusion_rule, annotation)
    log.info(
        "%d genes, %d transcripts and %d events",
        *map(len, (catalogue.genes, catalogue.transcripts, catalogue.events)),
    )
    save_record(catalogue, output)


def write_profiles(job: Job, inputs: Inputs, config: Config) -> None:
    """Read the datasets whose profiles are not on disk as they would be made, and index all."""
    paths, taxon, with_exons = job.paths, config["references"]["taxon"], "exons" in inputs.layers
    catalogue = load_record(Catalogue, paths.catalogue) if inputs.annotation else None
    named = read_exon_table(inputs.exons) if inputs.exons else None
    synonyms = read_synonyms(inputs.gene_ids, taxon)
    settings = {key: value for key, value in config["profiles"].items() if key != "min_presence"}

    def read(entry: Entry) -> str:
        key = file_key(entry.name)
        path = paths.profile.format(key=key)
        shared = [catalogue and paths.catalogue, entry.inclusion and inputs.exons, inputs.gene_ids]
        sources = [*entry.files, *(str(file) for file in shared if file)]
        # The sheet is only named in messages.
        rows = asdict(entry) | {"samples_sheet": ""}
        with job.piece(path, sources, [rows, settings, with_exons, taxon]) as due:
            if due:
                with logging_to(f"{paths.logs}/profiles/datasets/{key}.log"), _telling():
                    profile = load_profile(entry, settings, catalogue, named, with_exons, synonyms)
                    _log_profile(profile)
                save_record(profile, path)
        return path

    with in_order(read, inputs.entries, job.cores) as written:
        files = list(progress(written, "Reading datasets", len(inputs.entries)))
    job.companions.extend(files)
    index = build_index(
        [load_record(Profile, path) for path in files],
        catalogue=catalogue,
        synonyms=synonyms,
        **index_settings(config, inputs.layers == ("exons",)),
    )
    nodes = index.study.nodes
    log.info("%d genes and %d exons are nodes", len(nodes.genes), len(nodes.exons))
    tell(describe_groups(index.study.datasets, index.shared_samples))
    tell(filter(None, [too_few_groups(index.study.datasets)]))
    for line in describe_dropped(index.dropped):
        log.info("Dropped %s", line)
    save_study(index.study, paths.study, files)
    write_result(sample_quality(index.study), paths.table("sample_quality"))
    for name in TABLES:
        write_result(getattr(index, name), paths.table(f"profiles/{name}"))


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
