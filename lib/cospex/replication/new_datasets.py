"""Read the datasets that are to be scored, each on all of its own nodes."""

import logging
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import make_catalogue
from cospex.profiles.checks.shared_samples import shared_samples
from cospex.profiles.index import build_index, index_settings
from cospex.profiles.inputs import Inputs
from cospex.profiles.load import read_measurements
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.profile import make_profile
from cospex.profiles.study import Dataset, Study
from cospex.profiles.synonyms import read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.exon_table import read_exon_table
from cospex.readers.table import first_few
from cospex.replication.meeting import numbers_among
from cospex.replication.signatures import node_rows

logger = logging.getLogger(__name__)


def read_new(inputs: Inputs, config: Config, hosts: Mapping[str, str]) -> Study:
    """Paths start at the working directory. `hosts` are for the events that name none."""
    settings, catalogue = config["profiles"], None
    if inputs.annotation:
        annotated = read_annotation(inputs.annotation)
        catalogue = make_catalogue(annotated, settings["inclusion_rule"], inputs.annotation)
    named = read_exon_table(inputs.exons) if inputs.exons else None
    synonyms = read_synonyms(inputs.gene_ids, config["references"]["taxon"])
    profiles, with_exons = [], "exons" in inputs.layers
    for entry in inputs.entries:
        data = read_measurements(entry, settings, catalogue)
        if data.inclusion:
            genes = data.inclusion.events["gene"]
            known = genes.index.to_series().map(dict(hosts)).fillna("")
            data.inclusion.events["gene"] = genes.mask(genes == "", known).astype(str)
        profiles.append(make_profile(data, settings, catalogue, named, with_exons, synonyms, True))
    chosen = index_settings(config, inputs.layers == ("exons",))
    return build_index(profiles, catalogue=catalogue, to_score=True, **chosen).study


def without_mined(new: Study, mined: Study, aliases: Sequence[Sequence[str]], source: str) -> Study:
    """The findings were chosen for holding in the mined samples, which so prove nothing."""
    ours, theirs, numbers = node_rows(mined, aliases), node_rows(new), []
    for layer in ("genes", "exons"):
        numbers.append(np.full(len(theirs[layer]) + 1, -1))
        if len(ours[layer]) and len(theirs[layer]):
            numbers[-1][numbers_among(ours[layer], theirs[layer], layer)] = range(len(ours[layer]))
    shared = shared_samples([own.renumbered(*numbers) for own in new.datasets], mined.datasets)
    return Study(new.nodes, tuple(_unshared(new.datasets, shared, mined, source)))


def _unshared(
    new: Sequence[Dataset], shared: pd.DataFrame, mined: Study, source: str
) -> Iterator[Dataset]:
    known = {subject for dataset in mined.datasets for subject in dataset.subjects if subject}
    for dataset in new:
        own = shared[shared["dataset"] == dataset.name]
        kept = ~np.isin(dataset.samples, own["sample"].tolist())
        others, names = "`, `".join(own["other_dataset"].unique()), own["sample"].unique().tolist()
        if names and kept.sum() - dataset.fitted_terms < MIN_SAMPLES:
            raise InputError(
                f"{source}: `{dataset.name}` holds the values of the mined dataset `{others}` in "
                f"{len(names)} of its {len(kept)} samples ({first_few(names, 3)}), which leaves "
                "too few. Exclude those, or remove its row; the study's tables have their scores."
            )
        if names:
            logger.warning(
                "%s: left out, as mined in `%s`: %s.", dataset.name, others, ", ".join(names)
            )
            dataset = dataset.with_samples(kept)
        if again := sorted(known.intersection(dataset.subjects)):
            logger.warning(
                "%s: subjects that were mined too, and so are no independent evidence: %s.",
                dataset.name,
                first_few(again),
            )
        yield dataset
