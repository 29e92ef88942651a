"""Turn merged families into the result tables, in the user's own ids."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.kinds import Kind
from cospex.mining.cores import following
from cospex.mining.definition import (
    Blocks,
    active_datasets,
    blocks_of,
    coverage,
    maximal_clusters,
)
from cospex.mining.families import FamilySearch
from cospex.mining.marks import LayerValues, check_hosts, correlation, is_broad
from cospex.mining.model import Family, Layers, Module, joined
from cospex.mining.places import Neighbourhoods
from cospex.mining.programmes import ProgrammeSearch
from cospex.mining.results import COLUMNS, SIGNIFICANT, Results
from cospex.mining.search import SOLUTIONS, Harvest
from cospex.mining.significance import Nulls, q_values
from cospex.networks.build import layer_names, layer_values
from cospex.profiles.study import Study

Row = dict[str, Any]
# Chance gives hundreds of programmes. The best show how far they fall short.
_LISTED_BY_CHANCE = 50


def tabulate(
    study: Study,
    layers: Layers,
    kind: Kind,
    finder: FamilySearch | ProgrammeSearch,
    findings: Harvest,
    nulls: Nulls,
) -> Results:
    families, funnel = findings.families, findings.funnel
    verdicts = _verdicts(families, nulls)
    if kind.layer:
        verdicts = verdicts[(verdicts["q_value"] > SIGNIFICANT).cumsum() <= _LISTED_BY_CHANCE]
    describer = _Describer(study, layers, finder)
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    for rank, (number, verdict) in enumerate(verdicts.to_dict("index").items(), 1):
        described = describer.rows(families[number])
        described["families"][0] |= verdict
        for name, own in described.items():
            rows[name] += [{"family": f"{kind.prefix}{rank}", **row} for row in own]
    rows["scrambled_scores"] = _null_rows(nulls["recurrence"])
    rows["null_scores"] = _null_rows(nulls.get("coupling", nulls["recurrence"]))
    rows["nulls"] = [{"null": name, "shuffles": len(own)} for name, own in nulls.items()]
    steps = {step: funnel[step] for step in (SOLUTIONS, *finder.failures)}
    merged = 2 * funnel[SOLUTIONS] - sum(steps.values()) - len(families)
    steps |= {"merged into a better family": merged, "families": len(families)}
    rows["funnel"] = [{"step": step, "candidates": count} for step, count in steps.items()]
    return Results(**{name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS})


def _verdicts(families: Sequence[Family], nulls: Nulls) -> pd.DataFrame:
    """The families' scores and q-values, best first, by their places in `families`."""
    table = pd.DataFrame(
        [
            (f.scores.leading, f.scores.coupling, f.scores.recurrence, f.scores.direction)
            for f in families
        ],
        columns=["score", "coupling_score", "recurrence_score", "direction"],
        dtype=float,
    )
    for kind, shuffles in nulls.items():
        table[f"q_{kind}"] = q_values(table[f"{kind}_score"].to_numpy(), shuffles)
    table["q_value"] = table[[f"q_{kind}" for kind in nulls]].max(axis=1)
    table = table.sort_values(["q_value", "score"], ascending=[True, False], kind="stable")
    # A family that recurs too little gets no higher score than those that outrank it.
    return table.assign(score=table["score"].cummin())


def _null_rows(shuffles: Sequence[NDArray]) -> list[Row]:
    return [{"shuffle": n, "score": score} for n, own in enumerate(shuffles, 1) for score in own]


