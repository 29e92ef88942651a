"""Measure queries and diagnostics on simulated studies and on a real one.

    python benchmarks/query.py recovery [--multixrank PYTHON]
    python benchmarks/query.py noise
    python benchmarks/query.py prevalence STUDY [--scrambled]
    python benchmarks/query.py shuffled STUDY
    python benchmarks/query.py terms STUDY go-basic.obo goa_human.gaf.gz RPL8 STAT1 AURKB

STUDY is a folder with built networks, and PYTHON an interpreter that has MultiXrank.
"""

import argparse
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
import pandas as pd
import yaml
from scipy.stats import mannwhitneyu

from cospex.config import defaults
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import from_gene_sets
from cospex.networks.build import build_stack
from cospex.networks.matrices import FULL_WEIGHT, as_matrices
from cospex.paths import STUDY_FILE
from cospex.profiles.study import load_nodes, load_study
from cospex.query.answer import run_query, search_settings
from cospex.query.diagnostics import AGREEING_Z
from cospex.query.edge_agreement import edge_agreement
from cospex.query.networks import open_study, study_networks
from cospex.query.one_layer import find_module, plain_chain
from cospex.readers.references.go import read_go
from cospex.simulate.controls import scrambled
from cospex.simulate.modules import STANDARD, simulate

SEARCH = search_settings({})
PLAIN = search_settings({"plain": True, "tolerance": 1e-5})
# MultiXrank holds its edges in networkx, so it gets the heavy ones only.
PEER_LEAST_WEIGHT = 0.5


def simulated_layer(design, seed, gene_weights):
    simulation = simulate(design, seed)
    return simulation, gene_layer(simulation.study, gene_weights)


def gene_layer(study, gene_weights):
    settings = defaults("network") | {"gene_weights": gene_weights}
    stack = build_stack(study, "genes", settings, starts=False)
    return study_networks(study, {"genes": stack}).layers["genes"]


def grown(layer, gene, seed):
    return find_module(layer.alone, np.array([gene]), SEARCH, seed)


def judged(method, module, members, contributions):
    active = np.isin(np.arange(len(contributions)), module.gene_datasets)
    wins = mannwhitneyu(contributions[active], contributions[~active]).statistic
    return {
        "method": method,
        "recurrence": len(module.gene_datasets),
        "jaccard": len(np.intersect1d(members, module.genes))
        / len(np.union1d(members, module.genes)),
        "auc": wins / (active.sum() * (~active).sum()),
    }


def at_true_size(module, gene, scores):
    return np.argsort(-np.where(np.arange(len(scores)) == gene, np.inf, scores))[
        : len(module.genes)
    ]


def multixrank_scores(python, stack, genes, power):
    with tempfile.TemporaryDirectory() as scratch:
        folder, layers = Path(scratch), [f"{k}.tsv" for k in range(stack.n_datasets)]
        for k, name in enumerate(layers):
            weights = np.triu(stack.matrices[k]) / FULL_WEIGHT
            first, second = np.nonzero(weights >= PEER_LEAST_WEIGHT)
            edges = pd.DataFrame({0: first, 1: second, 2: weights[first, second] ** power})
            edges.to_csv(folder / name, sep="\t", header=False, index=False)
        multiplex = {"layers": layers, "graph_type": ["01"] * len(layers)}
        config = {"multiplex": {"genes": multiplex}, "seed": "seeds.txt", "r": SEARCH.alpha}
        (folder / "config.yml").write_text(yaml.safe_dump(config))
        np.savetxt(folder / "seeds.txt", genes[:1], fmt="%d")
        np.savetxt(folder / "queries.txt", genes, fmt="%d")
        subprocess.run(
            [python, Path(__file__).with_name("query_multixrank.py"), folder], check=True
        )
        return np.load(folder / "scores.npy")


def recovery(options):
    """One random gene of each coupled module. All but the default are told the true size."""
    rows = []
    for seed in options.seeds:
        simulation, layer = simulated_layer(STANDARD, seed, options.gene_weights)
        rng = np.random.default_rng(seed)
        stack = as_matrices(layer.stack, np.arange(layer.stack.n_nodes))
        genes = [rng.choice(module.genes) for module in simulation.coupled]
        for module, gene in zip(simulation.coupled, genes, strict=True):
            found = grown(layer, gene, seed)
            rows.append(
                judged("default", module, found.members.nodes, found.stationary.contributions)
            )
            if options.default_only:
                continue
            plain = plain_chain(stack, np.array([gene]), PLAIN).stationary
            members = at_true_size(module, gene, plain.scores)
            rows.append(judged("plain chain", module, members, plain.contributions))
            for power in (1, 4):
                edges = np.array([matrix[gene] / FULL_WEIGHT for matrix in stack.matrices]) ** power
                members = at_true_size(module, gene, edges.sum(axis=0))
                rows.append(judged(f"summed weight^{power}", module, members, edges.sum(axis=1)))
        for power in (1, 4) if options.multixrank else ():
            walks = multixrank_scores(options.multixrank, stack, genes, power)
            for module, gene, scores in zip(simulation.coupled, genes, walks, strict=True):
                by_layer = np.delete(scores, gene, axis=1).sum(axis=1)
                logs = np.log(np.maximum(scores, 1e-300))
                for mean, values in (("geometric", logs), ("arithmetic", scores)):
                    members = at_true_size(module, gene, values.mean(axis=0))
                    method = f"MultiXrank, weight^{power}, {mean} mean"
                    rows.append(judged(method, module, members, by_layer))
    table = pd.DataFrame(rows)
    by_recurrence = table.pivot_table("jaccard", "method", "recurrence").add_prefix("in ")
    overall = table.groupby("method", sort=False)[["jaccard", "auc"]].mean()
    print(f"{(table['method'] == 'default').sum()} queries")
    print(overall.join(by_recurrence).round(3).to_string())


