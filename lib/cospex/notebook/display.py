"""How a run shows itself in a terminal and in a notebook."""

from html import escape

import pandas as pd

from cospex.mining.results import SIGNIFICANT
from cospex.report.descriptions import WARNINGS
from cospex.report.findings import Findings
from cospex.report.wording import counted, plural

_SHOWN = 10
_COUNTS = ("q_value", "n_genes", "n_exons", "n_datasets")
_MORE = "See .summary, .members, .enrichment, .regulators, .links, .traits, .tables and .plot."


def summary_table(findings: Findings) -> pd.DataFrame:
    rows = {
        found.name: (
            found.about.title,
            *(found.row[column] for column in _COUNTS),
            found.about.verdict.label,
            ", ".join(WARNINGS[key].label for key in found.about.warnings),
        )
        for found in findings.distinct
    }
    columns = ["title", *_COUNTS, "trust", "warnings"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="family"), columns)


def as_text(findings: Findings, summary: pd.DataFrame) -> str:
    best = _best(summary).to_string(float_format="{:.2g}".format, max_colwidth=40)
    return "\n".join([*_sentences(findings), *[best] * bool(len(summary)), _MORE])


def as_html(findings: Findings, summary: pd.DataFrame) -> str:
    best = _best(summary).to_html(float_format="{:.2g}".format, border=0) if len(summary) else ""
    return f"<p>{'<br>'.join(map(escape, _sentences(findings)))}</p>{best}<p>{_MORE}</p>"


def _best(summary: pd.DataFrame) -> pd.DataFrame:
    return summary.head(_SHOWN).drop(columns="trust").rename_axis(None)


def _sentences(findings: Findings) -> list[str]:
    simulated = "simulated " * findings.config["example"]
    scope = counted(len(findings.study.datasets), f"{simulated}dataset")
    lines = [f"A cospex {'score of' if findings.scored else 'run on'} {scope}."]
    lines += [
        "Its findings are reproducible within one cohort, which is a weaker claim."
    ] * findings.lone
    for kind in findings.kinds:
        verdicts = [found.about for found in findings.distinct if found.kind == kind]
        label = plural(kind).capitalize()
        if len(verdicts) < len(findings.of_kind(kind)):
            label += " outside the programmes"
        if findings.scored:
            tested = sum(about.trust != "untested" for about in verdicts)
            count = sum(about.significant for about in verdicts)
            lines.append(f"{label}: {len(verdicts)} scored; {count} of {tested} tested replicate.")
        elif any(about.trust == "untested" for about in verdicts):
            lines.append(f"{label}: {len(verdicts)}, not tested against chance.")
        else:
            count = sum(about.significant for about in verdicts)
            lines.append(f"{label}: {count} at q ≤ {SIGNIFICANT}, of {len(verdicts)} listed.")
    diagnostics = findings.diagnostics
    if diagnostics is not None and diagnostics["flagged"].any():
        lines.append(f"Flagged datasets: {', '.join(diagnostics.query('flagged')['dataset'])}.")
    return lines
