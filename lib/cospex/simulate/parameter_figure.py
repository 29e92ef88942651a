"""The parameter study's mean table and its figure."""

from collections.abc import Iterable

import pandas as pd
from matplotlib.figure import Figure

from cospex.runtime.files import atomic, read_result, write_result
from cospex.simulate.parameters import CORES, DATASET_NORMS, NORMS

_ROW_TITLES = {"prefix": "Solver's ranking alone", "refined": "Refined core (default)"}


def write_summary(seed_files: Iterable[str], table: str, figures: Iterable[str]) -> None:
    rows = pd.concat(read_result(path, ["core", "varied", "setting"]) for path in seed_files)
    settings = rows.groupby(["core", "varied", "setting", *"fgh"], sort=False)["recall"]
    means = settings.agg(recall="mean", lowest="min", highest="max", seeds="size").reset_index()
    write_result(means, table)
    figure = parameter_figure(means)
    for path in figures:
        with atomic(path) as scratch:
            figure.savefig(scratch, dpi=110)


def parameter_figure(means: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(12, 6), layout="constrained")
    figure.suptitle("Share of planted modules recovered in simulated hard studies")
    for core, panel in zip(CORES, figure.subfigures(len(CORES), squeeze=False).flat, strict=True):
        panel.supylabel(_ROW_TITLES[core], fontsize="medium")
        *maps, bars = panel.subplots(1, len(DATASET_NORMS) + 1)
        own = means[means["core"] == core]
        norms, others = own[own["varied"] == "norms"], own[own["varied"] != "norms"]
        for h, axes in zip(DATASET_NORMS, maps, strict=True):
            recall = norms[norms["h"] == h].pivot(index="g", columns="f", values="recall")
            axes.imshow(recall, vmin=0, vmax=1.6, cmap="Blues", origin="lower")
            for row, values in enumerate(recall.to_numpy()):
                for column, value in enumerate(values):
                    axes.text(column, row, f"{value:.2f}", ha="center", va="center")
            axes.set(title=f"h = {h:g}", xlabel="f", ylabel="g")
            for axis in (axes.xaxis, axes.yaxis):
                axis.set_ticks(range(len(NORMS)), [f"{norm:g}" for norm in NORMS])
        bars.bar_label(bars.barh(others["setting"], others["recall"]), fmt="%.2f", padding=2)
        bars.set(xlim=(0, 1), xlabel="recall")
        bars.invert_yaxis()
    return figure
