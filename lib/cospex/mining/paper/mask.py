"""The edges of clusters already found. The store is never altered, so they are kept apart."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray


class Mask:
    """An edge is masked when one found cluster holds both of its ends."""

    def __init__(self) -> None:
        self.partners: defaultdict[int, set[int]] = defaultdict(set)

    def add(self, cluster: NDArray) -> None:
        members = cluster.tolist()
        for member in members:
            self.partners[member].update(members)

    def among(self, nodes: NDArray) -> NDArray[np.bool_]:
        """Which edges among distinct `nodes` are masked."""
        places = {node: place for place, node in enumerate(nodes.tolist())}
        masked = np.zeros((len(nodes), len(nodes)), bool)
        for node in places.keys() & self.partners.keys():
            masked[places[node], [places[end] for end in self.partners[node] & places.keys()]] = (
                True
            )
        return masked
