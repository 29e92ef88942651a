"""The config's list of queries. Light enough for a Snakefile."""

from collections.abc import Iterable
from typing import Any

from cospex.errors import InputError
from cospex.paths import CONFIG_FILE

TABLES = ("summary", "members", "contributions", "other_layer", "overlaps", "programmes")


def listed_queries(entries: Iterable[Any]) -> dict[str, list[str]]:
    """Each query's nodes by its name. An entry without a name is named after its nodes."""
    queries: dict[str, list[str]] = {}
    for entry in entries:
        described = entry if isinstance(entry, dict) else {"nodes": entry}
        given = described["nodes"]
        nodes = [str(node) for node in (given if isinstance(given, list) else [given])]
        name = str(described.get("name", " ".join(nodes)))
        if queries.setdefault(name, nodes) != nodes:
            raise InputError(f"{CONFIG_FILE}, queries: two are named `{name}`. Rename one.")
    return queries
