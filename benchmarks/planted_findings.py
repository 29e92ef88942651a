"""Simulated findings for the report to show: planted modules, with made-up statistics."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cospex.associations.sample_scores import sample_table
from cospex.associations.tables import no_rows
from cospex.config import complete
from cospex.enrichment import tables
from cospex.kinds import FAMILIES, kinds_of
from cospex.mining.results import COLUMNS, Results
from cospex.networks.build import build_networks, layer_names, stacks_of
from cospex.report.findings import Findings
from cospex.report.page import render_page
from cospex.report.reading import Context
from cospex.simulate.modules import exon_signs


def planted_results(study, config, modules, q_values, follows_host, kind=FAMILIES, networks=None):
    """`modules` count on ids that sort as the simulation numbered them."""
    networks = networks or build_networks(study, config["network"], starts=False)
    layers = layer_names(study.nodes.part(kind))
    stacks = dict(zip(layers, stacks_of(networks, study.nodes, kind), strict=True))
    ids = {layer: getattr(study.nodes, layer)["id"].to_numpy() for layer in layers}
    numbers = {"genes": study.nodes.genes_of(kind), "exons": np.arange(len(study.nodes.exons))}
    rows, heaviness = {name: [] for name in COLUMNS}, {}
    for number, (module, q, follows) in enumerate(
        zip(modules, q_values, follows_host, strict=True)
    ):
        name, names, score = f"{kind.prefix}{number + 1}", study.names, len(modules) - number
        active = [k for k in module.gene_datasets if k < len(names)]
        if id(module) not in heaviness:
            heaviness[id(module)] = {
                x: stacks[x].heaviness(numbers[x][getattr(module, x)]) for x in layers
            }
        found = heaviness[id(module)]
        row = {"family": name, "q_value": q, "follows_host": follows, "n_exons": 0, "locus": ""}
        row |= dict.fromkeys(("score", "coupling_score", "recurrence_score"), score)
        row |= {"n_datasets": len(active), "n_groups": len(active)}
        row |= {"n_genes": 0, "stability": 1.0, "follows": "", "within": ""}
        row |= {"heaviness": min(values[active].min() for values in found.values())}
        for layer in layers:
            nodes = getattr(module, layer)
            row |= {layer: ",".join(ids[layer][nodes]), f"n_{layer}": len(nodes)}
            signs = exon_signs(nodes)[:, 0] if layer == "exons" else np.ones(len(nodes))
            rows["members"] += [
                {"family": name, "layer": layer[:-1], "id": ids[layer][node], "stability": 1}
                | {"membership": 0.75 - place / 1000, "sign": int(sign)}
                | dict.fromkeys(("symbol", "host", "type"), "")
                for place, (node, sign) in enumerate(zip(nodes, signs, strict=True))
            ]
        rows["families"].append(row | {"datasets": ",".join(names[k] for k in active)})
        genes, exons = (found.get(x, np.full(len(names), np.nan)) for x in ("genes", "exons"))
        rows["activity"] += [
            (name, dataset, genes[k], exons[k], k in active, np.nan)
            for k, dataset in enumerate(names)
        ]
    rows["null_scores"] = [(k + 1, 0.5, "") for k in range(config["significance"]["shuffles"])]
    rows["scrambled_scores"] = rows["null_scores"]
    return Results(**{name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS})


def planted_findings(study, modules, q_values, follows_host, terms_each=0, **settings):
    """Each module is a finding of every kind. With `terms_each`, they have terms, candidate
    regulators (the next module's first genes), links and traits too."""
    config = complete({"datasets": "", **settings})
    networks = build_networks(study, config["network"], starts=False)
    results = {
        kind: planted_results(study, config, modules, q_values, follows_host, kind, networks)
        for kind in kinds_of(layer_names(study.nodes))
    }
    findings = Findings(study, config, results, networks=networks)
    if not terms_each:
        return findings
    genes = [study.nodes.genes.iloc[module.genes] for module in modules]
    enrichment = {kind: _enrichment(kind, genes, terms_each) for kind in results}
    return replace(findings, enrichment=enrichment, associations=_associations(findings, genes))


def page_of(findings, groups=(), aliases=()):
    return render_page(findings, Context([], list(groups), [], {}, list(aliases)))


def _enrichment(kind, genes, terms_each):
    """The second family's terms are of another cluster than its core."""
    rng = np.random.default_rng(1)
    rows = [
        {
            "family": f"{kind.prefix}{number + 1}",
            "term": f"T:{term}",
            "name": f"simulated term {term}",
        }
        | {"q_value": (place + 1) / 1000, "members": ",".join(ids[: 3 + place % 9])}
        | {"tested_set": "cluster" if kind == FAMILIES and number == 1 else "core"}
        for number, ids in enumerate(own["id"].tolist() for own in genes)
        for place, term in enumerate(rng.choice(10_000, terms_each, replace=False))
    ]
    terms = pd.DataFrame(rows).assign(p_value=1e-5, overlap=3, set_size=15)
    empty = {name: pd.DataFrame(columns=columns) for name, columns in tables.COLUMNS.items()}
    return tables.Enrichment({"go": terms}, **empty)


def _associations(findings, genes):
    names = {kind.prefix: found.families["family"] for kind, found in findings.results.items()}
    regulators = [
        {
            "family": name,
            "rank": rank + 1,
            "gene": gene,
            "symbol": symbol,
            "q_value": 0.02 * (rank + 1),
        }
        for prefix in "FS"
        for name, own in zip(names[prefix], genes[1:] + genes[:1], strict=True)
        for rank, (gene, symbol) in enumerate(own[["id", "symbol"]].to_numpy()[:5])
    ]
    links = {"splicing": names["S"], "expression": names["G"], "q_value": 0.01}
    traits = [
        {"family": name, "layer": "exon" if prefix == "S" else "gene", "dataset": dataset}
        | {"trait": trait, "level": level, "test": "categorical" if level else "numeric"}
        | {"q_value": 0.5 if dataset else q, "effect": effect, "effect_per_sd": effect}
        | {"ci_low": effect - 0.05, "ci_high": effect + 0.05}
        for prefix, own in names.items()
        for name in own
        for dataset in ("", *findings.study.names)
        for trait, level, q, effect in (("age", "", 0.001, -0.1), ("arm", "treated", 0.4, 0.2))
    ]
    samples = sample_table(findings.study)
    evidence = {"correlation": 0.6, "n_datasets": 2, "p_value": 1e-4}

    def table(name, rows, **shared):
        return pd.DataFrame(rows).assign(**shared).reindex(columns=no_rows(name).columns)

    return replace(
        findings.associations,
        regulators=table(
            "regulators", regulators, **evidence, support="expression", motif_region=""
        ),
        links=table("links", links, **evidence),
        traits=table("traits", traits, p_value=1e-4, n_samples=40),
        sample_traits=samples.assign(
            age=20.0 + samples.index % 50, arm=np.where(samples.index % 2, "treated", "control")
        ),
    )