class _Describer:
    def __init__(
        self, study: Study, layers: Layers, finder: FamilySearch | ProgrammeSearch
    ) -> None:
        self.study, self.layers, self.search = study, layers, finder.search
        self.broad_size = finder.broad_size if isinstance(finder, ProgrammeSearch) else np.inf
        self.neighbourhoods, self.gene_ids = (
            Neighbourhoods(study.nodes),
            study.nodes.genes["id"].to_numpy(),
        )
        self.names, self.layer_names = study.names, layer_names(study.nodes)
        self.ids = [getattr(study.nodes, layer)["id"].to_numpy() for layer in self.layer_names]
        self.symbols = study.nodes.genes["symbol"].to_numpy()
        self.types = study.nodes.exons["type"].to_numpy()
        self.values = [
            [LayerValues(*layer_values(dataset, layer)) for layer in self.layer_names]
            for dataset in study.datasets
        ]

    def rows(self, family: Family) -> dict[str, list[Row]]:
        """A family's rows of each table."""
        core, active = family.core, family.datasets
        blocks = blocks_of(self.layers, core, np.arange(len(self.study.datasets)))
        if active is None:
            active = active_datasets(self.layers, blocks, self.search)
        scores = [
            [values.sample_score(members) for values, members in zip(own, core, strict=True)]
            for own in self.values
        ]
        row = self._core(core, active, blocks) | self._marks(core, active, scores)
        return {
            "families": [row | {"round": family.round}],
            "members": list(self._members(blocks, active)),
            "clusters": list(self._clusters(blocks, active)) if family.datasets is None else [],
            "activity": list(self._activity(blocks, active, scores)),
        }

    def _lists(self, module: Module, datasets: NDArray) -> Row:
        names = ",".join(self.names[k] for k in sorted(datasets))
        row = {"genes": "", "exons": "", "datasets": names}
        for layer, ids, members in zip(self.layer_names, self.ids, module, strict=True):
            row[layer] = ",".join(ids[members.nodes])
        return row

    def _core(self, core: Module, active: NDArray, blocks: Blocks) -> Row:
        sizes = dict(zip(self.layer_names, map(len, core), strict=True))
        return self._lists(core, active) | {
            "n_genes": sizes.get("genes", 0),
            "n_exons": sizes.get("exons", 0),
            "n_datasets": len(active),
            "n_groups": len(np.unique(self.layers.groups[active])),
            "heaviness": blocks.heaviness[:, active].min(),
            "capped": max(map(len, core)) >= self.search.max_size,
        }

    def _marks(self, core: Module, active: NDArray, scores: list[list[NDArray]]) -> Row:
        shares = [
            values.leading_share(score)
            for k in active
            for values, score in zip(self.values[k], scores[k], strict=True)
        ]
        row: Row = {"broad": is_broad(shares) or len(core[0]) >= self.broad_size}
        row |= self.neighbourhoods.mark(np.concatenate(self.layers.hosts_of(core)))
        expressed = [self.study.datasets[k] for k in active if len(self.study.datasets[k].genes)]
        if "exons" in self.layer_names and expressed:
            hosts = check_hosts(expressed, core[-1])
            row["follows_host"], row["host_share"] = hosts.follows, hosts.explained
            row["host_correlation"] = hosts.correlation
        return row

    def _members(self, blocks: Blocks, active: NDArray) -> Iterator[Row]:
        hosts = self.layers.hosts_of(blocks.module)
        for layer, (members, weights) in enumerate(zip(blocks.module, blocks.weights, strict=True)):
            of_exons = self.layer_names[layer] == "exons"
            membership = np.abs(weights[active]).mean(axis=0).sum(axis=1) / (len(members) - 1)
            for place, (node, gene) in enumerate(zip(members.nodes, hosts[layer], strict=True)):
                yield {
                    "layer": self.layer_names[layer].removesuffix("s"),
                    "id": self.ids[layer][node],
                    "symbol": self.symbols[gene],
                    "host": self.gene_ids[gene] if of_exons else "",
                    "membership": float(membership[place]),
                    "sign": members.signs[place] * members.signs[0],
                    "type": self.types[node] if of_exons else "",
                }

    def _clusters(self, blocks: Blocks, active: NDArray) -> Iterator[Row]:
        ranked = joined(blocks.module, following(self.layers, blocks.module, self.search))
        order = active[np.argsort(-blocks.heaviness.min(axis=0)[active], kind="stable")]
        whole = blocks_of(self.layers, ranked, order)
        for module, datasets, heaviness in maximal_clusters(self.layers, whole, self.search):
            row = self._lists(module, datasets) | {"heaviness": heaviness}
            if self.layers.coupled:
                covered = coverage(self.layers.hosts, *(members.nodes for members in module))
                row["coverage_gene"], row["coverage_exon"] = covered
            yield row

    def _activity(
        self, blocks: Blocks, active: NDArray, scores: list[list[NDArray]]
    ) -> Iterator[Row]:
        columns = [f"{layer.removesuffix('s')}_heaviness" for layer in self.layer_names]
        for k, (name, heaviness) in enumerate(zip(self.names, blocks.heaviness.T, strict=True)):
            row = {"dataset": name, "active": k in active} | dict(
                zip(columns, heaviness, strict=True)
            )
            if self.layers.coupled:
                # As members.tsv orients them.
                turn = np.prod([members.signs[0] for members in blocks.module])
                row["layer_correlation"] = turn * correlation(*scores[k])
            yield row
