"""The findings' scores in each sample, as one heat map."""

import numpy as np

from cospex.report.charts import DIVERGING, MISSING, NO_VALUE, HeatMap, Key, Scale, Strip
from cospex.report.finding_charts import sample_block, standardising, trait_tracks
from cospex.report.findings import Finding, Findings
from cospex.report.wording import plural, share

_SCORE = Scale("Score", DIVERGING, -1.5, 1.5)


def sample_scores_chart(findings: Findings, limit: int = 40) -> HeatMap | None:
    """A family is shown by its events, if it has any."""
    if not (every := findings.distinct):
        return None
    settings, study = findings.config["report"], findings.study
    datasets = range(len(study.datasets))[: settings["drawn_datasets"]]

    def scores(finding: Finding, dataset: int) -> np.ndarray:
        return findings.scores_in(finding, list(finding.core.layers)[-1], dataset)

    def interest(finding: Finding) -> tuple[float, float]:
        sizes = np.abs(np.nan_to_num(np.concatenate([scores(finding, k) for k in datasets])))
        best = finding.traits[0]["p_value"] if finding.claims else 1
        return best, 0 if finding.about.significant else 1 / (1 + sizes.max())

    shown, blocks, orders = sorted(every, key=interest)[:limit], [], {}
    for k in datasets:
        orders[k], block = sample_block(findings, k, scores(shown[0], k))
        blocks.append(block)
    samples = np.concatenate([findings.samples_of(k).start + own for k, own in orders.items()])
    strips, scales = trait_tracks(findings, shown[0], samples)
    for kind in findings.kinds:
        if own := [finding for finding in shown if finding.kind == kind]:
            values = [
                np.concatenate([scores(f, k)[order] for k, order in orders.items()]) for f in own
            ]
            labels = [f"{finding.name} {finding.about.title}" for finding in own]
            strips.append(Strip(plural(kind).capitalize(), labels, _SCORE.cells(np.array(values))))
    return HeatMap(
        "Scores by sample",
        f"{share(len(shown), len(every), 'finding')}: first those that go with a trait, then the "
        f"most trusted, then those with the largest scores, in "
        f"{share(len(datasets), len(study.datasets), 'dataset')}. A score is the signed mean of "
        f"the members' values, each {standardising(findings, datasets)}. Samples are ordered by "
        f"{shown[0].name}.",
        [Key("no value", MISSING)] * any(NO_VALUE in row for own in strips for row in own.cells),
        blocks,
        strips,
        [_SCORE, *scales],
    )
