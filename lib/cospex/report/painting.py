"""Draw a chart with matplotlib. Margins are set in inches: a layout engine is slow."""

from collections.abc import Sequence
from functools import cache, singledispatch
from math import ceil
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from cospex.enrichment.figure import PrintFigure
from cospex.report.charts import (
    MISSING,
    NO_VALUE,
    OPPOSED,
    TOGETHER,
    Axis,
    Bars,
    Chart,
    Curves,
    Diagram,
    Grid,
    HeatMap,
    Key,
    Plot,
    Ranges,
    Scale,
    Tracks,
)

_SIZE, _ROW, _MARGIN, _LEAST_WIDTH = 8, 0.155, 0.15, 5.5
# Names are the users' text, and never TeX.
_STYLE: dict[Any, Any] = {"font.size": _SIZE, "text.parse_math": False, "axes.linewidth": 0.6}
_SHAPES: dict[str, dict[str, Any]] = {
    "box": {"marker": "s", "ls": ""},
    "dot": {"marker": "o", "ls": ""},
    "ring": {"marker": "o", "ls": "", "mfc": "white", "ms": 4},
    "line": {},
    "point": {"marker": "o", "ls": "", "ms": 4, "mew": 0},
    "trace": {"lw": 0.8, "marker": ".", "ms": 3, "markevery": [0]},
    "dashes": {"ls": "--"},
}


class Canvas:
    """A figure that grows downwards. Places are in inches from its top left corner."""

    def __init__(self) -> None:
        self.figure = PrintFigure()
        self.width, self.height = _LEAST_WIDTH, 0.45
        self._boxes: list[tuple[Axes, tuple[float, float, float, float]]] = []

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        axes.spines[["top", "right"]].set_visible(False)
        self._boxes.append((axes, (left, top, width, height)))
        self.width = max(self.width, left + width + _MARGIN)
        self.height = max(self.height, top + height)
        return axes

    def canvas(self, top: float, width: float, height: float) -> Axes:
        """Bare axes whose units are inches."""
        axes = self.axes(0, top, width, height)
        axes.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False)
        axes.set_axis_off()
        return axes

    def finish(self) -> Figure:
        self.figure.set_size_inches(self.width, self.height)
        units = np.array([self.width, self.height] * 2)
        for axes, (left, top, width, height) in self._boxes:
            axes.set_position(tuple([left, self.height - top - height, width, height] / units))
        return self.figure


def paint(chart: Chart, simulated: bool = False) -> Figure:
    """With its title above, and its key and legend below."""
    with matplotlib.rc_context(_STYLE):
        sheet = Canvas()
        _body(chart, sheet)
        sheet.width = max(sheet.width, 1.4 * _width([chart.title]) + 2 * _MARGIN)
        if chart.keys:
            _keys(sheet, chart.keys)
        width = sheet.width - _MARGIN
        lines = _wrapped("Simulated data. " * simulated + chart.legend, width - _MARGIN)
        below = sheet.canvas(sheet.height + 0.08, width, 0.15 * len(lines) + 0.1)
        below.text(_MARGIN, 0, "\n".join(lines), va="top", color="0.3", linespacing=1.3)
        above = sheet.canvas(0.1, width, 0.3)
        above.text(_MARGIN, 0, chart.title, va="top", size=_SIZE + 1.5, weight="bold")
        return sheet.finish()


@singledispatch
def _body(chart: Chart, sheet: Canvas) -> None:
    """A bare chart has only its words."""


@_body.register
def _grid(chart: Grid, sheet: Canvas) -> None:
    left, n_rows = _MARGIN + 0.25 + _width([row.text for row in chart.rows]), len(chart.rows)
    cell = np.clip(5 / len(chart.columns), 0.12, 0.4)
    top = sheet.height + _width(chart.columns) + 0.1
    axes = sheet.canvas(top, left + cell * len(chart.columns), n_rows * _ROW)
    box = (left, left + cell * len(chart.columns), n_rows * _ROW, 0)
    axes.imshow(_colours(chart.cells, chart.scale), extent=box, aspect="auto", interpolation="none")
    heights = (np.arange(n_rows) + 0.5) * _ROW
    axes.scatter([_MARGIN + 0.05] * n_rows, heights, 22, [row.colour for row in chart.rows], lw=0)
    for y, row in zip(heights, chart.rows, strict=True):
        axes.text(_MARGIN + 0.15, y, row.text, va="center")
    for place, name in enumerate(chart.columns):
        axes.text(left + (place + 0.5) * cell, -0.05, name, rotation=90, ha="center", va="bottom")
    rows, columns = np.reshape(chart.dots, (-1, 2)).T + 0.5
    axes.plot(left + columns * cell, rows * _ROW, "o", color="white", mec="black", mew=0.6, ms=3.5)
    _scales(sheet, [chart.scale])


