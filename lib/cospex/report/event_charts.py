"""The charts of one event of a finding. `place` is its place among the finding's events."""

from collections.abc import Callable

import numpy as np

from cospex.events.consequences import placed_event
from cospex.events.isoforms import PROTEIN, Isoform, forms_of
from cospex.events.plain_words import rising_form
from cospex.mining.tables.inclusion_changes import inclusion_changes
from cospex.readers.splicing.events import Interval
from cospex.report.charts import OPPOSED, SHADE, TOGETHER, TRACK_WIDTH, Key, Plot, Track, Tracks
from cospex.report.finding_charts import dataset_share, drawn_datasets, scatter_panel
from cospex.report.findings import Finding, Findings
from cospex.report.wording import brief, consequence_words, share

_ISOFORMS_A_FORM = 4
# An exon is drawn as wide as the root of its length, and an intron as an exon of 36 nt.
_INTRON_WIDTH = 6


def isoforms_chart(findings: Findings, finding: Finding, place: int) -> Tracks | None:
    """Its gene's transcripts that have either form. None without an annotation or coordinates."""
    row, up = findings.member_event(finding, place)
    nodes, event = findings.study.nodes, placed_event(row)
    isoforms = nodes.isoforms.of(nodes.genes["id"].iat[row["host"]]) if nodes.isoforms else []
    forms = forms_of(event, isoforms)[:: 1 if up else -1]
    shown = [
        (own, colour)
        for form, colour in zip(forms, (TOGETHER, OPPOSED), strict=True)
        for own in form[:_ISOFORMS_A_FORM]
    ]
    if not shown:
        return None
    stretches = [(event.start, event.end), (event.rival_start, event.rival_end)]
    stretches = [stretch for stretch in stretches if stretch[0]]
    drawn = _layout([own for own, _ in shown], stretches)
    rows = [
        Track(
            own.name + f" ({own.product})" * (own.product not in ("", PROTEIN)),
            colour,
            [drawn(exon) for exon in own.exons],
            [drawn(part) for part in _coding_parts(own)],
        )
        for own, colour in shown
    ]
    keys = [Key("rising form", TOGETHER), Key("falling form", OPPOSED)]
    return Tracks(
        f"{findings.labels['genes'][row['host']]}: {rising_form(row, up)}",
        f"{share(len(shown), len(isoforms), 'annotated transcript')}, from 5′ to 3′. The event is "
        f"at {row['chrom']}:{event.start:,}–{event.end:,}. Introns and long exons are shortened."
        + " Thick boxes are coding." * any(track.thick for track in rows)
        + " No transcript has one of its forms." * (not all(forms))
        + f" Consequence: {consequence_words(row['consequence'], up)}." * bool(row["consequence"]),
        [key for key, form in zip(keys, forms, strict=True) if form] + [Key("the event", SHADE)],
        rows,
        [drawn(stretch) for stretch in stretches],
    )


def _coding_parts(isoform: Isoform) -> list[Interval]:
    first, last = isoform.cds or (0, 0)
    parts = ((max(start, first), min(end, last)) for start, end in isoform.exons)
    return [(start, end) for start, end in parts if start <= end]


def _layout(isoforms: list[Isoform], stretches: list[Interval]) -> Callable[[Interval], Interval]:
    """Where an interval is drawn, from 0 to `TRACK_WIDTH`."""
    exons = np.array([exon for own in isoforms for exon in own.exons] + stretches) + [0, 1]
    borders = np.unique(exons)
    depth = np.zeros(len(borders), int)
    np.add.at(depth, borders.searchsorted(exons), [1, -1])
    widths = np.where(depth.cumsum()[:-1] > 0, np.sqrt(np.diff(borders)), _INTRON_WIDTH)
    along = TRACK_WIDTH * np.append(0, widths.cumsum()) / widths.sum()
    along = TRACK_WIDTH - along if isoforms[0].strand == "-" else along

    def drawn(interval: Interval) -> Interval:
        left, right = sorted(map(round, np.interp([interval[0], interval[1] + 1], borders, along)))
        return left, max(right, left + 1)

    return drawn


def levels_chart(findings: Findings, finding: Finding, place: int) -> Plot | None:
    """Its inclusion, not standardised, against the events' score."""
    row, up = findings.member_event(finding, place)
    nodes, panels = finding.core.layers["exons"].nodes[[place]], []
    for k in (datasets := drawn_datasets(findings, finding)):
        dataset, score = findings.study.datasets[k], findings.scores_in(finding, "exons", k)
        levels = dataset.values("exons", nodes)
        (change,) = inclusion_changes([(levels, score)])
        notes = [f"change {'+' if change > 0 else ''}{brief(change)}"] * bool(np.isfinite(change))
        if panel := scatter_panel(dataset.name, score, levels[0], "exons", notes, (2, 3)):
            panels.append(panel)
    if not panels:
        return None
    absent, words = len(datasets) - len(panels), rising_form(row, up)
    adjusted = any(findings.study.datasets[k].fitted_terms for k in datasets)
    return Plot(
        f"{findings.labels['exons'][nodes[0]]} against {finding.name}",
        f"Rises with the score: {words}. " * bool(words)
        + f"A dot is a sample, in {dataset_share(findings, finding)}"
        + f"; the event has no value in {absent} of them" * bool(absent)
        + ". The change is from the score's bottom quarter to its top quarter. The event is itself "
        + "part of the score."
        + " Covariates are regressed out." * adjusted,
        [],
        panels,
        f"{finding.name} inclusion score",
        "Inclusion",
    )
