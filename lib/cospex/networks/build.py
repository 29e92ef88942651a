"""A dataset's gene and exon networks, under the config's `network` settings."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.networks.stack import Stack, stack_networks
from cospex.networks.store import Network
from cospex.networks.weights import fisher_scores, weight_rows
from cospex.profiles.adjust import adjusted_inclusion
from cospex.profiles.study import Dataset, Nodes, Study


def layer_groups(nodes: Nodes, layer: str) -> NDArray[np.int32]:
    """Exons of one host share transcripts, and so no edge. A gene is a group of its own."""
    return nodes.hosts if layer == "exons" else np.arange(len(nodes.genes), dtype=np.int32)


def network_rows(
    dataset: Dataset, nodes: Nodes, layer: str, settings: Mapping[str, Any], threads: int = 1
) -> tuple[NDArray[np.int32], Iterator[NDArray[np.uint8]]]:
    """The present nodes of `layer` ("genes" or "exons"), and their weights in bands of rows."""
    if layer == "genes":
        present, values = dataset.genes, dataset.expression
    elif settings["inclusion"] == "adjusted":
        present = dataset.exons
        values = adjusted_inclusion(dataset.inclusion, dataset.host_abundance)
    else:
        present, values = dataset.exons, dataset.inclusion
    scores = fisher_scores(values, layer_groups(nodes, layer)[present], threads)
    positive = layer == "genes" and settings["gene_weights"] == "positive"
    return present, weight_rows(scores, positive, threads)


def build_stack(study: Study, layer: str, settings: Mapping[str, Any], threads: int = 1) -> Stack:
    """All networks of one layer, in memory."""
    networks = []
    for dataset in study.datasets:
        present, rows = network_rows(dataset, study.nodes, layer, settings, threads)
        networks.append(Network(present, np.vstack([np.zeros((0, len(present)), np.uint8), *rows])))
    return stack_networks(networks, layer_groups(study.nodes, layer))
