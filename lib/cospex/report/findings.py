"""All that was found in a study, in memory: what the page, the exports and the figures take."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.numbered_cores import (
    Core,
    exon_labels,
    find_cores,
    gene_labels,
    heaviness_grid,
)
from cospex.associations.sample_scores import sample_scores, sample_table
from cospex.associations.tables import Associations, no_associations
from cospex.config import Config
from cospex.enrichment.tables import Enrichment
from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, KINDS, SPLICING, Kind, kinds_of
from cospex.mining.results import SIGNIFICANT, Results, no_results
from cospex.mining.tables.overlaps import programmes_of
from cospex.networks.build import StudyFactors, build_networks, layer_names, stacks_of
from cospex.networks.stack import Stack
from cospex.profiles.checks.quality import sample_quality
from cospex.profiles.study import Study
from cospex.replication.signatures import signature_table
from cospex.report.descriptions import (
    REPLICATION,
    TRUST,
    Description,
    Row,
    Verdict,
    description,
    scored_description,
)
from cospex.report.trait_rows import TraitRows
from cospex.runtime.files import split_list

Made = TypeVar("Made")

_LISTED_REGULATORS = 10
_LISTED_TRAITS = 5
_EDGES_A_MEMBER = 5
_LIGHTEST = 1e-4


@dataclass(frozen=True, eq=False)
class Finding:
    """A family or a programme, with its rows of the tables, best first.

    `core` has the whole study's node numbers, and `heaviness` is by layer and dataset. `traits`
    has the best pooled tests, and `claims` the significant ones, pooled or not. `regulators` are
    the significant ones and the first few. In `links` and `overlaps`, `other` is the other finding.
    """

    kind: Kind
    rank: int
    row: Row
    core: Core
    heaviness: dict[str, NDArray[np.float64]]
    terms: list[Row]
    regulators: list[Row]
    links: list[Row]
    traits: list[Row]
    claims: list[Row]
    overlaps: list[Row]
    about: Description

    @property
    def name(self) -> str:
        return self.core.family

    @property
    def follows(self) -> list[str]:
        """The technical measures that explain it."""
        return split_list(self.row["follows"])

    @property
    def lighter_layer(self) -> NDArray[np.float64]:
        return np.min(list(self.heaviness.values()), axis=0)


@dataclass(frozen=True, eq=False)
class Findings:
    """`study` is the whole one. `networks` and `quality` are computed if they are not given.
    Findings that are only `scored` in it have the q-values of their replication."""

    study: Study
    config: Config
    results: Mapping[Kind, Results]
    enrichment: Mapping[Kind, Enrichment] = field(default_factory=dict)
    associations: Associations = field(default_factory=no_associations)
    networks: StudyFactors | None = None
    diagnostics: pd.DataFrame | None = None
    quality: pd.DataFrame | None = None
    scored: bool = False
    _made: dict[tuple, Any] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[type, tuple]:
        """Without what is remembered, which holds compiled code's lists."""
        return Findings, tuple(getattr(self, own.name) for own in fields(self) if own.init)

    @cached_property
    def kinds(self) -> list[Kind]:
        """Those that were sought, in the order in which they are shown."""
        sought = self.results.keys() & kinds_of(layer_names(self.study.nodes))
        return [kind for kind in (SPLICING, EXPRESSION, FAMILIES) if kind in sought]

    @cached_property
    def labels(self) -> dict[str, NDArray[np.object_]]:
        """Of the nodes, by layer."""
        nodes = self.study.nodes
        return {"genes": gene_labels(nodes), "exons": np.array(exon_labels(nodes), object)}

    @property
    def names_samples(self) -> bool:
        return self.config["report"].get("samples") is True

    @property
    def draws_samples(self) -> bool:
        return self.config["report"].get("samples") is not False

    @property
    def trust(self) -> dict[str, Verdict]:
        return REPLICATION if self.scored else TRUST

    @cached_property
    def lone(self) -> bool:
        """Whether its only searches were within cohorts, which then sets no finding apart."""
        within = [name for own in self.results.values() for name in own.funnel["within"]]
        return bool(within) and all(within)

    def signatures(self, aliases: Sequence[Sequence[str]]) -> pd.DataFrame:
        titles = {name: finding.about.title for name, finding in self.by_name.items()}
        results = {kind: self.results[kind] for kind in KINDS.values() if kind in self.kinds}
        return signature_table(self.study, results, self.config, titles, aliases)

    def layers(self, kind: Kind) -> tuple[str, ...]:
        return (kind.layer,) if kind.layer else layer_names(self.study.nodes)

    @cached_property
    def by_name(self) -> dict[str, Finding]:
        """The most trusted first, and within that each kind's best, turn by turn."""
        every = [finding for kind in self.kinds for finding in self._assemble(kind)]
        mixed = in_turns(every, lambda finding: (finding.about.trust, finding.kind))
        mixed.sort(key=lambda finding: list(TRUST).index(finding.about.trust))
        return {finding.name: finding for finding in mixed}

    @cached_property
    def distinct(self) -> list[Finding]:
        """Each module once. Without events, a family is the heaviest part of a programme."""
        every = list(self.by_name.values())
        if self.scored or self.layers(FAMILIES) != ("genes",):
            return every
        found = {kind: self.results.get(kind) or no_results() for kind in KINDS.values()}
        # A programme that was not tested is listed, and so holds its families too.
        untested = found[EXPRESSION].families.fillna({"q_value": 0})
        found[EXPRESSION] = replace(found[EXPRESSION], families=untested)
        parts = set(programmes_of(found)["family"])
        return [finding for finding in every if finding.name not in parts]

    def inactive(self, finding: Finding) -> list[int]:
        """The datasets that could show its members to go together, and do not."""
        measured = np.flatnonzero(np.isfinite(finding.lighter_layer))
        return np.setdiff1d(measured, finding.core.datasets).tolist()

    def named(self, name: str) -> Finding:
        if not isinstance(name, str) or name not in self.by_name:
            raise InputError(f"No finding is called `{name}`. Names are such as F1, S1 and G1.")
        return self.by_name[name]

    def of_kind(self, kind: Kind) -> list[Finding]:
        return [finding for finding in self.by_name.values() if finding.kind == kind]

    def leading(self, kind: Kind) -> list[Finding]:
        """The significant ones or, if there is none, all."""
        found = self.of_kind(kind)
        return [finding for finding in found if finding.about.significant] or found

    def drawn(self, kind: Kind) -> list[Finding]:
        """Those whose members the page and the exports draw."""
        return self.of_kind(kind)[: self.config["report"]["drawn_families"]]

    def ranked(self, kind: Kind) -> list[Finding]:
        """In the order of families.tsv."""
        return sorted(self.of_kind(kind), key=lambda finding: finding.rank)

    def remembered(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """`make(self, *arguments)`, which is called once."""
        if (key := (make, *arguments)) not in self._made:
            self._made[key] = make(self, *arguments)
        return self._made[key]

    def sample_scores(self, kind: Kind, layer: str) -> pd.DataFrame:
        """A row for each sample, and a column for each finding."""
        return self.remembered(_scores, kind, layer)[0]

    def scores_in(self, finding: Finding, layer: str, dataset: int) -> NDArray[np.float64]:
        scores = self.remembered(_scores, finding.kind, layer)[1]
        return scores[self.samples_of(dataset), finding.rank]

    def samples_of(self, dataset: int) -> slice:
        """Its rows in `sample_scores`."""
        return slice(*self._sample_starts[dataset : dataset + 2])

    def standard(self, dataset: int, layer: str, nodes: NDArray) -> NDArray[np.float64]:
        """The nodes' values with mean 0 and SD 1, or NaN. No other row of the dataset is read."""
        return self.study.datasets[dataset].values(layer, nodes, standard=True)

    def tie_breaks(self, dataset: int) -> NDArray[np.float64]:
        """A number for each sample, from its values: its place in a table could identify it."""
        return self.remembered(_tie_breaks, dataset)

    def edges(
        self, finding: Finding, layer: str, nodes: NDArray
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Pairs of places in `nodes`, and their mean weights over its active datasets, heaviest
        first. A family's reach `min_heaviness`. A programme need not, and has a few a member."""
        stacks, genes = self.remembered(Findings._stacks, finding.kind)
        own = genes[nodes] if layer == "genes" else nodes
        sizes = np.abs(stacks[layer].weights(own, finding.core.datasets)).mean(axis=0, dtype=float)
        least = _LIGHTEST if finding.kind.layer else self.config["mining"]["min_heaviness"]
        pairs = np.argwhere(np.triu(sizes.round(4) >= max(least, _LIGHTEST), 1))
        pairs = pairs[np.argsort(-sizes[tuple(pairs.T)], kind="stable")]
        pairs = pairs[: _EDGES_A_MEMBER * len(nodes) if finding.kind.layer else None]
        return pairs, sizes[tuple(pairs.T)].round(4)

    def genes(self, finding: Finding) -> NDArray:
        """Its genes or, if it has none, its events' hosts, best first."""
        layers = finding.core.layers
        if "genes" in layers:
            return layers["genes"].nodes
        return pd.unique(self.hosts[layers["exons"].nodes])

    def member_event(self, finding: Finding, place: int) -> tuple[Row, bool]:
        """Its row of the study's events, and whether its level rises with the score."""
        members = finding.core.layers["exons"]
        row = {name: column[members.nodes[place]] for name, column in self._event_columns.items()}
        return row, bool(members.signs[place] > 0)

    @cached_property
    def _event_columns(self) -> dict[str, list]:
        return {str(name): column.tolist() for name, column in self.study.nodes.exons.items()}

    @cached_property
    def inclusion_changes(self) -> dict[Hashable, NDArray[np.float64]]:
        """Those of members.tsv, by finding."""
        events = (own.members[own.members["layer"] == "exon"] for own in self.results.values())
        groups = (group for own in events for group in own.groupby("family")["inclusion_change"])
        return {name: changes.to_numpy(float) for name, changes in groups}

    @cached_property
    def hosts(self) -> NDArray[np.int32]:
        return self.study.nodes.hosts

    @cached_property
    def types(self) -> NDArray[np.object_]:
        return self.study.nodes.exons["type"].to_numpy(object)

    @cached_property
    def event_types(self) -> Counter[str]:
        return Counter(self.types)

    @cached_property
    def _sample_starts(self) -> NDArray[np.int64]:
        return np.cumsum([0, *(len(dataset.samples) for dataset in self.study.datasets)])

    @cached_property
    def sample_quality(self) -> pd.DataFrame:
        """sample_quality.tsv, which has the rows of `sample_scores`."""
        return sample_quality(self.study) if self.quality is None else self.quality

    @cached_property
    def tests(self) -> TraitRows:
        return TraitRows(self.associations.traits, self.study.names)

    @cached_property
    def sample_traits(self) -> dict[str, NDArray]:
        """Each trait's values, for the rows of `sample_scores`."""
        columns = {name: column.to_numpy() for name, column in self._sample_table.items()}
        # In release 0.2.0, a column of this name is a trait.
        if not (self.associations.traits["trait"] == "subject").any():
            columns.pop("subject", None)
        return columns

    @cached_property
    def subjects(self) -> NDArray[np.intp]:
        """A number for each sample's. A sample without one is its own."""
        names = self._sample_table.reindex(columns=["subject"])["subject"]
        numbers = pd.factorize(names.where(names != ""))[0]
        return np.where(numbers < 0, len(numbers) + np.arange(len(numbers)), numbers)

    @cached_property
    def _sample_table(self) -> pd.DataFrame:
        table = self.associations.sample_traits
        samples = pd.MultiIndex.from_frame(sample_table(self.study))
        return table.set_index(["dataset", "sample"]).reindex(samples)

    @cached_property
    def gene_numbers(self) -> dict[str, int]:
        """In the whole study, by id and by symbol."""
        genes = self.study.nodes.genes
        return {name: k for x in ("symbol", "id") for k, name in enumerate(genes[x].tolist())}

    def _stacks(self, kind: Kind) -> tuple[dict[str, Stack], NDArray]:
        """By layer, and each gene's number in them."""
        nodes = self.study.nodes
        stacks = zip(self.layers(kind), stacks_of(self._factors, nodes, kind), strict=True)
        return dict(stacks), nodes.genes_of(kind)

    @cached_property
    def _factors(self) -> StudyFactors:
        return self.networks or build_networks(self.study, self.config["network"], starts=False)

    @cached_property
    def _associated(self) -> tuple[dict[str, list[Row]], ...]:
        """Regulators, links, pooled traits, claims and overlaps, by finding."""
        found, tests = self.associations, self.tests
        regulators = found.regulators
        regulators = regulators[
            (regulators["rank"] <= _LISTED_REGULATORS) | (regulators["q_value"] <= SIGNIFICANT)
        ]
        return (
            by_finding(regulators.sort_values("rank", kind="stable").to_dict("records")),
            _both_ways(_best_first(found.links), "splicing", "expression"),
            by_finding(tests.rows(tests.best_pooled(_LISTED_TRAITS))),
            by_finding(tests.rows(tests.significant)),
            _both_ways(found.family_programmes.to_dict("records"), "family", "programme"),
        )

    def _assemble(self, kind: Kind) -> Iterable[Finding]:
        study, results, layers = self.study, self.results[kind], self.layers(kind)
        grids = {layer: heaviness_grid(results, study.names, layer) for layer in layers}
        tables = self.enrichment[kind].enriched if kind in self.enrichment else {}
        terms = by_finding(
            row | {"reference": reference}
            for reference, table in tables.items()
            for row in _best_first(table)
        )
        flagged = np.zeros(len(study.names), bool)
        if self.diagnostics is not None:
            flagged = np.isin(study.names, self.diagnostics.query("flagged")["dataset"])
        genes, hosts, groups = self.labels["genes"], self.hosts, study.groups
        rows = results.families.to_dict("records")
        for rank, (row, core) in enumerate(zip(rows, find_cores(study, results), strict=True)):
            regulators, *others = (table[core.family] for table in self._associated)
            links, traits, claims, overlaps = others
            best = core.layers[layers[0]].nodes
            unflagged = core.datasets[~flagged[core.datasets]]
            doubted = len(unflagged) < len(core.datasets) and len(set(groups[unflagged])) < 2
            leaders = genes[hosts[best] if layers[0] == "exons" else best].tolist()
            own = terms[core.family]
            types = self.types[best].tolist() if layers[0] == "exons" else []
            if self.scored:
                about = scored_description(row, leaders, types)
            else:
                first = regulators[:_LISTED_REGULATORS]
                marks = {"flagged": doubted, "within": not self.lone and row["within"]}
                about = description(row | marks, leaders, types, own, first)
            heaviness = {layer: grid[rank] for layer, grid in grids.items()}
            yield Finding(
                *(kind, rank, row, core, heaviness, own),
                *(regulators, links, traits, claims, overlaps, about),
            )


def in_turns(found: Iterable[Finding], group: Callable[[Finding], Hashable]) -> list[Finding]:
    """Each group's first, then each group's second, and so on."""
    taken: Counter[Hashable] = Counter()
    turns = {}
    for finding in found:
        turns[finding] = taken[group(finding)]
        taken[group(finding)] += 1
    return sorted(turns, key=turns.__getitem__)


def _scores(findings: Findings, kind: Kind, layer: str) -> tuple[pd.DataFrame, NDArray]:
    table = sample_scores(findings.study, [found.core for found in findings.ranked(kind)], layer)
    return table, table.iloc[:, 2:].to_numpy(float)


def _tie_breaks(findings: Findings, dataset: int) -> NDArray[np.float64]:
    rows = (findings.study.datasets[dataset].rows(layer) for layer in ("genes", "exons"))
    return np.sum([np.nansum(own[:], axis=0) for own in rows], axis=0)


def _best_first(table: pd.DataFrame) -> list[Row]:
    if table.empty:
        return []
    return table.sort_values(["q_value", "p_value"], kind="stable").to_dict("records")


def _both_ways(rows: list[Row], first: str, second: str) -> dict[str, list[Row]]:
    pairs = (first, second), (second, first)
    return by_finding(r | {"family": r[a], "other": r[b]} for r in rows for a, b in pairs)


def by_finding(rows: Iterable[Row]) -> dict[str, list[Row]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["family"]].append(row)
    return grouped