@_body.register
def _heat_map(chart: HeatMap, sheet: Canvas) -> None:
    names = [name for strip in chart.strips for name in (strip.heading + "  ", *strip.labels)]
    left, sizes = _MARGIN + _width(names) + 0.1, [len(block.samples) for block in chart.blocks]
    cell, gap = min(6 / sum(sizes), 0.16), 0.08
    starts = left + np.cumsum([0, *sizes]) * cell + gap * np.arange(len(sizes) + 1)
    edges = np.cumsum([0, *sizes])
    height = _ROW * sum(len(strip.labels) + 1.3 * bool(strip.heading) for strip in chart.strips)
    # Where a heading is wider than its block, the blocks are numbered and listed above.
    numbered = any(
        _width([b.dataset + "  ", b.note]) > cell * len(b.samples) + gap for b in chart.blocks
    )
    above = _ROW * len(sizes) if numbered else _ROW
    axes, y = sheet.canvas(sheet.height + above, starts[-1], height), 0.0
    for k, block in enumerate(chart.blocks):
        if numbered:
            entry = f"{k + 1}: {block.dataset} ({block.note})"
            axes.text(left, _ROW * (k + 0.7) - above, entry, color="0.3")
            axes.text(starts[k], 0.15, str(k + 1), weight="bold")
        else:
            axes.text(starts[k], -0.02, block.dataset, weight="bold")
            axes.text(starts[k], 0.13, block.note, color="0.3")
    for strip in chart.strips:
        if strip.heading:
            y += 1.3 * _ROW
            axes.text(
                left - 0.06, y - _ROW / 2, strip.heading, ha="right", va="center", weight="bold"
            )
        colours = _colours(strip.cells, chart.scales[strip.scale])
        for k, size in enumerate(sizes):
            box = (starts[k], starts[k] + size * cell, y + _ROW * len(strip.labels), y)
            block_colours = colours[:, edges[k] : edges[k + 1]]
            axes.imshow(block_colours, extent=box, aspect="auto", interpolation="none")
        for label in strip.labels:
            axes.text(left - 0.06, y + _ROW / 2, label, ha="right", va="center")
            y += _ROW
    _scales(sheet, chart.scales)


@_body.register
def _bars(chart: Bars, sheet: Canvas) -> None:
    left, places = _MARGIN + 1.15 * _width(chart.labels) + 0.1, np.arange(len(chart.labels))
    axes = sheet.axes(left, sheet.height, 3.2, 0.25 * len(places))
    thickness = 0.76 / len(chart.values)
    for number, (key, values) in enumerate(zip(chart.keys, chart.values, strict=True)):
        colours = [to_rgba(key.colour, 1 if strong else 0.4) for strong in chart.strong]
        axes.barh(
            places - 0.38 + number * thickness, values, thickness, align="edge", color=colours
        )
    if chart.threshold is not None:
        axes.axvline(chart.threshold, color="black", ls="--", lw=0.7)
    axes.set_yticks(places, chart.labels, parse_math=False)
    for label, strong in zip(axes.get_yticklabels(), chart.strong, strict=True):
        label.set_fontweight("bold" if strong and not all(chart.strong) else "normal")
    axes.tick_params(labelsize=_SIZE)
    axes.set(xlim=(0, chart.most), ylim=(len(places) - 0.5, -0.5), xlabel=chart.axis)
    sheet.height += 0.4


