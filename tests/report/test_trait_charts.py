"""The figures of a finding against a trait: their numbers, what they give away, and their print."""

import base64
import gzip
import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from report.finished import reported
from statsmodels.duration.survfunc import SurvfuncRight

from cospex.errors import InputError
from cospex.kinds import SPLICING
from cospex.notebook.plots import Plots
from cospex.report.payload import outline, packed
from cospex.report.reading import gene_aliases
from cospex.report.trait_charts import forest_chart, samples_chart
from cospex.stats.kaplan_meier import at_risk, kaplan_meier


def row_of(findings, trait, dataset=""):
    table = findings.tests.table
    own = (table["family"] == "S1") & (table["trait"] == trait) & (table["dataset"] == dataset)
    return findings.tests.rows(own.to_numpy())[0]


def contents(findings):
    return json.loads(gzip.decompress(base64.b64decode(packed(findings))))


def with_scores(clinical, dataset):
    scores = clinical.findings.sample_scores(SPLICING, "exons")["S1"]
    return clinical.sheet.assign(score=scores)[clinical.sheet["dataset"] == dataset]


def test_the_estimate_is_statsmodels_also_with_ties():
    rng = np.random.default_rng(1)
    time, event = rng.integers(0, 25, 80).astype(float), rng.integers(0, 2, 80)
    expected, (times, shares) = SurvfuncRight(time, event), kaplan_meier(time, event)
    np.testing.assert_allclose(shares[np.isin(times, expected.surv_times)], expected.surv_prob)
    np.testing.assert_array_equal(at_risk(time, expected.surv_times), expected.n_risk)


def test_curves_count_each_subject_once(clinical):
    findings, samples = clinical.findings, with_scores(clinical, clinical.cohort)
    subjects = samples.groupby("subject")[["score", "trait_os_time", "trait_os_event"]].mean()
    assert len(subjects) == len(samples) - 2
    (panel,) = samples_chart(findings, row_of(findings, "os", clinical.cohort)).panels
    high = subjects["score"] > subjects["score"].median()
    for curve, half in zip(panel.curves, (subjects[high], subjects[~high]), strict=True):
        _, time, event = half.to_numpy().T
        expected, times = SurvfuncRight(time, event), np.array(curve.times)
        shares = np.array(curve.shares)[np.isin(times, expected.surv_times)]
        np.testing.assert_allclose(shares, expected.surv_prob, atol=6e-4)
        assert set(times[curve.censored]) == set(time[event == 0])
        assert curve.at_risk == [(time >= tick).sum() for tick in panel.axis.ticks]


def test_dots_and_boxes_are_the_samples_values(clinical):
    findings, dataset = clinical.findings, clinical.findings.study.names[0]
    samples = with_scores(clinical, dataset).sort_values("score")
    (panel,) = samples_chart(findings, row_of(findings, "size", dataset)).panels
    drawn = np.transpose([panel.series[0].x, panel.series[0].y])
    np.testing.assert_allclose(drawn, samples[["trait_size", "score"]], atol=0.006)
    _, *rows = samples_chart(findings, row_of(findings, clinical.kind, dataset)).rows
    for row, (level, own) in zip(rows, samples.groupby(f"trait_{clinical.kind}"), strict=True):
        assert row.label == f"{level} (n = {len(own)})"
        np.testing.assert_allclose(row.dots, own["score"], atol=0.006)
        np.testing.assert_allclose(row.span, own["score"].quantile([0.25, 0.5, 0.75]), atol=0.006)


def test_a_forest_has_the_tables_intervals_on_an_axis_of_ratios(clinical):
    findings = clinical.findings
    chart, names = forest_chart(findings, row_of(findings, "os")), [*findings.study.names, ""]
    table = findings.associations.traits.query("family == 'S1' and trait == 'os'")
    expected = table.set_index("dataset").loc[names, ["ci_low", "effect_per_sd", "ci_high"]]
    np.testing.assert_allclose([row.span for row in chart.rows], expected, atol=1e-4)
    marks = {clinical.cohort: "open", "": "diamond"}
    assert [row.mark for row in chart.rows] == [marks.get(name, "square") for name in names]
    np.testing.assert_allclose(np.array(chart.axis.labels, float), np.exp(chart.axis.ticks), 1e-5)


