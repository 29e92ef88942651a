"""What the page's script needs: a little in plain JSON, and the findings compressed."""

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from math import isfinite
from typing import Any

from cospex.events.plain_words import rising_form
from cospex.mining.results import SIGNIFICANT
from cospex.paths import ResultPaths
from cospex.report import binding, finding_charts, quality_charts, study_charts
from cospex.report.charts import MISSING, OPPOSED, TOGETHER, Block, Chart, rounded
from cospex.report.descriptions import WARNINGS, Row, significant, term_order
from cospex.report.event_charts import isoforms_chart, levels_chart
from cospex.report.findings import Finding, Findings
from cospex.report.score_chart import sample_scores_chart
from cospex.report.trait_payload import trait_contents
from cospex.report.wording import (
    EVENT_TYPES,
    abridged,
    consequence_words,
    measure_title,
    plural,
    reference_title,
)
from cospex.runtime.files import split_list

_SCATTERED_REGULATORS = 3
# Divided by a finding's rank: readers open the first few, and the page stays small.
_DRAWN_EVENTS = 80
_NAMED_MEMBERS = 8
_LISTED_LINKS = 10
_LISTED_PATHS = 20
_EVIDENCE = ("correlation", "n_datasets", "q_value")
_LINES = (
    *("support", "motif_p_value", "motif_region", "motif_agreement"),
    *("targets_p_value", "targets_agreement"),
)


def outline(findings: Findings) -> dict[str, Any]:
    config = findings.config
    return {
        "simulated": config["example"],
        "folder": config["results"],
        "level": SIGNIFICANT,
        "scored": findings.scored,
        "drawn": config["report"]["drawn_families"],
        "drawsSamples": findings.draws_samples,
        "perSd": findings.tests.per_sd,
        "colours": {"together": TOGETHER, "opposed": OPPOSED, "missing": MISSING},
        "trust": {key: asdict(verdict) for key, verdict in findings.trust.items()},
        "warnings": {key: asdict(verdict) for key, verdict in WARNINGS.items()},
        "eventTypes": EVENT_TYPES,
        "kinds": {
            kind.name: {
                "noun": kind.noun,
                "plural": plural(kind),
                "home": ResultPaths(config["results"]).home(kind),
                "hasTerms": kind in findings.enrichment
                and bool(findings.enrichment[kind].enriched),
            }
            for kind in findings.kinds
        },
        "datasets": [
            {"name": d.name, "samples": d.samples if findings.names_samples else ()}
            for d in findings.study.datasets
        ],
    }


def packed(findings: Findings, aliases: Sequence[Sequence[str]] = ()) -> str:
    """Gzipped JSON in base 64, which keeps the page small enough to mail."""
    # Few would search for a gene by its number.
    names = ["\t".join(n for n in own if not n.rpartition(":")[2].isdecimal()) for own in aliases]
    contents = _contents(findings) | trait_contents(findings) | {"aliases": names}
    fields = partial(_chart_fields, findings.names_samples)
    text = json.dumps(contents, default=fields, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=5, mtime=0)).decode()


def _contents(findings: Findings) -> dict[str, Any]:
    """All nodes are listed, so that a search can tell an unknown name from one in no finding."""
    genes, exons = findings.study.nodes.genes, findings.study.nodes.exons
    labels = {layer: findings.labels[layer].tolist() for layer in ("genes", "exons")}
    ids = {"genes": genes["id"].tolist(), "exons": exons["id"].tolist()}
    names = dict(zip(ids["exons"] + ids["genes"], labels["exons"] + labels["genes"], strict=True))
    drawn = {finding for kind in findings.kinds for finding in findings.drawn(kind)}
    distinct = set(findings.distinct)
    terms: dict[tuple[str, str, str], int] = {}
    entries = [
        _entry(findings, finding)
        | _terms(finding, terms, names)
        | {"charts": _charts(findings, finding, finding in drawn)}
        | {"drawn": finding in drawn, "repeats": finding not in distinct}
        for finding in findings.by_name.values()
    ]
    diagnostics = findings.diagnostics
    return {
        "ids": ids,
        "labels": labels,
        "hosts": findings.hosts.tolist(),
        "types": exons["type"].tolist(),
        "terms": [(reference_title(reference), *rest) for reference, *rest in terms],
        "findings": entries,
        "diagnostics": [] if diagnostics is None else _rows(diagnostics.to_dict("records")),
        "folds": [
            row | {"kind": kind.name, "reference": reference_title(row["reference"])}
            for kind in findings.kinds
            for row in _rows(study_charts.matched_folds(findings, kind))
        ],
        "charts": {
            "regulators": study_charts.regulators_chart(findings),
            "traits": study_charts.traits_chart(findings),
            "samples": sample_scores_chart(findings)
            if findings.scored and findings.draws_samples
            else None,
            "quality": quality_charts.quality_chart(findings),
            **{
                f"{kind.name}.{name}": chart(findings, kind)
                for kind in findings.kinds
                for name, chart in (
                    ("activity", study_charts.activity_chart),
                    ("scores", study_charts.scores_chart),
                    ("enriched", study_charts.enriched_chart),
                )
            },
        },
    }


