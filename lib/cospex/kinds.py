"""The three kinds of finding: coupled families, and each layer's programmes."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    """Findings are named `prefix` and a number. Programmes are of one `layer`, and their tables
    are in the results' subfolder `name`."""

    name: str
    prefix: str
    noun: str
    layer: str = ""


FAMILIES = Kind("families", "F", "family")
SPLICING = Kind("splicing", "S", "splicing programme", "exons")
EXPRESSION = Kind("expression", "G", "expression programme", "genes")
KINDS = {kind.name: kind for kind in (FAMILIES, SPLICING, EXPRESSION)}


def kinds_of(layers: Collection[str]) -> list[Kind]:
    """Those that a study of these layers is searched for. The others' tables have no rows."""
    return [kind for kind in KINDS.values() if (kind.layer or "genes") in layers]
