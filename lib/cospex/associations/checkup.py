"""Read a study's traits and candidate regulators as the workflow would, and say what is wrong."""

import logging
from collections.abc import Mapping
from pathlib import Path

from cospex.associations.candidates import find_candidates
from cospex.associations.sample_traits import match_traits
from cospex.associations.trait_notes import describe_traits
from cospex.config import Config
from cospex.config.addresses import local_path
from cospex.errors import InputError
from cospex.profiles.study import Study
from cospex.readers.recount3.layout import Recount3Study
from cospex.readers.samples_sheet import read_samples

logger = logging.getLogger(__name__)


def check_associations(
    config: Config, whole: Study, recount3: Mapping[str, Recount3Study]
) -> tuple[list[str], list[str]]:
    """The problems of the study in the working directory, and a line on each trait as it was read.
    Notes go to the log."""
    problems, lines = [], []
    try:
        lines = _check_traits(config, whole, recount3)
    except InputError as problem:
        problems.append(str(problem))
    try:
        _check_candidates(config, whole)
    except InputError as problem:
        problems.append(str(problem))
    return problems, lines


def _check_traits(config: Config, whole: Study, recount3: Mapping[str, Recount3Study]) -> list[str]:
    sheet = read_samples(str(Path(config["samples"]).expanduser())) if "samples" in config else None
    traits = match_traits(whole, sheet, recount3)
    for note in traits.notes:
        logger.warning(note)
    return describe_traits(traits)


def _check_candidates(config: Config, whole: Study) -> None:
    """A file that is missing, or yet to be downloaded, is told of with the other references."""
    references = config["references"]
    files = [local_path(references[key]) for key in ("regulators", "gene_ids") if key in references]
    if "regulators" in references and all(Path(file).is_file() for file in files):
        find_candidates(references, whole.nodes.genes)
