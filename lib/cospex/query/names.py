"""Find the nodes that a user names, or say why a name finds none."""

import difflib
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.query.networks import Networks
from cospex.readers.ids import unversioned


def find_nodes(networks: Networks, names: Iterable[str]) -> tuple[str, NDArray[np.int64]]:
    """The layer and the numbers of the nodes. One name may list several, parted by commas."""
    known = pd.concat(
        layer.nodes.assign(layer=name, number=layer.nodes.index)
        for name, layer in networks.layers.items()
    )
    found = []
    for name in (name.strip() for name in names):
        whole = len(_matches(known, name)) > 0
        parts = [name] if whole else filter(None, re.split(r"[,\s]+", name))
        found += [_one_node(known, networks.dropped, part) for part in parts]
    if not found:
        raise InputError("The query names no node. Give one or more ids or symbols.")
    layers = {node["layer"]: node["id"] for node in found}
    if len(layers) > 1:
        raise InputError(
            f"`{layers['genes']}` is a gene and `{layers['exons']}` an exon. A query runs in one "
            "layer: give genes only, or exons only."
        )
    return next(iter(layers)), np.unique([node["number"] for node in found])


def _matches(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """The rows of the most exact spelling that has any. An exon's symbol names its host."""
    symbols = table["symbol"].where(table["layer"] != "exons", "")
    for spell in (str, str.upper, lambda text: unversioned(text.upper())):
        for column in (table["id"], symbols):
            if name and (same := column.map(spell) == spell(name)).any():
                return table[same.to_numpy()]
    return table[:0]


def _one_node(known: pd.DataFrame, dropped: pd.DataFrame | None, name: str) -> pd.Series:
    matches = _matches(known, name)
    if len(matches) == 1:
        return matches.iloc[0]
    if len(matches):
        raise InputError(f"`{name}` names {', '.join(matches['id'])}. Give one of these ids.")
    if dropped is not None and len(lost := _matches(dropped, name)):
        raise InputError(
            f"`{name}` was filtered out of the networks: {lost['reason'].iloc[0]}. "
            "Give another node, or change the filters under `profiles` and `network` in the config."
        )
    spellings = {text.upper(): text for text in [*known["id"], *known["symbol"]] if text}
    nearest = difflib.get_close_matches(name.upper(), spellings, n=5)
    remedy = (
        f"The nearest names are {', '.join(spellings[text] for text in nearest)}."
        if nearest
        else f"Their names look like {', '.join(known['id'][:2])}."
    )
    raise InputError(f"`{name}` is no node of the networks. {remedy}")
