"""Everything that a run found."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from cospex.associations.tables import Associations
from cospex.enrichment.tables import COLUMNS, TERM_COLUMNS
from cospex.errors import InputError
from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind
from cospex.mining.results import no_results
from cospex.mining.tables.joining import stacked
from cospex.networks.build import layer_names
from cospex.notebook import display
from cospex.notebook.loaded import LoadedStudy
from cospex.paths import DEFAULT_PATHS, file_key
from cospex.report.findings import Findings

if TYPE_CHECKING:
    from cospex.notebook.plots import Plots


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """`families`, `splicing` and `expression` have a row for each finding of that kind. The other
    tables hold all kinds, whose names (F1, S1, G1) are in the column `family`."""

    loaded: LoadedStudy
    findings: Findings

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each finding, the most trusted first, with its title and warnings."""
        return display.summary_table(self.findings)

    @property
    def families(self) -> pd.DataFrame:
        return self._listed(FAMILIES)

    @property
    def splicing(self) -> pd.DataFrame:
        return self._listed(SPLICING)

    @property
    def expression(self) -> pd.DataFrame:
        return self._listed(EXPRESSION)

    @cached_property
    def members(self) -> pd.DataFrame:
        return stacked([found.members for found in self.findings.results.values()])

    @cached_property
    def activity(self) -> pd.DataFrame:
        return stacked([found.activity for found in self.findings.results.values()])

    @cached_property
    def enrichment(self) -> pd.DataFrame:
        """The enriched terms of every `reference`."""
        tables = [
            table.assign(reference=name)
            for found in self.findings.enrichment.values()
            for name, table in found.enriched.items()
            if name != "interactions"
        ]
        return stacked(tables or [pd.DataFrame(columns=[*TERM_COLUMNS, "reference"])])

    @property
    def regulators(self) -> pd.DataFrame:
        return self.associations.regulators

    @property
    def links(self) -> pd.DataFrame:
        return self.associations.links

    @property
    def traits(self) -> pd.DataFrame:
        return self.associations.traits

    @cached_property
    def sample_scores(self) -> "ByLayer":
        """For `genes` or `exons`, a row for each sample, and a column for each such finding."""
        findings = self.findings
        return ByLayer(
            (layer, side_by_side([findings.sample_scores(kind, layer) for kind in kinds]))
            for layer in layer_names(findings.study.nodes)
            if (kinds := [kind for kind in findings.kinds if kind.layer in ("", layer)])
        )

    @cached_property
    def signatures(self) -> pd.DataFrame:
        """exports/signatures.tsv, with which `score` needs nothing else of the run."""
        return self.findings.signatures(self.loaded.aliases)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by its path under `results/`, such as `splicing/enrichment/summary`."""
        paths, findings = DEFAULT_PATHS, self.findings
        tables = {paths.table(f"profiles/{n}"): table for n, table in self.loaded.profiles.items()}
        for kind, results in findings.results.items():
            tables |= {paths.table(name, kind): table for name, table in vars(results).items()}
        for kind, tested in findings.enrichment.items():
            for key in (*COLUMNS, *map(file_key, [*tested.enriched, *tested.skipped["reference"]])):
                tables[paths.table(f"enrichment/{key}", kind)] = tested.table(key)
        tables |= {path: getattr(self.associations, n) for n, path in paths.associations.items()}
        tables[paths.table("sample_quality")] = findings.sample_quality
        if findings.diagnostics is not None:
            tables[paths.table("diagnostics")] = findings.diagnostics
        prefix = f"{paths.folder}/"
        return {path.removeprefix(prefix).removesuffix(".tsv"): t for path, t in tables.items()}

    @property
    def plot(self) -> "Plots":
        """The report's charts, as matplotlib figures."""
        from cospex.notebook.plots import Plots

        return Plots(self.findings)

    @property
    def associations(self) -> Associations:
        return self.findings.associations

    def _listed(self, kind: Kind) -> pd.DataFrame:
        return (self.findings.results.get(kind) or no_results()).families

    def __repr__(self) -> str:
        return display.as_text(self.findings, self.summary)

    def _repr_html_(self) -> str:
        return display.as_html(self.findings, self.summary)


class ByLayer(dict[str, pd.DataFrame]):
    def __call__(self, layer: str) -> pd.DataFrame:
        if not (isinstance(layer, str) and layer in self):
            raise InputError(f"This study has no layer `{layer}`. Use {' or '.join(self)}.")
        return self[layer]


def side_by_side(scores: list[pd.DataFrame]) -> pd.DataFrame:
    """Several kinds' scores of the same samples."""
    indexed = [table.set_index(["dataset", "sample"]) for table in scores]
    return pd.concat(indexed, axis=1).copy().reset_index()
