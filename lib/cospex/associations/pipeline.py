"""From a study and its findings to all association tables."""

from collections.abc import Mapping

import pandas as pd

from cospex.associations.candidates import Candidates
from cospex.associations.evidence import reference_tests
from cospex.associations.programme_links import find_links
from cospex.associations.regulators import find_regulators
from cospex.associations.sample_traits import SampleTraits, match_traits
from cospex.associations.tables import Associations, no_rows
from cospex.associations.traits import relate_traits
from cospex.enrichment.tables import Enrichment
from cospex.kinds import KINDS, Kind
from cospex.mining.results import Results, no_results
from cospex.mining.tables.overlaps import programmes_of
from cospex.profiles.study import Study
from cospex.readers.samples_sheet import as_sheet


def associate(
    whole: Study,
    results: Mapping[Kind, Results],
    candidates: Candidates | None = None,
    samples: pd.DataFrame | SampleTraits | None = None,
    enrichment: Mapping[Kind, Enrichment] | None = None,
) -> Associations:
    """`candidates` are by default all genes. A frame of `samples` has the columns of the samples
    sheet. `enrichment` gives the regulators their motif and target evidence."""
    candidates = candidates or Candidates.everyone(whole.nodes.genes)
    if isinstance(samples, pd.DataFrame):
        samples = match_traits(whole, as_sheet(samples))
    traits = relate_traits(whole, results, samples) if samples else no_rows("traits")
    tests = reference_tests(enrichment or {}, candidates)
    return Associations(
        find_regulators(whole, results, candidates.rows, tests),
        find_links(whole, results),
        traits,
        samples.table if samples else no_rows("sample_traits"),
        programmes_of({kind: results.get(kind) or no_results() for kind in KINDS.values()}),
    )
