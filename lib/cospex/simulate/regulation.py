"""Plant a regulator, a link and traits in a simulated study, all around one splicing programme."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.kinds import SPLICING, Kind
from cospex.mining.results import Results, no_results
from cospex.profiles.study import Dataset, Study
from cospex.simulate.modules import Simulation, exon_signs, mixed

# Every tenth gene is a candidate regulator.
CANDIDATES = slice(None, None, 10)


@dataclass(frozen=True)
class Regulation:
    """Each programme has `size` members with a pairwise correlation of `coherence`, in
    `recurrence` datasets. `regulator`, `link` and `trait` are correlations with the splicing
    programme's factor, and `log_hazard` is per standard deviation of it. Exons of genes that
    are in no module correlate with their hosts by `following`."""

    size: int = 15
    coherence: float = 0.6
    recurrence: int = 6
    regulator: float = 0.7
    link: float = 0.6
    trait: float = 0.6
    log_hazard: float = 0.8
    following: float = 0.0


@dataclass(frozen=True)
class Regulated:
    """Node and dataset numbers of what was planted. `samples` is a samples sheet, whose traits
    `size`, `response` and `survival` follow the programme of `exons`, and `age` nothing."""

    study: Study
    regulator: int
    exons: NDArray[np.int64]
    genes: NDArray[np.int64]
    datasets: NDArray[np.int64]
    samples: pd.DataFrame


def regulated(simulation: Simulation, design: Regulation, seed: int) -> Regulated:
    """Only genes outside the simulation's modules change, and their exons."""
    rng, study = np.random.default_rng([seed, 2]), simulation.study
    hosts, numbers = study.nodes.hosts, np.arange(len(study.nodes.genes))
    taken = [nodes for each in simulation.modules for nodes in (each.genes, hosts[each.exons])]
    free = rng.permutation(np.setdiff1d(numbers, np.concatenate([numbers[:0], *taken])))
    regulator = free[np.isin(free, numbers[CANDIDATES])][0]
    genes, spliced, idle = np.split(free[free != regulator], [design.size, 2 * design.size])
    exons, followers = hosts.searchsorted(spliced), np.flatnonzero(np.isin(hosts, idle))
    active = np.sort(rng.permutation(len(study.datasets))[: design.recurrence])
    datasets, sheets = [], []
    for k, dataset in enumerate(study.datasets):
        expression, inclusion = dataset.expression.copy(), dataset.inclusion.copy()
        factor, own = rng.normal(size=(2, len(dataset.samples)))
        _mix(inclusion, followers, _standard(expression[hosts[followers]]), design.following**2)
        if k in active:
            _mix(inclusion, exons, exon_signs(exons) * factor, design.coherence)
            _mix(expression, regulator[None], factor, design.regulator**2)
            _mix(expression, genes, mixed(own, factor, design.link**2), design.coherence)
        abundance = 2 ** expression[hosts]
        inclusion = np.clip(inclusion, 0, 1)
        datasets.append(
            replace(dataset, expression=expression, inclusion=inclusion, host_abundance=abundance)
        )
        sheets.append(_traits(dataset, factor, design, rng))
    samples = pd.concat(sheets, ignore_index=True)
    study = Study(study.nodes, tuple(datasets))
    return Regulated(study, int(regulator), np.sort(exons), np.sort(genes), active, samples)


def _standard(rows: NDArray) -> NDArray:
    return (rows - np.nanmean(rows, axis=1, keepdims=True)) / np.nanstd(rows, axis=1, keepdims=True)


def _mix(values: NDArray, rows: NDArray, factor: NDArray, share: float) -> None:
    """In place, let `factor` explain this share of the rows' variance."""
    own = values[rows]
    change = mixed(_standard(own), factor, share) - _standard(own)
    values[rows] += change * np.nanstd(own, axis=1, keepdims=True)


def _traits(
    dataset: Dataset, factor: NDArray, design: Regulation, rng: np.random.Generator
) -> pd.DataFrame:
    size, liability = mixed(rng.normal(size=(2, len(factor))), factor, design.trait**2)
    death = rng.exponential(36 * np.exp(-design.log_hazard * factor))
    followed = rng.uniform(24, 96, len(factor))
    return pd.DataFrame(
        {
            "dataset": dataset.name,
            "sample": dataset.samples,
            "trait_size": np.where(rng.random(len(factor)) < 0.1, np.nan, (30 + 6 * size).round(1)),
            "trait_response": np.where(liability > 0, "yes", "no"),
            "trait_age": rng.integers(30, 80, len(factor)),
            "trait_survival_time": np.minimum(death, followed).round(1),
            "trait_survival_event": (death <= followed).astype(int),
        }
    )


def programme_results(
    study: Study, kind: Kind, programmes: Sequence[tuple[NDArray, NDArray]]
) -> Results:
    """As if a search had found each of these sets of nodes, with its datasets. The tables have
    what sample scores need, and exons the signs that they are planted with."""
    ids, families, members = getattr(study.nodes, kind.layer)["id"].to_numpy(), [], []
    for number, (nodes, datasets) in enumerate(programmes, 1):
        name, names = f"{kind.prefix}{number}", ",".join(study.names[k] for k in datasets)
        families.append({"family": name, "datasets": names, "q_value": 0.0})
        signs = exon_signs(nodes)[:, 0] if kind == SPLICING else 1
        members.append(pd.DataFrame({"family": name, "id": ids[nodes], "sign": signs}))
    return replace(
        no_results(),
        families=pd.DataFrame(families),
        members=pd.concat(members).assign(
            layer=kind.layer.removesuffix("s"), membership=1.0, stability=1.0, length=np.nan
        ),
    )
