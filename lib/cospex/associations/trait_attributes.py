"""Traits from the attributes that recount3 has of its samples."""

from collections.abc import Mapping

import pandas as pd

from cospex.associations.tables import COLUMNS
from cospex.associations.trait_tests import LEAST_GROUP
from cospex.profiles.study import Study
from cospex.readers.recount3.layout import Recount3Study
from cospex.readers.recount3.runs import read_runs
from cospex.readers.trait_columns import as_levels, as_numbers, survival_names


def attribute_traits(study: Study, sources: Mapping[str, Recount3Study]) -> pd.DataFrame:
    """A row for every sample, in the study's order. `sources` are by dataset.

    An attribute counts in the datasets in which it varies. These are strangers' words, which the
    user cannot mend, so none is refused.
    """
    numbers: dict[str, dict[int, float]] = {}
    words: dict[str, dict[int, str]] = {}
    first = 0
    for dataset in study.datasets:
        rows = range(first, first := first + len(dataset.samples))
        if dataset.name not in sources:
            continue
        attributes = read_runs(sources[dataset.name]).attributes
        for name, column in attributes.reindex(dataset.samples).set_axis(rows).items():
            name += "_attribute" * (name in COLUMNS["sample_traits"])
            cells = column.dropna().to_dict()
            if (values := as_numbers(cells)) is not None:
                if values.nunique() > 1:
                    numbers.setdefault(name, {}).update(values)
            elif _has_groups(as_levels(cells)):
                words.setdefault(name, {}).update(cells)
    columns = {name: pd.Series(own, dtype=float) for name, own in numbers.items()}
    columns |= {name + "_text" * (name in numbers): as_levels(own) for name, own in words.items()}
    table = pd.DataFrame(dict(sorted(columns.items())), index=range(first))
    false_pairs = (name for name in survival_names(table.columns) if not _is_survival(table, name))
    return table.rename(
        columns={f"{name}_event": f"{name}_event_attribute" for name in false_pairs}
    )


def _has_groups(levels: pd.Series) -> bool:
    """Names of single samples vary too."""
    counts = levels.value_counts()
    return len(counts) > 1 and counts.max() >= LEAST_GROUP


def _is_survival(table: pd.DataFrame, name: str) -> bool:
    times, events = table[f"{name}_time"].dropna(), table[f"{name}_event"].dropna()
    return times.dtype.kind == "f" and times.min() >= 0 and set(events) <= {0, 1}
