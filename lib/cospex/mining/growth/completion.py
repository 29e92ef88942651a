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

_HALFWAY = 0.5


def completed(layers: Layers, module: Module, standings: Standings, limits: Limits) -> Module:
    """The nodes that are likelier to be members than not, if they stand apart from the rest."""
    judged, size = judged_pairs(layers, standings, limits.pairs), len(module[-1])
    prior = np.log(size / max(int(np.count_nonzero(judged)), size))
    fits, means = zip(*map(Standing.fit, standings.layers, module), strict=True)
    # One that is nearer the outsiders never joins.
    near = fits[-1] >= _HALFWAY
    if layers.coupled:
        near |= (fits[0] >= _HALFWAY).take(layers.hosts)
    near = np.flatnonzero(near & judged)
    shares = [fit[nodes] for fit, nodes in zip(fits, layers.nodes_of(near), strict=True)]
    evidence = [
        _log_likelihood_ratios(own, fit[members.nodes], mean, stack.signed)
        for own, fit, members, mean, stack in zip(
            shares, fits, module, means, layers.stacks, strict=True
        )
    ]
    hosts = layers.hosts[near]
    crowd = tuning.CROWD * max(size, len(set(hosts[np.min(shares, 0) >= tuning.PEER_FIT].tolist())))

    def likely(log_odds: NDArray) -> NDArray[np.int64]:
        return near[best_places(hosts, log_odds.astype(np.float32), log_odds > 0, crowd + 1)]

    pairs = likely(prior + sum(evidence))
    # A member is 1 + mu times as likely with its partner as without.
    alone = [likely(prior - np.log1p(layers.point[1]) + own) for own in evidence]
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


def _log_likelihood_ratios(fit: NDArray, of_members: NDArray, mean: float, signed: bool) -> NDArray:
    """Member against outsider, for normal loadings that are these shares of the members' `mean`."""
    spread = max(mean * of_members.std(), tuning.LEAST_SPREAD)
    as_member = -((mean * np.minimum(fit - 1, 0) / spread) ** 2) / 2 - np.log(spread)
    as_outsider = -((mean * fit) ** 2) / 2 + signed * np.log(2)
    return np.where(fit >= _HALFWAY, as_member - as_outsider, -np.inf)
