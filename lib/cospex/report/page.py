"""Fill the templates of the page and of its methods paragraph."""

from collections import Counter
from functools import cache
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from cospex.associations.tables import LINES
from cospex.associations.trait_tests import FEW_SUBJECTS
from cospex.config.addresses import without_credentials
from cospex.kinds import KINDS, Kind
from cospex.mining.results import SIGNIFICANT
from cospex.mining.significance.stability import FOLDS, RESAMPLES
from cospex.mining.tuning import COHORT_CHANCE_SHARE
from cospex.networks.build import layer_names
from cospex.paths import source_hash
from cospex.profiles.cohorts import unsearched
from cospex.profiles.presence import MIN_SAMPLES
from cospex.report import wording
from cospex.report.advice import funnel_steps, without_families, without_significance
from cospex.report.descriptions import LEADING_GENES, WARNINGS, regulator_label, significant
from cospex.report.findings import Finding, Findings
from cospex.report.payload import outline, packed
from cospex.report.provenance import versions
from cospex.report.reading import Context


def methods_text(findings: Findings, context: Context) -> str:
    """One paragraph of plain text."""
    return " ".join(_methods(findings, context))


def render_page(findings: Findings, context: Context) -> str:
    config, template = findings.config, _environment().get_template("page.html")
    diagnostics = [] if findings.diagnostics is None else findings.diagnostics.to_dict("records")
    skipped = {
        (row["reference"], row["reason"]): None
        for kind, enrichment in findings.enrichment.items()
        for row in enrichment.skipped.to_dict("records")
        if not any(row["reference"] in own.tested for own in findings.enrichment.values())
    }
    return template.render(
        _facts(findings, context),
        **_advice(findings),
        groups=context.groups,
        flagged=[row["dataset"] for row in diagnostics if row["flagged"]],
        unrelated=[row["dataset"] for row in diagnostics if row["layer_p_value"] > SIGNIFICANT],
        noted=[row["dataset"] for row in diagnostics if row["note"]],
        skipped=list(skipped),
        queries=_query_rows(findings, context),
        methods=_methods(findings, context),
        cards={kind: _cards(findings, kind) for kind in findings.kinds},
        checksums=context.checksums,
        settings=yaml.safe_dump(without_credentials(config), sort_keys=False, allow_unicode=True),
        outline=outline(findings),
        packed=packed(findings, context.aliases),
    )


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("cospex.report"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        "number": _number,
        "counted": wording.counted,
        "abridged": wording.abridged,
        "plural": wording.plural,
        "measure_title": wording.measure_title,
        "titled": wording.reference_title,
        "regulator_label": regulator_label,
        "significant": significant,
    }
    return environment


def _number(value: float, style: str = ",.0f") -> str:
    return "–" if pd.isna(value) else format(value, style)


