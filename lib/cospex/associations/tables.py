"""The tables of what the sample scores go with: regulators, linked programmes and traits."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

import pandas as pd

from cospex.mining.results import SIGNIFICANT
from cospex.paths import ResultPaths
from cospex.runtime.files import read_result

# What may support a regulator, besides its expression.
LINES = ("motif", "targets")
_EVIDENCE = ["correlation", "n_datasets", "p_value", "q_value"]
COLUMNS = {
    "regulators": [
        *("family", "rank", "gene", "symbol", *_EVIDENCE),
        *("motif_q_value", "targets_q_value", "support", "evidence", "expression_p_value"),
        *("motif_p_value", "motif_region", "motif_agreement"),
        *("targets_p_value", "targets_agreement"),
    ],
    "links": ["splicing", "expression", *_EVIDENCE],
    "traits": [
        *("family", "layer", "trait", "dataset", "effect", "p_value", "q_value"),
        *("level", "test", "n_samples", "standard_error", "i_squared"),
        *("effect_per_sd", "ci_low", "ci_high", "n_subjects", "n_events", "penalised"),
        "mean_change",
    ],
    "sample_traits": ["dataset", "sample", "subject"],
    "family_programmes": ["family", "programme", "n_shared", "share"],
}
_TEXT = [
    *("family", "gene", "symbol", "splicing", "expression", "programme"),
    *("layer", "trait", "dataset", "level", "test", "support", "motif_region"),
]


@dataclass(frozen=True)
class Associations:
    """A data frame for each of `ResultPaths.associations`.

    A row of `traits` with an empty `dataset` is pooled, and its `test` is `numeric`, `categorical`
    or `survival`. `n_events` is empty but for survival, and `mean_change` but for two groups.

    `sample_traits` has, after its `COLUMNS`, one of numbers or of text for each trait. A survival
    trait NAME has two, `NAME_time` and `NAME_event`. A sample that is its subject's only one may
    have its own name as `subject`.
    """

    regulators: pd.DataFrame
    links: pd.DataFrame
    traits: pd.DataFrame
    sample_traits: pd.DataFrame
    family_programmes: pd.DataFrame = field(default_factory=lambda: no_rows("family_programmes"))


def no_rows(name: str) -> pd.DataFrame:
    """One of the tables, empty."""
    table = pd.DataFrame(columns=COLUMNS[name], dtype=float)
    return table.astype(
        dict.fromkeys(table.columns.intersection([*_TEXT, "sample", "subject"]), str)
    )


def no_associations() -> Associations:
    return Associations(**{name: no_rows(name) for name in COLUMNS})


def read_associations(paths: ResultPaths, folder: str | Path = ".") -> Associations:
    """From a study folder. A table that its run has not written is empty."""
    tables = {}
    for name, file in paths.associations.items():
        path = Path(folder) / file
        text = COLUMNS[name] if name == "sample_traits" else _TEXT
        table = read_result(path, text) if path.is_file() else no_rows(name)
        tables[name] = _with_all_columns(name, table) if len(table) else no_rows(name)
    return Associations(**tables)


def _with_all_columns(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """Earlier releases wrote no subjects, no intervals and no lines of evidence."""
    if name == "sample_traits" and "subject" not in table:
        table = table.assign(subject=table["sample"])
    if name == "regulators" and "support" not in table:
        columns = {"expression": "q_value"} | {line: f"{line}_q_value" for line in LINES}
        passes = (table[list(columns.values())] <= SIGNIFICANT).to_numpy()
        table = table.assign(
            support=[",".join(compress(columns, own)) for own in passes],
            expression_p_value=table["p_value"],
            motif_region="",
            **{f"{line}_p_value": table[f"{line}_q_value"] for line in LINES},
        )
    return table.reindex(columns=list(dict.fromkeys([*COLUMNS[name], *table.columns])))