def noise(options):
    """How often a gene that belongs to no module is given one."""
    designs = {
        "noise, no factors": replace(STANDARD, modules=0, decoys=0, factors=0),
        "noise with factors": replace(STANDARD, modules=0, decoys=0),
        "standard, unplanted genes": STANDARD,
    }
    for name, design in designs.items():
        called = []
        for seed in options.seeds:
            simulation, layer = simulated_layer(design, seed, options.gene_weights)
            planted = [gene for module in simulation.modules for gene in module.genes]
            free = np.setdiff1d(np.arange(design.genes), planted)
            genes = np.random.default_rng(seed).choice(free, options.genes, replace=False)
            called += [len(grown(layer, gene, seed).members) > 0 for gene in genes]
        print(f"{name}: {sum(called)} of {len(called)} ({np.mean(called):.1%})", flush=True)


def prevalence(options):
    """How often a random gene of a real study, or of its scrambled control, is given a module."""
    study, sizes = load_study(options.study / STUDY_FILE, None), []
    for seed in options.seeds:
        layer = gene_layer(scrambled(study, seed) if options.scrambled else study, "positive")
        genes = np.random.default_rng(seed).choice(layer.stack.n_nodes, options.genes, False)
        sizes += [len(grown(layer, gene, seed).members) for gene in genes]
    print(f"{np.count_nonzero(sizes)} of {len(sizes)} genes have a module")
    print(f"{sizes.count(SEARCH.max_size)} of those are cut at max_size")


def shuffled(options):
    """Shuffle each dataset's gene labels in turn, and see which are flagged."""
    networks = open_study(options.study)
    stack, rng = networks.layers["genes"].stack, np.random.default_rng(options.seeds[0])
    print(f"intact: least z {edge_agreement(stack, 1).z.min():.1f}")
    for k, name in enumerate(networks.datasets):
        labels = np.tile(np.arange(stack.n_nodes), (stack.n_datasets, 1))
        labels[k] = rng.permutation(stack.n_nodes)
        z = edge_agreement(stack.relabelled(labels), 1).z
        flagged = [networks.datasets[place] for place in np.flatnonzero(~(z >= AGREEING_Z))]
        print(
            f"{name}: z {z[k]:.1f}, least other {np.delete(z, k).min():.1f}, "
            f"flagged {'it alone' if flagged == [name] else flagged}"
        )


def terms(options):
    """The best GO terms of each gene's module."""
    networks, genes = open_study(options.study), load_nodes(options.study / STUDY_FILE, None).genes
    sets = read_go(options.ontology, options.annotations, taxon=9606, max_genes=300)
    reference = from_gene_sets(sets, options.annotations, genes, GeneIndex(genes), "genes", 0)
    reference = reference.without_empty_terms()
    test = EnrichmentTest(reference.membership, 0.05, 2, reference.strata)
    for name in options.names:
        began, busy = perf_counter(), process_time()
        answer = run_query(networks, name)
        seconds = f"{perf_counter() - began:.1f} s, {process_time() - busy:.1f} s of CPU"
        print(f"{name}: {answer.summary.at[0, 'verdict']} {seconds}")
        members = answer.members["id"][answer.members["in_module"]]
        q_values = test.q_values(np.flatnonzero(genes["id"].isin(members)))
        for term in np.argsort(q_values)[: min(4, (q_values < test.max_q).sum())]:
            print(f"    q = {q_values[term]:.0e}  {reference.terms[term].name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    parts = {}
    for command in (recovery, noise, prevalence, shuffled, terms):
        part = parts[command] = commands.add_parser(command.__name__, help=command.__doc__)
        part.set_defaults(command=command)
        part.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    for command in (recovery, noise):
        parts[command].add_argument("--gene-weights", default=defaults("network")["gene_weights"])
    for command in (prevalence, shuffled, terms):
        parts[command].add_argument("study", type=Path)
    parts[recovery].add_argument("--multixrank", metavar="PYTHON")
    parts[recovery].add_argument("--default-only", action="store_true")
    parts[noise].add_argument("--genes", type=int, default=50, help="for each seed and design")
    parts[prevalence].add_argument("--genes", type=int, default=50)
    parts[prevalence].add_argument("--scrambled", action="store_true")
    parts[terms].add_argument("ontology")
    parts[terms].add_argument("annotations")
    parts[terms].add_argument("names", nargs="+")
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
