"""Do known families and programmes hold, with their directions, in datasets that were not mined?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import pdtrc

from cospex.associations.numbered_cores import Core, Members
from cospex.associations.sample_scores import sample_scores
from cospex.kinds import FAMILIES, Kind
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.loadings import weigh
from cospex.mining.growth.ranking import judged_pairs, rank
from cospex.mining.miner import study_layers
from cospex.mining.model import Layers, Module, Search, first_seen
from cospex.mining.paper.definition import active_datasets, blocks_of
from cospex.mining.results import SIGNIFICANT
from cospex.networks.build import build_stack
from cospex.networks.factors import FactorStack
from cospex.networks.stack import Oriented, Stack
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.study import Dataset, Study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.rows import row_means, rows_among
from cospex.stats.strata import Sampler, quantile_strata

LEAST_MEMBERS = 3
# Besag and Clifford's sequential test: drawing stops at this many sets as coherent as the real one.
_ENOUGH = 20
_FIRST_BATCH, _LARGEST_BATCH = 100, 1600
# A mean edge weight of chance needs no more members than this.
_WEIGHED = 50
# The numbers of shared pairs at which the coupling is tested.
_CUTS = np.array([3, 4, 6, 9, 14, 22, 36, 60, 100])
_MEASURES = ("present", "heaviness", "random_heaviness", "p_value")
_COLUMNS = [
    "family",
    "dataset",
    *(f"{layer}_{measure}" for layer in ("gene", "exon") for measure in _MEASURES),
    "p_value",
    "active",
    "direction",
    "coupling_p_value",
]


@dataclass(frozen=True)
class Replication:
    """A data frame for each file of `cospex score`. `sample_scores` has one for each layer."""

    families: pd.DataFrame
    activity: pd.DataFrame
    sample_scores: dict[str, pd.DataFrame]


def replicate(
    new: Study,
    kind: Kind,
    cores: Sequence[Core],
    config: Mapping[str, Any],
    draws: int,
    workers: int = 1,
) -> Replication:
    """The `cores` are on the nodes of the whole `new` study."""
    wanted = [kind.layer] if kind.layer else list(cores[0].layers)
    met = [layer for layer in wanted if any(len(core.layers[layer].nodes) for core in cores)]
    nodes = new.nodes
    if kind == FAMILIES:  # All of its genes stay, whichever host an event here.
        nodes = replace(nodes, hosts_only=False)
    part = Study(nodes, new.datasets).part(kind)

    def tried(number: int) -> pd.DataFrame:
        dataset = part.datasets[number]
        names = [layer for layer in met if len(getattr(dataset, layer))]
        rows = [_presence(core, dataset, met) for core in cores]
        if names and len(dataset.samples) >= MIN_SAMPLES:
            trial = _Trial(
                Study(part.nodes, (dataset,)), kind, names, names == wanted, config, draws
            )
            rows = [row | trial.row(core) for row, core in zip(rows, cores, strict=True)]
        return pd.DataFrame(rows, columns=_COLUMNS)

    with in_order(tried, range(len(new.datasets)), workers) as found:
        tables = list(progress(found, f"Scoring {kind.name}", len(new.datasets)))
    activity = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
    # Every claim must hold in the same dataset, so the largest p-value is the family's.
    # Without one of its layers, a family cannot be told from a programme of the other.
    claims = [layer.removesuffix("s") for layer in wanted] + ["coupling"] * (len(wanted) == 2)
    activity["p_value"] = activity[[f"{c}_p_value" for c in claims]].max(axis=1, skipna=False)
    scores = {layer: sample_scores(new, cores, layer) for layer in met}
    names = [core.family for core in cores]
    return Replication(_verdicts(activity, names, new.names), activity, scores)


def _presence(core: Core, dataset: Dataset, layers: list[str]) -> dict[str, Any]:
    counts = {
        f"{layer[:-1]}_present": len(
            rows_among(getattr(dataset, layer), core.layers[layer].nodes)[0]
        )
        for layer in layers
    }
    return {"family": core.family, "dataset": dataset.name, "active": False} | counts


class _Trial:
    """The tests in a study of one dataset, which is `complete` if it has all of a kind's layers."""

    def __init__(
        self,
        alone: Study,
        kind: Kind,
        names: list[str],
        complete: bool,
        config: Mapping[str, Any],
        draws: int,
    ) -> None:
        (self.dataset,), self.kind, self.names = alone.datasets, kind, names
        self.config, self.draws, self.complete = config, draws, complete
        stacks = [build_stack(alone, name, config["network"], starts=False) for name in names]
        self.layers = study_layers(alone, stacks)
        self.samplers = [
            Sampler(quantile_strata(_covariates(self.dataset, name))) for name in names
        ]

    def row(self, core: Core) -> dict[str, Any]:
        layers, row = self.layers, dict[str, Any]()
        stacks = cast(Sequence[FactorStack], layers.stacks)
        own = [core.layers[name] for name in self.names]
        module = tuple(map(_one_a_host, own, stacks))
        for name, stack, whole, members, sampler in zip(
            self.names, stacks, own, module, self.samplers, strict=True
        ):
            found = [stack.heaviness(whole.nodes)[0] if len(whole.nodes) else np.nan]
            if len(members) >= LEAST_MEMBERS:
                stream = f"{name}\t{core.family}\t{self.dataset.name}".encode()
                rng = np.random.default_rng([self.config["seed"], *stream])
                found += _against_random(stack, members, sampler, self.draws, rng)
            row |= dict(zip((f"{name[:-1]}_{m}" for m in _MEASURES[1:]), found, strict=False))
        if min(map(len, module)) < LEAST_MEMBERS:
            return row
        if self.kind.layer:
            row["active"] = bool(guides_of(layers, module).active[0])
        if "exons" in self.names or not self.kind.layer:
            blocks = blocks_of(layers, module, np.arange(1))
            if not self.kind.layer:
                search = Search.from_settings(self.config["mining"])
                row["active"] = self.complete and len(active_datasets(layers, blocks, search)) > 0
            if "exons" in self.names:
                row["direction"] = float(
                    blocks.agreement[-1, 0] / (blocks.heaviness[-1, 0] or np.inf)
                )
        # Events whose hosts are unknown, or not measured, say nothing against a coupling.
        hosted = stacks[0].rows[0, layers.hosts[module[-1].nodes]] >= 0 if layers.coupled else []
        if np.count_nonzero(hosted) >= LEAST_MEMBERS:
            row["coupling_p_value"] = coupling_p_value(layers, module)
        return row


