"""Are known families heavier than random sets, in datasets that were not mined?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.multitest import fdrcorrection
from tqdm import tqdm

from cospex.enrichment.draws import Sampler, stratify
from cospex.mining.results import SIGNIFICANT
from cospex.networks.build import build_stack
from cospex.networks.stack import heaviness, matrix
from cospex.networks.weights import FULL_WEIGHT
from cospex.profiles.presence import row_means
from cospex.profiles.study import Dataset, Study
from cospex.report.classes import classify
from cospex.report.cores import Core, Members, layer_values
from cospex.report.sample_scores import sample_scores

LEAST_MEMBERS = 3
# Besag and Clifford's sequential test: drawing stops at this many sets as heavy as the real one.
_ENOUGH = 20
_FIRST_BATCH, _LARGEST_BATCH = 100, 2000
_MEASURES = ("present", "heaviness", "random_heaviness", "p_value")


@dataclass(frozen=True)
class Replication:
    """A data frame for each file of `cospex score`. `sample_scores` has one for each layer."""

    families: pd.DataFrame
    activity: pd.DataFrame
    sample_scores: dict[str, pd.DataFrame]


def replicate(
    new: Study, cores: Sequence[Core], families: pd.DataFrame, config: Mapping[str, Any], draws: int
) -> Replication:
    """`new` has the new datasets on the mined study's nodes, and `families` is families.tsv.

    If none of them has exons, only the genes are tested.
    """
    layers = ["genes", "exons"] if any(len(d.exons) for d in new.datasets) else ["genes"]
    names = [core.family for core in cores]
    tables = []
    for dataset in tqdm(new.datasets, "Datasets", disable=None, leave=False):
        table = pd.DataFrame({"family": names, "dataset": dataset.name})
        for layer in ("genes", "exons"):
            columns = [f"{layer.removesuffix('s')}_{measure}" for measure in _MEASURES]
            table[columns] = np.nan
            if layer in layers:
                table[columns] = _measure(Study(new.nodes, (dataset,)), layer, cores, config, draws)
        tables.append(table)
    activity = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)

    def by_layer(measure: str) -> NDArray[np.float64]:
        return activity[[f"{layer.removesuffix('s')}_{measure}" for layer in layers]].to_numpy()

    # Both layers must beat chance in the same dataset, so the larger p-value is the family's.
    activity["p_value"] = by_layer("p_value").max(axis=1)
    activity["active"] = by_layer("heaviness").min(axis=1) >= config["mining"]["min_heaviness"]
    scores = {layer: sample_scores(new, cores, layer) for layer in layers}
    return Replication(_verdicts(activity, families, new.names), activity, scores)


def set_heaviness(weights: NDArray, groups: NDArray, sets: NDArray) -> NDArray[np.float64]:
    """The mean stored weight within each row of `sets`. Pairs within a group are left out."""
    totals, pairs = np.zeros((2, len(sets)), np.int64)
    for place in range(1, sets.shape[1]):
        member, earlier = sets[:, [place]], sets[:, :place]
        totals += weights[member, earlier].sum(axis=1, dtype=np.int64)
        pairs += (groups[member] != groups[earlier]).sum(axis=1)
    return totals / np.maximum(pairs, 1)


def _measure(
    alone: Study, layer: str, cores: Sequence[Core], config: Mapping[str, Any], draws: int
) -> NDArray[np.float64]:
    """The `_MEASURES` of every core, in one layer of a study with one dataset."""
    dataset = alone.datasets[0]
    present = layer_values(dataset, layer)[0]
    measures = np.tile([0, 0, np.nan, np.nan], (len(cores), 1))
    if len(present) < LEAST_MEMBERS:
        return measures
    stack = build_stack(alone, layer, config["network"])
    weights, groups = matrix(stack, 0), stack.groups[present]
    sampler = Sampler(stratify(_covariates(dataset, layer)))
    for number, core in enumerate(cores):
        members = core.layers[layer]
        found = heaviness(stack, members.nodes)[0]
        measures[number, :2] = np.count_nonzero(stack.rows[0, members.nodes] >= 0), found
        rows = _tested_rows(members, stack.rows[0], stack.groups)
        if len(rows) >= LEAST_MEMBERS:
            stream = f"{layer}\t{core.family}\t{dataset.name}".encode()
            rng = np.random.default_rng([config["seed"], *stream])
            measures[number, 2:] = _against_random(weights, groups, rows, sampler, draws, rng)
    return measures


def _covariates(dataset: Dataset, layer: str) -> list[NDArray[np.float64]]:
    """What random nodes are matched on: read depth and gaps both move a correlation."""
    if layer == "genes":
        return [row_means(dataset.expression)]
    depth, gaps = row_means(dataset.host_abundance), np.isnan(dataset.inclusion).mean(axis=1)
    return [gaps, depth] if gaps.any() else [depth]


def _tested_rows(members: Members, rows: NDArray, groups: NDArray) -> NDArray[np.intp]:
    """The present members, but one exon a host: its others repeat it, as random ones would not."""
    nodes = members.nodes[np.argsort(-members.membership, kind="stable")]
    nodes = nodes[rows[nodes] >= 0]
    return rows[nodes[np.unique(groups[nodes], return_index=True)[1]]].astype(np.intp)


def _against_random(
    weights: NDArray,
    groups: NDArray,
    rows: NDArray,
    sampler: Sampler,
    draws: int,
    rng: np.random.Generator,
) -> tuple[float, float]:
    """The random sets' mean heaviness, and the p-value of the set `rows`."""
    real, random = set_heaviness(weights, groups, rows[np.newaxis])[0], np.zeros(0)
    while len(random) < draws and np.count_nonzero(random >= real) < _ENOUGH:
        batch = min(max(len(random), _FIRST_BATCH), _LARGEST_BATCH, draws - len(random))
        sets = sampler.replace(rows, batch, rng)
        random = np.append(random, set_heaviness(weights, groups, sets))
    as_heavy = np.flatnonzero(random >= real)
    if len(as_heavy) >= _ENOUGH:
        return random.mean() / FULL_WEIGHT, _ENOUGH / (as_heavy[_ENOUGH - 1] + 1)
    return random.mean() / FULL_WEIGHT, (len(as_heavy) + 1) / (draws + 1)


def _verdicts(activity: pd.DataFrame, families: pd.DataFrame, datasets: list[str]) -> pd.DataFrame:
    """A family need not show everywhere: its p-value is the best, times the datasets tested."""
    shape = len(families), len(datasets)
    p_values = activity["p_value"].to_numpy(float).reshape(shape)
    active, names = activity["active"].to_numpy().reshape(shape), np.array(datasets)
    tested = np.isfinite(p_values).sum(axis=1)
    best = np.nan_to_num(p_values, nan=np.inf).argmin(axis=1)
    combined = np.minimum(p_values[np.arange(len(best)), best] * tested, 1)
    q_values = np.full(len(families), np.nan)
    q_values[tested > 0] = fdrcorrection(combined[tested > 0])[1]
    return pd.DataFrame(
        {
            "family": families["family"].to_numpy(),
            "class": classify(families),
            "p_value": combined,
            "q_value": q_values,
            "replicates": q_values <= SIGNIFICANT,
            "n_tested": tested,
            "best_dataset": np.where(tested > 0, names[best], ""),
            "active_datasets": [",".join(names[row]) for row in active],
        }
    )
