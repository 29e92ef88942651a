"""Links: splicing and expression programmes whose sample scores go together."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.following_scores import (
    Compared,
    activity,
    compare,
    follow,
    level_strata,
    tested_pairs,
)
from cospex.associations.numbered_cores import find_cores
from cospex.associations.peers import Peers
from cospex.associations.sample_scores import Scorer
from cospex.associations.tables import COLUMNS, no_rows
from cospex.kinds import EXPRESSION, SPLICING, Kind
from cospex.mining.results import Results
from cospex.profiles.study import Dataset, Nodes, Study
from cospex.stats.rows import spread, standardised


def find_links(whole: Study, results: Mapping[Kind, Results]) -> pd.DataFrame:
    """links.tsv. A pair is tested over the datasets where both are active."""
    splicing, expression = (
        find_cores(whole, results[kind]) if kind in results else []
        for kind in (SPLICING, EXPRESSION)
    )
    if not (splicing and expression):
        return no_rows("links")
    scorer = Scorer(expression, "genes")
    active = dict(zip(whole.names, activity(expression, whole).T, strict=True))
    levels = level_strata(whole.nodes.genes["level"].to_numpy())
    strata = np.array([np.median(levels[core.layers["genes"].nodes]) for core in expression], int)

    def comparison(
        dataset: Dataset, of_genes: NDArray, cores: NDArray, scores: NDArray
    ) -> Compared:
        centred = _centred(dataset, whole.nodes)
        peers = Peers(compare(dataset, scores, centred.expression)[2], of_genes)
        places = peers.place(compare(dataset, scores, scorer.scores(centred))[2], strata)
        rows = scorer.scores(dataset)
        found = np.where(active[dataset.name], compare(dataset, scores, rows), np.nan)
        return found, places, spread(rows)

    table = tested_pairs(follow(whole, splicing, len(expression), comparison), splicing)
    table["splicing"] = np.array([core.family for core in splicing])[table["core"]]
    table["expression"] = np.array([core.family for core in expression])[table["row"]]
    return table[COLUMNS["links"]].reset_index(drop=True)


def _centred(dataset: Dataset, nodes: Nodes) -> Dataset:
    """Without what genes share for being as abundant, or hosting as many events. Any large set's
    mean would follow that, and only without it is a random set's score like a random gene."""
    rows = standardised(dataset.rows("genes")[:])
    level = nodes.genes["level"].rank(pct=True).to_numpy()[dataset.genes]
    events = np.bincount(nodes.hosts[dataset.exons], minlength=len(nodes.genes))[dataset.genes]
    features = np.column_stack(
        [np.vander(level, 4), np.vander(level, 2) * np.log1p(events)[:, None], events > 0]
    )
    shared = features @ np.linalg.lstsq(features, np.nan_to_num(rows))[0]
    return dataset.changed(expression=rows - shared)
