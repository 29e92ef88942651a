"""Findings in the formats of other tools: GMT, BED, GraphML and a matrix of scores."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import pandas as pd
from numpy.typing import NDArray

from cospex.associations.numbered_cores import Core, typed
from cospex.kinds import Kind
from cospex.mining.results import classify
from cospex.profiles.study import Nodes
from cospex.report.findings import Finding, Findings
from cospex.runtime.files import as_text

_GRAPH_KEYS = {
    "graph": {"title": "string", "family_class": "string", "q_value": "double"},
    "node": {"name": "string", "label": "string", "layer": "string"}
    | {"membership": "double", "sign": "long"},
    "edge": {"interaction": "string", "weight": "double"},
}


def gmt_lines(findings: Findings, kind: Kind, names: NDArray) -> Iterator[str]:
    """A set of genes, or of hosts, for each finding. `names` has one for each gene of the study."""
    classes = classify(findings.results[kind].families)
    for finding in findings.ranked(kind):
        q = finding.row["q_value"]
        about = [classes[finding.rank]] + [f"q={q:.3g}"] * pd.notna(q)
        about += ["simulated"] * findings.config["example"]
        genes = dict.fromkeys(names[findings.genes(finding)])
        yield "\t".join([finding.name, ";".join(about), *map(as_text, genes)])


def score_rows(scores: pd.DataFrame) -> Iterator[Iterable[str]]:
    """The cells that `write_result` would give, which formats numbers one by one."""
    yield scores.columns
    names, values = scores.iloc[:, :2].to_numpy(), scores.iloc[:, 2:].to_numpy(float)
    style = "\t%.6g" * values.shape[1]
    for own, row in zip(names, values, strict=True):
        numbers = (style % tuple(row.tolist())).replace("nan", "")
        yield [*map(as_text, own), *numbers.split("\t")[1:]]


def bed_lines(cores: Sequence[Core], nodes: Nodes) -> Iterator[str]:
    """BED6 of the cores' exons that have coordinates, sorted by place."""
    exons = nodes.exons[["id", "type", "chrom", "start", "end", "strand"]].to_numpy()
    rows = []
    for core in (core for core in cores if "exons" in core.layers):
        members = core.layers["exons"]
        for node, membership in zip(members.nodes, members.membership, strict=True):
            name, kind, chrom, start, end, strand = exons[node]
            name = typed(name, kind)
            if chrom and start:
                # Genome browsers split a line at any white space.
                chrom, name = (
                    re.sub(r"\s", "_", text) for text in (as_text(chrom), f"{core.family}|{name}")
                )
                rows.append((chrom, start - 1, end, name, round(1000 * membership), strand or "."))
    return ("\t".join(map(str, row)) for row in sorted(rows))


def graphml_files(findings: Findings, kind: Kind) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and lines of each drawn finding. Written as text, since a graph library takes
    longer over their edges than all else in the report."""
    classes = classify(findings.results[kind].families)
    nodes = findings.study.nodes
    ids = {"genes": nodes.genes["id"].to_numpy(), "exons": nodes.exons["id"].to_numpy()}
    for finding in findings.drawn(kind):
        yield finding.name, _graphml(findings, finding, classes[finding.rank], ids)


def _graphml(
    findings: Findings, finding: Finding, family_class: str, ids: dict[str, NDArray]
) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, keys in _GRAPH_KEYS.items():
        for key, kind in keys.items():
            name = "name" if key == "title" else key
            yield f'<key id="{key}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
    title = finding.name + " (simulated)" * findings.config["example"]
    yield f'<graph edgedefault="undirected">{_data(title=title, family_class=family_class)}'
    if pd.notna(finding.row["q_value"]):
        yield _data(q_value=finding.row["q_value"])
    keys_of: dict[str, dict[int, str]] = {}
    for layer, members in finding.core.layers.items():
        word, nodes = layer.removesuffix("s"), members.nodes.tolist()
        # A gene and an exon may have the same id.
        own = keys_of[layer] = {node: escape(f"{word}:{ids[layer][node]}") for node in nodes}
        for node, membership, sign in zip(nodes, members.membership, members.signs, strict=True):
            names = _data(name=ids[layer][node], label=findings.labels[layer][node], layer=word)
            numbers = f'<data key="membership">{membership}</data><data key="sign">{sign}</data>'
            yield f'<node id="{own[node]}">{names}{numbers}</node>'
        best = members.nodes[: findings.config["mining"]["max_size"]]
        pairs, weights = findings.edges(finding, layer, best)
        interaction = _data(interaction="co-expression" if layer == "genes" else "co-splicing")
        for (a, b), weight in zip(best[pairs].tolist(), weights.tolist(), strict=True):
            yield (
                f'<edge source="{own[a]}" target="{own[b]}">{interaction}'
                f'<data key="weight">{weight}</data></edge>'
            )
    for exon, key in keys_of.get("exons", {}).items():
        if host := keys_of.get("genes", {}).get(findings.hosts[exon]):
            yield f'<edge source="{host}" target="{key}">{_data(interaction="host")}</edge>'
    yield "</graph></graphml>"


def _data(**values: object) -> str:
    return "".join(
        f'<data key="{key}">{escape(str(value))}</data>' for key, value in values.items()
    )
