"""Simulated modules planted in the profiles of a real study."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.profiles.study import Study
from cospex.simulate.modules import Module, Simulation, exon_signs, mixed


def spike_in(
    study: Study,
    seed: int,
    modules: int = 30,
    sizes: tuple[int, int] = (8, 25),
    recurrence: int = 4,
    correlation: float = 0.8,
) -> Simulation:
    """Planted nodes keep their mean, their spread and their missing values."""
    rng = np.random.default_rng(seed)
    hosts = study.nodes.hosts
    datasets = [deepcopy(replace(dataset)) for dataset in study.datasets]
    free = np.ones(len(study.nodes.genes), bool)
    planted = []
    for _ in range(modules):
        size = rng.integers(sizes[0], sizes[1] + 1)
        active = np.sort(rng.choice(len(datasets), recurrence, replace=False))
        usable = np.flatnonzero(free[hosts])
        for k in active:
            usable = usable[
                np.isin(usable, datasets[k].exons) & np.isin(hosts[usable], datasets[k].genes)
            ]
        if len(set(hosts[usable])) < size:
            raise InputError("Too few exons are shared by the datasets. Plant fewer modules.")
        genes = np.sort(rng.choice(np.unique(hosts[usable]), size, replace=False))
        exons = np.sort([rng.choice(usable[hosts[usable] == gene]) for gene in genes])
        free[genes] = False
        for dataset in (datasets[k] for k in active):
            gene_factor, exon_factor = rng.normal(size=(2, len(dataset.samples)))
            gene_rows, exon_rows = (
                dataset.genes.searchsorted(genes),
                dataset.exons.searchsorted(exons),
            )
            _plant(dataset.expression, gene_rows, gene_factor, correlation)
            _plant(dataset.inclusion, exon_rows, exon_signs(exons) * exon_factor, correlation)
            hosted = np.isin(hosts[dataset.exons], genes)
            host_rows = dataset.genes.searchsorted(hosts[dataset.exons[hosted]])
            dataset.host_abundance[hosted] = 2 ** dataset.expression[host_rows]
        planted.append(Module("coupled", genes, exons, active, active, correlation))
    return Simulation(Study(study.nodes, tuple(datasets)), tuple(planted))


def _plant(values: NDArray, rows: NDArray, factor: NDArray, correlation: float) -> None:
    mean = np.nanmean(values[rows], axis=1, keepdims=True)
    spread = np.nanstd(values[rows], axis=1, keepdims=True)
    values[rows] = mean + spread * mixed((values[rows] - mean) / spread, factor, correlation)
