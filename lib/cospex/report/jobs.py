"""The files of the report's rule, and their entries in `snakemake --report`."""

from collections.abc import Sequence
from typing import Any

from cospex.kinds import Kind
from cospex.paths import FIGURES, ROOT, ResultPaths
from cospex.report.wording import plural


def caption(name: str) -> str:
    return str(ROOT / "workflow" / "report" / f"{name}.rst")


def entry(category: str, name: str, label: str) -> dict[str, Any]:
    """The arguments of Snakemake's `report`. `name` is the caption's."""
    return {"caption": caption(name), "category": category, "labels": {"Result": label}}


def exports(
    paths: ResultPaths, kind: Kind, layers: Sequence[str], named: bool
) -> dict[str, dict[str, Any]]:
    """A kind's files that a rule can list, each with its `entry` if it has one. Sample scores
    have one only where samples are `named`, since they would identify the page's."""
    own, category = paths.exports(kind), plural(kind).capitalize()
    files: dict[str, dict[str, Any]] = {own.exons: {}}
    for name in FIGURES:
        files[own.figure.format(figure=name, ending="svg")] = entry(category, name, name)
        files[own.figure.format(figure=name, ending="png")] = {}
    for by, path in own.gene_sets.items():
        files[path] = entry(category, "cores", f"cores by {by}")
    for layer in [kind.layer] if kind.layer else layers:
        label = f"sample scores of the {layer}"
        shown = entry(category, "sample_scores", label) if named else {}
        files[own.sample_scores.format(layer=layer)] = shown
    return files
