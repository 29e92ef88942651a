"""The last step of growth: who else is a member, judged by the loadings themselves.

Ranks are safe to grow on, but they blur a module's edge, and they never admit a gene without its
exon.
"""

import numpy as np
from numpy.typing import NDArray

from cospex.mining import tuning
from cospex.mining.growth.loadings import Standing, Standings, module_of
from cospex.mining.growth.ranking import best_places, judged_pairs
from cospex.mining.model import Layers, Limits, Module
from cospex.networks.stack import Oriented


def completed(layers: Layers, module: Module, standings: Standings, limits: Limits) -> Module:
    """The nodes that are likelier to be members than not, if they stand apart from the rest."""
    judged, size = judged_pairs(layers, standings, limits.pairs), len(module[-1])
    prior = np.log(size / max(len(judged), size))
    parts = list(zip(standings.layers, module, layers.nodes_of(judged), strict=True))
    evidence = [_log_likelihood_ratios(own, members)[nodes] for own, members, nodes in parts]
    fits = np.min([own.fit(members)[0][nodes] for own, members, nodes in parts], axis=0)
    crowd = tuning.CROWD * max(size, len(np.unique(layers.hosts[judged[fits >= tuning.PEER_FIT]])))

    def likely(log_odds: NDArray) -> NDArray[np.int64]:
        places = best_places(layers, judged, log_odds, crowd + 1)
        return judged[places[log_odds[places] > 0]]

    pairs = likely(prior + np.sum(evidence, axis=0))
    alone = [likely(prior + np.log(tuning.UNPAIRED_ODDS) + own) for own in evidence]
    if len(pairs) < 2 or max(map(len, [pairs, *alone])) > crowd:
        return module
    pairs = pairs[: limits.most]
    if not layers.coupled:
        return module_of(layers, standings, pairs)
    most = min(int(len(pairs) / limits.coverage + 1e-9), limits.most)
    genes, exons = (
        np.concatenate([pairs, own[~np.isin(layers.hosts[own], layers.hosts[pairs])]])[:most]
        for own in alone
    )
    return standings.layers[0].oriented(layers.hosts[genes]), standings.layers[1].oriented(exons)


def _log_likelihood_ratios(standing: Standing, members: Oriented) -> NDArray[np.float64]:
    """Member against outsider, for normal loadings. One nearer the outsiders never joins."""
    fit, own = standing.fit(members)
    spread = max(own * np.std(fit[members.nodes]), tuning.LEAST_SPREAD)
    as_member = -((own * np.minimum(fit - 1, 0) / spread) ** 2) / 2 - np.log(spread)
    as_outsider = -((own * fit) ** 2) / 2 + standing.signed * np.log(2)
    return np.where(fit >= 0.5, as_member - as_outsider, -np.inf)
