"""Does a family's splicing only follow its hosts' expression?

Read depth sets an inclusion estimate's noise and bias, so the exons of co-expressed genes can
seem co-spliced, and no shuffle of hosts can show that.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cospex.mining.model import Family, Search
from cospex.networks.weights import FULL_WEIGHT, Scores, fisher_scores, weight_matrix
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.study import Study

# Evenly spaced exons that stand for the adjusted network when its z are standardised.
_PANEL = 1000


def follows_host(study: Study, families: Sequence[Family], search: Search) -> NDArray[np.bool_]:
    """True where adjusted inclusion leaves too few of the active datasets heavy, both for the
    core's exons and for their better half."""
    hosts = study.nodes.hosts
    still_heavy = np.zeros((len(families), len(study.datasets)), bool)
    for k, dataset in enumerate(study.datasets):
        active = [number for number, family in enumerate(families) if k in family.datasets]
        if not active:
            continue
        adjusted = adjusted_inclusion(dataset.inclusion, dataset.host_abundance)
        groups = hosts[dataset.exons]
        panel = np.linspace(0, len(groups) - 1, min(_PANEL, len(groups))).astype(int)
        whole = fisher_scores(adjusted[panel], groups[panel])
        for number in active:
            exons = families[number].exons
            rows = np.flatnonzero(np.isin(dataset.exons, exons))
            own = fisher_scores(adjusted[rows], groups[rows])
            weights = weight_matrix(Scores(own.bands, own.step, whole.mean, whole.deviation), False)
            # A core often stands at the threshold, where even a sham adjustment sinks it.
            for members in (exons, exons[: max(len(exons) // 2, search.min_exons)]):
                chosen = np.isin(dataset.exons[rows], members)
                pairs = max(int((hosts[members][:, None] != hosts[members]).sum()), 1)
                found = weights[np.ix_(chosen, chosen)].sum() / (FULL_WEIGHT * pairs)
                still_heavy[number, k] |= found >= search.min_heaviness
    return still_heavy.sum(axis=1) < search.min_datasets
