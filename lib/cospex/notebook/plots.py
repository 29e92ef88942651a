"""The report's charts, as matplotlib figures."""

from dataclasses import dataclass
from functools import partial
from io import BytesIO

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
        return _shown(figures.activity_figure(self._findings, self._kind(kind), limit))

    def traits(self, limit: int = 40) -> Figure:
        """Findings by traits."""
        return _shown(figures.traits_figure(self._findings, limit))

    def regulators(self, limit: int = 20) -> Figure:
        """Splicing programmes with their candidate regulators and linked expression programmes."""
        return _shown(figures.regulators_figure(self._findings, limit))

    def quality(self, limit: int = 40) -> Figure:
        """Findings by the samples' technical measures."""
        return _shown(figures.quality_figure(self._findings, limit))

    def measure(self, name: str, measure: str) -> Figure:
        """A finding's score against a technical measure, such as "length_bias"."""
        return _shown(figures.measure_figure(self._findings, name, measure))

    def scores(self, kind: str | None = None) -> Figure:
        """The findings' scores against the shuffles'."""
        return _shown(figures.scores_figure(self._findings, self._kind(kind)))

    def enriched(self, kind: str | None = None) -> Figure:
        """The share of findings that have a term, against that of random sets."""
        return _shown(figures.enriched_figure(self._findings, self._kind(kind)))

    def folds(self, kind: str | None = None) -> Figure:
        """That share and its fold, against minimum recurrence and heaviness."""
        return _shown(figures.folds_figure(self._findings, self._kind(kind)))

    def heat_map(self, name: str) -> Figure:
        """A finding's members by samples, under its traits and candidate regulators."""
        return _shown(figures.heat_map_figure(self._findings, name))

    def regulator(self, name: str, gene: str | None = None) -> Figure:
        """A finding's score against a gene's expression: by default, its best candidate's."""
        return _shown(figures.regulator_figure(self._findings, name, gene))

    def event_types(self, name: str) -> Figure:
        """The types of a finding's events, against the study's."""
        return _shown(figures.event_types_figure(self._findings, name))

    def network(self, name: str) -> Figure:
        """A finding's best members, and their edges."""
        return _shown(figures.network_figure(self._findings, name))

    def heaviness(self, name: str) -> Figure:
        """How strongly a finding's members go together in each dataset."""
        return _shown(figures.heaviness_figure(self._findings, name))

    def _kind(self, name: str | None) -> Kind:
        sought = self._findings.kinds
        if name is not None and KINDS.get(name) not in sought:
            names = ", ".join(kind.name for kind in sought)
            raise InputError(f"This run has no kind `{name}`. Use one of: {names}.")
        return sought[0] if name is None else KINDS[name]


def _shown(figure: Figure) -> Figure:
    """A notebook shows no figure that pyplot did not make, unless it offers its picture."""
    vars(figure)["_repr_png_"] = partial(_png, figure)
    return figure


def _png(figure: Figure) -> bytes:
    picture = BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
