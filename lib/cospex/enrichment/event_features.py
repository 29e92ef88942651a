"""What a finding's events have in common: a type, a size, an effect, or weak splice sites."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import block_array, csr_array

from cospex.config import Config
from cospex.enrichment.event_sequences import EventSequences
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import Reference, expression_levels
from cospex.enrichment.signed_sets import DIRECTIONS, DirectedTests, SignedSet, joined, term_rows
from cospex.enrichment.splice_sites import site_scores
from cospex.enrichment.tables import as_table, passing
from cospex.events.consequences import KEPT, NMD_ON_INCLUSION, NMD_ON_SKIPPING
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import Term

LONGEST_MICROEXON = 27
WEAK_SHARE = 0.25


class FeatureTests:
    """A feature is tested among the events for which it is known. Members are compared with events
    of like presence and host expression and, but for the test of the types, of their own type."""

    def __init__(self, nodes: Nodes, sequences: EventSequences | None, settings: Config) -> None:
        exons, self._max_q = nodes.exons, settings["max_q"]
        types, names = pd.factorize(exons["type"])
        covariates = np.c_[expression_levels(nodes.genes)[nodes.hosts], exons["presence"]]

        def reference(
            names: Sequence[str], has: NDArray, known: NDArray, classes: NDArray
        ) -> Reference:
            rows = np.flatnonzero(known)
            terms, membership = [Term(name, name) for name in names], csr_array(has[rows])
            # A gene's events share transcripts, and so their effects.
            loci = nodes.hosts[rows].astype(np.intp)
            return Reference.of_events(
                terms, membership, rows, covariates[rows], classes[rows], loci
            )

        features = {
            name: reference([name], has.to_numpy()[:, np.newaxis], known.to_numpy(), types)
            for name, has, known in _features(exons, sequences)
        }
        self._features = DirectedTests(features, settings)
        of_type = types[:, np.newaxis] == np.arange(len(names))
        self._types = reference(list(names), of_type, types >= 0, 0 * types)
        # A type's signs are drawn too, so a set whose events all move one way stands out.
        each = self._types.membership
        self._signed_types = EnrichmentTest(
            block_array([[each, None, each], [None, each, each]], format="csr"),
            settings["max_q"],
            settings["min_overlap"],
            np.tile(self._types.strata, 2),
        )

    def features(self, members: SignedSet) -> pd.DataFrame:
        """Its rows of event_features.tsv: each feature's best direction."""
        names = [term.id for term in self._types.terms]
        types = term_rows(self._signed_types, members.signed_places(self._types))
        types["part"] = np.tile(names, len(DIRECTIONS))
        types["direction"] = np.repeat(list(DIRECTIONS), len(names))
        tested = joined([types, *self._features.rows(members, list(DIRECTIONS))])
        best = passing(tested, self._max_q).drop_duplicates("part")
        return as_table(best.assign(family=members.family, feature=best["part"]), "event_features")


def _features(
    exons: pd.DataFrame, sequences: EventSequences | None
) -> Iterator[tuple[str, pd.Series, pd.Series]]:
    """Each one's name, which events have it, and for which that is known."""
    lengths, frames, effects = exons["length"], exons["frame"], exons["consequence"]
    yield "microexon", lengths <= LONGEST_MICROEXON, (lengths > 0) & (exons["type"] == "SE")
    yield "frame_kept", frames == KEPT, frames != ""
    for decay in (NMD_ON_INCLUSION, NMD_ON_SKIPPING):
        yield decay, effects == decay, effects != ""
    for site, scores in site_scores(sequences, exons).items() if sequences else ():
        shares = pd.Series(scores).groupby(exons["type"].to_numpy()).rank(pct=True)
        yield f"weak_{site}", shares <= WEAK_SHARE, shares.notna()
