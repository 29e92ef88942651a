"""The workflow's job of the association tables, from the study folder to files."""

import logging
from dataclasses import replace

from cospex.associations.candidates import find_candidates
from cospex.associations.pipeline import associate
from cospex.associations.sample_traits import match_traits
from cospex.associations.tables import write_associations
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import compact_trait_table
from cospex.config import Config
from cospex.enrichment.tables import read_enrichment
from cospex.kinds import KINDS
from cospex.mining.results import read_results
from cospex.paths import ResultPaths
from cospex.profiles.study import load_study
from cospex.readers.samples_sheet import read_samples

logger = logging.getLogger(__name__)


def associate_study(paths: ResultPaths, references: Config, sheet: str) -> list[str]:
    """Returns notes for the user. `sheet` is the samples sheet, or ""."""
    whole = load_study(paths.study, None)
    results = {kind: read_results(paths.home(kind)) for kind in KINDS.values()}
    enrichment = {kind: read_enrichment(paths.home(kind)) for kind in KINDS.values()}
    traits = match_traits(whole, read_samples(sheet)) if sheet else None
    candidates = find_candidates(references, whole.nodes.genes)
    logger.info("%d candidate regulators, from %s", len(candidates.rows), candidates.source)
    found = associate(whole, results, candidates, None, enrichment)
    if traits:
        tested = compact_trait_table(whole, results, traits)
        found = replace(found, traits=tested, sample_traits=traits.table)
    write_associations(found, paths)
    if not (traits and any(len(each.families) for each in results.values())):
        return []
    return traits.notes + untested_traits(traits, found.traits)
