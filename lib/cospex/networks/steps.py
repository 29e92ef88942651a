"""The network jobs: from the study's file to the store."""

from collections.abc import Mapping
from typing import Any

from cospex.networks.build import network_rows
from cospex.networks.sampling import Sampling, sampled_rows
from cospex.networks.store import open_network, write_network
from cospex.profiles.study import load_dataset, load_nodes


def store_networks(
    study_file: str, name: str, paths: Mapping[str, str], settings: Mapping[str, Any], threads: int
) -> None:
    """Write one dataset's network of each layer in `paths`."""
    nodes, dataset = load_nodes(study_file), load_dataset(study_file, name)
    for layer, path in paths.items():
        write_network(path, *network_rows(dataset, nodes, layer, settings, threads))


def store_sampled(
    sources: Mapping[str, str],
    name: str,
    paths: Mapping[str, str],
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    for layer, path in paths.items():
        network = open_network(sources[layer])
        rows = sampled_rows(network.weights, Sampling(**settings), seed, name, layer)
        write_network(path, network.nodes, rows)
