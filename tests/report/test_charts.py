"""The charts' numbers against the study's, and their matplotlib figures."""

import base64
import gzip
import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from planted_findings import planted_findings
from report.finished import reported
from scipy.stats import norm, rankdata

from cospex.associations.sample_scores import sample_table
from cospex.associations.tables import no_rows
from cospex.errors import InputError
from cospex.kinds import FAMILIES, SPLICING
from cospex.report import figures, finding_charts, study_charts
from cospex.report.descriptions import description
from cospex.report.payload import outline, packed


def decoded(cells):
    return np.array([[np.nan if c == "." else ord(c) - ord("a") for c in row] for row in cells])


def standard(values):
    values = pd.DataFrame(values.T)
    return ((values - values.mean()) / values.std(ddof=0)).to_numpy().T


def test_a_heat_map_shows_the_samples_own_values_and_traits(planted):
    finding = planted.named("S1")
    chart = finding_charts.heat_map_chart(planted, finding)
    age, arm, regulators, inclusion = chart.strips
    block = chart.blocks[1]
    dataset = planted.study.datasets[planted.study.names.index(block.dataset)]
    columns = slice(10, 20)
    for strip, layer, values in (
        (regulators, "genes", dataset.expression),
        (inclusion, "exons", dataset.inclusion),
    ):
        nodes = pd.Index(planted.labels["genes"]).get_indexer([x.split()[0] for x in strip.labels])
        if layer == "exons":
            events = finding.core.layers["exons"].nodes
            nodes = events[pd.Index(planted.hosts[events]).get_indexer(nodes)]
        expected = standard(values)[nodes][:, block.samples].clip(-2.5, 2.5)
        np.testing.assert_allclose(decoded(strip.cells)[:, columns] / 4 - 2.5, expected, atol=0.126)
    traits = planted.associations.sample_traits.query("dataset == @dataset.name").iloc[
        block.samples
    ]
    levels = np.array(chart.scales[arm.scale].levels)
    assert levels[decoded(arm.cells)[0, columns].astype(int)].tolist() == traits["arm"].tolist()
    scale = chart.scales[age.scale]
    shown = scale.low + decoded(age.cells)[0, columns] / 10 * (scale.high - scale.low)
    np.testing.assert_allclose(shown, traits["age"], atol=2.5)
    scores = planted.sample_scores(SPLICING, "exons").query("dataset == @dataset.name")["S1"]
    assert scores.iloc[block.samples].is_monotonic_increasing


def test_a_regulators_own_events_stay_out_of_its_plot(planted):
    finding = planted.named("S1")
    events = finding.core.layers["exons"]
    host = planted.hosts[events.nodes[0]]
    chart = finding_charts.regulator_chart(planted, finding, planted.labels["genes"][host])
    (points,) = chart.panels[0].series
    dataset = planted.study.datasets[finding.lighter_layer.argmax()]
    score = np.nanmean(
        standard(dataset.inclusion)[events.nodes[1:]] * events.signs[1:, None], axis=0
    )
    np.testing.assert_allclose(points.y, np.sort(score), atol=0.006)
    np.testing.assert_allclose(
        points.x, standard(dataset.expression)[host, score.argsort()], atol=0.006
    )


def test_a_regulators_panels_state_the_correlations_that_the_table_pools(planted):
    finding = planted.named("S1")
    for panel in finding_charts.regulator_chart(planted, finding).panels:
        (points,) = panel.series
        ranks = norm.ppf((rankdata(points.y) - 0.5) / len(points.y))
        stated = float(panel.notes[0].removeprefix("r = ").replace("−", "-"))
        assert stated == pytest.approx(np.corrcoef(points.x, ranks)[0, 1], abs=0.02)


def test_the_overviews_join_the_right_rows(planted):
    wiring = study_charts.regulators_chart(planted)
    names = [[node.finding or node.text for node in column.nodes] for column in wiring.columns]
    joined = {(names[one][a], names[other][b]) for one, a, other, b, _ in wiring.edges}
    candidates = planted.associations.regulators.query("family in ['S1', 'S2'] and rank <= 2")
    assert joined == {
        *zip(candidates["symbol"], candidates["family"], strict=True),
        ("S1", "G1"),
        ("S2", "G2"),
    }

    traits = study_charts.traits_chart(planted)
    assert traits.columns == ["age", "arm: treated"]
    row = [label.finding for label in traits.rows].index("S1")
    assert decoded(traits.cells)[row].tolist() == [5, 11]
    assert [column for place, column in traits.dots if place == row] == [0]

    activity = study_charts.activity_chart(planted, FAMILIES, limit=1)
    active = planted.results[FAMILIES].activity.query("family == 'F2'")["active"]
    assert activity.dots == [[0, k] for k in np.flatnonzero(active)]
    assert "1 of 2 significant families" in activity.legend


