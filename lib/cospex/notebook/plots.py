"""The report's charts, as matplotlib figures."""

from dataclasses import dataclass

from matplotlib.figure import Figure

from cospex.errors import InputError
from cospex.kinds import KINDS, Kind
from cospex.report import figures
from cospex.report.findings import Findings


@dataclass(frozen=True, repr=False)
class Plots:
    """A `name` is a finding's, such as "S1". A `kind` is "splicing", "expression" or "families",
    and by default the first of those that the study has."""

    _findings: Findings

    def activity(self, kind: str | None = None, limit: int = 40) -> Figure:
        """The best findings by datasets."""
        return figures.activity_figure(self._findings, self._kind(kind), limit)

    def traits(self, limit: int = 40) -> Figure:
        """Findings by traits."""
        return figures.traits_figure(self._findings, limit)

    def sample_scores(self, limit: int = 40) -> Figure:
        """Findings by samples, under the traits."""
        return figures.sample_scores_figure(self._findings, limit)

    def trait(
        self,
        name: str,
        trait: str,
        dataset: str | None = None,
        *,
        level: str | None = None,
        layer: str | None = None,
    ) -> Figure:
        """Kaplan-Meier curves, or a finding's score by level or against a number. `layer` is
        "genes" or "exons". It and `level` are by default those of the best test."""
        return figures.trait_figure(self._findings, name, trait, dataset, level, layer)

    def forest(
        self, name: str, trait: str, *, level: str | None = None, layer: str | None = None
    ) -> Figure:
        """A finding's effect on a trait in each dataset, and pooled."""
        return figures.forest_figure(self._findings, name, trait, level, layer)

    def regulators(self, limit: int = 20) -> Figure:
        """Splicing programmes with their candidate regulators and linked expression programmes."""
        return figures.regulators_figure(self._findings, limit)

    def quality(self, limit: int = 40) -> Figure:
        """Findings by the samples' technical measures."""
        return figures.quality_figure(self._findings, limit)

    def measure(self, name: str, measure: str) -> Figure:
        """A finding's score against a technical measure, such as "length_bias"."""
        return figures.measure_figure(self._findings, name, measure)

    def scores(self, kind: str | None = None) -> Figure:
        """The findings' scores against the shuffles'."""
        return figures.scores_figure(self._findings, self._kind(kind))

    def enriched(self, kind: str | None = None) -> Figure:
        """The share of findings that have a term, against that of random sets."""
        return figures.enriched_figure(self._findings, self._kind(kind))

    def folds(self, kind: str | None = None) -> Figure:
        """That share and its fold, against minimum recurrence and heaviness."""
        return figures.folds_figure(self._findings, self._kind(kind))

    def heat_map(self, name: str) -> Figure:
        """A finding's members by samples, under its traits and candidate regulators."""
        return figures.heat_map_figure(self._findings, name)

    def regulator(self, name: str, gene: str | None = None) -> Figure:
        """A finding's score against a gene's expression: by default, its best candidate's."""
        return figures.regulator_figure(self._findings, name, gene)

    def rna_map(self, name: str, word: str | None = None) -> Figure:
        """The density of one of a finding's first three words along its splice sites."""
        return figures.rna_map_figure(self._findings, name, word)

    def event_types(self, name: str) -> Figure:
        """The types of a finding's events, against the study's."""
        return figures.event_types_figure(self._findings, name)

    def isoforms(self, name: str, event: str | None = None) -> Figure:
        """The transcripts with either form of a finding's event, given by its id or its gene: by
        default, the first."""
        return figures.isoforms_figure(self._findings, name, event)

    def levels(self, name: str, event: str | None = None) -> Figure:
        """That event's inclusion against the finding's score."""
        return figures.levels_figure(self._findings, name, event)

    def network(self, name: str) -> Figure:
        """A finding's best members, and their edges."""
        return figures.network_figure(self._findings, name)

    def heaviness(self, name: str) -> Figure:
        """How strongly a finding's members go together in each dataset."""
        return figures.heaviness_figure(self._findings, name)

    def _kind(self, name: str | None) -> Kind:
        sought = self._findings.kinds
        if name is not None and not (isinstance(name, str) and KINDS.get(name) in sought):
            names = ", ".join(kind.name for kind in sought)
            raise InputError(f"This run has no kind `{name}`. Use one of: {names}.")
        return sought[0] if name is None else KINDS[name]
