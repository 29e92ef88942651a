"""A study's gene and exon networks, under the config's `network` settings.

All that is costly is made of a dataset's own rows, whichever of them the study keeps. It is then
laid on the nodes of a kind of finding, over which the weights are standardised.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from cospex.config import Config
from cospex.events.mirrors import first_mirrors
from cospex.kinds import FAMILIES, Kind, kinds_of
from cospex.networks.factors import Factors, FactorStack
from cospex.networks.weights import Moments, Values, z_moments
from cospex.networks.whitening import effective_dimension, nearest, whiten
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.stored_rows import Rows
from cospex.profiles.study import Dataset, Nodes, Study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order


@dataclass(frozen=True)
class OwnNetwork:
    """A row for each node that is present in the dataset. Of events that equal or mirror each
    other, only the first, which `twins` names, is anyone's neighbour.

    `adjusted` has no columns, unless the weights are of other values than the profile's.
    """

    signed: bool
    adjusted: NDArray[np.float64]
    whitened: NDArray[np.float32]
    neighbours: NDArray[np.int32]
    twins: NDArray[np.int32]


@dataclass(frozen=True)
class Network:
    """One dataset's network of one layer, on the `nodes` of the whole study.

    `scales` has the moments and the dimension of each part that was asked for, by its size: a
    part has all genes, or the hosts.
    """

    own: OwnNetwork
    dataset: Dataset
    layer: str
    scales: dict[int, tuple[Moments, float]] = field(default_factory=dict)

    @property
    def nodes(self) -> NDArray[np.int32]:
        return getattr(self.dataset, self.layer)

    def scale(self, numbers: NDArray, hosts: NDArray) -> tuple[Moments, float]:
        """In a part that has the study's nodes under these `numbers`, and has these `hosts`."""
        nodes, rows = self._among(numbers)
        if len(nodes) not in self.scales:
            moments = z_moments(Values(rows, hosts[nodes], self.dataset.fitted_terms))
            self.scales[len(nodes)] = moments, effective_dimension(self.own.whitened[rows.rows])
        return self.scales[len(nodes)]

    def factors(self, numbers: NDArray, hosts: NDArray) -> Factors:
        """Likewise. Nothing is copied where the part has all of the dataset's own rows."""
        own, (nodes, rows) = self.own, self._among(numbers)
        whitened, neighbours = own.whitened, own.neighbours
        if not rows.complete:
            places = np.full(len(whitened) + 1, -1, np.int32)
            # A twin that the study kept stands for the one that it did not.
            places[own.twins[rows.rows]] = np.arange(len(rows))
            places[rows.rows] = np.arange(len(rows))
            whitened, neighbours = whitened[rows.rows], places[neighbours[rows.rows]]
        values = Values(rows, hosts[nodes], self.dataset.fitted_terms)
        moments, dimension = self.scale(numbers, hosts)
        return Factors(nodes, own.signed, values, moments, whitened, dimension, neighbours)

    def _among(self, numbers: NDArray) -> tuple[NDArray[np.int32], Rows]:
        nodes, rows = numbers[self.nodes], self.dataset.rows(self.layer)
        if self.own.adjusted.shape[1]:
            rows = Rows(self.own.adjusted, rows.rows)
        return nodes[nodes >= 0], rows.among(nodes >= 0)


# Each layer's networks of the whole study, in the order of its datasets.
StudyFactors = Mapping[str, Sequence[Network]]


def layer_names(nodes: Nodes) -> tuple[str, ...]:
    if nodes.exons_only:
        return ("exons",)
    return ("genes", "exons") if len(nodes.exons) else ("genes",)


def layer_hosts(nodes: Nodes, layer: str) -> NDArray[np.int32]:
    """Exons of one host share transcripts, and so no edge. A gene is its own host."""
    return nodes.hosts if layer == "exons" else np.arange(len(nodes.genes), dtype=np.int32)


