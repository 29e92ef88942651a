"""The charts of a whole study. Each is None if there is nothing to draw."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from cospex.kinds import SPLICING, Kind
from cospex.mining.results import SIGNIFICANT
from cospex.report.charts import (
    BLUES,
    DIVERGING,
    GREY,
    LAYER_COLOURS,
    OPPOSED,
    TOGETHER,
    Bars,
    Column,
    Diagram,
    Grid,
    Key,
    Label,
    Panel,
    Plot,
    Scale,
    Series,
    rounded,
)
from cospex.report.descriptions import TRUST, Row, regulator_label, significant
from cospex.report.findings import Finding, Findings, in_turns
from cospex.report.wording import (
    VALUES,
    counted,
    heaviness_note,
    plural,
    reference_title,
    share,
    trait_label,
)

_DRAWN_SHUFFLES = 20
_SHUFFLED = "#B4BAC0"
_PARTNERS = 2
_MOST_TRAITS = 40
_UNTIED = 12


def activity_chart(findings: Findings, kind: Kind, limit: int = 40) -> Grid | None:
    """The leading findings of a kind by datasets."""
    if not (leading := findings.leading(kind)):
        return None
    shown = leading[:limit]
    scale = Scale("Heaviness", BLUES, 0.1, 0.8)
    coupled = len(shown[0].heaviness) > 1
    return Grid(
        f"Where the {plural(kind)} are active",
        f"{_which(shown, leading)}{', each by its weaker layer' * coupled}. {heaviness_note(kind)}",
        [Key("active", "black", "ring"), *trust_keys(shown)],
        [finding_label(finding) for finding in shown],
        findings.study.names,
        scale,
        scale.cells(np.array([finding.lighter_layer for finding in shown])),
        [[row, k] for row, finding in enumerate(shown) for k in finding.core.datasets.tolist()],
    )


def traits_chart(findings: Findings, limit: int = 40) -> Grid | None:
    """The leading findings that go best with a trait, by traits."""
    distinct = set(findings.distinct)
    leading = (f for kind in findings.kinds for f in findings.leading(kind) if f in distinct)
    tested = [f for f in (findings.distinct if findings.scored else leading) if f.traits]
    tested = [f for f in tested if findings.scored or f.about.significant] or tested
    if not tested:
        return None
    tested.sort(key=lambda finding: np.nan_to_num(finding.traits[0]["p_value"], nan=1))
    # Each trait's best in turn, so that one strong trait does not fill the chart.
    mixed = in_turns(tested, lambda finding: finding.traits[0]["trait"])
    tied = [finding for finding in mixed if significant(finding.traits)]
    shown = (tied or mixed[:_UNTIED])[:limit]
    tests, families = findings.tests, findings.tests.table["family"]
    pooled = {f: tests.rows(tests.pooled & (families == f.name).to_numpy()) for f in shown}
    every = sorted({trait_label(test) for own in pooled.values() for test in own})
    best = dict.fromkeys(trait_label(t) for own in pooled.values() for t in significant(own))
    columns = sorted(list(best | dict.fromkeys(every))[:_MOST_TRAITS])
    shown.sort(key=lambda f: trait_label(f.traits[0]))
    rows = [(finding, layer) for finding in shown for layer in finding.core.layers]
    values = np.full((len(rows), len(columns)), np.nan)
    for place, (finding, layer) in enumerate(rows):
        for test in pooled[finding]:
            if f"{test['layer']}s" == layer and trait_label(test) in columns:
                strength = -np.log10(max(test["q_value"], 1e-300))
                sign = -1 if test["effect"] < 0 else 1
                values[place, columns.index(trait_label(test))] = sign * strength
    scale = Scale("−log10 q, with the effect's sign", DIVERGING, -6, 6)
    return Grid(
        "Which findings go with the traits, pooled over datasets",
        (
            f"{share(len(shown), len(tied), 'finding')} with a trait at q ≤ {SIGNIFICANT}"
            if tied
            else f"No finding goes with a trait at q ≤ {SIGNIFICANT}. The closest {len(shown)}"
        )
        + f", of {len(tested):,} tested, by "
        f"{share(len(columns), len(every), 'trait or level', 'traits or levels')}. Sample scores "
        "are tested within each dataset, then pooled. Red: the score rises with the trait, is "
        "higher in the level, or goes with shorter survival. Grey: not tested.",
        [Key(f"q ≤ {SIGNIFICANT}", "black", "ring"), *trust_keys(shown)],
        [finding_label(f, f" ({VALUES[layer]})" * (len(f.core.layers) > 1)) for f, layer in rows],
        columns,
        scale,
        scale.cells(values),
        np.argwhere(np.abs(values) >= -np.log10(SIGNIFICANT)).tolist(),
    )


def regulators_chart(findings: Findings, limit: int = 20) -> Diagram | None:
    """Splicing programmes between their candidate regulators and their expression programmes."""
    leading = findings.leading(SPLICING)
    tied = [f for f in leading if significant(f.regulators) or significant(f.links)]
    if not (shown := tied[:limit]):
        return None
    left = [
        (regulator_label(row), finding.name, row["correlation"])
        for finding in shown
        for row in significant(finding.regulators)[:_PARTNERS]
    ]
    right = [
        (row["other"], finding.name, row["correlation"])
        for finding in shown
        for row in significant(finding.links)[:_PARTNERS]
    ]
    middle = _untangled([finding.name for finding in shown], [*left, *right])
    genes, linked = _beside(middle, left), _beside(middle, right)
    columns = [
        Column("Candidate regulators", [Label(gene, "#444444") for gene in genes]),
        Column("Splicing programmes", [finding_label(findings.named(name)) for name in middle]),
        Column("Expression programmes", [finding_label(findings.named(name)) for name in linked]),
    ]
    at = int(bool(genes))
    return Diagram(
        "Splicing programmes, their candidate regulators and linked expression programmes",
        f"{share(len(shown), len(tied), 'splicing programme')} with a candidate or a link at "
        f"q ≤ {SIGNIFICANT}, each with its best {_PARTNERS}. A line is a correlation over samples, "
        "thicker if stronger: association, not proof of regulation.",
        [
            Key("rise together", TOGETHER, "line"),
            Key("opposed", OPPOSED, "line"),
            *trust_keys([findings.named(name) for name in middle + linked]),
        ],
        [column for column in columns if column.nodes],
        [(0, genes.index(gene), 1, middle.index(name), round(r, 2)) for gene, name, r in left]
        + [(at, middle.index(name), at + 1, linked.index(g), round(r, 2)) for g, name, r in right],
    )


def scores_chart(findings: Findings, kind: Kind) -> Plot | None:
    """Scores by rank, with those of each null's searches."""
    if findings.scored or not (every := findings.ranked(kind)):
        return None
    results, within = findings.results[kind], every[0].row["within"]
    found = [finding for finding in every if finding.row["within"] == within]
    nulls = {"Recurrence: gene labels shuffled": ("score", results.null_scores)}
    if len(found[0].core.layers) > 1:
        nulls = {"Coupling: hosts shuffled": ("coupling_score", results.null_scores)}
        nulls["Recurrence: gene labels shuffled"] = ("recurrence_score", results.scrambled_scores)
        # Release 0.1.0 had the one score.
        if results.families["coupling_score"].isna().all():
            nulls = {"Coupling: hosts shuffled": ("score", results.null_scores)}
    panels = []
    for heading, (column, null) in nulls.items():
        searches = null[(null["shuffle"] <= _DRAWN_SHUFFLES) & (null["within"] == within)].groupby(
            "shuffle"
        )["score"]
        series = [
            Series(
                list(range(1, len(scores) + 1)), _floored(np.sort(scores)[::-1]), _SHUFFLED, True
            )
            for _, scores in searches
        ]
        ranked = sorted(found, key=lambda finding: -finding.row[column])
        for trust in reversed(TRUST):
            ranks = [k + 1 for k, finding in enumerate(ranked) if finding.about.trust == trust]
            scores = _floored([ranked[rank - 1].row[column] for rank in ranks])
            series += [Series(ranks, scores, TRUST[trust].colour)] * bool(ranks)
        panels.append(Panel(heading, series))
    tested = found[0].about.trust != "untested"
    return Plot(
        f"The {plural(kind)} against chance",
        f"A dot is one of the {counted(len(found), kind.noun, plural(kind))}"
        + f" of the search {f'within {within}' if within else 'across datasets'}"
        * (len(found) < len(every))
        + ". Scores below 1 are drawn at 1. "
        + (
            f"A grey line is the same search on shuffled data: the first {_DRAWN_SHUFFLES} at "
            "most, and none for a shuffle that found nothing."
            + " A family must beat both nulls."
            * (len(panels) > 1)
            if tested
            else "No shuffles were run."
        ),
        trust_keys(found, "dot") + [Key("Shuffled data", _SHUFFLED, "line")] * tested,
        panels,
        "Rank",
        "Score",
        logarithmic=True,
    )


