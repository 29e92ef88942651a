"""Candidate regulators: genes whose expression follows a finding's sample score."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.associations.evidence import best_lines, log_odds, no_tests, with_lines
from cospex.associations.following_scores import (
    Compared,
    compare,
    follow,
    quantiles,
    scored_layer,
    tested_pairs,
)
from cospex.associations.numbered_cores import Core, find_cores
from cospex.associations.peers import LEAST_STRATUM, Peers
from cospex.associations.sample_scores import Scorer
from cospex.associations.tables import COLUMNS, no_rows
from cospex.kinds import FAMILIES, SPLICING, Kind
from cospex.mining.results import Results
from cospex.networks.build import layer_hosts
from cospex.profiles.study import Dataset, Study
from cospex.stats.rows import spread

# Of more candidates than the first number, a finding lists as many as the second.
_ALL_LISTED, _BEST_LISTED = 1000, 100
_VARIATIONS = 4


def find_regulators(
    whole: Study,
    results: Mapping[Kind, Results],
    candidates: NDArray | None = None,
    tests: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """regulators.tsv. `candidates` are rows of the study's genes, by default all, and `tests` are
    the `reference_tests`."""
    genes = whole.nodes.genes
    candidates = np.arange(len(genes)) if candidates is None else np.unique(candidates)
    kinds = [kind for kind in (FAMILIES, SPLICING) if kind in results]
    cores = [core for kind in kinds for core in find_cores(whole, results[kind])]
    if not (cores and len(candidates)):
        return no_rows("regulators")
    comparison = _Candidates(whole, cores, candidates)
    most = _BEST_LISTED if len(candidates) > _ALL_LISTED else None
    found = follow(whole, cores, len(candidates), comparison)
    families = [core.family for core in cores]
    lines = best_lines(no_tests() if tests is None else tests, families, candidates, found)
    table = tested_pairs(found, cores, most, log_odds(lines, found.z.shape))
    table = with_lines(table.sort_values(["core", "rank"], ignore_index=True), lines)
    named = genes.iloc[candidates[table["row"]]]
    table["family"] = np.array(families)[table["core"]]
    table["gene"], table["symbol"] = named["id"].to_numpy(), named["symbol"].to_numpy()
    return table.reindex(columns=COLUMNS["regulators"])


class _Candidates:
    """Compares cores with candidates. A candidate's own events stay out of the score, and a
    member of a gene score, which was picked for following it, is not tested."""

    def __init__(self, whole: Study, cores: Sequence[Core], candidates: NDArray) -> None:
        self._candidates, self._scorer = candidates, Scorer(cores, scored_layer(cores))
        members = self._scorer.signs.tocoo()
        hosts = layer_hosts(whole.nodes, self._scorer.layer)[self._scorer.nodes[members.col]]
        own = np.isin(hosts, candidates)
        (self._cores, self._hosts), pairs = np.unique(
            [members.row[own], hosts[own]], axis=1, return_inverse=True
        )
        shape = len(self._cores), members.shape[1]
        self._own = csr_array((members.data[own], (pairs.ravel(), members.col[own])), shape=shape)

    def __call__(
        self, dataset: Dataset, levels: NDArray, cores: NDArray, scores: NDArray
    ) -> Compared:
        expression = dataset.stored("expression")
        genes, variation = compare(dataset, scores, expression[:]), spread(expression[:])
        strata = _peer_strata(levels, variation)
        peers = Peers(genes[2], strata)
        pairs = np.flatnonzero(np.isin(self._cores, cores) & np.isin(self._hosts, dataset.genes))
        hosts = dataset.genes.searchsorted(self._hosts[pairs])
        genes[:, cores.searchsorted(self._cores[pairs]), hosts] = (
            compare(
                dataset,
                self._scorer.without(dataset, self._cores[pairs], self._own[pairs]),
                expression[hosts],
                paired=True,
            )
            if self._scorer.layer == "exons"
            else np.nan
        )
        present = np.isin(self._candidates, dataset.genes)
        rows = dataset.genes.searchsorted(self._candidates) * present
        found = np.where(present, genes[..., rows], np.nan)
        return (
            found,
            peers.place(found[2], strata[rows]),
            variation[rows] / (np.median(variation) or 1),
        )


def _peer_strata(levels: NDArray, variation: NDArray) -> NDArray[np.int64]:
    """A gene weighs more where it varies, so it is compared with those that vary as much."""
    strata = levels * _VARIATIONS
    for like in np.unique(levels)[:, None] == levels:
        strata[like] += quantiles(variation[like], min(like.sum() // LEAST_STRATUM, _VARIATIONS))
    return strata
