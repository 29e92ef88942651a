"""From a few pairs to the core that they belong to, by adding and dropping nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.mining.blocks import larger_block
from cospex.mining.definition import TOO_LIGHT, unmet
from cospex.mining.evidence import Evidence, Standing, likelihood_ratio, weigh
from cospex.mining.model import NO_NODES, Family, Layers, Search, first_seen
from cospex.networks.stack import Stack, subnetworks

_STEPS = 8
_SPLITS = 3
# Shares of the members' mean fit that a pair, and a node without its partner, must reach.
_PAIRED_FIT = 0.5
_UNPAIRED_FIT = 0.7
# A member below this share is a stray.
_STRAY_FIT = 0.4
# By chance, one node without its partner joins for this many members.
_MEMBERS_A_CHANCE_NODE = 20
# A later core is the more settled, and wins unless its score is lower by this share.
_SLACK = 0.15
# A dataset guides a core from this share of the least heaviness.
_NEARLY_ACTIVE = 0.875


@dataclass(frozen=True)
class _Core:
    """A set with its heaviness in each dataset, and the condition that it fails, if any."""

    genes: NDArray[np.int64]
    exons: NDArray[np.int64]
    heaviness: NDArray[np.float64]
    evidence: Evidence
    failure: str

    def without_strays(self) -> tuple[NDArray, NDArray]:
        return (
            self.genes[_fits(self.evidence.genes, _STRAY_FIT, self.genes)],
            self.exons[_fits(self.evidence.exons, _STRAY_FIT, self.exons)],
        )

    @cached_property
    def has_strays(self) -> bool:
        return sum(map(len, self.without_strays())) < len(self.genes) + len(self.exons)

    def outdoes(self, earlier: "_Core") -> bool:
        # The score hardly sees strays, since it standardises away the dilution that they cause.
        if self.has_strays != earlier.has_strays:
            return earlier.has_strays
        return self.evidence.score > earlier.evidence.score - _SLACK * abs(earlier.evidence.score)


def refine(layers: Layers, genes: NDArray, exons: NDArray, search: Search) -> Family | str:
    """The family that a set leads to or, if there is none, the condition that was unmet."""
    core = _settled(layers, genes, exons, search)
    for _ in range(_SPLITS):
        if core.failure:
            break
        datasets = active_datasets(core.heaviness, search)
        block = larger_block(layers.genes, core.genes, datasets, search.min_genes)
        if block is None:
            break
        hosted = core.exons[np.isin(layers.hosts[core.exons], block)]
        if layers.exons and not len(hosted):
            break
        core = _settled(layers, block, hosted, search)
    return core.failure or _ranked_family(layers, core, search)


def _settled(layers: Layers, genes: NDArray, exons: NDArray, search: Search) -> _Core:
    """The best cluster on the way or, if none met the definition, the last set."""

    def assess(genes: NDArray, exons: NDArray) -> _Core:
        found = layers.heaviness(genes, exons)
        evidence = weigh(layers, genes, exons, guiding_datasets(found, search))
        return _Core(genes, exons, found, evidence, unmet(layers, genes, exons, found, search))

    best: _Core | None = None
    visited = set()
    for step in range(1, _STEPS + 1):
        visited.add((genes.tobytes(), exons.tobytes()))
        core = assess(genes, exons)
        genes, exons = _next_core(layers, core.evidence, search)
        last = step == _STEPS or (genes.tobytes(), exons.tobytes()) in visited
        if last and core.failure == TOO_LIGHT:
            core = assess(*_trimmed(layers, core, search))
        if not core.failure and (best is None or core.outdoes(best)):
            best = core
        if last:
            break
    if best is None:
        return core
    core = best
    while core.has_strays:
        genes, exons = core.without_strays()
        if len(genes) < search.min_genes or (layers.exons and len(exons) < search.min_exons):
            break
        core = assess(genes, exons)
        best = best if core.failure else core
    return best


def active_datasets(found: NDArray, search: Search) -> NDArray[np.int64]:
    return np.flatnonzero(found >= search.min_heaviness)


def guiding_datasets(found: NDArray, search: Search) -> NDArray[np.int64]:
    """The datasets that are active or nearly so, heaviest first, and never too few."""
    near = np.count_nonzero(found >= _NEARLY_ACTIVE * search.min_heaviness)
    return np.argsort(-found, kind="stable")[: max(near, search.min_datasets)]


def best_pairs(evidence: Evidence, count: int) -> NDArray[np.int64]:
    """The pairs with the most evidence, best first."""
    cut = np.partition(evidence.pairs, -count)[-count] if count < len(evidence.pairs) else -np.inf
    pairs = np.flatnonzero(evidence.pairs >= cut)
    return pairs[np.argsort(-evidence.pairs[pairs], kind="stable")][:count]


def _trimmed(layers: Layers, core: _Core, search: Search) -> tuple[NDArray, NDArray]:
    """Drop up to a quarter of each layer, weakest first, until enough datasets are heavy."""
    datasets = np.argsort(-core.heaviness, kind="stable")[: search.min_datasets]

    def trim(stack: Stack, nodes: NDArray) -> NDArray:
        weights = subnetworks(stack, nodes, datasets)
        pairs = stack.groups[nodes][:, None] != stack.groups[nodes]
        kept = np.ones(len(nodes), np.float32)
        for _ in range(len(nodes) // 4):
            pull = weights @ kept
            totals = pull @ kept
            if totals.min() >= search.min_heaviness * (kept @ pairs @ kept):
                break
            kept[np.where(kept, pull[totals.argmin()], np.inf).argmin()] = 0
        return nodes[kept > 0]

    return trim(layers.genes, core.genes), trim(layers.exons or layers.genes, core.exons)


def _ranked_family(layers: Layers, core: _Core, search: Search) -> Family:
    """A core in order of fit, followed by as many of the next best pairs as it has genes."""
    genes, exons, evidence = core.genes, core.exons, core.evidence
    following = best_pairs(evidence, 3 * len(genes))
    following = following[(layers.hosts[following][:, None] != genes).all(axis=1)]
    following = following[first_seen(layers.hosts[following])][: len(genes)]
    next_exons = following[(following[:, None] != exons).all(axis=1)]
    return Family(
        score=evidence.score,
        genes=genes[np.argsort(-evidence.genes.fit[genes], kind="stable")],
        exons=exons[np.argsort(-evidence.exons.fit[exons], kind="stable")],
        datasets=active_datasets(core.heaviness, search),
        next_genes=layers.hosts[following],
        next_exons=NO_NODES if layers.exons is None else next_exons,
    )


def _next_core(layers: Layers, evidence: Evidence, search: Search) -> tuple[NDArray, NDArray]:
    pairs = best_pairs(evidence, 2 * search.max_size)
    fitting = _fits(evidence.genes, _PAIRED_FIT, layers.hosts[pairs])
    fitting &= _fits(evidence.exons, _PAIRED_FIT, pairs)
    pairs = np.concatenate([pairs[fitting], pairs[~fitting]])
    least = search.min_genes if layers.exons is None else max(search.min_genes, search.min_exons)
    chosen = _best_cut(
        layers.hosts[pairs],
        evidence.pairs[pairs].astype(np.float64),
        int(fitting.sum()),
        (least, search.max_size),
        evidence.candidates,
    )
    genes, exons = layers.nodes_of(pairs[chosen])
    if layers.exons is None:
        return genes, exons
    return _with_unpaired(evidence.genes, genes, search), _with_unpaired(
        evidence.exons, exons, search
    )


@njit(cache=True, nogil=True)
def _best_cut(
    hosts: NDArray, evidence: NDArray, fitting: int, sizes: tuple[int, int], candidates: int
) -> NDArray:
    """Which of the ranked pairs give the best score. Only the first `fitting` are welcome."""
    least, most = sizes
    chosen, seen = np.zeros(len(hosts), np.bool_), np.zeros(hosts.max() + 1, np.bool_)
    size, total, best, best_size, end = 0, 0.0, -np.inf, 0, 0
    for place in range(len(hosts)):
        if size >= most or (size >= least and place >= fitting):
            break
        if not seen[hosts[place]]:
            seen[hosts[place]] = chosen[place] = True
            size, total = size + 1, total + evidence[place]
            score = likelihood_ratio(total, size, candidates)
            if size <= least or score > best:
                best, best_size, end = score, size, place + 1
    # A host's further exons come along when they rank above the last host's best.
    spare = most - best_size
    for place in range(len(hosts)):
        if place >= end:
            chosen[place] = False
        elif not chosen[place] and spare:
            chosen[place], spare = True, spare - 1
    return chosen


def _fits(standing: Standing, share: float, nodes: NDArray) -> NDArray[np.bool_]:
    return standing.fit[nodes] >= share * standing.typical


def _with_unpaired(standing: Standing, core: NDArray, search: Search) -> NDArray:
    """Add nodes that fit in their own layer so well that chance gives few such."""
    fit = standing.fit
    outside = fit >= _UNPAIRED_FIT * standing.typical
    outside[core] = False
    strong = np.flatnonzero(outside)
    strong = strong[
        standing.surprise(fit[strong]) > np.log(_MEMBERS_A_CHANCE_NODE * len(fit) / len(core))
    ]
    spare = min(int(len(core) / search.min_coverage + 1e-9), search.max_size) - len(core)
    return np.sort(np.concatenate([core, strong[np.argsort(-fit[strong], kind="stable")][:spare]]))