def test_a_table_without_intervals_is_drawn_for_a_unit_of_the_score(clinical):
    found = clinical.findings.associations
    old = replace(
        found,
        traits=found.traits.loc[:, :"i_squared"],
        sample_traits=found.sample_traits.drop(columns="subject"),
    )
    findings = replace(clinical.findings, associations=old)
    chart = forest_chart(findings, test := row_of(findings, "os"))
    expected = test["effect"] + np.array([-1.96, 0, 1.96]) * test["standard_error"]
    np.testing.assert_allclose(chart.rows[-1].span, expected, atol=1e-3)
    assert "per unit" in chart.axis.title and contents(findings)["trait_charts"][0]["samples"]


def test_by_default_no_subject_or_rare_level_is_named(clinical):
    def page(**settings):
        findings = reported(clinical.findings, **settings)
        return str(contents(findings)) + str(outline(findings))

    anonymous, named, bare = page(), page(samples=True), page(samples=False)
    assert "Jane Doe" in named and "others (n = 3)" in anonymous and "at_risk" in anonymous
    assert not any(word in anonymous + bare for word in ("Jane Doe", "patient_"))
    assert not any(word in bare for word in ("at_risk", "'box', 'colour'", "A dot is a sample"))


def test_the_drawn_tests_are_each_traits_best(clinical):
    drawn = contents(reported(clinical.findings, drawn_tests=5))
    tests = pd.DataFrame(drawn["tests"])
    assert len(drawn["trait_charts"]) == 5
    assert tests[tests.duplicated(["trait", "scope"])]["charts"].isna().all()
    assert tests["significant"].sum() == (clinical.findings.tests.table["q_value"] <= 0.05).sum()


def test_figures_are_fit_for_print(clinical):
    plot, kind = Plots(clinical.findings), clinical.kind
    by_level = plot.trait("S1", kind)
    curves = plot.trait("S1", "os", clinical.cohort)
    for figure in (
        curves,
        by_level,
        plot.trait("S1", "size"),
        plot.forest("S1", kind),
        plot.traits(),
    ):
        left, bottom, right, top = figure.get_tightbbox().extents
        width, height = figure.get_size_inches()
        assert min(left, bottom, width - right, height - top) > -1e-6
    labels = [text.get_text() for axes in by_level.axes for text in axes.texts]
    assert any(label.startswith(f"{clinical.level} (") for label in labels)
    saved = {ending: io.BytesIO() for ending in ("pdf", "png", "svg")}
    for ending, file in saved.items():
        curves.savefig(file, format=ending)
    assert b"/FontFile2" in saved["pdf"].getvalue() and b"/Type3" not in saved["pdf"].getvalue()
    assert Image.open(saved["png"]).info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert b">At risk</text>" in saved["svg"].getvalue()


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda plot: plot.trait("S1", "OS"), "`OS` is no trait tested for S1.*os, size"),
        (lambda plot: plot.trait("S1", None), "`None` is no trait"),
        (lambda plot: plot.trait("S1", "os", "UVM"), "`UVM` is no dataset"),
        (lambda plot: plot.forest("S1", "os", layer="genes"), "Use one of: exons"),
        (lambda plot: plot.forest("S1", "os", level="high"), "There is none"),
        (lambda plot: plot.heat_map(["S1"]), "No finding is called"),
        (lambda plot: plot.regulator("S1", ["A"]), "has no gene"),
        (lambda plot: plot.measure("S1", "rin"), "Use one of: .*length_bias"),
        (lambda plot: plot.activity(["splicing"]), "has no kind"),
        (lambda plot: plot.activity(limit=0), "`limit` is 0"),
        (lambda plot: plot.traits("os"), "`limit` is 'os'"),
    ],
)
def test_a_wrong_argument_says_what_to_give(clinical, draw, message):
    with pytest.raises(InputError, match=message):
        draw(Plots(clinical.findings))


def test_an_alias_belongs_to_the_one_gene_that_it_names(tmp_path):
    (path := tmp_path / "hgnc.txt").write_text(
        "hgnc_id\tsymbol\talias_symbol\tprev_symbol\tensembl_gene_id\n"
        "HGNC:1\tERBB2\tHER2|SHARED|TP53\t\tENSG00000141736\n"
        "HGNC:2\tESRP1\tSHARED\tRBM35A\tENSG00000104413\n"
        "HGNC:3\tTP53\tP53\t\tENSG00000141510\n"
    )
    genes = pd.DataFrame({"id": ["ENSG00000104413.5", "ERBB2", "XYZ"], "symbol": ""})
    assert [set(names) for names in gene_aliases(str(path), 9606, genes)] == [
        {"ESRP1", "RBM35A", "ENSG00000104413", "HGNC:2"},
        {"HER2", "ENSG00000141736", "HGNC:1"},
        set(),
    ]
