"""Where each factor's motif gathers: before, in or after a finding's rising or falling events."""

from collections.abc import Sequence

import pandas as pd

from cospex.config import Config
from cospex.enrichment.event_sequences import EventSequences, spelled
from cospex.enrichment.scanning import scan
from cospex.enrichment.signed_sets import DIRECTIONS, DirectedTests, SignedSet, joined
from cospex.enrichment.tables import best_of_each
from cospex.readers.references.motifs import Motif


def motif_positions(
    sets: Sequence[SignedSet],
    sequences: EventSequences,
    motifs: Sequence[Motif],
    exons: pd.DataFrame,
    settings: Config,
) -> list[pd.DataFrame]:
    """The sets' rows of motif_positions.tsv: each factor's best motif, region and direction."""
    terms, share = [motif.term for motif in motifs], settings["splicing_motif_p"]
    references = sequences.by_region(
        exons, terms, lambda bases: scan(spelled(bases), motifs, share, both_strands=False)
    )
    tests = DirectedTests(references, settings)
    binders = pd.DataFrame(
        [(n, term.id, name) for n, term in enumerate(terms) for name in term.factors or [term.id]],
        columns=["column", "term", "factor"],
    )
    tables = []
    for members in sets:
        if tested := list(tests.rows(members, list(DIRECTIONS))):
            best = best_of_each(joined(tested).merge(binders, on="column"))
            tables.append(best.assign(family=members.family, region=best["part"]))
    return tables