def own_network(
    dataset: Dataset, nodes: Nodes, layer: str, settings: Config, starts: bool = True
) -> OwnNetwork:
    """The neighbours are the one costly part, and only the search's `starts` need them."""
    stored, abundance = dataset.rows(layer), dataset.stored("host_abundance").matrix
    hosts = nodes.hosts[dataset.exons] if stored.hosts is None else stored.hosts
    own = Rows(abundance, stored.rows if stored.hosts is None else hosts)
    return network_of(layer, stored.matrix, hosts, own, settings, starts)


def network_of(
    layer: str,
    values: NDArray,
    hosts: NDArray,
    abundance: Rows,
    settings: Config,
    starts: bool = True,
) -> OwnNetwork:
    """Of a profile's `values`. Events have their `hosts`, and those their `abundance`."""
    twins = everyone = np.arange(len(values), dtype=np.int32)
    adjusted, hosts = values[:, :0], hosts if layer == "exons" else everyone
    if layer == "exons":
        twins = first_mirrors(hosts, values) if starts else everyone
        if settings["inclusion"] == "adjusted":
            values = adjusted = adjusted_inclusion(values, abundance[:])
    signed = layer == "exons" or settings["gene_weights"] == "absolute"
    whitened, neighbours = whiten(values), np.zeros((len(values), 0), np.int32)
    if starts:
        firsts = everyone[twins == everyone]
        found = nearest(whitened[firsts], hosts[firsts], signed)
        neighbours = np.append(firsts, np.int32(-1))[found[firsts.searchsorted(twins)]]
    return OwnNetwork(signed, adjusted, whitened, neighbours, twins)


def build_factors(
    dataset: Dataset, nodes: Nodes, layer: str, settings: Config, starts: bool = True
) -> Factors:
    """On all of the `nodes`."""
    hosts = layer_hosts(nodes, layer)
    network = Network(own_network(dataset, nodes, layer, settings, starts), dataset, layer)
    return network.factors(np.arange(len(hosts), dtype=np.int32), hosts)


def build_stack(study: Study, layer: str, settings: Config, starts: bool = True) -> FactorStack:
    """All networks of one layer, in memory."""
    networks = [
        build_factors(dataset, study.nodes, layer, settings, starts) for dataset in study.datasets
    ]
    return FactorStack(networks, layer_hosts(study.nodes, layer))


def build_networks(
    study: Study, settings: Config, starts: bool = True, cores: int = 1, kind: Kind = FAMILIES
) -> StudyFactors:
    """The networks of a whole study, in memory. Programmes of one `kind` need their layer only."""
    layers = (kind.layer,) if kind.layer else layer_names(study.nodes)

    def build(k: int) -> list[OwnNetwork]:
        dataset = study.datasets[k]
        return [own_network(dataset, study.nodes, layer, settings, starts) for layer in layers]

    with threadpool_limits(1), in_order(build, range(len(study.datasets)), cores) as built:
        own = list(progress(built, "Networks", len(study.datasets)))
    return {
        layer: [Network(both[n], d, layer) for both, d in zip(own, study.datasets, strict=True)]
        for n, layer in enumerate(layers)
    }


def stacks_of(networks: StudyFactors, nodes: Nodes, kind: Kind) -> list[FactorStack]:
    """A whole study's networks on a kind's part of its `nodes`, for each layer of that part."""
    return [
        FactorStack([network.factors(numbers, hosts) for network in networks[layer]], hosts)
        for layer, numbers, hosts in _part_layers(nodes, kind)
    ]


def searched_parts(nodes: Nodes) -> list[tuple[str, NDArray, NDArray]]:
    """For each layer of each kind that is searched, its name and the arguments of `scale`."""
    return [part for kind in kinds_of(layer_names(nodes)) for part in _part_layers(nodes, kind)]


def _part_layers(nodes: Nodes, kind: Kind) -> Iterator[tuple[str, NDArray, NDArray]]:
    part = nodes.part(kind)
    numbers = {"genes": nodes.genes_of(kind), "exons": np.arange(len(part.exons), dtype=np.int32)}
    for layer in layer_names(part):
        yield layer, numbers[layer], layer_hosts(part, layer)
