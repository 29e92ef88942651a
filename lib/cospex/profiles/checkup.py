"""Read all of a study's inputs as the workflow would, and collect what is wrong."""

import logging
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cospex.config import Config
from cospex.errors import noting
from cospex.events.catalogue import make_catalogue
from cospex.paths import DOWNLOADS
from cospex.profiles.index import Index, build_index, dataset_table, index_settings
from cospex.profiles.inputs import Inputs
from cospex.profiles.load import load_profile, read_measurements
from cospex.profiles.synonyms import DATES_ONLY, read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.exon_table import read_exon_table
from cospex.readers.table import missing_file
from cospex.runtime.progress import progress

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checkup:
    """`datasets` has a row for each one that could be read. `index` is of those."""

    problems: list[str]
    datasets: pd.DataFrame
    index: Index | None


def check_inputs(inputs: Inputs, config: Config) -> Checkup:
    """For the study in the working directory. Nothing is written."""
    problems, settings = list(map(str, inputs.problems)), config["profiles"]

    catalogue = named = index = None
    synonyms = DATES_ONLY
    if Path(inputs.annotation).is_file():
        with noting(problems):
            exons = read_annotation(inputs.annotation)
            catalogue = make_catalogue(exons, settings["inclusion_rule"], inputs.annotation)
    if Path(inputs.exons).is_file():
        with noting(problems):
            named = read_exon_table(inputs.exons)
    if Path(inputs.gene_ids).is_file():
        with noting(problems):
            synonyms = read_synonyms(inputs.gene_ids, config["references"]["taxon"])
    elif inputs.gene_ids.startswith(DOWNLOADS):
        log.warning("references.gene_ids is yet to be downloaded. With it, more ids may meet.")
    complete = (catalogue is not None or not inputs.annotation) and (
        named is not None or not inputs.exons
    )
    profiles = []
    for entry in progress(inputs.entries, "Reading datasets"):
        with noting(problems):
            if complete:
                with_exons = "exons" in inputs.layers
                profiles.append(
                    load_profile(entry, settings, catalogue, named, with_exons, synonyms)
                )
            elif not entry.of_junctions or catalogue:
                read_measurements(entry, settings, catalogue)
            elif entry.recount3 and not Path(inputs.annotation).is_file():
                raise missing_file(inputs.annotation)
    if profiles:
        with noting(problems):
            chosen = index_settings(config, inputs.layers == ("exons",))
            index = build_index(profiles, catalogue=catalogue, synonyms=synonyms, **chosen)
    datasets = index.datasets if index else dataset_table(profiles)
    return Checkup(list(dict.fromkeys(problems)), datasets, index)
