"""From laid references and one kind's findings to its tables."""

import logging
from collections.abc import Mapping
from dataclasses import astuple

import pandas as pd

from cospex.config import Config
from cospex.enrichment.analysis import analyse
from cospex.enrichment.coupling import analyse_coupling
from cospex.enrichment.event_tables import event_tables
from cospex.enrichment.folds import fold_tables
from cospex.enrichment.frequent import frequent_factors, frequent_terms
from cospex.enrichment.plan import TRANSCRIPTION
from cospex.enrichment.reference_store import LaidReferences
from cospex.enrichment.tables import COLUMNS, Enrichment
from cospex.kinds import Kind, kinds_of
from cospex.mining.results import Results
from cospex.networks.build import layer_names
from cospex.profiles.study import Nodes

logger = logging.getLogger(__name__)


def enrich(
    laid: LaidReferences,
    skipped: Mapping[str, str],
    nodes: Nodes,
    kind: Kind,
    results: Results,
    config: Config,
) -> Enrichment:
    """`nodes` are the whole study's, and `skipped` has the plan's reasons by reference."""
    part, settings, seed = nodes.part(kind), config["enrichment"], config["seed"]
    searched = kind in kinds_of(layer_names(nodes))
    enriched, outcomes, skipped = {}, {}, dict(skipped)
    for name, whole in laid.references.items() if searched else ():
        if whole.tested == "exons" and part.exons.empty:
            skipped[name] = "It needs exons."
        elif not len((reference := whole.part(nodes, kind)).terms):
            skipped[name] = "None of its terms holds a gene that was searched."
        else:
            logger.info("%s, %s: %s", kind.name, name, reference.match)
            enriched[name], outcomes[name] = analyse(reference, part, results, settings, seed)
    if len(part.exons) and laid.sequences is not None and not laid.sequences:
        skipped["words"] = "It needs events with coordinates that the genome covers."
    pairs = pd.DataFrame(columns=COLUMNS["pairs"])
    transcription = [outcomes[name] for name in TRANSCRIPTION if name in outcomes]
    if laid.network and transcription and "splicing_motifs" in outcomes:
        enriched["interactions"], pairs, outcomes["interactions"] = analyse_coupling(
            laid.network,
            transcription,
            outcomes["splicing_motifs"],
            results.families,
            settings,
            seed,
        )
    elif laid.network and searched:
        skipped["interactions"] = "It needs splicing_motifs, and tf_targets or tf_motifs."
    # Programmes are found with no least heaviness.
    minima = (
        config["mining"]["min_datasets"],
        0 if kind.layer else config["mining"]["min_heaviness"],
    )
    matches = [(name, *astuple(outcome.match)) for name, outcome in outcomes.items()]
    if len(part.exons) and laid.targets:
        matches.append(("splicing_targets", *astuple(laid.targets.match)))
    return Enrichment(
        enriched,
        *fold_tables(outcomes, results, *minima),
        terms=frequent_terms(outcomes, results.families),
        factors=frequent_factors(outcomes, results.families),
        matches=pd.DataFrame(matches, columns=COLUMNS["matches"]),
        skipped=pd.DataFrame(skipped.items(), columns=COLUMNS["skipped"]),
        pairs=pairs,
        **event_tables(laid, part, results, settings),
    )
