"""A dataset's gene and exon networks, under the config's `network` settings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.networks.sampling import Sampling, sampled_rows
from cospex.networks.stack import Stack, matrix, stack_networks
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
    networks = [
        _in_memory(*network_rows(dataset, study.nodes, layer, settings, threads))
        for dataset in study.datasets
    ]
    return stack_networks(networks, layer_groups(study.nodes, layer))


def sample_stack(
    stack: Stack, names: Sequence[str], layer: str, settings: Mapping[str, Any], seed: int
) -> Stack:
    """The stack after edge sampling, in memory."""
    networks = []
    for k, name in enumerate(names):
        weights = matrix(stack, k)
        rows = sampled_rows(weights, Sampling(**settings), seed, name, layer)
        networks.append(_in_memory(stack.nodes[k, : len(weights)], rows))
    return stack_networks(networks, stack.groups)


def _in_memory(nodes: NDArray, rows: Iterable[NDArray[np.uint8]]) -> Network:
    return Network(nodes, np.vstack([np.zeros((0, len(nodes)), np.uint8), *rows]))