def test_names_come_from_regulators_terms_places_or_genes():
    row = {"q_value": 0.01, "n_genes": 0, "n_exons": 5, "follows": "", "locus": ""}
    term = {
        "reference": "go",
        "tested_set": "core",
        "name": "mRNA export",
        "q_value": 0.01,
        "p_value": 0,
    }
    alone = {"symbol": "DDX31", "q_value": 0.001, "support": "expression"}
    backed = alone | {"symbol": "ESRP1", "support": "expression,motif"}

    def title(terms=(term,), regulators=(alone, backed), types=("RI", "RI", "SE"), **marks):
        return description(row | marks, list("ABAC"), types, terms, regulators).title

    assert title() == title(terms=(), n_genes=5) == "ESRP1-associated splicing"
    assert title(n_genes=5) == title(regulators=[alone]) == "mRNA export"
    assert title(regulators=[backed | {"q_value": 0.2}]) == "mRNA export"
    assert title(neighbours=True, locus="8q24") == "Neighbours at 8q24"
    others = [term | {"tested_set": "cluster"}, term | {"reference": "tf_targets"}]
    assert title(others, [alone], n_genes=5) == "A, B, C"
    assert title(others, [alone]) == "Retained introns in A, B, C"
    assert title((), (), ("RI", "SE")) == "Splicing in A, B, C"


def test_a_finding_that_rests_on_flagged_datasets_has_a_warning(planted):
    names, active = planted.study.names, planted.named("F2").core.datasets

    def about(flagged):
        table = pd.DataFrame({"dataset": names, "flagged": np.isin(range(len(names)), flagged)})
        return replace(planted, diagnostics=table).named("F2").about

    assert about(active[2:]).trust == "sound"
    assert (about(active[1:]).trust, about(active[1:]).warnings) == ("caution", ("flagged",))


@pytest.mark.parametrize("shown", [True, False])
def test_samples_can_be_left_out_of_the_page(planted, shown):
    findings = reported(planted, samples=shown)
    text = gzip.decompress(base64.b64decode(packed(findings))).decode() + str(outline(findings))
    held = [
        word in text
        for word in (planted.study.datasets[0].samples[0], "HeatMap", "A dot is a sample")
    ]
    assert held == [shown] * 3


def test_by_default_the_page_is_the_same_whatever_the_samples_names_and_order(odd_study):
    def page(step, prefix):
        datasets = []
        for dataset in odd_study.study.datasets:
            # The first samples tie, since they have no score.
            inclusion = np.where(np.arange(len(dataset.samples)) < 4, np.nan, dataset.inclusion)
            values = {
                "expression": dataset.expression[:, ::step],
                "inclusion": inclusion[:, ::step],
            }
            names = tuple(prefix + dataset.name + name for name in dataset.samples[::step])
            datasets.append(dataset.changed(samples=names, **values))
        traits = sample_table(study := replace(found.study, datasets=tuple(datasets)))
        traits["patient"] = traits["sample"]
        traits["arm"] = np.where(traits["sample"].str[-1].isin(list("02468")), "even", "odd")
        associations = replace(found.associations, sample_traits=traits, traits=no_rows("traits"))
        findings = replace(found, study=study, associations=associations)
        contents = json.loads(gzip.decompress(base64.b64decode(packed(findings))))
        charts = [finding["charts"] for finding in contents["findings"]]
        return outline(findings), [
            (own["heatmap"], own["regulators"], own.get("events")) for own in charts
        ]

    found = planted_findings(odd_study.study, odd_study.modules, [0.01] * 4, [False] * 4, 2)
    first = page(1, "a")
    assert first == page(-1, "b")
    assert "A dot is a sample" in str(first) and "['even', 'odd']" in str(first)


def test_every_chart_is_a_figure_with_its_words_as_text(odd_study):
    findings = planted_findings(
        odd_study.study, odd_study.modules, [0.01] * 4, [False] * 4, 2, example=True
    )
    for figure, title in (
        (figures.activity_figure(findings, SPLICING), "are active"),
        (figures.traits_figure(findings), "traits"),
        (figures.regulators_figure(findings), "candidate regulators"),
        (figures.scores_figure(findings, FAMILIES), "against chance"),
        (figures.heat_map_figure(findings, "F1"), "by sample"),
        (figures.regulator_figure(findings, "S1"), "S1 against"),
        (figures.event_types_figure(findings, "S1"), "event types"),
        (figures.network_figure(findings, "F1"), "network"),
        (figures.heaviness_figure(findings, "G1"), "heaviness"),
    ):
        # The odd names would be faulty TeX.
        figure.savefig(io.BytesIO(), format="raw", dpi=20)
        words = " ".join(text.get_text() for axes in figure.axes for text in axes.texts)
        assert title in words and "Simulated data" in words
    with pytest.raises(InputError, match="G1 has no events"):
        figures.event_types_figure(findings, "G1")
    with pytest.raises(InputError, match="No finding is called `S9`"):
        figures.network_figure(findings, "S9")
