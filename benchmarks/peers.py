"""Modules by WGCNA, FastICA, robustica and multiplex Leiden. None is a dependency of cospex."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from cospex.config import defaults
from cospex.networks.build import build_stack
from cospex.networks.matrices import FULL_WEIGHT
from cospex.networks.stack import Oriented
from cospex.profiles.study import Study
from cospex.simulate.recovery import NodeSets

LEAST_MODULE = 5


def wgcna_on_tables(
    tables: Sequence[Path],
    power: float,
    quantile: float,
    threads: int,
    block_size: int = 5000,
    network_type: str = "signed hybrid",
) -> list[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "modules.tsv"
        arguments = out, threads, power, quantile, block_size, network_type, *tables
        subprocess.run(
            ["Rscript", Path(__file__).with_name("wgcna.R"), *map(str, arguments)],
            env={**os.environ, "OPENBLAS_NUM_THREADS": str(threads)},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        found = pd.read_csv(out, sep="\t", dtype={"gene": str})
    return [list(genes) for _, genes in found[found["module"] > 0].groupby("module")["gene"]]


def wgcna(study: Study, power: float, quantile: float, threads: int = 1) -> list[NodeSets]:
    """On the genes that all datasets have, as WGCNA requires."""
    shared = np.flatnonzero(study.nodes.genes["presence"] == len(study.datasets))
    with tempfile.TemporaryDirectory() as folder:
        tables = [Path(folder) / f"{k}.tsv" for k in range(len(study.datasets))]
        for dataset, table in zip(study.datasets, tables, strict=True):
            values = pd.DataFrame(dataset.expression, dataset.genes, list(dataset.samples))
            values.loc[shared].to_csv(table, sep="\t", index_label="gene")
        modules = wgcna_on_tables(tables, power, quantile, threads)
    return [NodeSets([int(gene) for gene in module]) for module in modules]


def _shared_events(study: Study) -> tuple[np.ndarray, list[np.ndarray]]:
    """The events that all datasets have, and their standardised levels with 0 where missing."""
    shared = reduce(np.intersect1d, (dataset.exons for dataset in study.datasets))
    return shared, [
        np.nan_to_num(dataset.values("exons", shared, standard=True)) for dataset in study.datasets
    ]


def wgcna_events(study: Study, power: float = 6, quantile: float = 0.9) -> list[Oriented]:
    """An unsigned network, whose consensus lets a module be in a minority of the datasets.
    Members get their signs from the module's first component."""
    shared, levels = _shared_events(study)
    with tempfile.TemporaryDirectory() as folder:
        tables = [Path(folder) / f"{k}.tsv" for k in range(len(levels))]
        for values, table in zip(levels, tables, strict=True):
            pd.DataFrame(values).to_csv(table, sep="\t", index_label="event")
        modules = wgcna_on_tables(tables, power, quantile, 1, network_type="unsigned")
    joined, found = np.hstack(levels), []
    for rows in (np.array(module, int) for module in modules):
        leading = np.linalg.svd(joined[rows], full_matrices=False)[0][:, 0]
        found.append(Oriented(shared[rows], np.where(leading < 0, -1, 1)))
    return found


def ica_events(study: Study, components: int = 50, cut: float = 3) -> list[Oriented]:
    """FastICA on the joined datasets. A component's members lie beyond `cut` deviations."""
    from sklearn.decomposition import FastICA

    shared, levels = _shared_events(study)
    sources = FastICA(components, random_state=1, max_iter=1000).fit_transform(np.hstack(levels))
    return _beyond(shared, sources, cut)


def robustica_events(study: Study, components: int = 50, runs: int = 30) -> list[Oriented]:
    """Consensus ICA on the joined datasets, cut as `ica_events` is."""
    from robustica import RobustICA

    shared, levels = _shared_events(study)
    np.random.seed(1)
    model = RobustICA(components, robust_runs=runs, n_jobs=1, verbose=False)
    return _beyond(shared, stats.zscore(model.fit_transform(np.hstack(levels))[0]), 3)


def _beyond(nodes: np.ndarray, sources: np.ndarray, cut: float) -> list[Oriented]:
    modules = (Oriented(nodes, np.where(own < 0, -1, 1))[np.abs(own) > cut] for own in sources.T)
    return [module for module in modules if len(module) >= LEAST_MODULE]


def leiden(study: Study, least_weight: float, resolution: float) -> list[NodeSets]:
    """The constant Potts model, with each of cospex's gene networks as a layer."""
    import igraph
    import leidenalg

    stack = build_stack(study, "genes", defaults("network"), starts=False)
    graphs = []
    for k in range(stack.n_datasets):
        ends = np.argwhere(
            np.triu(stack.matrix(k, study.datasets[k].genes) >= least_weight * FULL_WEIGHT)
        )
        graphs.append(igraph.Graph(stack.n_nodes, stack.nodes[k, ends].tolist()))
    labels, _ = leidenalg.find_partition_multiplex(
        graphs, leidenalg.CPMVertexPartition, seed=1, resolution_parameter=resolution
    )
    groups = pd.Series(labels).groupby(labels).indices.values()
    return [NodeSets(genes) for genes in groups if len(genes) >= LEAST_MODULE]
