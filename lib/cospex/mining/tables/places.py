"""Where on the genome a set's members lie: at how many loci, and whether side by side."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtrc

from cospex.events.placing import overlap_numbers
from cospex.profiles.study import Nodes

# Neighbours: this share of the placed members is on one chromosome or arm, beyond this chance.
_SHARE, _CHANCE = 0.5, 1e-3


def loci(nodes: Nodes, layer: str) -> NDArray[np.int64]:
    """A number for each node, which events that overlap on one strand share, whatever their
    hosts: they are measured on the same reads."""
    if layer == "genes":
        return np.arange(len(nodes.genes))
    return overlap_numbers(nodes.exons, ["chrom", "strand"])


class Neighbourhoods:
    """Copy number and shared chromatin make neighbours vary together, with no common factor."""

    def __init__(self, nodes: Nodes) -> None:
        chromosomes = nodes.genes["chrom"].to_numpy(object, copy=True)
        placed = (nodes.exons["chrom"] != "").to_numpy()
        chromosomes[nodes.hosts[placed]] = nodes.exons["chrom"].to_numpy()[placed]
        arms = nodes.genes["band"].str.extract(r"^(\w+?[pq])", expand=False).fillna("")
        self._maps = [arms, arms.str[:-1], pd.Series(chromosomes, dtype=str)]
        self._maps = [own.str.removeprefix("chr") for own in self._maps if (own != "").any()]
        self._shares = [own[own != ""].value_counts(normalize=True) for own in self._maps]

    def mark(self, genes: NDArray) -> dict[str, object]:
        """The columns of families.tsv. They are empty where the genes have no known place."""
        for places, shares in zip(self._maps, self._shares, strict=True):
            own = places.array[np.unique(genes)].to_numpy()
            names, counts = np.unique(own[own != ""], return_counts=True)
            if len(counts) and counts.max() >= _SHARE * counts.sum():
                name = names[counts.argmax()]
                if bdtrc(counts.max() - 1, counts.sum(), shares[name]) < _CHANCE * shares[name]:
                    return {"neighbours": True, "locus": f"chr{name}"}
        return {"neighbours": False, "locus": ""} if self._maps else {"locus": ""}