@_body.register
def _plot(chart: Plot, sheet: Canvas) -> None:
    count = len(chart.panels)
    across = ceil(count / ceil(count / 3)) if count != 4 else 4
    width, height = (4.5, 2.4) if count == 1 else (min(2.8, 6 / across), 2 if across < 3 else 1.6)
    headings = [_heading_lines(panel.heading, panel.notes, width + 0.3) for panel in chart.panels]
    titles = [_wrapped(chart.x_axis, width + 0.3), _wrapped(chart.y_axis, height + 0.3)]
    above, below, left = (_ROW * n for n in (max(map(len, headings)), *map(len, titles)))
    top, pitch = sheet.height + above + 0.05, height + above + below + 0.45
    for number, panel in enumerate(chart.panels):
        row, column = divmod(number, across)
        axes = sheet.axes(left + 0.55 + column * (width + 0.5), top + row * pitch, width, height)
        for series in panel.series:
            style = _SHAPES["trace" if series.joined else "point"]
            axes.plot(series.x, series.y, color=series.colour, **style)
        if chart.logarithmic:
            axes.set(xscale="log", yscale="log")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(
                LogLocator(subs=(1, 3))
                if chart.logarithmic
                else MaxNLocator(5, steps=[1, 2, 5, 10])
            )
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter("{x:g}")
        _heading(axes, headings[number])
        axes.tick_params(labelsize=_SIZE)
        axes.set(xlabel="\n".join(titles[0]), ylabel="" if column else "\n".join(titles[1]))
    sheet.width, sheet.height = sheet.width + 0.2, sheet.height + below + 0.25


@_body.register
def _curves(chart: Curves, sheet: Canvas) -> None:
    count = len(chart.panels)
    across = ceil(count / ceil(count / 3))
    width, height = (3.8, 2.4) if count == 1 else (2.8, 2) if across == 2 else (2, 1.6)
    headings = [_heading_lines(panel.heading, panel.notes, width + 0.3) for panel in chart.panels]
    above, below = _ROW * max(map(len, headings)) + 0.05, 0.5 + 3 * _ROW
    top, pitch = sheet.height + above, height + above + below + 0.15
    for number, panel in enumerate(chart.panels):
        row, column = divmod(number, across)
        axes = sheet.axes(0.8 + column * (width + 0.75), top + row * pitch, width, height)
        _heading(axes, headings[number])
        _along(axes, panel.axis)
        axes.set(ylim=(0, 1.03), yticks=np.linspace(0, 1, 5), ylabel="" if column else chart.y_axis)
        table: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "va": "center"}
        margin, heights = -0.2 / width * panel.axis.high, -(0.5 + _ROW * np.arange(3)) / height
        axes.text(margin, heights[0], "At risk", ha="right", **table)
        for curve, y in zip(panel.curves, heights[1:], strict=True):
            times, shares = np.array([[0, *curve.times], [1, *curve.shares]])
            axes.step(times, shares, where="post", color=curve.colour, lw=1.2)
            marked = np.array(curve.censored, int) + 1
            axes.plot(times[marked], shares[marked], "|", color=curve.colour, ms=4, mew=0.7)
            axes.text(margin, y, curve.label, ha="right", color=curve.colour, **table)
            for tick, size in zip(panel.axis.ticks, curve.at_risk, strict=True):
                axes.text(tick, y, f"{size:,}", ha="center", color=curve.colour, **table)
    sheet.width, sheet.height = sheet.width + 0.2, sheet.height + below


@_body.register
def _ranges(chart: Ranges, sheet: Canvas) -> None:
    rows, span = [row for row in chart.rows if row.mark != "heading"], 3.0
    left = _MARGIN + 1.12 * _width([row.label for row in chart.rows]) + 0.15
    step, top = 0.3 if rows[0].mark == "box" else 0.22, sheet.height
    height, notes = step * len(chart.rows), _width([row.note for row in rows])
    over = _width([""] + [row.note for row in chart.rows if row.mark == "heading"])
    words = sheet.canvas(top, left + max(span + notes + 0.2, over), height)
    axes = sheet.axes(left, top, span, height)
    _along(axes, chart.axis, span + 0.6)
    axes.set(ylim=(len(chart.rows) - 0.5, -0.5), yticks=[], facecolor="none")
    axes.spines["left"].set_visible(False)
    if chart.reference is not None:
        axes.axvline(chart.reference, color="0.5", ls="--", lw=0.7)
    for y, row in enumerate(chart.rows):
        weight, middle = (
            "bold" if row.mark in ("heading", "diamond") else "normal",
            step * (y + 0.5),
        )
        words.text(left - 0.1, middle, row.label, ha="right", va="center", weight=weight)
        words.text(left + (span + 0.15) * (row.mark != "heading"), middle, row.note, va="center")
        if not row.span:
            continue
        low, centre, high = row.span
        if row.mark == "box":
            # The golden ratio spreads sorted dots evenly.
            jitter = 0.5 * (np.arange(len(row.dots)) * 0.618 % 1 - 0.5) * (len(row.dots) > 1)
            axes.plot(row.dots, y + jitter, "o", color=row.colour, ms=3.2, mew=0, alpha=0.8)
            axes.barh(y, high - low, 0.7, low, fill=False, lw=0.6)
            axes.plot([centre] * 2, [y - 0.35, y + 0.35], color="black", lw=1.3)
        elif row.mark == "diamond":
            axes.fill([low, centre, high, centre], [y, y - 0.3, y, y + 0.3], color=row.colour, lw=0)
        else:
            axes.plot([low, high], [y, y], color=row.colour, lw=1)
            fill = "white" if row.mark == "open" else row.colour
            axes.plot(centre, y, "s", color=row.colour, mfc=fill, ms=4.5)
    sheet.width = max(sheet.width, left + span + 0.3 + _MARGIN)
    sheet.height += 0.27 + _ROW * len(axes.get_xlabel().splitlines())


