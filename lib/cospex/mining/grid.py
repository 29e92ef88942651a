"""The points at which a kind is searched. Light enough for a Snakefile."""

from collections.abc import Mapping
from typing import Any

# Lambda, the weight of the exons against the genes, and mu, that of their coupling.
Point = tuple[float, float]
# Of one layer, which has nothing to weigh.
ONLY_POINT = (1.0, 1.0)


def grid_points(settings: Mapping[str, Any], coupled: bool) -> list[Point]:
    """From the config's `mining` section."""
    if not coupled:
        return [ONLY_POINT]
    return sorted((float(point["lambda"]), float(point["mu"])) for point in settings["grid"])
