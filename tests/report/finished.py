"""Finished studies of simulated data, made without Snakemake. The families are the planted ones."""

from contextlib import chdir

import numpy as np
import pandas as pd
import yaml

from cospex.analysis.steps import write_diagnostics
from cospex.config import load_config
from cospex.enrichment import tables as enrichment
from cospex.files import write_result
from cospex.mining.results import COLUMNS, Results, write_results
from cospex.networks.build import build_stack, layer_names
from cospex.paths import DEFAULT_PATHS, STUDY_FILE, file_key
from cospex.profiles.checkup import check_inputs
from cospex.profiles.inputs import require_inputs
from cospex.profiles.study import save_study
from cospex.report.provenance import write_checksums
from cospex.report.steps import write_figures, write_page
from cospex.simulate.modules import Design, exon_signs

SMALL = Design(
    genes=150,
    exons=200,
    datasets=6,
    samples=(16, 20, 24),
    modules=4,
    sizes=(7, 10),
    recurrences=(5,),
    correlations=(0.85,),
    decoys=0,
)


def write_datasets(folder, nodes, datasets, sheet, coupled=True):
    """Tables under `folder`, and the sheet that lists them."""
    (folder / sheet).parent.mkdir(parents=True, exist_ok=True)
    rows = []
    for dataset in datasets:
        row = {"dataset": dataset.name, "scale": "log"}
        for column, table in (("expression", nodes.genes), ("inclusion", nodes.exons))[
            : 1 + coupled
        ]:
            row[column] = f"{file_key(dataset.name)}.{column}.tsv"
            values = pd.DataFrame(getattr(dataset, column), table["id"], list(dataset.samples))
            values.to_csv(folder / row[column], sep="\t")
        rows.append(row)
    pd.DataFrame(rows).to_csv(folder / sheet, sep="\t", index=False)


def build_networks(folder, nodes, datasets, coupled=True, **settings):
    """Inputs, profiles and networks. Exon n lies at 1000 n + 101 to 1000 n + 200."""
    write_datasets(folder, nodes, datasets, "config/datasets.tsv", coupled)
    start = 1000 * np.arange(len(nodes.exons)) + 101
    exons = {"exon": nodes.exons["id"], "gene": nodes.genes["id"].to_numpy()[nodes.hosts]}
    places = {"chrom": "chr1", "start": start, "end": start + 99, "strand": "-"}
    pd.DataFrame(exons | places).to_csv(folder / "exons.tsv", sep="\t", index=False)
    settings |= {"datasets": "config/datasets.tsv", "exons": "exons.tsv"}
    (folder / "config/config.yaml").write_text(yaml.safe_dump(settings))
    config = load_config(folder)
    with chdir(folder):
        inputs = require_inputs(config)
        checkup = check_inputs(inputs, config)
        write_checksums(inputs.files, folder / DEFAULT_PATHS.checksums)
    assert not checkup.problems, checkup.problems
    study = checkup.index.study
    save_study(study, folder / STUDY_FILE)
    write_result(checkup.index.shared_samples, folder / "results/profiles/shared_samples.tsv")
    return study, config


def planted_results(study, config, modules, q_values, follows_host):
    """`modules` count on ids that sort as the simulation numbered them."""
    layers = layer_names(study.nodes)
    stacks = {layer: build_stack(study, layer, config["network"]) for layer in layers}
    ids = {layer: getattr(study.nodes, layer)["id"].to_numpy() for layer in layers}
    rows = {name: [] for name in COLUMNS}
    for number, (module, q, follows) in enumerate(
        zip(modules, q_values, follows_host, strict=True)
    ):
        name, names = f"F{number + 1}", study.names
        active = [k for k in module.gene_datasets if k < len(names)]
        found = {layer: stacks[layer].heaviness(getattr(module, layer)) for layer in layers}
        row = {"family": name, "q_value": q, "follows_host": follows, "n_exons": 0}
        row |= {"score": len(modules) - number, "n_datasets": len(active)}
        row |= {"heaviness": min(values[active].min() for values in found.values())}
        for layer in layers:
            nodes = getattr(module, layer)
            row |= {layer: ",".join(ids[layer][nodes]), f"n_{layer}": len(nodes)}
            signs = exon_signs(nodes)[:, 0] if layer == "exons" else np.ones(len(nodes))
            rows["members"] += [
                (name, layer[:-1], ids[layer][node], "", "", 0.75 - place / 1000, int(sign), "")
                for place, (node, sign) in enumerate(zip(nodes, signs, strict=True))
            ]
        rows["families"].append(row | {"datasets": ",".join(names[k] for k in active)})
        of_exons = found.get("exons", np.full(len(names), np.nan))
        rows["activity"] += [
            (name, dataset, found["genes"][k], of_exons[k], k in active, np.nan)
            for k, dataset in enumerate(names)
        ]
    rows["null_scores"] = [(k + 1, 0.5) for k in range(config["significance"]["shuffles"])]
    return Results(**{name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS})


def write_tables(folder, config, results):
    write_results(results, folder / "results")
    for name, columns in enrichment.COLUMNS.items():
        write_result(pd.DataFrame(columns=columns), folder / f"results/enrichment/{name}.tsv")
    write_diagnostics(folder, config["seed"], folder / "results/diagnostics.tsv")


def write_report(folder, config):
    shuffles, drawn = config["significance"]["shuffles"], config["report"]["drawn_families"]
    write_figures(folder, folder, shuffles, drawn, config["example"])
    write_page(folder, folder, config)
    return folder / "results/report.html"
