"""The workflow's jobs of the association tables, from the study folder to files."""

import logging
from collections.abc import Mapping

from cospex.associations.candidates import find_candidates
from cospex.associations.pipeline import associate
from cospex.associations.sample_traits import match_traits
from cospex.associations.tables import no_rows
from cospex.associations.trait_notes import untested_traits
from cospex.associations.traits import compact_trait_table
from cospex.config import Config
from cospex.enrichment.tables import read_enrichment
from cospex.kinds import KINDS, Kind
from cospex.mining.results import Results, read_results
from cospex.paths import ResultPaths
from cospex.profiles.study import Study, load_study
from cospex.readers.recount3.layout import Recount3Study
from cospex.readers.samples_sheet import read_samples
from cospex.runtime.files import write_result

logger = logging.getLogger(__name__)


def write_traits(
    paths: ResultPaths, sheet: str, recount3: Mapping[str, Recount3Study] | None = None
) -> list[str]:
    """Returns notes for the user. `sheet` is the samples sheet, or ""."""
    whole, results = _findings(paths)
    traits = None
    if sheet or recount3:
        traits = match_traits(whole, read_samples(sheet) if sheet else None, recount3)
    tested = compact_trait_table(whole, results, traits) if traits else no_rows("traits")
    write_result(tested, paths.associations["traits"])
    write_result(
        traits.table if traits else no_rows("sample_traits"), paths.associations["sample_traits"]
    )
    if not (traits and any(len(each.families) for each in results.values())):
        return []
    return traits.notes + untested_traits(traits, tested)


def write_regulators(paths: ResultPaths, references: Config) -> None:
    """And the links between findings, which need no samples sheet either."""
    whole, results = _findings(paths)
    enrichment = {kind: read_enrichment(paths.home(kind)) for kind in KINDS.values()}
    candidates = find_candidates(references, whole.nodes.genes)
    logger.info("%d candidate regulators, from %s", len(candidates.rows), candidates.source)
    found = associate(whole, results, candidates, None, enrichment)
    for name in ("regulators", "links", "family_programmes"):
        write_result(getattr(found, name), paths.associations[name])


def _findings(paths: ResultPaths) -> tuple[Study, dict[Kind, Results]]:
    results = {kind: read_results(paths.home(kind)) for kind in KINDS.values()}
    return load_study(paths.study, None), results
