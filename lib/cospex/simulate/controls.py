"""Controls made from a real study. What a search still finds in one, it finds by chance."""

from dataclasses import replace

import numpy as np

from cospex.mining.significance.shuffles import Renaming
from cospex.profiles.study import Dataset, Study
from cospex.stats.rows import spread


def scrambled(study: Study, seed: int) -> Study:
    """In each group of datasets, like genes trade names, together with their exons.

    Every network and the coupling survive, and nothing recurs.
    """
    rng, nodes, labels = np.random.default_rng(seed), study.nodes, []
    for group in np.unique(study.groups):
        genes, exons = np.zeros(len(nodes.genes), bool), np.zeros(len(nodes.exons), bool)
        for k in np.flatnonzero(study.groups == group):
            genes[study.datasets[k].genes] = exons[study.datasets[k].exons] = True
        labels.append(
            Renaming(nodes.genes["level"].to_numpy(), genes, nodes.hosts, exons).draw(rng)
        )
    parts = zip(study.datasets, study.groups, strict=True)
    return Study(nodes, tuple(dataset.renumbered(*labels[group]) for dataset, group in parts))


def flipped(study: Study, seed: int) -> Study:
    """In each dataset, a random half of the exons become 1 - inclusion.

    Every weight keeps its size, and no direction recurs.
    """
    rng = np.random.default_rng(seed)

    def flip(dataset: Dataset) -> Dataset:
        turned = rng.random((len(dataset.exons), 1)) < 0.5
        return replace(
            dataset, inclusion=np.where(turned, 1 - dataset.inclusion, dataset.inclusion)
        )

    return Study(study.nodes, tuple(map(flip, study.datasets)))


def mispaired(study: Study, seed: int) -> Study:
    """In each dataset, the inclusion columns trade sample names.

    Both networks survive, and no sample's layers belong together.
    """
    rng = np.random.default_rng(seed)
    datasets = (replace(d, inclusion=rng.permutation(d.inclusion, axis=1)) for d in study.datasets)
    return Study(study.nodes, tuple(datasets))


def repeated(study: Study, seed: int, counts: tuple[int, ...], noise: float = 0.3) -> Study:
    """Each sample becomes a subject with one of these `counts` of samples. Their `noise` is a share
    of each row's standard deviation."""
    rng, datasets = np.random.default_rng(seed), []
    for dataset in study.datasets:
        owners = np.repeat(
            np.arange(len(dataset.samples)), rng.choice(counts, len(dataset.samples))
        )
        expression, inclusion = (
            rows[:, owners]
            + noise * spread(rows)[:, None] * rng.normal(size=(len(rows), len(owners)))
            for rows in (dataset.expression, dataset.inclusion)
        )
        copies = dataset.changed(
            samples=tuple(f"{dataset.samples[owner]}.{k}" for k, owner in enumerate(owners)),
            subjects=tuple(f"{dataset.name}/{dataset.samples[owner]}" for owner in owners),
            expression=expression,
            inclusion=inclusion,
            host_abundance=dataset.host_abundance[:, owners],
            quality={},
        )
        datasets.append(copies)
    return Study(study.nodes, tuple(datasets))
