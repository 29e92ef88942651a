"""The charts of one finding against one trait. `test` is a row of `TraitRows`."""

from math import ceil, floor, isfinite, log, log10

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from cospex.mining.results import SIGNIFICANT
from cospex.report.charts import (
    GREY,
    LAYER_COLOURS,
    OPPOSED,
    TOGETHER,
    Axis,
    Chart,
    Curve,
    CurvePanel,
    Curves,
    Key,
    Plot,
    Range,
    Ranges,
    rounded,
)
from cospex.report.descriptions import Row
from cospex.report.finding_charts import SCATTERED_SAMPLES, scatter_panel, thinned
from cospex.report.findings import Finding, Findings
from cospex.report.trait_rows import POOLED
from cospex.report.trait_values import is_continuous, levels_of, subject_survival
from cospex.report.wording import VALUES, brief, counted, q_words, share, trait_label
from cospex.stats.kaplan_meier import at_risk, kaplan_meier

_FOREST_ROWS = 24
_INK = "#333333"
_INACTIVE = "not active here"
# A curve's times are rounded to less than its axis over this: they look the same, and pack small.
_TIME_STEPS = 300
_UNADJUSTED = "The test is adjusted for any covariates, and the drawing is not."


def samples_chart(findings: Findings, test: Row) -> Chart | None:
    """Kaplan-Meier curves, or the score by level or against a number, in the test's dataset. For
    a pooled test, in those with the best tests of their own."""
    finding = findings.named(test["family"])
    apart = [row for row in findings.tests.everywhere(test) if row["scope"] != POOLED]
    apart = [row for row in apart if test["scope"] in (POOLED, row["scope"])]
    best = sorted(apart, key=lambda row: row["number"])
    shown = best[: findings.config["report"]["drawn_datasets"]]
    if not (shown := sorted(shown, key=lambda row: row["scope"])):
        return None
    where = f" in {shown[0]['dataset']}" * (len(apart) == 1)
    scope = f" Shown: the {len(shown)} of {len(apart)} datasets with the lowest q."
    scope *= len(shown) < len(apart)
    if test["test"] == "survival":
        return _curves(findings, finding, shown, where, scope)
    if is_continuous(findings.sample_traits[test["trait"]]):
        return _scatter(findings, finding, shown, where, scope)
    return _by_level(findings, finding, shown, where, scope)


def forest_chart(findings: Findings, test: Row) -> Ranges:
    """Its effect in each dataset, and pooled."""
    finding, every = findings.named(test["family"]), findings.tests.everywhere(test)
    apart = [row for row in every if row["scope"] != POOLED]
    best = sorted(apart, key=lambda row: (row["number"] != test["number"], row["number"]))
    shown = sorted(best[:_FOREST_ROWS], key=lambda row: row["scope"])
    shown += [row for row in every if row["scope"] == POOLED and len(apart) != 1]
    rows = []
    for row in shown:
        pooled, active = row["scope"] == POOLED, row["scope"] not in findings.inactive(finding)
        ends = [row["ci_low"], row["estimate"], row["ci_high"]]
        rows.append(
            Range(
                f"{'Pooled' if pooled else row['dataset']} ({_size(row)})",
                f"{_interval(row)}, {q_words(row['q_value'])}",
                "diamond" if pooled else "square" if active else "open",
                _direction_colour(row),
                np.round(ends, 4).tolist() if np.isfinite(ends).all() else [],
            )
        )
    ends, survival = [0, *(end for row in rows for end in row.span)], test["test"] == "survival"
    title = _effect_title(findings, test)
    spread = shown[-1]["i_squared"]
    keys = {
        TOGETHER: f"{'shorter times' if survival else 'higher'}, q ≤ {SIGNIFICANT}",
        OPPOSED: f"{'longer times' if survival else 'lower'}, q ≤ {SIGNIFICANT}",
        _INK: f"q > {SIGNIFICANT}",
    }
    return Ranges(
        f"{finding.name} and {trait_label(test)}, by dataset",
        f"The effect of its {_score(test)} with the 95% interval, in "
        f"{share(len(best[:_FOREST_ROWS]), len(apart), 'dataset')}. "
        "Only q is corrected for the number of tests."
        + f" An open mark is a dataset in which {finding.name} is not active."
        * any(row.mark == "open" for row in rows)
        + f" I² = {spread:.0%}." * bool(np.isfinite(spread)),
        [Key(text, colour) for colour, text in keys.items() if colour in {r.colour for r in rows}],
        rows,
        (_ratio_axis if survival else _axis)(title, min(ends), max(ends)),
        0,
    )


