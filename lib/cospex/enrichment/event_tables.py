"""The tables of what a finding's events share, and of which factors bind or change them."""

import pandas as pd

from cospex.config import Config
from cospex.enrichment.event_features import FeatureTests
from cospex.enrichment.knockdown_tests import KnockdownTests
from cospex.enrichment.motif_positions import motif_positions
from cospex.enrichment.plan import EVENT_TABLES
from cospex.enrichment.reference_store import LaidReferences
from cospex.enrichment.signed_sets import signed_sets
from cospex.enrichment.tables import stack
from cospex.enrichment.words import WordTests
from cospex.mining.results import Results
from cospex.profiles.study import Nodes


def event_tables(
    laid: LaidReferences, nodes: Nodes, results: Results, settings: Config
) -> dict[str, pd.DataFrame]:
    """All `EVENT_TABLES`. Those that the references do not allow have no rows."""
    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in EVENT_TABLES}
    sets, sequences = signed_sets(results, nodes), laid.sequences
    if sets:
        features = FeatureTests(nodes, sequences, settings)
        parts["event_features"] = [features.features(members) for members in sets]
    if sets and sequences:
        tests = WordTests(sequences, nodes.exons, settings)
        parts["words"] = [tests.words(members, laid.motifs) for members in sets]
        parts["word_maps"] = list(map(tests.maps, sets, parts["words"]))
    if sets and sequences and laid.motifs:
        parts["motif_positions"] = motif_positions(
            sets, sequences, laid.motifs, nodes.exons, settings
        )
    if sets and laid.targets:
        parts["splicing_targets"] = [KnockdownTests(laid.targets, nodes, settings).table(sets)]
    return {name: stack(own, name) for name, own in parts.items()}
