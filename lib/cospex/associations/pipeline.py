"""From a study and its findings to all association tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cospex.associations.candidates import Candidates
from cospex.associations.programme_links import find_links
from cospex.associations.regulators import find_regulators
from cospex.associations.sample_traits import SampleTraits, match_traits
from cospex.associations.tables import Associations, no_rows
from cospex.associations.traits import relate_traits
from cospex.enrichment.plan import MOTIFS
from cospex.enrichment.tables import Enrichment
from cospex.kinds import KINDS, Kind
from cospex.mining.results import Results, no_results
from cospex.mining.tables.overlaps import programmes_of
from cospex.profiles.study import Study
from cospex.readers.references.factor_names import factors_of
from cospex.readers.samples_sheet import as_sheet
from cospex.runtime.files import split_list

# Their terms are named after no factor, even where one starts with a symbol.
_WITHOUT_FACTORS = ("go", "corum", "interactions")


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
    regulators = find_regulators(whole, results, candidates.rows)
    return Associations(
        with_evidence(regulators, candidates, enrichment or {}),
        find_links(whole, results),
        traits,
        samples.table if samples else no_rows("sample_traits"),
        programmes_of({kind: results.get(kind) or no_results() for kind in KINDS.values()}),
    )


def with_evidence(
    regulators: pd.DataFrame, candidates: Candidates, enrichment: Mapping[Kind, Enrichment]
) -> pd.DataFrame:
    """With the least q-value of a finding's enrichment in each candidate's motifs, and in its
    target sets. A set of `gene_sets` is a factor's if its name starts with that factor."""
    best: dict[str, dict[tuple[str, str], float]] = {"motif_q_value": {}, "targets_q_value": {}}
    for name, table in (item for found in enrichment.values() for item in found.enriched.items()):
        if name in _WITHOUT_FACTORS:
            continue
        own = best["motif_q_value" if name in MOTIFS else "targets_q_value"]
        for family, term, factors, q in table[["family", "term", "factors", "q_value"]].to_numpy():
            for factor in split_list(factors) or factors_of(term):
                for gene in candidates.ids(factor):
                    own[family, gene] = min(q, own.get((family, gene), 1))
    pairs = list(zip(regulators["family"].tolist(), regulators["gene"].tolist(), strict=True))
    return regulators.assign(
        **{name: np.array([own.get(p, np.nan) for p in pairs]) for name, own in best.items()}
    )
