"""A query by name, and its answer as tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cospex.config import complete
from cospex.errors import InputError
from cospex.mining.tables.marks import check_hosts
from cospex.query.names import find_nodes
from cospex.query.networks import Layer, Networks
from cospex.query.one_layer import QueryModule, QuerySettings, find_module, plain_chain
from cospex.query.other_layer import find_partners
from cospex.query.stored import write_tables
from cospex.runtime.files import split_list

_OTHER_COLUMNS = ["layer", "id", "symbol", "host", "heaviness", "coupled"]
_HOST_COLUMNS = ["follows_host", "host_correlation"]
_OVERLAP_COLUMNS = ["family", "q_value", "n_shared", "jaccard", "shared"]


@dataclass(frozen=True)
class Answer:
    """A data frame for each file of the same name in a query's folder."""

    summary: pd.DataFrame
    members: pd.DataFrame
    contributions: pd.DataFrame
    other_layer: pd.DataFrame
    overlaps: pd.DataFrame
    programmes: pd.DataFrame


def run_query(
    networks: Networks,
    nodes: str | Iterable[str],
    *,
    name: str = "",
    seed: int = 1,
    **settings: Any,
) -> Answer:
    """The module around `nodes`, given by id or symbol, and each dataset's contribution to it.

    `settings` are the keys of the config's `query` section, such as `alpha` and `plain`.
    """
    search = search_settings(settings)
    names = [nodes] if isinstance(nodes, str) else list(map(str, nodes))
    tables = {key: each.nodes for key, each in networks.layers.items()}
    layer_name, given = find_nodes(tables, names, networks.dropped)
    layer = networks.layers[layer_name]
    if search.plain:
        found = plain_chain(layer.stack, given, search)
    elif len(np.unique(layer.alone.groups)) < 2:
        raise InputError(
            "A module must recur, and there is one network only, or one group of them. "
            "Give more, or use --plain."
        )
    else:
        found = find_module(layer.alone, given, search, seed)
    if not found.stationary.converged:
        raise InputError(
            f"The chain did not converge in {search.max_iterations} iterations. "
            "Raise query.max_iterations, or set alpha above 2/3, where it must converge."
        )
    members = _members(layer, given, found)
    contributions = _contributions(networks, found)
    other_layer, coupling = _other_layer(networks, layer_name, found, search, seed)
    ids = members["id"][members["in_module"]].tolist()
    summary = {
        "query": name or " ".join(names),
        "layer": layer_name,
        "given": ",".join(layer.nodes["id"].iloc[given]),
        "mode": "plain" if search.plain else "grown",
        "has_module": found.active.any(),
        "p_value": found.p_value,
        "verdict": _verdict(members, layer_name, found, search)
        + " Its coupled splicing follows the hosts' expression."
        * coupling.get("follows_host", False),
        "n_members": len(ids),
        "n_datasets": found.active.sum(),
        "heaviness": contributions["heaviness"][contributions["active"]].mean(),
        "members": ",".join(ids),
        "datasets": ",".join(contributions["dataset"][contributions["active"]]),
        "n_coupled": other_layer["coupled"].sum(),
        **dict.fromkeys(["coupling_p_value", *_HOST_COLUMNS], np.nan) | coupling,
    }
    overlaps = (_overlaps(t, layer_name, ids) for t in (networks.families, networks.programmes))
    return Answer(pd.DataFrame([summary]), members, contributions, other_layer, *overlaps)


def search_settings(settings: Mapping[str, Any]) -> QuerySettings:
    """Check settings against the schema, and add the defaults."""
    search = QuerySettings(**complete({"datasets": "", "query": settings}, "the settings")["query"])
    if not search.plain and 1 / (search.shuffles + 1) > search.max_p:
        raise InputError(
            f"With {search.shuffles} shuffles no p-value can reach {search.max_p}. "
            "Raise query.shuffles or query.max_p."
        )
    return search


def write_answer(answer: Answer, folder: str | Path) -> None:
    """Write the tables. An earlier answer is replaced, and no other file."""
    # A summary of format version 1 ends before the host check's columns.
    write_tables(vars(answer), folder, _HOST_COLUMNS)