def _curves(
    findings: Findings, finding: Finding, tests: list[Row], where: str, scope: str
) -> Curves | None:
    trait, panels = tests[0]["trait"], []
    for test in tests:
        scores = findings.scores_in(finding, f"{test['layer']}s", test["scope"])
        scores, time, event = subject_survival(findings, trait, test["scope"], scores)
        if not len(time) or not time.max() or not np.ptp(scores):
            continue
        high = scores > np.median(scores)
        high = high if high.any() else scores == scores.max()
        axis = _axis(f"Time ({trait})", 0, 1.02 * time.max(), margin=0)
        curves = [
            _curve(label, colour, time[half], event[half], axis)
            for label, colour, half in (("High", TOGETHER, high), ("Low", OPPOSED, ~high))
        ]
        panels.append(CurvePanel(test["dataset"], _notes(findings, finding, test), axis, curves))
    if not panels:
        return None
    return Curves(
        f"{trait} by {finding.name} score{where}",
        f"Kaplan–Meier curves of the subjects above and below their dataset's median of the "
        f"{finding.name} {_score(tests[0])}. Each counts once, with its samples' mean score, and a "
        "tick marks censoring. The hazard ratio (HR, with its 95% interval) is for the score "
        f"itself, not for the halves. {_UNADJUSTED}{scope}",
        [Key("High score", TOGETHER, "line"), Key("Low score", OPPOSED, "line")],
        panels,
        "Event-free probability",
    )


def _curve(label: str, colour: str, time: NDArray, event: NDArray, axis: Axis) -> Curve:
    times, shares = kaplan_meier(time, event)
    return Curve(
        label,
        colour,
        rounded(times, _digits(axis.high)),
        rounded(shares, 3),
        np.flatnonzero(np.isin(times, time[event == 0])).tolist(),
        at_risk(time, np.array(axis.ticks)).tolist(),
    )


def _scatter(
    findings: Findings, finding: Finding, tests: list[Row], where: str, scope: str
) -> Plot | None:
    trait, layer = tests[0]["trait"], f"{tests[0]['layer']}s"
    values = findings.sample_traits[trait].astype(float)
    panels = [
        scatter_panel(
            test["dataset"],
            values[findings.samples_of(test["scope"])],
            findings.scores_in(finding, layer, test["scope"]),
            layer,
            _notes(findings, finding, test),
            (_digits(np.nanmax(values) - np.nanmin(values)), 2),
        )
        for test in tests
    ]
    if not any(panels):
        return None
    return Plot(
        f"{finding.name} against {trait}{where}",
        f"A dot is a sample. {_effect_note(findings, tests[0])} {_UNADJUSTED}{scope}",
        [],
        list(filter(None, panels)),
        trait,
        f"{finding.name} {_score(tests[0])}",
    )


