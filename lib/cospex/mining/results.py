"""The tables that mining gives, and that every later stage starts from."""

from dataclasses import dataclass, fields
from pathlib import Path

import pandas as pd

from cospex.files import read_result, write_result

# Everything that users read leads with the families at or below this q-value.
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
    ],
    "members": ["family", "layer", "id", "symbol", "host", "membership", "sign"],
    "clusters": [
        "family",
        "genes",
        "exons",
        "datasets",
        "heaviness",
        "coverage_gene",
        "coverage_exon",
    ],
    "activity": ["family", "dataset", "gene_heaviness", "exon_heaviness", "active"],
    "null_scores": ["shuffle", "score"],
    "funnel": ["step", "candidates"],
}
_TEXT = ["family", "genes", "exons", "datasets", "layer", "id", "symbol", "host", "dataset", "step"]


@dataclass(frozen=True)
class Results:
    """A data frame for each file of the same name under `results/`.

    `null_scores` has the score of every family of every shuffle, and `funnel` how many
    candidates each threshold removed.
    """

    families: pd.DataFrame
    members: pd.DataFrame
    clusters: pd.DataFrame
    activity: pd.DataFrame
    null_scores: pd.DataFrame
    funnel: pd.DataFrame


def write_results(results: Results, folder: str | Path) -> None:
    for field in fields(Results):
        write_result(getattr(results, field.name), Path(folder) / f"{field.name}.tsv")


def read_results(folder: str | Path) -> Results:
    return Results(**{name: read_result(Path(folder) / f"{name}.tsv", _TEXT) for name in COLUMNS})