@_body.register
def _tracks(chart: Tracks, sheet: Canvas) -> None:
    left, span, step = _MARGIN + _width([row.label for row in chart.rows]) + 0.1, 6.0, 0.21
    height, unit = step * len(chart.rows), span / chart.width
    axes = sheet.canvas(sheet.height, left + span, height)

    def boxes(places: Sequence[tuple[int, int]], middle: float, size: float, colour: str) -> None:
        bars = [(left + unit * start, unit * (end - start)) for start, end in places]
        axes.broken_barh(bars, (middle - size / 2, size), color=colour, lw=0)

    boxes(chart.shaded, height / 2, height, chart.shade)
    for number, row in enumerate(chart.rows):
        y = step * (number + 0.5)
        axes.text(left - 0.1, y, row.label, ha="right", va="center")
        ends = left + unit * np.array([np.min(row.thin), np.max(row.thin)])
        axes.plot(ends, [y, y], color=row.colour, lw=0.7)
        boxes(row.thin, y, 0.085, row.colour)
        boxes(row.thick, y, 0.15, row.colour)


def _along(axes: Axes, axis: Axis, room: float = np.inf) -> None:
    axes.set_xticks(axis.ticks, axis.labels)
    axes.set(xlim=(axis.low, axis.high), xlabel="\n".join(_wrapped(axis.title, room)))
    axes.tick_params(labelsize=_SIZE)


def _heading_lines(heading: str, notes: Sequence[str], room: float) -> list[str]:
    return [line for text in (heading, *notes) for line in _wrapped(text, room)]


def _heading(axes: Axes, lines: list[str]) -> None:
    axes.set_title("\n".join(lines), loc="left", size=_SIZE, y=1)


