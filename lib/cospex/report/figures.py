"""Each chart of the report as a matplotlib figure. `name` is a finding's, such as S3."""

from collections.abc import Iterable
from numbers import Integral

from matplotlib.figure import Figure

from cospex.enrichment.figure import fold_figure, mark_simulated
from cospex.errors import InputError
from cospex.kinds import Kind
from cospex.report import (
    binding,
    event_charts,
    finding_charts,
    quality_charts,
    study_charts,
    trait_charts,
)
from cospex.report.charts import Chart
from cospex.report.descriptions import Row
from cospex.report.findings import Finding, Findings
from cospex.report.painting import paint
from cospex.report.score_chart import sample_scores_chart
from cospex.report.wording import abridged, plural


def activity_figure(findings: Findings, kind: Kind, limit: int = 40) -> Figure:
    """The first `limit` significant findings of a kind, by datasets."""
    chart = study_charts.activity_chart(findings, kind, _counted(limit))
    return _painted(findings, chart, f"no {plural(kind)} were found")


def traits_figure(findings: Findings, limit: int = 40) -> Figure:
    """The `limit` findings that go best with a trait, by traits."""
    return _painted(
        findings, study_charts.traits_chart(findings, _counted(limit)), "no trait was tested"
    )


def regulators_figure(findings: Findings, limit: int = 20) -> Figure:
    """The first `limit` splicing programmes, with their candidate regulators and links."""
    chart = study_charts.regulators_chart(findings, _counted(limit))
    return _painted(findings, chart, "no splicing programme has a significant candidate or link")


def quality_figure(findings: Findings, limit: int = 40) -> Figure:
    """The `limit` findings that go best with a technical measure, by measures."""
    chart = quality_charts.quality_chart(findings, _counted(limit))
    return _painted(findings, chart, "nothing was found, or no technical measure varies")


def measure_figure(findings: Findings, name: str, measure: str) -> Figure:
    """Its score against a column of sample_quality.tsv."""
    _require("technical measure", measure, findings.sample_quality.columns[2:])
    chart = quality_charts.measure_chart(findings, findings.named(name), measure)
    return _painted(findings, chart, f"the datasets of {name} have no `{measure}`")


def scores_figure(findings: Findings, kind: Kind) -> Figure:
    """The scores of a kind against the nulls'."""
    chart = study_charts.scores_chart(findings, kind)
    return _painted(findings, chart, f"no {plural(kind)} were found")


def enriched_figure(findings: Findings, kind: Kind) -> Figure:
    """The share of a kind that has a term, against that of random sets."""
    chart = study_charts.enriched_chart(findings, kind)
    return _painted(findings, chart, f"no {plural(kind)} were tested against a reference")


def folds_figure(findings: Findings, kind: Kind) -> Figure:
    """That share and its fold, against minimum recurrence and heaviness."""
    if not study_charts.matched_folds(findings, kind):
        raise InputError(f"Nothing to draw: no {plural(kind)} were tested against a reference.")
    figure = fold_figure(findings.enrichment[kind].folds, kind=kind)
    if findings.config["example"]:
        mark_simulated(figure)
    return figure


def heat_map_figure(findings: Findings, name: str) -> Figure:
    """Its members by samples, under tracks of the traits and the candidate regulators."""
    return _painted(findings, finding_charts.heat_map_chart(findings, findings.named(name)))


def sample_scores_figure(findings: Findings, limit: int = 40) -> Figure:
    """The `limit` findings that go best with a trait, or else the best, by samples."""
    return _painted(findings, sample_scores_chart(findings, _counted(limit)), "nothing has a score")


def regulator_figure(findings: Findings, name: str, gene: str | None = None) -> Figure:
    """Its score against a gene's expression: by default, the best candidate's."""
    chart = finding_charts.regulator_chart(findings, findings.named(name), gene)
    return _painted(findings, chart, f"{name} has no candidate with values in its datasets")


def rna_map_figure(findings: Findings, name: str, word: str | None = None) -> Figure:
    """One of its first three words along the splice sites: by default, the best."""
    finding = findings.named(name)
    if not (words := binding.mapped_words(findings, finding)):
        raise InputError(f"Nothing to draw: {name} has no enriched word. Words need a genome.")
    _require(f"mapped word of {name}", words[0] if word is None else word, words)
    return _painted(findings, binding.rna_map_chart(findings, finding, word or words[0]))


