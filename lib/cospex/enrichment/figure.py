"""The share of enriched families and its fold, against minimum recurrence and heaviness."""

from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, PercentFormatter

from cospex.kinds import FAMILIES, Kind
from cospex.runtime.files import atomic

# Okabe and Ito's colours, and a marker each for print in grey.
_SUBSETS = {
    "all": ("#0072B2", "o", "All"),
    "significant": ("#D55E00", "s", "Significant"),
    "follows_host": ("#009E73", "D", "Follow their hosts"),
}
_AXES = {"min_datasets": "Minimum recurrence", "min_heaviness": "Minimum heaviness"}
_ROW_INCHES = 2.1
# Journals refuse matplotlib's Type 3 fonts, and want text that can be edited.
_PRINT: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}


class PrintFigure(Figure):
    """Saved with TrueType fonts, and by default at 300 dots an inch."""

    def savefig(self, fname: Any, **options: Any) -> None:  # type: ignore[override]
        options.setdefault("dpi", 300)
        with matplotlib.rc_context(_PRINT):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        """A notebook shows no figure that pyplot did not make, unless it offers its picture."""
        self.savefig(picture := BytesIO(), format="png", dpi="figure")
        return picture.getvalue()


def fold_figure(folds: pd.DataFrame, draw: str = "matched", kind: Kind = FAMILIES) -> Figure:
    """A row of panels for each reference of folds.tsv."""
    folds = folds[folds["draw"] == draw]
    references = folds["reference"].unique()
    if not len(references):
        figure = PrintFigure(figsize=(6, 1))
        figure.text(0.5, 0.5, f"No {kind.noun} was tested against a reference.", ha="center")
        return figure
    height = _ROW_INCHES * len(references) + 0.9
    figure = PrintFigure(figsize=(12, height))
    # Fixed margins: a layout engine takes longer than all the drawing.
    margins = {"left": 0.065, "right": 0.99, "top": 1 - 0.85 / height, "bottom": 0.55 / height}
    grid = figure.subplots(
        len(references), 4, squeeze=False, gridspec_kw={**margins, "wspace": 0.36, "hspace": 0.5}
    )
    for panels, reference in zip(grid, references, strict=True):
        rows = folds[folds["reference"] == reference]
        panels[0].set_title(reference, loc="left", fontweight="bold", y=1, parse_math=False)
        for pair, axis, fixed in zip((panels[:2], panels[2:]), _AXES, reversed(_AXES), strict=True):
            _draw_curves(pair[0], pair[1], rows[rows[fixed] == rows[fixed].min()], axis)
            pair[0].set_ylabel(f"{'Programmes' if kind.layer else 'Families'} enriched")
    for panel, label in zip(grid[-1], np.repeat(list(_AXES.values()), 2), strict=True):
        panel.set_xlabel(label)
    figure.legend(handles=_legend(folds, draw), loc="upper center", ncols=5, frameon=False)
    return figure


def mark_simulated(figure: Figure) -> None:
    figure.text(0.005, 0.005, "Simulated data", va="bottom", fontsize=8, color="0.35")


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write SVG or PNG, by the ending, and the same bytes every time."""
    with atomic(path) as scratch, matplotlib.rc_context({"svg.hashsalt": "cospex"}):
        figure.savefig(scratch, dpi=150, metadata={"Date": None})


def _draw_curves(shares: Axes, folds: Axes, rows: pd.DataFrame, axis: str) -> None:
    step = 1 if axis == "min_datasets" else 0.05
    for place, (subset, (colour, marker, _)) in enumerate(_SUBSETS.items()):
        curve = rows[rows["subset"] == subset].sort_values(axis)
        x = curve[axis] + (0, 0.12, -0.12)[place] * step
        shares.plot(x, curve["enriched_share"], color=colour, marker=marker, markersize=4)
        shares.plot(x, curve["random_share"], color=colour, linestyle=":", marker="_")
        # A fold of 0 has no place on a log axis.
        shown = curve["fold"] > 0
        x, curve = x[shown], curve[shown]
        bound = curve["fold_is_bound"].astype(bool)
        folds.plot(x, curve["fold"], color=colour, marker=marker, ms=4, markevery=list(~bound))
        folds.plot(x[bound], curve["fold"][bound], "^", color=colour, markerfacecolor="white")
        top = curve["fold_high"].fillna(curve["fold"])
        folds.vlines(x, curve["fold_low"], top, color=colour, linewidth=1, alpha=0.6)
    shares.set_ylim(0, 1.08 * max(rows[["enriched_share", "random_share"]].max().max(), 0.01))
    shares.yaxis.set_major_locator(MaxNLocator(4))
    shares.yaxis.set_major_formatter(PercentFormatter(1))
    _fold_axis(folds, rows[rows["fold"] > 0])
    for panel in (shares, folds):
        panel.set_xlim(rows[axis].min() - step / 2, rows[axis].max() + step / 2)
        ticks = np.unique(rows[axis])
        panel.set_xticks(ticks[:: len(ticks) // 7 + 1])
        panel.spines[["top", "right"]].set_visible(False)


def _fold_axis(panel: Axes, rows: pd.DataFrame) -> None:
    values = rows[["fold", "fold_low", "fold_high"]].to_numpy(float)
    panel.set_ylim(np.nanmin(values, initial=1) / 1.5, np.nanmax(values, initial=10) * 1.5)
    panel.set_yscale("log")
    panel.yaxis.set_major_locator(LogLocator(numticks=7))
    panel.yaxis.set_minor_locator(NullLocator())
    panel.yaxis.set_major_formatter("{x:g}")
    panel.axhline(1, color="0.5", linewidth=0.8)
    panel.set_ylabel("Fold (95% interval)")


def _legend(folds: pd.DataFrame, draw: str) -> list[Line2D]:
    handles = [
        Line2D([], [], color=colour, marker=marker, label=label)
        for subset, (colour, marker, label) in _SUBSETS.items()
        if (folds["subset"] == subset).any()
    ]
    handles.append(Line2D([], [], color="0.3", linestyle=":", label=f"Random ({draw} draw)"))
    if folds["fold_is_bound"].any():
        label = "Bound: no random set enriched"
        handles.append(Line2D([], [], color="0.3", ls="", marker="^", mfc="white", label=label))
    return handles
