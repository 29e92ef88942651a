"""The findings against the samples' technical measures. Each is None with nothing to draw."""

import numpy as np
from numpy.typing import NDArray

from cospex.associations.following_scores import activity
from cospex.mining.tables.marks import EXPLAINED_SHARE
from cospex.report.charts import DIVERGING, Grid, Key, Plot, Scale
from cospex.report.finding_charts import dataset_share, drawn_datasets, scatter_panel
from cospex.report.findings import Finding, Findings
from cospex.report.study_charts import finding_label, trust_keys
from cospex.report.wording import VALUES, measure_title, share
from cospex.stats.correlation import correlate
from cospex.stats.rows import standardised

_LEAST_SAMPLES = 3


def quality_chart(findings: Findings, limit: int = 40) -> Grid | None:
    """The leading findings that go best with a measure, by measures."""
    quality, distinct = findings.sample_quality, set(findings.distinct)
    varying = quality.drop(columns="sample").groupby("dataset").nunique().max() > 1
    measures = varying.index[varying].tolist()
    found = [f for kind in findings.kinds for f in findings.leading(kind) if f in distinct]
    found = [f for f in found if f.about.significant] or found
    if not (measures and found):
        return None
    values = _correlations(findings, found, measures)[0]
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
    closer, title = _correlations(findings, [finding], [measure])[1], measure_title(measure)
    layer = list(finding.core.layers)[closer.item()]
    values = findings.sample_quality[measure].to_numpy(float)
    panels = [
        scatter_panel(
            findings.study.datasets[k].name,
            standardised(values[None, findings.samples_of(k)])[0],
            findings.scores_in(finding, layer, k),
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


def _correlations(
    findings: Findings, found: list[Finding], measures: list[str]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Findings x measures: the mean over the active datasets in the layer where that is larger,
    and that layer's place among the finding's."""
    values = findings.sample_quality[measures].to_numpy(float).T
    sums, counts = np.zeros((2, 2, len(found), len(measures)))
    for k, active in enumerate(activity([f.core for f in found], findings.study).T):
        rows = np.flatnonzero(active).tolist()
        own = [(n, row, x) for row in rows for n, x in enumerate(found[row].core.layers)]
        if own:
            scores = np.array([findings.scores_in(found[row], x, k) for _, row, x in own])
            r, shared = correlate(scores, standardised(values[:, findings.samples_of(k)]))
            known, (places, owners, _) = (
                np.isfinite(r) & (shared >= _LEAST_SAMPLES),
                zip(*own, strict=True),
            )
            sums[places, owners] += np.where(known, r, 0)
            counts[places, owners] += known
    means = sums / np.where(counts, counts, np.nan)
    closer = np.abs(np.nan_to_num(means)).argmax(axis=0)
    return np.choose(closer, means), closer
