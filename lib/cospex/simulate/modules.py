"""Simulated studies, sample by sample: background factors, planted modules and decoys."""

from dataclasses import dataclass, replace
from itertools import cycle, islice, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.profiles.study import Dataset, Nodes, Study

DECOYS = ("genes_only", "exons_only", "apart", "one_dataset", "random_signs")
_DECOY_CORRELATION = 0.85
_DECOY_DATASETS = 6
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Design:
    """The defaults are the *standard* study. `loading` is the SD of background loadings, and
    `outside` the share of a module's exons that are hosted outside it. The genes and the exons of
    the modules have the correlation `weaker` by turns."""

    genes: int = 2000
    exons: int = 3000
    datasets: int = 20
    samples: tuple[int, int, int] = (6, 14, 60)  # least, median, most
    factors: int = 3
    loading: float = 0.3
    modules: int = 30
    sizes: tuple[int, int] = (6, 25)
    recurrences: tuple[int, ...] = (3, 5, 8)
    correlations: tuple[float, ...] = (0.7, 0.85)
    decoys: int = 25
    missing: float = 0.05
    outside: float = 0.0
    weaker: float | None = None


STANDARD = Design()
HARD = Design(
    datasets=38, recurrences=(2, 3, 5), correlations=(0.55, 0.7), missing=0.15, outside=0.2
)
PAPER_SIZE = Design(genes=8196, exons=12287, datasets=38, modules=200)
UNEQUAL_LAYERS = Design(correlations=(0.85,), weaker=0.45, outside=0.2)
LARGE_MODULES = Design(genes=6000, exons=9000, modules=12, sizes=(30, 300), decoys=5)


@dataclass(frozen=True)
class Module:
    """What was planted: node numbers, and the datasets in which each layer is correlated."""

    kind: str
    genes: NDArray[np.int64]
    exons: NDArray[np.int64]
    gene_datasets: NDArray[np.int64]
    exon_datasets: NDArray[np.int64]
    correlation: float
    exon_correlation: float | None = None


@dataclass(frozen=True)
class Simulation:
    study: Study
    modules: tuple[Module, ...]

    @property
    def coupled(self) -> list[Module]:
        return [module for module in self.modules if module.kind not in DECOYS]


def simulate(design: Design, seed: int) -> Simulation:
    """Expression is log2 abundance with SD 0.7, and inclusion lies between 0 and 1."""
    rng = np.random.default_rng(seed)
    nodes = simulated_nodes(design, rng)
    modules = draw_modules(design, nodes.hosts, rng)
    baseline = rng.uniform(0.3, 0.7, (design.exons, 1))
    datasets = []
    for k, n_samples in enumerate(sample_counts(design, rng)):
        genes, exons = latent_values(design, modules, k, n_samples, rng)
        expression = nodes.genes[["level"]].to_numpy() + 0.7 * genes
        inclusion = np.clip(baseline + 0.07 * exons, 0, 1)
        inclusion[rng.random(inclusion.shape) < design.missing] = np.nan
        datasets.append(simulated_dataset(k, nodes, expression, inclusion))
    return Simulation(Study(nodes, tuple(datasets)), modules)


def simulated_nodes(design: Design, rng: np.random.Generator) -> Nodes:
    """Every gene hosts an exon, and the other exons fall on genes at random."""
    names = [f"G{number:05d}" for number in range(design.genes)]
    extra = rng.integers(design.genes, size=design.exons - design.genes)
    hosts = np.sort(np.concatenate([np.arange(design.genes), extra]))
    unplaced = {"chrom": "", "strand": "", "presence": design.datasets}
    level = rng.uniform(6, 10, design.genes)
    exons = [f"E{number:05d}" for number in range(design.exons)]
    return Nodes(
        genes=pd.DataFrame(
            {"id": names, "symbol": names, "tss": 0, "level": level, "band": "", **unplaced}
        ).assign(length=0),
        exons=pd.DataFrame(
            {"id": exons, "host": hosts, "start": 0, "end": 0, **unplaced, "type": "SE"}
        ),
    )


def simulated_dataset(
    number: int, nodes: Nodes, expression: NDArray, inclusion: NDArray
) -> Dataset:
    return Dataset(
        name=f"simulated_{number:03d}",
        samples=tuple(f"s{sample:03d}" for sample in range(expression.shape[1])),
        genes=np.arange(len(expression), dtype=np.int32),
        expression=expression,
        exons=np.arange(len(inclusion), dtype=np.int32),
        inclusion=inclusion,
        host_abundance=2 ** expression[nodes.hosts],
    )