def enriched_chart(findings: Findings, kind: Kind) -> Bars | None:
    """The share of a kind that has a term, against that of random sets."""
    rows = matched_folds(findings, kind)
    subset = "significant" if any(row["subset"] == "significant" for row in rows) else "all"
    if not (rows := [row for row in rows if row["subset"] == subset]):
        return None
    values = [rounded([100 * row[c] for row in rows]) for c in ("enriched_share", "random_share")]
    which = plural(kind) if subset == "all" else f"significant {plural(kind)}"
    which += " that do not follow their hosts" * (
        subset != "all" and "exons" in findings.layers(kind)
    )
    return Bars(
        f"Do the {plural(kind)} match known biology?",
        f"The {rows[0]['families']:,} {which}, against random sets matched in size and in "
        "expression or sequence.",
        [Key("Found", LAYER_COLOURS[kind.layer or "genes"]), Key("Random", GREY)],
        [reference_title(row["reference"]) for row in rows],
        values,
        [True] * len(rows),
        "With an enriched term (%)",
        100,
    )


def matched_folds(findings: Findings, kind: Kind) -> list[Row]:
    """The rows of the matched draw at the search's own thresholds."""
    if kind not in findings.enrichment or (folds := findings.enrichment[kind].folds).empty:
        return []
    thresholds = folds[["min_datasets", "min_heaviness"]]
    loosest = (thresholds == thresholds.min()).all(axis=1)
    return folds[(folds["draw"] == "matched") & loosest].to_dict("records")


