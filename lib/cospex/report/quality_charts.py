"""The findings against the samples' technical measures. Each is None with nothing to draw."""

import numpy as np
from numpy.typing import NDArray

from cospex.mining.tables.marks import EXPLAINED_SHARE, correlation
from cospex.report.charts import DIVERGING, Grid, Key, Plot, Scale
from cospex.report.finding_charts import dataset_share, drawn_datasets, scatter_panel, scores_in
from cospex.report.findings import Finding, Findings
from cospex.report.study_charts import finding_label, trust_keys
from cospex.report.wording import VALUES, measure_title, share
from cospex.stats.rows import row_means, standardised


def quality_chart(findings: Findings, limit: int = 40) -> Grid | None:
    """The leading findings that go best with a measure, by measures."""
    quality, distinct = findings.sample_quality, set(findings.distinct)
    varying = quality.drop(columns="sample").groupby("dataset").nunique().max() > 1
    measures = varying.index[varying].tolist()
    found = [f for kind in findings.kinds for f in findings.leading(kind) if f in distinct]
    found = [f for f in found if f.about.significant] or found
    if not (measures and found):
        return None
    values = np.array([[_correlation(findings, f, name)[0] for name in measures] for f in found])
    closeness = np.abs(np.nan_to_num(values))
    order = np.lexsort((-closeness.max(axis=1), [not f.follows for f in found]))[:limit]
    order = order[np.argsort(closeness.argmax(axis=1)[order], kind="stable")]
    shown, scale = [found[n] for n in order], Scale("Correlation", DIVERGING, -1, 1)
    return Grid(
        "Which findings go with technical measures",
        f"The closest {share(len(shown), len(found), 'finding')}. Of them all, "
        f"{sum(bool(f.follows) for f in found):,} follow a measure: regressing it out "
        f"removes over {EXPLAINED_SHARE:.0%} of their coherence. A cell is the mean correlation "
        "with the sample score over the active datasets, for a family in its closer layer. "
        "Grey: not measured there.",
        [Key("follows it", "black", "ring"), *trust_keys(shown)],
        [finding_label(finding) for finding in shown],
        list(map(measure_title, measures)),
        scale,
        scale.cells(values[order]),
        np.argwhere([[name in f.follows for name in measures] for f in shown]).tolist(),
    )


def measure_chart(findings: Findings, finding: Finding, measure: str) -> Plot | None:
    """Its score against one measure."""
    if measure not in findings.sample_quality.columns[2:]:
        return None
    layer, title = _correlation(findings, finding, measure)[1], measure_title(measure)
    panels = [
        scatter_panel(
            findings.study.names[k],
            standardised(_measure(findings, measure, k)[None])[0],
            scores_in(findings, finding, layer, k),
            layer,
        )
        for k in drawn_datasets(findings, finding)
    ]
    if not any(panels):
        return None
    return Plot(
        f"{finding.name} against {title}",
        f"A dot is a sample, in {dataset_share(findings, finding)}. The measure is standardised "
        "within each. sample_quality.tsv has its values.",
        [],
        list(filter(None, panels)),
        f"{title} (SD)",
        f"{finding.name} {VALUES[layer]} score",
    )


def _correlation(findings: Findings, finding: Finding, measure: str) -> tuple[float, str]:
    """The mean over its active datasets, in the layer where that is larger."""
    layers, active = list(finding.core.layers), finding.core.datasets.tolist()
    measured = [_measure(findings, measure, k) for k in active]
    each = np.array(
        [
            list(map(correlation, (scores_in(findings, finding, x, k) for k in active), measured))
            for x in layers
        ]
    )
    means = np.where(np.isnan(each).all(axis=1), np.nan, row_means(each))
    closer = int(np.abs(np.nan_to_num(means)).argmax())
    return float(means[closer]), layers[closer]


def _measure(findings: Findings, name: str, dataset: int) -> NDArray[np.float64]:
    values = findings.sample_quality[name].to_numpy(float)
    return values[slice(*findings.sample_starts[dataset : dataset + 2])]
