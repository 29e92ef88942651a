"""From a dataset's files to its profile."""

import difflib
import logging
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.junction_levels import AnnotatedJunctions
from cospex.profiles.checks.pairing import no_abundance, pair_samples
from cospex.profiles.checks.summary_columns import without_derived
from cospex.profiles.genes import check_shape
from cospex.profiles.normal_tissue import SUFFIX
from cospex.profiles.presence import MIN_SAMPLES, least_measured
from cospex.profiles.profile import Measurements, Profile, make_profile
from cospex.profiles.recount3 import read_recount3, require_samples
from cospex.profiles.synonyms import DATES_ONLY, Synonyms
from cospex.readers.abundance import Abundance, read_abundance
from cospex.readers.datasets_sheet import Entry
from cospex.readers.inclusion import read_inclusion
from cospex.readers.junctions import read_junctions, read_sparse
from cospex.readers.sample_spellings import Listed, meant_samples
from cospex.readers.splicing.events import Inclusion
from cospex.readers.table import first_few

log = logging.getLogger(__name__)


def load_profile(
    entry: Entry,
    settings: Config,
    catalogue: Catalogue | None,
    named_exons: pd.DataFrame | None,
    with_exons: bool,
    synonyms: Synonyms = DATES_ONLY,
) -> Profile:
    if entry.recount3:
        require_samples(entry.recount3)
    data = read_measurements(entry, settings, catalogue)
    if not (catalogue or entry.inclusion or entry.format):
        check_shape(data.abundance)
    return make_profile(data, settings, catalogue, named_exons, with_exons, synonyms)


def read_measurements(
    entry: Entry, settings: Config, catalogue: Catalogue | None = None
) -> Measurements:
    """Only junctions need the `catalogue`."""
    wanted, inclusion = Listed(entry.samples) or None, None
    if entry.of_junctions:
        if not catalogue:
            raise InputError(f"Dataset `{entry.name}`: junctions need the annotation.")
        return _from_junctions(entry, settings, AnnotatedJunctions(catalogue, settings["events"]))
    if entry.recount3:
        return choose_samples(*read_recount3(entry)[:2], None)
    if entry.inclusion:
        inclusion = read_inclusion(
            [Path(file) for file in entry.inclusion],
            settings["min_event_reads"],
            entry.inclusion_format,
            None if entry.inclusion_samples else wanted,
        )
    return choose_samples(entry, _abundance(entry, inclusion), inclusion)


def _abundance(entry: Entry, inclusion: Inclusion | None) -> Abundance:
    if inclusion and not entry.abundance:
        return no_abundance(inclusion, entry.inclusion_samples)
    files, wanted = [Path(file) for file in entry.abundance], Listed(entry.samples) or None
    return read_abundance(files, entry.format, wanted, entry.scale, not entry.of_transcripts)


def _from_junctions(entry: Entry, settings: Config, junctions: AnnotatedJunctions) -> Measurements:
    """Levels are worked out last, for the chosen samples and the events that those measure."""
    files, abundance = [Path(file) for file in entry.inclusion], None
    if entry.recount3:
        entry, abundance, sample_of = read_recount3(entry)
        counts = read_sparse(files, junctions, sample_of)
    elif entry.inclusion_samples:
        counts = read_junctions(files, junctions)
    else:
        wanted = Listed([*entry.samples, *entry.excluded]) if entry.samples else None
        counts = read_junctions(files, junctions, wanted, Listed(entry.excluded))
    junctions.check_build(counts)
    reads = Inclusion(counts.reads, pd.DataFrame(), counts.source, counts.format)
    data = choose_samples(entry, abundance or _abundance(entry, reads), reads)
    assert data.inclusion is not None
    least = least_measured(data.inclusion.values.shape[1], settings)
    levels, events = junctions.levels(data.inclusion.values, settings["min_event_reads"], least)
    if events.empty:
        raise InputError(
            f"{counts.source}: no event of profiles.events has {settings['min_event_reads']} "
            f"junction reads in {least} samples, and retained introns have none. Leave "
            f"`{entry.name}` out, or lower profiles.min_event_reads."
        )
    return replace(data, inclusion=replace(reads, values=levels, events=events))


def choose_samples(entry: Entry, abundance: Abundance, inclusion: Inclusion | None) -> Measurements:
    """The tables of a file or a frame, on the samples that the sheets ask for."""
    samples = abundance.samples or tuple(abundance.values.columns)
    entry = _as_spelled(entry, samples)
    wanted = set(entry.samples) or None
    excluded = [sample for sample in entry.excluded if sample not in abundance.passed_over]
    _require(entry, [*entry.samples, *excluded], samples, abundance.source)
    kept = [s for s in samples if s not in entry.excluded and (wanted is None or s in wanted)]
    named = [*kept, *(inclusion.values.columns if inclusion else ())]
    if entry.tissue == "tumour" and (
        normal := [s for s in dict.fromkeys(named) if not entry.owns(s)]
    ):
        fate = f"From {MIN_SAMPLES} samples on, it is `{entry.name}{SUFFIX}`"
        log.warning(
            "Dataset `%s`: normal tissue is left out (%s). %s.",
            entry.name,
            first_few(normal),
            "A samples sheet can make it a dataset" if entry.recount3 else fate,
        )
    kept = list(filter(entry.owns, kept))
    abundance = replace(abundance, values=abundance.values[kept], samples=samples)
    if wanted is None and len(entry.abundance) == 1 and not entry.recount3:
        abundance = without_derived(abundance)
    if inclusion:
        abundance, inclusion = pair_samples(
            abundance, inclusion, entry.inclusion_samples, entry.owns
        )
        _require(entry, entry.samples, inclusion.values.columns, inclusion.source)
    paired = abundance.values.columns.tolist()
    covariates = {
        column: [values[sample] for sample in paired] for column, values in entry.covariates.items()
    }
    quality = {
        column: {own[0]: values[name] for name, own in meant_samples(values, paired).items()}
        for column, values in entry.quality.items()
    }
    owned = meant_samples(entry.subjects, paired)
    return Measurements(
        entry.name,
        abundance,
        entry.of_transcripts,
        entry.scale,
        inclusion,
        covariates,
        entry.group,
        quality,
        {sample: entry.subjects[name] for name, own in owned.items() for sample in own},
    )


def _as_spelled(entry: Entry, samples: Collection[str]) -> Entry:
    """With the table's names. A patient's barcode chooses the primary tumour, or excludes all."""
    meant = meant_samples([*entry.samples, *entry.excluded], samples)
    chosen = {name: meant.get(name, [name])[0] for name in entry.samples}
    return replace(
        entry,
        samples=list(chosen.values()),
        excluded=[sample for name in entry.excluded for sample in meant.get(name, [name])],
        covariates={
            column: {chosen[name]: value for name, value in values.items()}
            for column, values in entry.covariates.items()
        },
    )


def _require(entry: Entry, listed: list[str], samples: Collection[str], source: str) -> None:
    for sample in listed:
        if sample not in samples:
            close = difflib.get_close_matches(sample, list(samples), 1, 0)
            raise InputError(
                f"{entry.samples_sheet}: the sample `{sample}` of `{entry.name}` is not in "
                f"{source}. Use the table's names{f', such as `{close[0]}`' if close else ''}."
            )
