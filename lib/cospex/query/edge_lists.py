"""Users' own networks, an edge list each, as a stack."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.mining.significance.shuffles import make_layers
from cospex.networks.matrices import FULL_WEIGHT, MatrixStack
from cospex.query.networks import Layer, Networks
from cospex.readers.edges import edge_list_files, read_edges

logger = logging.getLogger(__name__)
# Lists whose largest weights differ by more than this factor are in different units.
_SAME_UNITS = 10


def open_edge_lists(paths: Iterable[str | Path], absolute: bool = False) -> Networks:
    """Read edge lists, or folders of them. Each network is named after its file."""
    files = edge_list_files(paths)
    return edge_networks({name: read_edges(path) for name, path in files.items()}, absolute)


def edge_networks(lists: Mapping[str, pd.DataFrame], absolute: bool = False) -> Networks:
    """From frames with the columns source, target and weight. Edges have no direction.

    A negative weight counts by its size if `absolute`, and otherwise as no edge.
    """
    names = sorted(lists)
    frames = _one_spelling([lists[name].astype({"source": str, "target": str}) for name in names])
    ids = pd.Index(sorted(set().union(*map(_named, frames))))
    _require_memory(len(ids), len(names))
    weights = [_edge_weights(*pair, absolute) for pair in zip(names, frames, strict=True)]
    divisors = _divisors(np.array([values.max() for values in weights]))
    matrices = [
        _matrix(ids, frame, values / divisor)
        for frame, values, divisor in zip(frames, weights, divisors, strict=True)
    ]
    everyone = np.arange(len(ids))
    stack = MatrixStack(matrices, [everyone] * len(names), everyone)
    # Hubs are alike in most real networks, so the null exchanges nodes of like degree.
    degree = np.asarray(np.mean([matrix.sum(axis=1) for matrix in matrices], axis=0))
    alone = make_layers([stack], np.arange(len(names)), degree)
    nodes = pd.DataFrame({"id": ids, "symbol": "", "host": ""})
    return Networks(names, {"nodes": Layer(alone, nodes)})


def _named(frame: pd.DataFrame) -> set[str]:
    return {*frame["source"].unique(), *frame["target"].unique()}


def _one_spelling(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Names that differ in case are one node, unless a single list holds both."""
    named = [pd.Series(sorted(_named(frame)), dtype=str) for frame in frames]
    distinct = {key for names in named for key in names.str.lower()[names.str.lower().duplicated()]}
    first: dict[str, str] = {}
    spelling = {
        name: name if name.lower() in distinct else first.setdefault(name.lower(), name)
        for names in named
        for name in names
    }
    return [
        frame.assign(source=frame["source"].map(spelling), target=frame["target"].map(spelling))
        for frame in frames
    ]


def _edge_weights(name: str, frame: pd.DataFrame, absolute: bool) -> NDArray[np.float64]:
    weights = (
        frame["weight"].fillna(0).to_numpy(float) * (frame["source"] != frame["target"]).values
    )
    if not absolute and (negative := np.count_nonzero(weights < 0)):
        logger.warning(
            "%s: %d negative weights count as no edge. --absolute takes their size.", name, negative
        )
    weights = np.abs(weights) if absolute else np.maximum(weights, 0)
    if not weights.any():
        raise InputError(
            f"network `{name}` has no edge of positive weight between two nodes. "
            "Check its weights, or leave it out."
        )
    return weights


def _divisors(largest: NDArray[np.float64]) -> NDArray[np.float64]:
    """One divisor keeps the networks' ratios, which the contributions rest on."""
    alike = largest.max() <= _SAME_UNITS * largest.min()
    if alike and not largest.min() <= 1 < largest.max() / 2:
        return np.full(len(largest), largest.max())
    logger.warning(
        "The networks' weights seem to be in different units: each is scaled on its own."
    )
    return largest


def _matrix(ids: pd.Index, frame: pd.DataFrame, weights: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Every network holds all nodes: one that a list does not name is isolated there."""
    stored = np.maximum(np.rint(weights * FULL_WEIGHT), weights > 0).astype(np.uint8)
    sources, targets = ids.get_indexer(frame["source"]), ids.get_indexer(frame["target"])
    square = np.zeros((len(ids), len(ids)), np.uint8)
    np.maximum.at(square, (sources, targets), stored)
    np.maximum.at(square, (targets, sources), stored)
    return square


def _require_memory(n_nodes: int, n_networks: int) -> None:
    needed = n_networks * n_nodes**2
    if needed > os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"):
        raise InputError(
            f"{n_networks} networks of {n_nodes:,} nodes need {needed / 1e9:,.0f} GB, more than "
            "this machine has. Keep fewer nodes, and check that all lists use the same ids."
        )
