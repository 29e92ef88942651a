"""The workflow's enrichment job, from files to files."""

from collections.abc import Mapping, Sequence

from cospex.config import Config
from cospex.enrichment.figure import fold_figure, mark_simulated, save_figure
from cospex.enrichment.pipeline import enrich
from cospex.enrichment.reference_store import LaidReferences, load_laid
from cospex.kinds import KINDS, Kind
from cospex.mining.results import read_results
from cospex.paths import ResultPaths
from cospex.profiles.study import load_nodes
from cospex.runtime.files import write_result
from cospex.runtime.workers import in_order


def write_enrichment(
    paths: ResultPaths,
    has_references: bool,
    tables: Sequence[str],
    skipped: Mapping[str, str],
    config: Config,
    cores: int,
) -> None:
    """Write the `tables` and the figure of every kind."""
    laid = load_laid(paths.laid_references) if has_references else LaidReferences()
    nodes = load_nodes(paths.study, None)

    def write(kind: Kind) -> None:
        found = enrich(laid, skipped, nodes, kind, read_results(paths.home(kind)), config)
        for name in tables:
            write_result(found.table(name), paths.table(f"enrichment/{name}", kind))
        figure = fold_figure(found.folds, kind=kind)
        if config["example"]:
            mark_simulated(figure)
        for path in paths.fold_figures(kind):
            save_figure(figure, path)

    # Expression programmes take the longest, so they start first.
    with in_order(write, list(KINDS.values())[::-1], cores) as written:
        list(written)
