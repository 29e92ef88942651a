"""A study's gene and exon networks, under the config's `network` settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.kinds import Kind
from cospex.networks.factors import Factors, FactorStack
from cospex.networks.weights import Values, z_moments
from cospex.networks.whitening import effective_dimension, nearest, whiten
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.study import Dataset, Nodes, Study

# Each layer's networks of the whole study, in the order of its datasets.
StudyFactors = Mapping[str, Sequence[Factors]]


def layer_names(nodes: Nodes) -> tuple[str, ...]:
    if nodes.exons_only:
        return ("exons",)
    return ("genes", "exons") if len(nodes.exons) else ("genes",)


def layer_values(dataset: Dataset, layer: str) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """The present nodes, and their expression or inclusion."""
    if layer == "genes":
        return dataset.genes, dataset.expression
    return dataset.exons, dataset.inclusion


def layer_hosts(nodes: Nodes, layer: str) -> NDArray[np.int32]:
    """Exons of one host share transcripts, and so no edge. A gene is its own host."""
    return nodes.hosts if layer == "exons" else np.arange(len(nodes.genes), dtype=np.int32)


def build_factors(
    dataset: Dataset, nodes: Nodes, layer: str, settings: Mapping[str, Any], starts: bool = True
) -> Factors:
    """The neighbours are the one costly part, and only the search's `starts` need them."""
    present, matrix = layer_values(dataset, layer)
    if layer == "exons" and settings["inclusion"] == "adjusted":
        matrix = adjusted_inclusion(matrix, dataset.host_abundance)
    values = Values(matrix, layer_hosts(nodes, layer)[present], dataset.fitted_terms)
    signed = layer == "exons" or settings["gene_weights"] == "absolute"
    whitened = whiten(matrix)
    return Factors(
        present,
        signed,
        values,
        z_moments(values),
        whitened,
        effective_dimension(whitened),
        nearest(whitened, values.hosts, signed) if starts else np.zeros((len(matrix), 0), np.int32),
    )


def build_stack(
    study: Study, layer: str, settings: Mapping[str, Any], starts: bool = True
) -> FactorStack:
    """All networks of one layer, in memory."""
    networks = [
        build_factors(dataset, study.nodes, layer, settings, starts) for dataset in study.datasets
    ]
    return FactorStack(networks, layer_hosts(study.nodes, layer))


def build_networks(study: Study, settings: Mapping[str, Any], starts: bool = True) -> StudyFactors:
    """The networks of a whole study, in memory."""
    return {
        layer: [build_factors(d, study.nodes, layer, settings, starts) for d in study.datasets]
        for layer in layer_names(study.nodes)
    }


def stacks_of(networks: StudyFactors, nodes: Nodes, kind: Kind) -> list[FactorStack]:
    """A whole study's networks on a kind's part of its `nodes`, for each layer of that part."""
    genes, part = nodes.genes_of(kind), nodes.part(kind)
    return [
        FactorStack(
            [_on_genes(network, genes, layer) for network in networks[layer]],
            layer_hosts(part, layer),
        )
        for layer in layer_names(part)
    ]


def _on_genes(network: Factors, genes: NDArray, layer: str) -> Factors:
    if (genes >= 0).all():
        return network
    values = replace(network.values, hosts=genes[network.values.hosts])
    if layer == "exons":
        return replace(network, values=values)
    kept = values.hosts >= 0
    values = replace(values, matrix=values.matrix[kept], hosts=values.hosts[kept])
    whitened, rows = network.whitened[kept], np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
    neighbours = rows[network.neighbours[kept]].astype(np.int32)
    moments, dimension = z_moments(values), effective_dimension(whitened)
    return Factors(values.hosts, network.signed, values, moments, whitened, dimension, neighbours)
