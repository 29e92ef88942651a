"""Turn merged families into the result tables, in the user's own ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.mining.definition import TOO_LIGHT, TOO_SMALL, UNCOUPLED, coverage, maximal_clusters
from cospex.mining.follows_host import follows_host
from cospex.mining.model import Family, Layers, Search
from cospex.mining.results import COLUMNS, Results
from cospex.mining.search import SOLUTIONS
from cospex.mining.significance import q_values
from cospex.networks.stack import heaviness, subnetworks
from cospex.profiles.eigengene import member_signs, standard_rows
from cospex.profiles.study import Study

Row = tuple[Any, ...]


def tabulate(
    study: Study,
    layers: Layers,
    families: Sequence[Family],
    null_scores: Sequence[NDArray],
    funnel: Counter[str],
    search: Search,
) -> Results:
    """`families` come best first, and `null_scores` has an array for each shuffle."""
    scores = np.array([family.score for family in families])
    q = q_values(scores, np.concatenate([[], *null_scores]), len(null_scores))
    follows = follows_host(study, families, search) if layers.exons else [None] * len(families)
    describe = _Describer(study, layers, search)
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for number, family in enumerate(families):
        name = f"F{number + 1}"
        rows["families"].append((name, q[number], follows[number], *describe.core(family)))
        rows["members"] += [(name, *row) for row in describe.members(family)]
        rows["clusters"] += [(name, *row) for row in describe.clusters(family)]
        rows["activity"] += [(name, *row) for row in describe.activity(family)]
    rows["null_scores"] = [
        (shuffle, score) for shuffle, found in enumerate(null_scores, 1) for score in found
    ]
    failed = [(failure, funnel[failure]) for failure in (TOO_SMALL, UNCOUPLED, TOO_LIGHT)]
    merged = funnel[SOLUTIONS] - sum(count for _, count in failed) - len(families)
    rows["funnel"] = [
        (SOLUTIONS, funnel[SOLUTIONS]),
        *failed,
        ("merged into a better family", merged),
        ("families", len(families)),
    ]
    return Results(**{name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS})


class _Describer:
    def __init__(self, study: Study, layers: Layers, search: Search) -> None:
        self.study, self.layers, self.search = study, layers, search
        self.gene_ids = study.nodes.genes["id"].to_numpy()
        self.symbols = study.nodes.genes["symbol"].to_numpy()
        self.exon_ids = study.nodes.exons["id"].to_numpy()
        self.names = np.array(study.names)

    def lists(self, genes: NDArray, exons: NDArray, datasets: NDArray) -> Row:
        named = self.gene_ids[genes], self.exon_ids[exons], self.names[np.sort(datasets)]
        return tuple(",".join(names) for names in named)

    def least_heaviness(self, genes: NDArray, exons: NDArray, datasets: NDArray) -> float:
        return float(self.layers.heaviness(genes, exons)[datasets].min())

    def core(self, family: Family) -> Row:
        core = family.genes, family.exons, family.datasets
        return (family.score, *map(len, core), self.least_heaviness(*core), *self.lists(*core))

    def clusters(self, family: Family) -> Iterator[Row]:
        genes = np.concatenate([family.genes, family.next_genes])[: self.search.max_size]
        exons = np.concatenate([family.exons, family.next_exons])[: self.search.max_size]
        found = self.layers.heaviness(family.genes, family.exons)
        ranking = np.argsort(-found, kind="stable")
        for cluster in maximal_clusters(self.layers, genes, exons, ranking, self.search):
            covered = coverage(self.layers.hosts, *cluster[:2]) if len(exons) else (np.nan,) * 2
            yield (*self.lists(*cluster), self.least_heaviness(*cluster), *covered)

    def activity(self, family: Family) -> Iterator[Row]:
        of_genes = heaviness(self.layers.genes, family.genes)
        of_exons = np.full(len(of_genes), np.nan)
        if self.layers.exons:
            of_exons = heaviness(self.layers.exons, family.exons)
        for k, name in enumerate(self.study.names):
            yield name, of_genes[k], of_exons[k], k in family.datasets

    def members(self, family: Family) -> Iterator[Row]:
        active = [self.study.datasets[k] for k in family.datasets]
        for layer, stack, nodes in (
            ("gene", self.layers.genes, family.genes),
            ("exon", self.layers.exons, family.exons),
        ):
            if stack is None:
                continue
            groups = stack.groups[nodes]
            partners = np.maximum((groups[:, None] != groups).sum(axis=1), 1)
            membership = subnetworks(stack, nodes, family.datasets).mean(0).sum(1) / partners
            signs = member_signs(
                standard_rows(dataset.genes, dataset.expression, nodes)
                if layer == "gene"
                else standard_rows(dataset.exons, dataset.inclusion, nodes)
                for dataset in active
            )
            for node, gene, weight, sign in zip(nodes, groups, membership, signs, strict=True):
                own = self.gene_ids[node] if layer == "gene" else self.exon_ids[node]
                host = "" if layer == "gene" else self.gene_ids[gene]
                yield layer, own, self.symbols[gene], host, weight, sign