def sample_counts(design: Design, rng: np.random.Generator) -> NDArray[np.int64]:
    least, median, most = design.samples
    return np.clip(np.rint(median * rng.lognormal(0, 0.6, design.datasets)), least, most).astype(
        int
    )


def draw_modules(design: Design, hosts: NDArray, rng: np.random.Generator) -> tuple[Module, ...]:
    """Coupled modules, then decoys. No two share a gene."""
    free = iter(rng.permutation(design.genes))

    def take(count: int) -> NDArray[np.int64]:
        return np.fromiter(free, np.int64, count)

    def draw(kind: str, recurrence: int, correlation: float) -> Module:
        genes = take(int(rng.integers(design.sizes[0], design.sizes[1] + 1)))
        outside = round(design.outside * len(genes)) if kind == "coupled" else 0
        exon_hosts = np.concatenate([genes[outside:], take(outside)])
        exons = np.array([rng.choice(np.flatnonzero(hosts == host)) for host in exon_hosts])
        order = rng.permutation(design.datasets)
        active = np.sort(order[:recurrence])
        module = Module(kind, np.sort(genes), np.sort(exons), active, active, correlation)
        if kind == "genes_only":
            return replace(module, exon_datasets=_NONE)
        if kind == "exons_only":
            return replace(module, gene_datasets=_NONE)
        if kind == "apart":
            return replace(module, exon_datasets=np.sort(order[recurrence : 2 * recurrence]))
        return module

    settings = islice(cycle(product(design.recurrences, design.correlations)), design.modules)
    coupled = [draw("coupled", recurrence, correlation) for recurrence, correlation in settings]
    if design.weaker is not None:
        for number, module in enumerate(coupled):
            own = (design.weaker, module.correlation)[:: 1 if number % 2 else -1]
            coupled[number] = replace(module, correlation=own[0], exon_correlation=own[1])
    recurrence = min(_DECOY_DATASETS, design.datasets // 2)
    decoys = [
        draw(kind, 1 if kind == "one_dataset" else recurrence, _DECOY_CORRELATION)
        for kind in islice(cycle(DECOYS), design.decoys)
    ]
    return (*coupled, *decoys)


def latent_values(
    design: Design,
    modules: tuple[Module, ...],
    dataset: int,
    n_samples: int,
    rng: np.random.Generator,
) -> tuple[NDArray, NDArray]:
    """One dataset's genes and exons with variance 1. Each layer has factors of its own, but
    one factor drives both layers of a module of the kind `one_factor`. The exons of a
    `random_signs` decoy take new signs in each dataset."""

    def background(n_nodes: int) -> NDArray:
        loadings = rng.normal(0, design.loading, (n_nodes, design.factors))
        values = loadings @ rng.normal(size=(design.factors, n_samples))
        values += rng.normal(size=(n_nodes, n_samples))
        return values / np.sqrt(1 + (loadings**2).sum(axis=1, keepdims=True))

    genes, exons = background(design.genes), background(design.exons)
    for module in modules:
        gene_factor, exon_factor = rng.normal(size=(2, n_samples))
        if module.kind == "one_factor":
            exon_factor = gene_factor
        if dataset in module.gene_datasets:
            genes[module.genes] = mixed(genes[module.genes], gene_factor, module.correlation)
        if dataset in module.exon_datasets:
            signs = exon_signs(module.exons)
            if module.kind == "random_signs":
                signs = rng.choice([-1.0, 1.0], signs.shape)
            signed = signs * exon_factor
            correlation = module.exon_correlation or module.correlation
            exons[module.exons] = mixed(exons[module.exons], signed, correlation)
    return genes, exons


def exon_signs(exons: NDArray) -> NDArray:
    """Odd exons follow their factor and even ones oppose it, in every dataset alike."""
    return np.where(exons % 2, 1.0, -1.0)[:, None]


def mixed(own: NDArray, factor: NDArray, correlation: float) -> NDArray:
    """Rows of variance 1 that share `factor`, and so have this pairwise correlation."""
    return np.sqrt(correlation) * factor + np.sqrt(1 - correlation) * own