def _floored(scores: NDArray | Sequence[float]) -> list[float]:
    """For a log axis."""
    return rounded(np.maximum(scores, 1))


def finding_label(finding: Finding, note: str = "") -> Label:
    text = f"{finding.name}{note} {finding.about.title}"
    return Label(text, TRUST[finding.about.trust].colour, finding.name)


def trust_keys(shown: Iterable[Finding], shape: str = "dot") -> list[Key]:
    present = {finding.about.trust: finding.about.verdict for finding in shown}
    return [Key(present[key].label, present[key].colour, shape) for key in TRUST if key in present]


def _which(shown: Sequence[Finding], leading: Sequence[Finding]) -> str:
    kind, about = shown[0].kind, shown[0].about
    word = (
        "significant " if about.verdict in TRUST.values() else "replicating "
    ) * about.significant
    count = share(len(shown), len(leading), word + kind.noun, word + plural(kind))
    return f"The first {count}" if len(shown) < len(leading) else f"The {count}"


def _beside(order: list[str], edges: Sequence[tuple[str, str, float]]) -> list[str]:
    """The edges' outer ends, each at the mean height of its programmes."""
    heights: dict[str, list[int]] = {}
    for outer, name, _ in edges:
        heights.setdefault(outer, []).append(order.index(name))
    return sorted(heights, key=lambda outer: float(np.mean(heights[outer])))


def _untangled(order: list[str], edges: Sequence[tuple[str, str, float]]) -> list[str]:
    """Programmes that share a partner come together, so that few lines cross."""
    for _ in range(len(order)):
        order = _beside(_beside(order, edges), [(name, outer, r) for outer, name, r in edges])
    return order
