"""Find the nodes that a user names, or say why a name finds none."""

import difflib
import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.profiles.study import Nodes
from cospex.readers.ids import unversioned


def node_table(nodes: Nodes, layer: str) -> pd.DataFrame:
    """The columns id, symbol and host. An exon's symbol is its host's."""
    genes = nodes.genes[["id", "symbol"]]
    if layer == "genes":
        return genes.assign(host="")
    hosts = genes.iloc[nodes.hosts].reset_index(drop=True)
    return hosts.assign(host=hosts["id"], id=nodes.exons["id"].array)


def find_nodes(
    layers: Mapping[str, pd.DataFrame], names: Iterable[str], dropped: pd.DataFrame | None = None
) -> tuple[str, NDArray[np.int64]]:
    """The layer and the numbers of the nodes. One name may list several, parted by commas."""
    known = pd.concat(
        table.assign(layer=name, number=table.index) for name, table in layers.items()
    )
    found = []
    for name in (name.strip() for name in names):
        parts = re.split(r"[,\s]+", name)
        whole = len(parts) > 1 and len(_matches(known, name)) > 0
        found += [_one_node(known, dropped, part) for part in ([name] if whole else parts) if part]
    if not found:
        raise InputError("The query names no node. Give one or more ids or symbols.")
    named = {node["layer"]: node["id"] for node in found}
    if len(named) > 1:
        raise InputError(
            f"`{named['genes']}` is a gene and `{named['exons']}` an exon. A query runs in one "
            "layer: give genes only, or exons only."
        )
    return next(iter(named)), np.unique([node["number"] for node in found])


def find_gene(nodes: Nodes, name: str, dropped: pd.DataFrame | None = None) -> int:
    if (nodes.exons["id"] == name).any():
        raise InputError(f"`{name}` is an event. Targets are those of a gene: give its name.")
    numbers = find_nodes({"genes": node_table(nodes, "genes")}, [name], dropped)[1]
    if len(numbers) > 1:
        raise InputError(f"`{name}` names several genes. Targets are sought for one at a time.")
    return int(numbers[0])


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
    events = known[known["layer"] == "exons"]
    if len(own := _matches(events.assign(layer="", event=events["id"], id=events["host"]), name)):
        raise InputError(
            f"`{name}` is a gene, and the study has networks of events only. Give one of its "
            f"events, such as {', '.join(own['event'][:3])}, or ask for its --targets."
        )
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
