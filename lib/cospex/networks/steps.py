"""The network jobs: from the study's file to the store."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cospex.files import atomic
from cospex.kinds import FAMILIES
from cospex.networks.build import build_factors, stacks_of
from cospex.networks.sampling import Sampling, sampled_network
from cospex.networks.store import open_networks, write_network
from cospex.profiles.study import load_dataset, load_nodes


def store_networks(
    study_file: str, name: str, paths: Mapping[str, str], settings: Mapping[str, Any]
) -> None:
    """Write one dataset's network of each layer in `paths`."""
    nodes, dataset = load_nodes(study_file, None), load_dataset(study_file, name)
    for layer, path in paths.items():
        write_network(path, build_factors(dataset, nodes, layer, settings))


def store_sampled(
    inputs: Mapping[str, str],
    name: str,
    paths: Mapping[str, str],
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    """`inputs` has the `study`, and each layer's network."""
    networks = open_networks({layer: [inputs[layer]] for layer in paths})
    stacks = stacks_of(networks, load_nodes(inputs["study"], None), FAMILIES)
    for (layer, path), stack in zip(paths.items(), stacks, strict=True):
        with atomic(path) as scratch:
            np.save(
                scratch, sampled_network(stack, 0, Sampling(**settings), seed, f"{name}.{layer}")
            )