def event_types_figure(findings: Findings, name: str) -> Figure:
    chart = finding_charts.event_types_chart(findings, findings.named(name))
    return _painted(findings, chart, f"{name} has no events")


def isoforms_figure(findings: Findings, name: str, event: str | None = None) -> Figure:
    """The transcripts with either form of one of its events: by default, the first."""
    chart = event_charts.isoforms_chart(findings, *_member(findings, name, event))
    lack = (
        "the event has no coordinates, or no annotated transcript has its forms. Results of an "
        "earlier release hold no transcripts: run the study again"
    )
    return _painted(findings, chart, lack)


def levels_figure(findings: Findings, name: str, event: str | None = None) -> Figure:
    """The inclusion of one of its events against its score."""
    chart = event_charts.levels_chart(findings, *_member(findings, name, event))
    return _painted(findings, chart, f"the event has no value in the drawn datasets of {name}")


def _member(findings: Findings, name: str, event: str | None) -> tuple[Finding, int]:
    """And the place of an event that is given by its id, or by its gene's id or symbol."""
    finding, nodes = findings.named(name), findings.study.nodes
    if "exons" not in finding.core.layers:
        raise InputError(f"Nothing to draw: {name} has no events.")
    if event is None:
        return finding, 0
    members = finding.core.layers["exons"].nodes
    hosts = nodes.genes.iloc[findings.hosts[members]]
    places: dict[str, int] = {}
    for names in (nodes.exons["id"].iloc[members], hosts["id"], hosts["symbol"]):
        places = {own: place for place, own in enumerate(names) if own} | places
    _require(f"event or host gene of {name}", event, places)
    return finding, places[event]


def network_figure(findings: Findings, name: str) -> Figure:
    chart = finding_charts.network_chart(findings, findings.named(name))
    return _painted(findings, chart, "a score has no networks")


def heaviness_figure(findings: Findings, name: str) -> Figure:
    """How strongly its members go together in each dataset."""
    chart = finding_charts.heaviness_chart(findings, findings.named(name))
    return _painted(findings, chart, "no dataset has enough samples")


def trait_figure(
    findings: Findings,
    name: str,
    trait: str,
    dataset: str | None = None,
    level: str | None = None,
    layer: str | None = None,
) -> Figure:
    """Kaplan-Meier curves, or its score by level or against a number: in one dataset, or in
    those with the best tests. `level` and `layer` are by default those of the best test."""
    chart = trait_charts.samples_chart(
        findings, _test(findings, name, trait, dataset, level, layer)
    )
    return _painted(findings, chart, f"no dataset has values of both {name} and `{trait}`")


def forest_figure(
    findings: Findings, name: str, trait: str, level: str | None = None, layer: str | None = None
) -> Figure:
    """Its effect on a trait in each dataset, and pooled."""
    test = _test(findings, name, trait, None, level, layer)
    return _painted(findings, trait_charts.forest_chart(findings, test))


def _test(
    findings: Findings,
    name: str,
    trait: str,
    dataset: str | None,
    level: str | None,
    layer: str | None,
) -> Row:
    """The best of those that fit. Without a dataset, it is pooled."""
    table = findings.tests.table
    table = table[table["family"] == findings.named(name).name]
    table = table.assign(layer=table["layer"].astype(str) + "s")
    wanted = {"trait": trait, "dataset": dataset, "level": level, "layer": layer}
    for column, value in wanted.items():
        if value is not None or column == "trait":
            _require(f"{column} tested for {name}", value, table[column][table[column] != ""])
            table = table[table[column] == value]
    best = table.sort_values("scope", key=lambda scope: scope >= 0, kind="stable")
    return findings.tests.rows(best["number"].to_numpy()[:1])[0]


def _require(what: str, value: object, choices: Iterable[str]) -> None:
    known = sorted(set(choices))
    if not (isinstance(value, str) and value in known):
        remedy = f"Use one of: {abridged(known, 30)}." if known else "There is none."
        raise InputError(f"`{value}` is no {what}. {remedy}")


def _counted(limit: int) -> int:
    if not isinstance(limit, Integral) or limit < 1:
        raise InputError(f"`limit` is {limit!r}. Give a whole number from 1.")
    return limit


def _painted(findings: Findings, chart: Chart | None, lack: str = "") -> Figure:
    if chart is None:
        raise InputError(f"Nothing to draw: {lack}.")
    return paint(chart, findings.config["example"])
