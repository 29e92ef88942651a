"""The forms of chart, as plain data. The page's script and matplotlib draw the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isfinite

import numpy as np
from numpy.typing import NDArray

LAYER_COLOURS = {"genes": "#0072B2", "exons": "#CC79A7"}
TOGETHER, OPPOSED, GREY, MISSING = "#B2182B", "#2166AC", "#8C949C", "#D0D4D8"
SHADE, TRACK_WIDTH = "#FBE7A1", 999
# A cell is one letter: `a` for its palette's first colour, and so on. This one has no value.
NO_VALUE = "."


def ramp(stops: Sequence[str], steps: int) -> list[str]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, steps)
    mixed = [np.interp(places, range(len(stops)), channel) for channel in channels]
    return ["#" + bytes(colour).hex() for colour in np.rint(mixed).astype(int).T.tolist()]


DIVERGING = ramp([OPPOSED, "#92C5DE", "#FAFAFA", "#F4A582", TOGETHER], 21)
BLUES = ramp(["#F7FBFF", "#9ECAE1", "#3182BD", "#08306B"], 21)
PURPLES = ramp(["#F1EEF6", "#9E9AC8", "#3F007D"], 11)
CATEGORIES = [
    *("#DDCC77", "#117733", "#88CCEE", "#CC6677", "#332288"),
    *("#44AA99", "#AA4499", "#999933", "#882255", "#444444"),
]


@dataclass(frozen=True)
class Scale:
    """Colours from `low` to `high`, or else one for each of the `levels`."""

    title: str
    palette: list[str]
    low: float = 0
    high: float = 1
    levels: list[str] = field(default_factory=list)

    def cells(self, values: NDArray) -> list[str]:
        """Each row of numbers, or of the levels' places, as letters."""
        last = len(self.palette) - 1
        if not self.levels:
            values = last * (values - self.low) / (self.high - self.low or 1)
        codes = np.nan_to_num(np.rint(values).clip(0, last) + ord("a"), nan=ord(NO_VALUE))
        return [row.tobytes().decode() for row in codes.astype(np.uint8)]


@dataclass(frozen=True)
class Label:
    """`finding` is the name of the one that it leads to."""

    text: str
    colour: str = ""
    finding: str = ""
    filled: bool = True


@dataclass(frozen=True)
class Key:
    """An entry of a chart's key. `shape` is box, dot, ring, line or dashes."""

    text: str
    colour: str
    shape: str = "box"


@dataclass(frozen=True)
class Chart:
    """The `legend` says what is drawn, and what is left out."""

    title: str
    legend: str
    keys: list[Key]


@dataclass(frozen=True)
class Grid(Chart):
    """`dots` are rows and columns."""

    rows: list[Label]
    columns: list[str]
    scale: Scale
    cells: list[str]
    dots: list[list[int]]


@dataclass(frozen=True)
class Block:
    """A dataset's columns in a heat map, as places among its samples."""

    dataset: str
    note: str
    samples: list[int]


@dataclass(frozen=True)
class Strip:
    """Rows of a heat map that belong together. `scale` is a place in the map's `scales`."""

    heading: str
    labels: list[str]
    cells: list[str]
    scale: int = 0


@dataclass(frozen=True)
class HeatMap(Chart):
    blocks: list[Block]
    strips: list[Strip]
    scales: list[Scale]


@dataclass(frozen=True)
class Bars(Chart):
    """`values` has a list for each key. Rows that are not `strong` are pale."""

    labels: list[str]
    values: list[list[float]]
    strong: list[bool]
    axis: str
    most: float
    threshold: float | None = None


@dataclass(frozen=True)
class Series:
    x: Sequence[float]
    y: list[float]
    colour: str
    joined: bool = False


@dataclass(frozen=True)
class Panel:
    """`notes` are lines under the heading."""

    heading: str
    series: list[Series]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Plot(Chart):
    panels: list[Panel]
    x_axis: str
    y_axis: str
    logarithmic: bool = False


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: list[float]
    labels: list[str]


@dataclass(frozen=True)
class Curve:
    """It starts at 1, and steps to its `shares` at its `times`. `censored` are places in those,
    and `at_risk` has a number for each tick of the axis."""

    label: str
    colour: str
    times: list[float]
    shares: list[float]
    censored: list[int]
    at_risk: list[int]


@dataclass(frozen=True)
class CurvePanel:
    heading: str
    notes: list[str]
    axis: Axis
    curves: list[Curve]


@dataclass(frozen=True)
class Curves(Chart):
    panels: list[CurvePanel]
    y_axis: str


@dataclass(frozen=True)
class Range:
    """A row. `span` is its low end, centre and high end, if it has them. `mark` is square, open or
    diamond for an estimate, box for quartiles over `dots`, or heading."""

    label: str
    note: str
    mark: str
    colour: str = ""
    span: Sequence[float] = ()
    dots: Sequence[float] = ()


@dataclass(frozen=True)
class Ranges(Chart):
    """Rows along one axis, with a line at `reference`."""

    rows: list[Range]
    axis: Axis
    reference: float | None = None


@dataclass(frozen=True)
class Track:
    """A line with boxes on it, each from left to right."""

    label: str
    colour: str
    thin: list[tuple[int, int]]
    thick: list[tuple[int, int]]


@dataclass(frozen=True)
class Tracks(Chart):
    """Places are from 0 to `width`. The `shaded` stretches run behind all rows."""

    rows: list[Track]
    shaded: list[tuple[int, int]]
    shade: str = SHADE
    width: int = TRACK_WIDTH


@dataclass(frozen=True)
class Column:
    heading: str
    nodes: list[Label]


@dataclass(frozen=True)
class Diagram(Chart):
    """Nodes in columns. An edge is (column, node, column, node, weight), from left to right and
    from the top down. It is an arc within a column, and dashed if its weight is None."""

    columns: list[Column]
    edges: list[tuple[int, int, int, int, float | None]]


def significant_digits(value: float, digits: int) -> float | None:
    """JSON has no NaN."""
    return float(f"{value:.{digits}g}") if isfinite(value) else None


def rounded(values: NDArray | Sequence[float], digits: int = 2) -> list[float]:
    return np.nan_to_num(np.asarray(values, float)).round(digits).tolist()