def labels(nodes: pd.DataFrame, layer_name: str) -> pd.Series:
    """A gene's symbol, or else the id. An exon's symbol is its host's, and names no exon."""
    return nodes["symbol"].where((nodes["symbol"] != "") & (layer_name != "exons"), nodes["id"])


def _members(layer: Layer, given: np.ndarray, found: QueryModule) -> pd.DataFrame:
    table = layer.nodes[["id", "symbol"]].assign(
        score=found.stationary.scores,
        in_module=layer.nodes.index.isin(found.members.nodes),
        given=layer.nodes.index.isin(given),
        fit=found.fit,
    )
    return table.sort_values(["in_module", "score", "fit"], ascending=False, ignore_index=True)


def _contributions(networks: Networks, found: QueryModule) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "dataset": networks.datasets,
            "contribution": found.stationary.contributions,
            "heaviness": found.heaviness,
            "active": found.active,
        }
    )
    return table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)


def _other_layer(
    networks: Networks, layer_name: str, found: QueryModule, search: QuerySettings, seed: int
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and what the summary says of its coupled nodes."""
    if networks.study is None or len(networks.layers) < 2 or not found.active.any():
        return pd.DataFrame(columns=_OTHER_COLUMNS), {}
    other_name = "exons" if layer_name == "genes" else "genes"
    other, study, active = networks.layers[other_name], networks.study, np.flatnonzero(found.active)
    hosts = networks.layers[layer_name].stack.hosts[found.members.nodes]
    both = [networks.layers[name].stack for name in ("genes", "exons")]
    partners = find_partners(other.alone, hosts, active, both, search, seed)
    summary, coupled = {"coupling_p_value": partners.p_value}, partners.tight[:0]
    if partners.p_value <= search.max_p:
        exons = coupled = partners.tight
        if layer_name == "exons":
            exons = found.members[np.isin(hosts, coupled.nodes)]
        check = check_hosts([study.datasets[k] for k in active], exons)
        summary |= {"follows_host": check.follows, "host_correlation": check.correlation}
    table = other.nodes.iloc[partners.nodes].assign(
        layer=other_name,
        heaviness=partners.heaviness,
        coupled=np.isin(partners.nodes, coupled.nodes),
    )
    table = table.sort_values("heaviness", ascending=False, kind="stable", ignore_index=True)
    return table[_OTHER_COLUMNS], summary


def _overlaps(families: pd.DataFrame | None, layer_name: str, ids: list[str]) -> pd.DataFrame:
    rows = []
    for family in () if families is None else families.to_dict("records"):
        core = set(split_list(family[layer_name]))
        if shared := [name for name in ids if name in core]:
            jaccard = len(shared) / len(core.union(ids))
            rows.append(
                (family["family"], family["q_value"], len(shared), jaccard, ",".join(shared))
            )
    table = pd.DataFrame(rows, columns=_OVERLAP_COLUMNS)
    return table.sort_values("jaccard", ascending=False, kind="stable", ignore_index=True)


def _verdict(
    members: pd.DataFrame, layer_name: str, found: QueryModule, search: QuerySettings
) -> str:
    if search.plain:
        return "The plain chain ranks the nodes, and neither cuts nor tests a module."
    chance = f"p = {found.p_value:.2g}"
    if found.p_value > search.max_p:
        return f"No module: the neighbours recur no more than with shuffled labels ({chance})."
    if not found.active.any():
        return f"No module: neighbours recur ({chance}), but form no module that the query fits."
    verdict = (
        f"A module of {len(found.members)} nodes, active in {found.active.sum()} of "
        f"{len(found.active)} datasets ({chance})."
    )
    strays = members[members["given"] & ~members["in_module"]]
    if len(found.members) + len(strays) >= search.max_size:
        verdict += " It was cut at max_size."
    if len(strays):
        verdict += f" Given, but not part of it: {', '.join(labels(strays, layer_name))}."
    return verdict