def _facts(findings: Findings, context: Context) -> dict[str, Any]:
    """What both templates state."""
    study, entries, found = findings.study, context.entries, findings.associations
    every = findings.distinct
    return {
        "findings": findings,
        "config": findings.config,
        "kinds": KINDS,
        "layers": layer_names(study.nodes),
        "resamples": RESAMPLES,
        "folds": FOLDS,
        "level": SIGNIFICANT,
        "trust": findings.trust,
        "warnings": WARNINGS,
        "members": wording.MEMBERS,
        "every": every,
        "met": context.met,
        "least_samples": MIN_SAMPLES,
        "cohort_share": COHORT_CHANCE_SHARE,
        "few_subjects": FEW_SUBJECTS,
        "cohorts": sorted(
            {n for own in findings.results.values() for n in own.funnel["within"]} - {""}
        ),
        "counts": Counter(finding.about.trust for finding in every),
        "n_significant": sum(finding.about.significant for finding in every),
        "n_genes": len(study.nodes.genes),
        "n_exons": len(study.nodes.exons),
        "types": dict(findings.event_types.most_common()),
        "samples": [len(dataset.samples) for dataset in study.datasets],
        "n_transcripts": sum(entry.of_transcripts for entry in entries),
        "n_supplied": sum(bool(entry.inclusion) for entry in entries),
        "n_counted": sum(entry.of_junctions for entry in entries),
        "n_recount3": sum(bool(entry.recount3) for entry in entries),
        "n_logged": sum(entry.scale == "log" for entry in entries),
        "n_expressed": sum(len(dataset.genes) > 0 for dataset in study.datasets),
        "n_groups": len(set(study.groups)),
        "covariates": sorted({name for entry in entries for name in entry.covariates}),
        "references": list({r: 0 for own in findings.enrichment.values() for r in own.enriched}),
        "measures": list(findings.sample_quality.iloc[:, 2:].dropna(axis=1, how="all")),
        "has_regulators": len(found.regulators) > 0,
        "has_lines": found.regulators[[f"{line}_p_value" for line in LINES]].notna().any(axis=None),
        "has_words": any(len(own.words) for own in findings.enrichment.values()),
        "has_links": len(found.links) > 0,
        "traits": dict(found.traits[["trait", "test"]].drop_duplicates().to_numpy()),
        "versions": versions(),
        "source_digest": source_hash(),
    }


def _methods(findings: Findings, context: Context) -> list[str]:
    name = "scored_methods.txt" if findings.scored else "methods.txt"
    text = _environment().get_template(name).render(_facts(findings, context))
    return [" ".join(part.split()) for part in text.split("¶") if part.strip()]


def _cards(findings: Findings, kind: Kind) -> list[Finding]:
    """Among the equally trusted, those with a term, a regulator or a trait come first."""
    return sorted(
        (f for f in findings.distinct if f.kind == kind and f.about.trust != "chance"),
        key=lambda finding: (
            finding.about.trust != "sound",
            "within" in finding.about.warnings,
            finding.about.basis == LEADING_GENES and not finding.claims,
        ),
    )


def _advice(findings: Findings) -> dict[str, Any]:
    """For a study in which nothing is significant."""
    if findings.scored:
        return {}
    searched = [kind for kind in findings.kinds if len(findings.results[kind].funnel)]
    config, kind = findings.config, (searched or findings.kinds)[-1]
    funnel = (
        findings.results[kind]
        .funnel.groupby("step", sort=False, as_index=False)[["candidates"]]
        .sum()
    )
    coupled = len(findings.layers(kind)) > 1
    if findings.by_name:
        reason, advice = "", without_significance(config, len(findings.by_name))
    elif searched:
        reason, advice = without_families(funnel, config, coupled)
    else:
        reason, advice = (
            "Nothing could be searched.",
            [unsearched(findings.study, findings.kinds, config).replace("`", "")],
        )
    return {"reason": reason, "advice": advice, "funnel": funnel_steps(funnel, config, coupled)}


def _query_rows(findings: Findings, context: Context) -> list[dict[str, Any]]:
    labels = {
        layer: dict(zip(getattr(findings.study.nodes, layer)["id"], own, strict=True))
        for layer, own in findings.labels.items()
    }
    rows = []
    for tables in context.queries:
        summary = tables["summary"].iloc[0]
        members, other, shares = tables["members"], tables["other_layer"], tables["contributions"]
        listed = members[members["in_module"]] if summary["has_module"] else members.head(10)
        coupled = other[other["coupled"].astype(bool)][["layer", "id"]].to_numpy()
        rows.append(
            {
                **summary[["query", "verdict", "has_module", "layer"]],
                "members": [labels[summary["layer"]][node] for node in listed["id"]],
                "coupled": [labels[layer][node] for layer, node in coupled],
                "datasets": shares[shares["active"]].to_dict("records"),
                "overlaps": tables["overlaps"].head(5).to_dict("records"),
            }
        )
    return rows
