"""The tables that mining gives, and that every later stage starts from."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.runtime.files import read_result, write_result

# Everything that users read leads with the findings at or below this q-value.
SIGNIFICANT = 0.05

COLUMNS = {
    "families": [
        "family",
        "q_value",
        "follows_host",
        "score",
        "n_genes",
        "n_exons",
        "n_datasets",
        "heaviness",
        "genes",
        "exons",
        "datasets",
        "q_coupling",
        "q_recurrence",
        "n_groups",
        "direction",
        "host_correlation",
        "host_share",
        "broad",
        "capped",
        "coupling_score",
        "recurrence_score",
        "neighbours",
        "locus",
        "stability",
        "unstable",
        "follows",
        "within",
    ],
    "members": [
        "family",
        "layer",
        "id",
        "symbol",
        "host",
        "membership",
        "sign",
        "type",
        "stability",
        "rises",
        "inclusion_change",
        "length",
        "frame",
        "consequence",
    ],
    "clusters": [
        "family",
        "genes",
        "exons",
        "datasets",
        "heaviness",
        "coverage_gene",
        "coverage_exon",
    ],
    "activity": [
        "family",
        "dataset",
        "gene_heaviness",
        "exon_heaviness",
        "active",
        "layer_correlation",
    ],
    "null_scores": ["shuffle", "score", "within"],
    "scrambled_scores": ["shuffle", "score", "within"],
    "funnel": ["step", "candidates", "within"],
    "nulls": ["null", "shuffles", "within"],
}
_TEXT = [
    *("family", "genes", "exons", "datasets", "dataset", "step"),
    *("layer", "id", "symbol", "host", "type", "locus", "null", "follows", "within"),
    *("rises", "frame", "consequence"),
]


@dataclass(frozen=True)
class Results:
    """A data frame for each file of the same name under `results/`.

    `null_scores` has the `score` of every family of every shuffle, `scrambled_scores` the
    `recurrence_score` of those of every scramble, `nulls` how many of each were run, and `funnel`
    how many candidates each threshold removed. `within` names the dataset in whose halves the
    search was, and is empty for that across datasets.
    """

    families: pd.DataFrame
    members: pd.DataFrame
    clusters: pd.DataFrame
    activity: pd.DataFrame
    null_scores: pd.DataFrame
    scrambled_scores: pd.DataFrame
    funnel: pd.DataFrame
    nulls: pd.DataFrame

    def __post_init__(self) -> None:
        # With gaps, pandas would write 54 as 54.0.
        object.__setattr__(self, "members", self.members.astype({"length": "Int64"}))


def no_results() -> Results:
    return Results(**{name: _with_columns(None, name) for name in COLUMNS})


def write_results(results: Results, folder: str | Path) -> None:
    for field in fields(Results):
        write_result(getattr(results, field.name), Path(folder) / f"{field.name}.tsv")


def read_results(folder: str | Path) -> Results:
    """Tables of earlier releases get the columns that they lack, empty where nothing tells."""
    paths = {name: Path(folder) / f"{name}.tsv" for name in COLUMNS}
    families = read_result(paths.pop("families"), _TEXT)
    if "q_recurrence" not in families:
        del paths["scrambled_scores"], paths["nulls"]
        # Its one null was for coupling or, without exons, for recurrence.
        tested = "q_coupling" if families["n_exons"].any() else "q_recurrence"
        families[tested] = families["q_value"]
    tables = {name: read_result(path, _TEXT) for name, path in paths.items()}
    tables["families"] = families
    return Results(**{name: _with_columns(tables.get(name), name) for name in COLUMNS})


def _with_columns(table: pd.DataFrame | None, name: str) -> pd.DataFrame:
    table = pd.DataFrame() if table is None else table
    lacking = [column for column in COLUMNS[name] if column not in table]
    return table.assign(**{column: "" if column in _TEXT else np.nan for column in lacking})


def classify(families: pd.DataFrame) -> NDArray[np.str_]:
    """The class of each row of families.tsv, such as `significant_follows_host`."""
    q = families["q_value"].to_numpy(float)
    verdict = np.select(
        [np.isnan(q), q <= SIGNIFICANT], ["untested", "significant"], "not_significant"
    )
    return np.char.add(
        verdict, np.where(families["follows_host"].isin([True]), "_follows_host", "")
    )