@_body.register
def _diagram(chart: Diagram, sheet: Canvas) -> None:
    columns, rows = chart.columns, max(len(column.nodes) for column in chart.columns)
    arcs = any(edge[0] == edge[2] for edge in chart.edges)
    reach, gap = (1.3, 0.6) if arcs else (0, 1.2)
    height = rows * _ROW * (1 if arcs else 1.3)
    widths = [_width([c.heading + "  ", *(n.text for n in c.nodes)]) + 0.2 for c in columns]
    lefts = _MARGIN + reach + np.cumsum([0, *widths]) + gap * np.arange(len(columns) + 1)
    axes = sheet.canvas(sheet.height + 0.15, lefts[-1] - gap + reach * (len(columns) > 1), height)
    heights = [(np.arange(len(c.nodes)) + 0.5) * height / len(c.nodes) for c in columns]
    # Dots are on the side of the arcs, or else towards the middle column.
    flipped = [k == (1 if arcs else 0) and len(columns) > 1 for k in range(len(columns))]
    dots = [lefts[k] + widths[k] * flipped[k] for k in range(len(columns))]

    def end(column: int, node: int, right: bool) -> float:
        if right == flipped[column]:
            return dots[column]
        return dots[column] + (0.15 + _width([columns[column].nodes[node].text])) * (2 * right - 1)

    t = np.linspace(0, 1, 30)[:, None]
    bezier = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    curves, colours, thickness, dashes = [], [], [], []
    for one, a, other, b, weight in chart.edges:
        y = heights[one][a], heights[other][b]
        if one == other:
            bulge = (
                dots[one] + (2 * flipped[one] - 1) * 1.3 * reach * ((y[1] - y[0]) / height) ** 0.7
            )
            x = [dots[one], bulge, bulge, dots[one]]
        else:
            x = [end(one, a, True), *[lefts[other] - gap / 2] * 2, end(other, b, False)]
        curves.append(bezier @ np.column_stack([x, np.repeat(y, 2)]))
        size = abs(weight or 0.4)
        colour = "#555555" if weight is None else TOGETHER if weight > 0 else OPPOSED
        colours.append(to_rgba(colour, 0.6 * size if one == other else 0.75))
        thickness.append(1.3 * size if arcs else 2.4 * size)
        dashes.append("--" if weight is None else "-")
    axes.add_collection(LineCollection(curves, colors=colours, lw=thickness, ls=dashes or "-"))
    for column, x, ys, flip in zip(columns, dots, heights, flipped, strict=True):
        side, shift = ("right", -0.09) if flip else ("left", 0.09)
        axes.text(x, -0.08, column.heading, ha=side, weight="bold")
        fills = [node.colour if node.filled else "white" for node in column.nodes]
        rims = [node.colour for node in column.nodes]
        axes.scatter([x] * len(ys), ys, 24, fills, edgecolors=rims, zorder=3, clip_on=False)
        for node, y_node in zip(column.nodes, ys, strict=True):
            axes.text(x + shift, y_node, node.text, ha=side, va="center")


def _keys(sheet: Canvas, keys: Sequence[Key], title: str = "") -> None:
    axes = sheet.canvas(sheet.height + 0.08, sheet.width - _MARGIN, _ROW)
    x, y = _MARGIN, _ROW / 2
    if title:
        axes.text(x, y, title, va="center")
        x += _width([title]) + 0.1
    for key in keys:
        if x + (width := _width([key.text]) + 0.4) > sheet.width:
            x, y, sheet.height = _MARGIN, y + _ROW, sheet.height + _ROW
            sheet.width = max(sheet.width, width + 2 * _MARGIN)
        along = [x + 0.12] if "marker" in _SHAPES[key.shape] else [x, x + 0.17]
        style: dict[str, Any] = {"ms": 5, "lw": 1.2, "clip_on": False} | _SHAPES[key.shape]
        axes.add_line(Line2D(along, [y] * len(along), color=key.colour, **style))
        axes.text(x + 0.22, y, key.text, va="center")
        x += width


def _scales(sheet: Canvas, scales: Sequence[Scale]) -> None:
    sheet.height += 0.05
    for scale in scales:
        if scale.levels:
            _keys(sheet, list(map(Key, scale.levels, scale.palette)), scale.title)
            continue
        axes = sheet.canvas(sheet.height + 0.08, sheet.width - _MARGIN, 0.11)
        words = f"{scale.title}:  " + f"{scale.low:.3g}".replace("-", "−")
        axes.text(_MARGIN, 0.06, words, va="center")
        x, steps = _MARGIN + _width([words]) + 0.06, [range(len(scale.palette))]
        box = (x, x + 1.1, 0.11, 0)
        axes.imshow(steps, ListedColormap(scale.palette), extent=box, aspect="auto")
        axes.text(x + 1.16, 0.06, f"{scale.high:.3g}", va="center")
        sheet.width = max(sheet.width, x + 1.9)


def _colours(cells: Sequence[str], scale: Scale) -> NDArray[np.float64]:
    table = np.zeros((128, 3))
    table[ord(NO_VALUE)] = to_rgb(MISSING)
    table[ord("a") : ord("a") + len(scale.palette)] = [to_rgb(colour) for colour in scale.palette]
    return table[[list(row.encode()) for row in cells]]


def _wrapped(text: str, room: float) -> list[str]:
    lines = [""]
    for word in text.split():
        if lines[-1] and _width([f"{lines[-1]} {word}"]) > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def _width(texts: Sequence[str]) -> float:
    """Of the widest, in inches, with a little to spare. Laying whole texts out is slow."""
    return max(sum(map(_advance, text)) for text in texts) / 69


@cache
def _advance(letter: str) -> float:
    font = get_font(findfont(FontProperties()))
    font.set_size(_SIZE, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 2**16