def coupling_p_value(layers: Layers, module: Module) -> float:
    """Whether the genes that follow the module here host the exons that do, beyond chance.

    Where two unrelated programmes overlap by chance, the overlap passes in each layer alone. But
    the tops of the two orders then share no more pairs than with shuffled hosts.
    """
    standings = weigh(layers, module)
    ranking = rank(layers, standings, judged_pairs(layers, standings), _CUTS[-1])
    cuts = _CUTS[len(ranking.pairs) >= _CUTS]
    tails = pdtrc(cuts - 1, np.exp(ranking.log_expected[cuts - 1]))
    return min(float(tails.min(initial=1)) * len(_CUTS), 1)


def _covariates(dataset: Dataset, layer: str) -> list[NDArray[np.float64]]:
    """What random nodes are matched on: read depth and gaps both move a correlation."""
    if layer == "genes":
        return [row_means(dataset.expression)]
    depth, gaps = row_means(dataset.host_abundance), np.isnan(dataset.inclusion).mean(axis=1)
    return [gaps, depth] if gaps.any() else [depth]


def _one_a_host(members: Members, stack: Stack) -> Oriented:
    """Of those present. A host's other exons would repeat its best, unlike in random sets."""
    present = members.take(stack.rows[0, members.nodes] >= 0)
    best = present.take(np.argsort(-present.membership, kind="stable"))
    return Oriented(best.nodes, best.signs)[first_seen(stack.hosts[best.nodes])]


def _against_random(
    stack: FactorStack, members: Oriented, sampler: Sampler, draws: int, rng: np.random.Generator
) -> tuple[float, float]:
    """The mean heaviness of random sets, and the p-value of the members' signed coherence."""
    rows = stack.rows[0, members.nodes].astype(np.intp)
    real = stack.coherences(0, rows[np.newaxis], members.signs)[0]
    some = stack.nodes[0, sampler.replace(rng.permutation(rows)[:_WEIGHED], _ENOUGH, rng)]
    heaviness = float(np.mean([stack.heaviness(nodes) for nodes in some.astype(int)]))
    as_coherent: list[int] = []
    drawn = 0
    while drawn < draws:
        batch = min(max(drawn, _FIRST_BATCH), _LARGEST_BATCH, draws - drawn)
        random = stack.coherences(0, sampler.replace(rows, batch, rng), members.signs)
        as_coherent += (drawn + np.flatnonzero(random >= real)).tolist()
        if len(as_coherent) >= _ENOUGH:
            return heaviness, _ENOUGH / (as_coherent[_ENOUGH - 1] + 1)
        drawn += batch
    return heaviness, (len(as_coherent) + 1) / (draws + 1)


def _verdicts(activity: pd.DataFrame, families: list[str], datasets: list[str]) -> pd.DataFrame:
    """A family need not show everywhere: its p-value is the best, times the datasets tested."""
    shape = len(families), len(datasets)
    p_values = activity["p_value"].to_numpy(float).reshape(shape)
    active, names = activity["active"].to_numpy().reshape(shape), np.array(datasets)
    tested = np.isfinite(p_values).sum(axis=1)
    best = np.nan_to_num(p_values, nan=np.inf).argmin(axis=1)
    combined = np.minimum(p_values[np.arange(len(best)), best] * tested, 1)
    q_values = np.full(len(families), np.nan)
    q_values[tested > 0] = benjamini_hochberg(combined[tested > 0])
    return pd.DataFrame(
        {
            "family": families,
            "p_value": combined,
            "q_value": q_values,
            "replicates": q_values <= SIGNIFICANT,
            "n_tested": tested,
            "best_dataset": np.where(tested > 0, names[best], ""),
            "active_datasets": [",".join(names[row]) for row in active],
        }
    )
