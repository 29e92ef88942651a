"""A simulated study of read counts, in which depth alone can fake a coupling."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from cospex.profiles.study import Study
from cospex.simulate.modules import (
    Design,
    Simulation,
    draw_modules,
    latent_values,
    sample_counts,
    simulated_dataset,
    simulated_nodes,
)

READS = Design(recurrences=(5, 8), correlations=(0.85,), decoys=0, missing=0)
_KINDS = ("genes_only", "own_factor", "one_factor")
_MISASSIGNED_READS = 2.0


def simulate_reads(design: Design, seed: int) -> Simulation:
    """A third of the modules each: genes only (log2 SD 1.5, constant true inclusion), splicing
    with a factor of its own, and one factor for both layers."""
    rng = np.random.default_rng(seed)
    nodes = simulated_nodes(design, rng)
    modules = tuple(
        replace(module, kind=_KINDS[number % 3])
        for number, module in enumerate(draw_modules(design, nodes.hosts, rng))
    )
    depth = rng.uniform(30, 200, (design.exons, 1))
    baseline = rng.normal(0, 1.2, (design.exons, 1))
    datasets = []
    for k, n_samples in enumerate(sample_counts(design, rng)):
        genes, exons = latent_values(design, modules, k, n_samples, rng)
        gene_spread, exon_spread = np.full(design.genes, 0.5), np.full(design.exons, 0.3)
        for module in modules:
            if module.kind == "genes_only":
                exon_spread[module.exons] = 0
            if k in module.gene_datasets:
                gene_spread[module.genes] = 1.5 if module.kind == "genes_only" else 0.7
                exon_spread[module.exons] *= 3
        change = 2 ** (gene_spread[:, None] * genes)
        counts = rng.poisson(4 * 2 ** nodes.genes[["level"]].to_numpy() * change)
        reads = rng.poisson(depth * change[nodes.hosts])
        including = rng.binomial(reads, expit(baseline + exon_spread[:, None] * exons))
        # Stray reads do not scale with the host, so they pull a shallow exon towards one half.
        stray = rng.poisson(_MISASSIGNED_READS, (2, *reads.shape))
        total = reads + stray.sum(axis=0)
        inclusion = np.where(total > 0, (including + stray[0]) / np.maximum(total, 1), np.nan)
        datasets.append(simulated_dataset(k, nodes, np.log2(counts + 1.0), inclusion))
    return Simulation(Study(nodes, tuple(datasets)), modules)