def _entry(findings: Findings, finding: Finding) -> dict[str, Any]:
    facts = (
        *("q_value", "q_coupling", "q_recurrence"),
        *("heaviness", "n_groups", "locus", "stability", "within"),
    )
    members = {}
    for layer, own in finding.core.layers.items():
        members[layer] = {
            "nodes": own.nodes.tolist(),
            "membership": rounded(own.membership),
            "signs": own.signs.tolist(),
            "stability": [_plain(share) for share in own.stability.round(2).tolist()],
        }
    if "exons" in members:
        members["exons"] |= _event_columns(findings, finding)
    regulators = _rows(finding.regulators, ("rank", *_EVIDENCE, *_LINES))
    return {
        "name": finding.name,
        "kind": finding.kind.name,
        "rank": finding.rank,
        **{key: value for key, value in vars(finding.about).items() if key != "verdict"},
        **_rows([finding.row], facts)[0],
        "follows": list(map(measure_title, finding.follows)),
        "members": members,
        "active": finding.core.datasets.tolist(),
        "inactive": findings.inactive(finding),
        "n_members": finding.row.get("n_members"),
        "regulators": [
            row | {"gene": findings.gene_numbers[own["gene"]]}
            for row, own in zip(regulators, finding.regulators, strict=True)
        ],
        "shared": binding.shared_features(findings, finding),
        "links": _rows(significant(finding.links)[:_LISTED_LINKS], ("other", *_EVIDENCE)),
        "overlaps": _rows(finding.overlaps, ("other", "n_shared")),
        "n_links": len(significant(finding.links)),
    }


def _event_columns(findings: Findings, finding: Finding) -> dict[str, list]:
    places = range(len(finding.core.layers["exons"].nodes))
    events = [findings.member_event(finding, place) for place in places]
    changes = findings.inclusion_changes[finding.name].round(3).tolist()
    return {
        "frames": [row["frame"] for row, _ in events],
        "consequences": [consequence_words(row["consequence"], up) for row, up in events],
        "lengths": [row["length"] or None for row, _ in events],
        "rises": [rising_form(*event) for event in events],
        "changes": list(map(_plain, changes)),
    }


def _terms(
    finding: Finding, numbers: dict[tuple[str, str, str], int], labels: dict[str, str]
) -> dict[str, Any]:
    """A term is its number, q, overlap, the tested set's size, whether that is the core, and its
    members. The core's own come first, and what genes do before what binds them."""
    paths = [term for term in finding.terms if term["reference"] == "interactions"]
    terms = [term for term in finding.terms if term["reference"] != "interactions"]
    terms.sort(key=term_order)
    return {
        "terms": [
            (
                numbers.setdefault((t["reference"], t["term"], t["name"]), len(numbers)),
                float(f"{t['q_value']:.2g}"),
                t["overlap"],
                t["set_size"],
                t["tested_set"] == "core",
                abridged([labels[member] for member in split_list(t["members"])], _NAMED_MEMBERS),
            )
            for t in terms
        ],
        "paths": _rows(
            paths[:_LISTED_PATHS],
            ("transcription_factor", "mediator", "splicing_factor", "q_value"),
        ),
        "n_paths": len(paths),
    }


def _charts(findings: Findings, finding: Finding, drawn: bool) -> dict[str, Any]:
    charts: dict[str, Any] = {
        "heaviness": finding_charts.heaviness_chart(findings, finding),
        "types": finding_charts.event_types_chart(findings, finding),
    }
    if drawn:
        charts["network"] = finding_charts.network_chart(findings, finding)
    if drawn and "exons" in finding.core.layers:
        charts["events"] = _event_charts(findings, finding)
        charts["maps"] = [
            binding.rna_map_chart(findings, finding, word)
            for word in binding.mapped_words(findings, finding)
        ]
    if drawn and findings.draws_samples:
        charts["heatmap"] = finding_charts.heat_map_chart(findings, finding)
        charts["measures"] = [
            quality_charts.measure_chart(findings, finding, name) for name in finding.follows
        ]
        charts["regulators"] = [
            finding_charts.regulator_chart(findings, finding, row["gene"])
            for row in significant(finding.regulators)[:_SCATTERED_REGULATORS]
        ]
    return charts


def _event_charts(findings: Findings, finding: Finding) -> list[dict[str, Any]]:
    limit = max(_DRAWN_EVENTS // (finding.rank + 1), 1)
    limit = min(limit, findings.config["report"]["drawn_members"])
    charts = [
        {
            "isoforms": isoforms_chart(findings, finding, place),
            "levels": levels_chart(findings, finding, place) if findings.draws_samples else None,
        }
        for place in range(len(finding.core.layers["exons"].nodes))[:limit]
    ]
    return charts if any(any(own.values()) for own in charts) else []


def _chart_fields(names_samples: bool, part: object) -> dict[str, Any]:
    if isinstance(part, Block) and not names_samples:
        # An anonymous sample's place in its table would lead back to its name.
        part = replace(part, samples=[0] * len(part.samples))
    return vars(part) | {"form": type(part).__name__} if isinstance(part, Chart) else vars(part)


def _rows(rows: Sequence[Row], columns: Sequence[str] = ()) -> list[Row]:
    return [{column: _plain(row[column]) for column in columns or row} for row in rows]


def _plain(value: Any) -> Any:
    """JSON has no NaN."""
    return None if isinstance(value, float) and not isfinite(value) else value
