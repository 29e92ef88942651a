"""One grid point's search: solve, extract a family, mask it, and go on."""

import logging
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from cospex.mining.definition import TOO_SMALL, best_prefix
from cospex.mining.evidence import weigh
from cospex.mining.local import around_clique, around_module, rank_locally
from cospex.mining.mask import Mask
from cospex.mining.merge import Catalogue, merge
from cospex.mining.model import Family, Layers, Search, first_seen
from cospex.mining.refine import active_datasets, guiding_datasets, refine
from cospex.mining.starts import edge_starts
from cospex.mining.uniform import rank_uniformly

logger = logging.getLogger(__name__)
SOLUTIONS = "solutions"
# Families in pure noise score up to about this many times the log of the number of pairs.
_STRONG_COUPLED, _STRONG_GENES = 3, 12
# Refinement begins with this many of the solver's best pairs.
_FIRST_CORE = 6


@dataclass
class Findings:
    """The families of a search, and how many solutions ended in each way."""

    families: list[Family] = field(default_factory=list)
    funnel: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Starts:
    """Cliques of pairs, and recurrent gene modules, the most promising first."""

    cliques: NDArray[np.int64]
    modules: list[NDArray[np.int64]]


def gene_modules(layers: Layers, search: Search) -> list[NDArray[np.int64]]:
    """Recurrent modules of the gene layer. They do not depend on who hosts what."""
    genes = layers.gene_layer()
    starts = Starts(edge_starts(genes), [])
    found = search_locally(genes, starts, (0, 0), replace(search, core="refined"))
    return [family.genes for family in merge(found.families, search.merge_overlap)]


def search_locally(
    layers: Layers, starts: Starts, point: tuple[float, float], search: Search
) -> Findings:
    masks = Mask(), Mask()
    catalogue, funnel = Catalogue(search.merge_overlap), Counter[str]()
    coupled = layers.exons is not None
    strong = (_STRONG_COUPLED if coupled else _STRONG_GENES) * np.log(len(layers.hosts))
    # Lazily, since each start is checked against the families found before it.
    cliques = (
        around_clique(layers, clique, search)
        for clique in starts.cliques
        if not masks[coupled].covers(clique)
    )
    modules = (around_module(layers, module, search) for module in starts.modules)
    for places in (cliques, modules):
        waited = 0
        for place in places:
            if waited >= search.patience or funnel[SOLUTIONS] >= search.rounds:
                break
            funnel[SOLUTIONS] += 1
            waited += 1
            if funnel[SOLUTIONS] % 200 == 0:
                logger.info("%d solutions", funnel[SOLUTIONS])
            found = extract(layers, *rank_locally(layers, place, masks, point, search), search)
            if isinstance(found, str):
                funnel[found] += 1
                continue
            for mask, nodes in zip(masks, (found.genes, found.exons), strict=True):
                mask.add(nodes)
            if found.score > strong and not catalogue.twins(found):
                waited = 0
            catalogue.add(found)
    return Findings(catalogue.families, funnel)


def search_uniformly(
    layers: Layers, sampled: Layers, point: tuple[float, float], search: Search
) -> Findings:
    """Only the solver sees the sampled networks; heaviness is measured on the full ones."""
    masks, findings = (Mask(), Mask()), Findings()
    waited = 0
    while waited < search.patience and findings.funnel[SOLUTIONS] < search.rounds:
        genes, exons = rank_uniformly(sampled, masks, point, search)
        found = extract(layers, genes, exons, search)
        findings.funnel[SOLUTIONS] += 1
        # The top of a ranking is masked even if it is no cluster, or it would come again.
        masks[0].add(genes[: 2 * search.min_genes])
        masks[1].add(exons[: 2 * search.min_exons])
        if isinstance(found, str):
            findings.funnel[found] += 1
            waited += 1
        else:
            masks[0].add(found.genes)
            masks[1].add(found.exons)
            findings.families.append(found)
            waited = 0
        logger.info("round %d of at most %d", findings.funnel[SOLUTIONS], search.rounds)
    return findings


def extract(layers: Layers, genes: NDArray, exons: NDArray, search: Search) -> Family | str:
    """The family of two rankings, or the condition that left none."""
    if search.core == "prefix":
        core = best_prefix(layers, genes[: search.max_size], exons[: search.max_size], search)
        if isinstance(core, str):
            return core
        found = layers.heaviness(*core)
        score = weigh(layers, *core, guiding_datasets(found, search)).score
        after = genes[len(core[0]) : search.max_size], exons[len(core[1]) : search.max_size]
        return Family(score, *core, active_datasets(found, search), *after)
    pairs = genes
    if layers.exons is not None:
        rank = np.zeros(layers.genes.n_nodes)
        rank[genes] = np.arange(len(genes))
        pairs = exons[np.argsort(rank[layers.hosts[exons]] + np.arange(len(exons)), kind="stable")]
        pairs = pairs[first_seen(layers.hosts[pairs])]
    if len(pairs) < 2:
        return TOO_SMALL
    return refine(layers, *layers.nodes_of(pairs[: min(_FIRST_CORE, search.max_size)]), search)
