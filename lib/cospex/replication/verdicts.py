"""Do known families and programmes hold, with their directions, in datasets that were not mined?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import poisson

from cospex.associations.numbered_cores import Core, Members
from cospex.associations.sample_scores import sample_scores
from cospex.kinds import Kind
from cospex.mining.growth.activity import guides_of
from cospex.mining.growth.loadings import weigh
from cospex.mining.growth.ranking import judged_pairs, rank
from cospex.mining.model import Layers, Module, Search, first_seen
from cospex.mining.paper.definition import active_datasets, blocks_of
from cospex.mining.pipeline import study_layers
from cospex.mining.results import SIGNIFICANT, classify
from cospex.networks.build import build_stack, layer_names
from cospex.networks.factors import FactorStack
from cospex.networks.stack import Oriented, Stack
from cospex.profiles.study import Dataset, Study
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.rows import row_means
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


def testable_layers(new: Study) -> list[str]:
    """Those of a kind's part of the study that some new dataset measures."""
    return [
        layer
        for layer in layer_names(new.nodes)
        if any(len(getattr(dataset, layer)) for dataset in new.datasets)
    ]


def replicate(
    new: Study,
    kind: Kind,
    cores: Sequence[Core],
    families: pd.DataFrame,
    config: Mapping[str, Any],
    draws: int,
    workers: int = 1,
) -> Replication:
    """`new` has the new datasets on the kind's part of the mined nodes, and `families` is the
    kind's families.tsv."""
    layers = testable_layers(new)

    def tried(number: int) -> pd.DataFrame:
        trial = _Trial(Study(new.nodes, (new.datasets[number],)), kind, layers, config, draws)
        return pd.DataFrame(map(trial.row, cores), columns=_COLUMNS)

    with in_order(tried, range(len(new.datasets)), workers) as found:
        tables = list(progress(found, f"Scoring {kind.name}", len(new.datasets)))
    activity = pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)
    # Every claim must hold in the same dataset, so the largest p-value is the family's.
    # Without one of its layers, a family cannot be told from a programme of the other.
    claims = [layer.removesuffix("s") for layer in layer_names(new.nodes)]
    claims += ["coupling"] * (len(claims) == 2)
    activity["p_value"] = activity[[f"{c}_p_value" for c in claims]].max(axis=1, skipna=False)
    scores = {layer: sample_scores(new, cores, layer) for layer in layers}
    return Replication(_verdicts(activity, families, new.names), activity, scores)


class _Trial:
    """The tests in a study of one dataset."""

    def __init__(
        self, alone: Study, kind: Kind, names: list[str], config: Mapping[str, Any], draws: int
    ) -> None:
        (self.dataset,), self.kind, self.names = alone.datasets, kind, names
        self.config, self.draws = config, draws
        self.complete = len(names) == len(layer_names(alone.nodes))
        stacks = [build_stack(alone, name, config["network"], starts=False) for name in names]
        self.layers = study_layers(alone, stacks)
        self.samplers = [
            Sampler(quantile_strata(_covariates(self.dataset, name))) for name in names
        ]

    def row(self, core: Core) -> dict[str, Any]:
        layers = self.layers
        parts = list(zip(self.names, cast(Sequence[FactorStack], layers.stacks), strict=True))
        module = tuple(_one_a_host(core.layers[name], stack) for name, stack in parts)
        blocks = blocks_of(layers, module, np.arange(1))
        row: dict[str, Any] = {"family": core.family, "dataset": self.dataset.name}
        if self.kind.layer:
            row["active"] = bool(guides_of(layers, module).active[0])
        else:
            search = Search.from_settings(self.config["mining"])
            row["active"] = self.complete and len(active_datasets(layers, blocks, search)) > 0
        tested = tuple(
            m[stack.rows[0, m.nodes] >= 0] for m, (_, stack) in zip(module, parts, strict=True)
        )
        for (name, stack), members, sampler in zip(parts, tested, self.samplers, strict=True):
            nodes = core.layers[name].nodes
            found = [np.count_nonzero(stack.rows[0, nodes] >= 0), stack.heaviness(nodes)[0]]
            if len(members) >= LEAST_MEMBERS:
                stream = f"{name}\t{core.family}\t{self.dataset.name}".encode()
                rng = np.random.default_rng([self.config["seed"], *stream])
                found += _against_random(stack, members, sampler, self.draws, rng)
            columns = (f"{name.removesuffix('s')}_{measure}" for measure in _MEASURES)
            row |= dict(zip(columns, found, strict=False))
        if min(map(len, tested)) >= LEAST_MEMBERS:
            if "exons" in self.names:
                row["direction"] = float(
                    blocks.agreement[-1, 0] / (blocks.heaviness[-1, 0] or np.inf)
                )
            if layers.coupled:
                row["coupling_p_value"] = coupling_p_value(layers, tested)
        return row


def coupling_p_value(layers: Layers, module: Module) -> float:
    """Whether the genes that follow the module here host the exons that do, beyond chance.

    Where two unrelated programmes overlap by chance, the overlap passes in each layer alone. But
    the tops of the two orders then share no more pairs than with shuffled hosts.
    """
    standings = weigh(layers, module)
    ranking = rank(layers, standings, judged_pairs(layers, standings), _CUTS[-1])
    cuts = _CUTS[len(ranking.pairs) >= _CUTS]
    tails = poisson.sf(cuts - 1, np.exp(ranking.log_expected[cuts - 1]))
    return min(float(tails.min(initial=1)) * len(_CUTS), 1)


def _covariates(dataset: Dataset, layer: str) -> list[NDArray[np.float64]]:
    """What random nodes are matched on: read depth and gaps both move a correlation."""
    if layer == "genes":
        return [row_means(dataset.expression)]
    depth, gaps = row_means(dataset.host_abundance), np.isnan(dataset.inclusion).mean(axis=1)
    return [gaps, depth] if gaps.any() else [depth]


def _one_a_host(members: Members, stack: Stack) -> Oriented:
    """A host's other exons would repeat its best, as those of random sets do not."""
    best = members.take(np.lexsort((-members.membership, stack.rows[0, members.nodes] < 0)))
    signs = best.signs if stack.signed else np.ones_like(best.signs)
    return Oriented(best.nodes, signs)[first_seen(stack.hosts[best.nodes])]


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


def _verdicts(activity: pd.DataFrame, families: pd.DataFrame, datasets: list[str]) -> pd.DataFrame:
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
