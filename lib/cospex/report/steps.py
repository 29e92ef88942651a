"""The workflow's job of this package, from a study folder to the page and the exports."""

import csv
import re
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from cospex.config import Config
from cospex.enrichment.figure import save_figure
from cospex.kinds import Kind
from cospex.paths import ResultPaths
from cospex.report.charts import Chart
from cospex.report.findings import Findings
from cospex.report.formats import bed_lines, gmt_lines, graphml_files, score_rows
from cospex.report.page import methods_text, render_page
from cospex.report.painting import paint
from cospex.report.provenance import write_checksums
from cospex.report.reading import read_context, read_findings
from cospex.report.study_charts import activity_chart, scores_chart
from cospex.report.wording import plural
from cospex.runtime.files import atomic, write_result
from cospex.runtime.logs import tell
from cospex.runtime.manifest import Manifest
from cospex.runtime.workers import in_order


def write_report(folder: Path, config: Config, inputs: Iterable[str], cores: int = 1) -> list[str]:
    """`inputs` are the user's files. Returns the GraphML files, whose number no rule can know."""
    write_checksums(inputs, folder / ResultPaths(config["results"]).checksums)
    findings = read_findings(folder, config)
    # The longest first.
    tasks: list[Callable[[], list[str] | None]] = [partial(write_page, findings, folder)]
    for write in (write_exports, write_figures):
        tasks += [partial(write, findings, kind, folder) for kind in findings.kinds]
    with in_order(lambda number: tasks[number](), range(len(tasks)), cores) as written:
        return [path for graphs in written for path in graphs or ()]


def write_exports(findings: Findings, kind: Kind, folder: Path) -> list[str]:
    """Returns the GraphML files."""
    exports, nodes = ResultPaths(findings.config["results"]).exports(kind), findings.study.nodes
    for by, names in (("id", nodes.genes["id"].to_numpy()), ("symbol", findings.labels["genes"])):
        _write_lines(gmt_lines(findings, kind, names), folder / exports.gene_sets[by])
    cores = [finding.core for finding in findings.ranked(kind)]
    _write_lines(bed_lines(cores, nodes), folder / exports.exons)
    for layer in findings.layers(kind):
        path = folder / exports.sample_scores.format(layer=layer)
        with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file, delimiter="\t", lineterminator="\n")
            table.writerows(score_rows(findings.sample_scores(kind, layer)))
    return _replace_graphs(findings, kind, folder)


def write_figures(findings: Findings, kind: Kind, folder: Path) -> None:
    """The fold curves are slow to draw, and the enrichment has drawn them."""
    paths = ResultPaths(findings.config["results"])
    place = paths.exports(kind).figure
    charts = {"scores": scores_chart(findings, kind), "activity": activity_chart(findings, kind)}
    for name, chart in charts.items():
        nothing = Chart(f"No {plural(kind)} were found", "", [])
        figure = paint(chart or nothing, findings.config["example"])
        for ending in ("svg", "png"):
            save_figure(figure, folder / place.format(figure=name, ending=ending))
    for drawn in map(Path, paths.fold_figures(kind)):
        with atomic(folder / place.format(figure="folds", ending=drawn.suffix[1:])) as scratch:
            shutil.copyfile(folder / drawn, scratch)


def write_page(findings: Findings, folder: Path) -> None:
    paths = ResultPaths(findings.config["results"])
    context = read_context(folder, findings.config, findings.study)
    write_result(findings.signatures(context.aliases), folder / paths.signatures)
    _write_lines([methods_text(findings, context)], folder / paths.methods)
    _write_lines([render_page(findings, context)], folder / paths.report)


def _replace_graphs(findings: Findings, kind: Kind, folder: Path) -> list[str]:
    """Users save their own work in this folder, so only files with a finding's name give way."""
    paths = ResultPaths(findings.config["results"])
    manifest, graphs = Manifest(paths.folder, folder), paths.exports(kind).graphs
    (folder / graphs).mkdir(parents=True, exist_ok=True)
    names = sorted(file.name for file in (folder / graphs).iterdir())
    earlier = (name for name in names if re.fullmatch(rf"{kind.prefix}[0-9]+\.graphml", name))
    tell(manifest.clear(f"{graphs}/{name}" for name in earlier))
    files = []
    for name, lines in graphml_files(findings, kind):
        files.append(f"{graphs}/{name}.graphml")
        tell(manifest.clear(files[-1:]))
        _write_lines(lines, folder / files[-1])
        manifest.record(files[-1:])
    return files


def _write_lines(lines: Iterable[str], path: Path) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