def _by_level(
    findings: Findings, finding: Finding, tests: list[Row], where: str, scope: str
) -> Ranges | None:
    trait, layer = tests[0]["trait"], f"{tests[0]['layer']}s"
    names, codes = findings.remembered(levels_of, trait, len(findings.subjects))
    rows, thin = [], False
    for test in tests:
        scores = findings.scores_in(finding, layer, test["scope"])
        own = np.where(np.isfinite(scores), codes[findings.samples_of(test["scope"])], np.nan)
        rows.append(Range(test["dataset"], "; ".join(_notes(findings, finding, test)), "heading"))
        for code in np.unique(own[np.isfinite(own)]).astype(int):
            values, marked = np.sort(scores[own == code]), test["level"] in ("", names[code])
            thin |= len(values) > SCATTERED_SAMPLES
            rows.append(
                Range(
                    f"{names[code]} (n = {len(values):,})",
                    "",
                    "box",
                    LAYER_COLOURS[layer] if marked else GREY,
                    rounded(np.quantile(values, [0.25, 0.5, 0.75])),
                    rounded(thinned(values, SCATTERED_SAMPLES)),
                )
            )
    if not (dots := [dot for row in rows for dot in row.dots]):
        return None
    return Ranges(
        f"{finding.name} by {trait}{where}",
        f"A dot is a sample{', thinned evenly' * thin}, and a box holds the median and the middle "
        f"half. {_effect_note(findings, tests[0])} {_UNADJUSTED}{scope}",
        [],
        rows,
        _axis(f"{finding.name} {_score(tests[0])}", min(dots), max(dots)),
    )


def _score(test: Row) -> str:
    return f"{VALUES[test['layer'] + 's']} score"


def _effect_title(findings: Findings, test: Row) -> str:
    unit = "SD" if findings.tests.per_sd else "unit"
    if test["test"] == "survival":
        return f"Hazard ratio per {unit} of the score"
    change = "The score's change" + " in SD" * findings.tests.per_sd
    if test["level"]:
        return f"{change} for {test['level']} against the rest"
    return f"{change} per {unit} of {test['trait']}"


def _effect_note(findings: Findings, test: Row) -> str:
    title = _effect_title(findings, test)
    return f"The effect, with its 95% interval, is {title[0].lower()}{title[1:]}."


def _interval(test: Row) -> str:
    values = np.array([test["estimate"], test["ci_low"], test["ci_high"]], float)
    with np.errstate(over="ignore"):
        centre, low, high = map(brief, np.exp(values) if test["test"] == "survival" else values)
    return (
        centre
        + f" ({low} to {high})" * bool(np.isfinite(values).all())
        + ", penalised" * test["penalised"]
    )


def _size(test: Row) -> str:
    size = test["n_subjects"] if test["n_subjects"] > 0 else test["n_samples"]
    events = f", {counted(int(test['n_events']), 'event')}" if test["n_events"] > 0 else ""
    return f"n = {int(size):,}{events}"


def _notes(findings: Findings, finding: Finding, test: Row) -> list[str]:
    name = f"HR per {'SD' if findings.tests.per_sd else 'unit'}"
    name = name if test["test"] == "survival" else "Effect"
    inactive = f", {_INACTIVE}" * (test["scope"] in findings.inactive(finding))
    notes = [f"{name} {_interval(test)}", q_words(test["q_value"]) + inactive]
    change = "inclusion" if test["layer"] == "exon" else "log2 expression"
    return notes + [f"mean change of {change} {brief(test['mean_change'])}"] * isfinite(
        test["mean_change"]
    )


def _direction_colour(test: Row) -> str:
    if not test["q_value"] <= SIGNIFICANT:
        return _INK
    return TOGETHER if test["estimate"] > 0 else OPPOSED


def _digits(span: float) -> int:
    return -floor(log10(span / _TIME_STEPS))


def _axis(title: str, low: float, high: float, margin: float = 0.05) -> Axis:
    reach = margin * (high - low or 1)
    low, high = low - reach, high + reach
    marks = np.array(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
    ticks = (marks[(low <= marks) & (marks <= high)].round(12) + 0).tolist()
    return Axis(title, low, high, ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])


def _ratio_axis(title: str, low: float, high: float) -> Axis:
    """Of logarithms, marked with their ratios."""
    low, high = min(low, -0.75) - 0.05, max(high, 0.75) + 0.05
    step = log(2) if high - low < 4.5 else log(10) * ceil((high - low) / 14)
    ticks = [step * k for k in range(ceil(low / step), floor(high / step) + 1)]
    return Axis(title, low, high, ticks, [f"{np.exp(tick):g}" for tick in ticks])
