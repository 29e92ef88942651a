"""Simulated sets with a known truth, put through the test of `cospex score`."""

import numpy as np

from cospex.associations.numbered_cores import Core, Members
from cospex.config import complete
from cospex.kinds import FAMILIES
from cospex.replication.verdicts import replicate
from cospex.simulate.modules import exon_signs


def score_sets(study, sets, draws, kind=FAMILIES):
    """`sets` are pairs of genes and exons, as node numbers. Exons have the planted signs."""

    def members(nodes, signs):
        return Members(
            np.asarray(nodes), np.ones(len(nodes)), signs.astype(int), np.ones(len(nodes))
        )

    cores = [
        Core(
            f"{kind.prefix}{number}",
            {
                "genes": members(genes, np.ones(len(genes))),
                "exons": members(exons, exon_signs(np.asarray(exons, int))[:, 0]),
            },
            np.arange(0),
        )
        for number, (genes, exons) in enumerate(sets, 1)
    ]
    return replicate(study, kind, cores, complete({"datasets": ""}), draws)


def random_sets(nodes, count, rng, among=None):
    """Sets of 5 to 20 genes with all their exons."""
    among = np.unique(nodes.hosts) if among is None else among
    drawn = [rng.choice(among, rng.integers(5, 21), replace=False) for _ in range(count)]
    return [(genes, np.flatnonzero(np.isin(nodes.hosts, genes))) for genes in drawn]
