"""One finding's rows of the result tables, in the user's own ids."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cospex.events.plain_words import rising_form
from cospex.kinds import Kind
from cospex.mining.model import Family, Layers, Module, Search, Stability, joined
from cospex.mining.paper.cores import following
from cospex.mining.paper.definition import (
    active_datasets,
    blocks_of,
    coverage,
    maximal_clusters,
)
from cospex.mining.tables.inclusion_changes import inclusion_changes
from cospex.mining.tables.marks import LayerValues, check_hosts, followed_measures, is_broad
from cospex.mining.tables.places import Neighbourhoods
from cospex.networks.build import layer_names
from cospex.networks.stack import Oriented
from cospex.profiles.checks.quality import measures_of
from cospex.profiles.study import Study
from cospex.stats.correlation import row_correlations

Row = dict[str, Any]
# The weights of a large set are taken for a few datasets at a time, up to this many.
_WEIGHTS_AT_ONCE = 10**7
_NO_EVENT = dict.fromkeys(("type", "rises", "frame", "consequence"), "")


class Describer:
    """Of the findings of one `kind` in a `whole` study."""

    def __init__(
        self, whole: Study, kind: Kind, layers: Layers, search: Search, min_stability: float
    ) -> None:
        self.study = study = whole.part(kind)
        self.layers, self.search, self.measures = layers, search, measures_of(whole)
        self.min_stability, self.of_families = min_stability, not kind.layer
        self.neighbourhoods = Neighbourhoods(study.nodes)
        self.gene_ids = study.nodes.genes["id"].to_numpy()
        self.names, self.layer_names = study.names, layer_names(study.nodes)
        self.ids = [getattr(study.nodes, layer)["id"].to_numpy() for layer in self.layer_names]
        self.symbols = study.nodes.genes["symbol"].to_numpy()
        self.values = [
            [
                LayerValues(getattr(dataset, layer), dataset.rows(layer), dataset.fitted_terms)
                for layer in self.layer_names
            ]
            for dataset in study.datasets
        ]

    def rows(self, family: Family) -> dict[str, list[Row]]:
        """A family's rows of each table."""
        core, stability = family.core, family.stability
        assert stability is not None
        heaviness, memberships, active = self._weighed(family)
        scored = range(len(self.names)) if self.layers.coupled else active
        scores = {
            k: [own.sample_score(m) for own, m in zip(self.values[k], core, strict=True)]
            for k in scored
        }
        row = self._core(core, active, heaviness) | self._marks(core, active, scores)
        row |= {"stability": stability.whole, "unstable": stability.whole < self.min_stability}
        events = self._events(core[-1], active, scores) if "exons" in self.layer_names else []
        return {
            "families": [row],
            "members": list(self._members(core, memberships, stability, events)),
            "clusters": list(self._clusters(core, heaviness, active)) if self.of_families else [],
            "activity": list(self._activity(core, heaviness, active, scores)),
        }

    def _weighed(self, family: Family) -> tuple[NDArray, list[NDArray], NDArray]:
        """The heaviness as layers x datasets, each member's mean weight where the set is active,
        and those datasets."""
        core, datasets = family.core, np.arange(len(self.names))
        heaviness, active = [], list[int]()
        totals = [np.zeros(len(members)) for members in core]
        at_once = max(_WEIGHTS_AT_ONCE // max(map(len, core)) ** 2, 1)
        for some in np.split(datasets, datasets[at_once::at_once]):
            blocks, chosen = blocks_of(self.layers, core, some), family.datasets
            if chosen is None:
                chosen = active_datasets(self.layers, blocks, self.search)
            heaviness.append(blocks.heaviness)
            active += some[kept := np.isin(some, chosen)].tolist()
            for total, weights in zip(totals, blocks.weights, strict=True):
                total += np.abs(weights[kept]).sum(axis=(0, 2)) / (len(total) - 1)
        return np.hstack(heaviness), [total / len(active) for total in totals], np.array(active)

    def _lists(self, module: Module, datasets: NDArray) -> Row:
        names = ",".join(self.names[k] for k in sorted(datasets))
        row = {"genes": "", "exons": "", "datasets": names}
        for layer, ids, members in zip(self.layer_names, self.ids, module, strict=True):
            row[layer] = ",".join(ids[members.nodes])
        return row

    def _core(self, core: Module, active: NDArray, heaviness: NDArray) -> Row:
        sizes = dict(zip(self.layer_names, map(len, core), strict=True))
        return self._lists(core, active) | {
            "n_genes": sizes.get("genes", 0),
            "n_exons": sizes.get("exons", 0),
            "n_datasets": len(active),
            "n_groups": len(np.unique(self.layers.groups[active])),
            "heaviness": heaviness[:, active].min(),
            "capped": max(map(len, core)) >= self.search.max_size,
        }

    def _marks(self, core: Module, active: NDArray, scores: Mapping[int, list[NDArray]]) -> Row:
        shares = [
            values.leading_share(score)
            for k in active
            for values, score in zip(self.values[k], scores[k], strict=True)
        ]
        layers, measures = [self.values[k] for k in active], [self.measures[k] for k in active]
        row: Row = {"broad": is_broad(shares)}
        row["follows"] = ",".join(followed_measures(layers, measures, core))
        row |= self.neighbourhoods.mark(np.concatenate(self.layers.hosts_of(core)))
        expressed = [self.study.datasets[k] for k in active if len(self.study.datasets[k].genes)]
        if "exons" in self.layer_names and expressed:
            hosts = check_hosts(expressed, core[-1])
            row["follows_host"], row["host_share"] = hosts.follows, hosts.explained
            row["host_correlation"] = hosts.correlation
        return row

    def _events(
        self, members: Oriented, active: NDArray, scores: Mapping[int, list[NDArray]]
    ) -> list[Row]:
        """The columns that only events have. Scores are turned to rise with the first member."""
        datasets, first = self.study.datasets, members.signs[0]
        changes = inclusion_changes(
            (datasets[k].values("exons", members.nodes), first * scores[k][-1]) for k in active
        )
        events = self.study.nodes.exons.iloc[members.nodes].to_dict("records")
        return [
            {name: event[name] for name in ("type", "frame", "consequence")}
            | {"length": event["length"] or None, "inclusion_change": change}
            | {"rises": rising_form(event, bool(sign == first))}
            for event, sign, change in zip(events, members.signs, changes, strict=True)
        ]

    def _members(
        self, core: Module, memberships: list[NDArray], stability: Stability, events: list[Row]
    ) -> Iterator[Row]:
        hosts = self.layers.hosts_of(core)
        for layer, (members, membership) in enumerate(zip(core, memberships, strict=True)):
            of_exons = self.layer_names[layer] == "exons"
            for place, (node, gene) in enumerate(zip(members.nodes, hosts[layer], strict=True)):
                yield {
                    "layer": self.layer_names[layer].removesuffix("s"),
                    "id": self.ids[layer][node],
                    "symbol": self.symbols[gene],
                    "host": self.gene_ids[gene] if of_exons else "",
                    "membership": float(membership[place]),
                    "sign": members.signs[place] * members.signs[0],
                    "stability": stability.members[layer][place],
                } | (events[place] if of_exons else _NO_EVENT)

    def _clusters(self, core: Module, heaviness: NDArray, active: NDArray) -> Iterator[Row]:
        ranked = joined(core, following(self.layers, core, self.search))
        order = active[np.argsort(-heaviness.min(axis=0)[active], kind="stable")]
        whole = blocks_of(self.layers, ranked, order)
        for module, datasets, least in maximal_clusters(self.layers, whole, self.search):
            row = self._lists(module, datasets) | {"heaviness": least}
            if self.layers.coupled:
                covered = coverage(self.layers.hosts, *(members.nodes for members in module))
                row["coverage_gene"], row["coverage_exon"] = covered
            yield row

    def _activity(
        self, core: Module, heaviness: NDArray, active: NDArray, scores: Mapping[int, list[NDArray]]
    ) -> Iterator[Row]:
        columns = [f"{layer.removesuffix('s')}_heaviness" for layer in self.layer_names]
        measured = dict(zip(columns, heaviness, strict=True))
        if self.layers.coupled:
            # Padded with missing samples, so that all datasets take one call.
            width = max(len(dataset.samples) for dataset in self.study.datasets)
            padded = np.full((2, len(self.names), width), np.nan)
            for k, own in scores.items():
                padded[:, k, : len(own[0])] = own
            # As members.tsv orients them.
            turn = np.prod([members.signs[0] for members in core])
            measured["layer_correlation"] = turn * row_correlations(*padded)
        chosen = set(active.tolist())
        for k, name in enumerate(self.names):
            yield {"dataset": name, "active": k in chosen} | {c: v[k] for c, v in measured.items()}
