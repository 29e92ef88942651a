"""What the search works on, what it is told, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.networks.stack import Stack, heaviness

NO_NODES = np.zeros(0, np.int64)
# The mean weight of an edge between unrelated nodes is just below this.
BACKGROUND = 0.3


@dataclass(frozen=True)
class Layers:
    """The networks of a study. The search moves *pairs*: pair j is exon j with gene `hosts[j]`.

    Without exons, `hosts` counts the genes off, so that pair j is gene j alone.
    """

    genes: Stack
    exons: Stack | None
    hosts: NDArray[np.int64]

    def gene_layer(self) -> "Layers":
        return Layers(self.genes, None, np.arange(self.genes.n_nodes))

    def heaviness(self, genes: NDArray, exons: NDArray) -> NDArray[np.float64]:
        """The heaviness of the lighter layer, in every dataset."""
        found = heaviness(self.genes, genes)
        return found if self.exons is None else np.minimum(found, heaviness(self.exons, exons))

    def nodes_of(self, pairs: NDArray) -> tuple[NDArray, NDArray]:
        return np.unique(self.hosts[pairs]), NO_NODES if self.exons is None else np.sort(pairs)


def make_layers(genes: Stack, exons: Stack | None) -> Layers:
    hosts = genes.groups if exons is None else exons.groups
    return Layers(genes, exons, hosts.astype(np.int64))


@dataclass(frozen=True)
class Search:
    """The config's `mining` section, whose schema describes each field."""

    min_genes: int
    min_exons: int
    min_datasets: int
    min_heaviness: float
    min_coverage: float
    max_size: int
    start: str
    core: str
    rounds: int
    patience: int
    f: float
    g: float
    h: float
    iterations: int
    merge_overlap: float

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "Search":
        if settings["max_size"] < max(settings["min_genes"], settings["min_exons"]):
            raise InputError(
                "The config's mining.max_size is below min_genes or min_exons. Raise it."
            )
        return cls(**{field.name: settings[field.name] for field in fields(cls)})


def grid_points(settings: Mapping[str, Any], coupled: bool) -> list[tuple[float, float]]:
    """The values of lambda and mu. Without exons both are 0."""
    if not coupled:
        return [(0.0, 0.0)]
    return sorted((float(point["lambda"]), float(point["mu"])) for point in settings["grid"])


@dataclass(frozen=True)
class Family:
    """A core, best members first, and the nodes that rank next after it."""

    score: float
    genes: NDArray[np.int64]
    exons: NDArray[np.int64]
    datasets: NDArray[np.int64]
    next_genes: NDArray[np.int64]
    next_exons: NDArray[np.int64]


def recurrence_excess(found: NDArray) -> NDArray:
    """Heaviness above the background summed over datasets (axis 0), without the best one."""
    excess = np.maximum(found - BACKGROUND, 0)
    return excess.sum(axis=0) - excess.max(axis=0)


def first_seen(values: NDArray) -> NDArray[np.int64]:
    """The places at which each distinct value first occurs, in order."""
    return np.sort(np.unique(values, return_index=True)[1])
