"""Technical measures of each sample. They are relative to its dataset's other samples."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.profiles.study import Dataset, Study
from cospex.stats.rows import signed_mean, standardised

MEASURES = ("length_bias", "intron_retention", "distal_last_exons", "missing_values")
# The mean of fewer nodes would be one programme's score, and no measure of the sample.
_LEAST_NODES = 20


def sample_quality(study: Study) -> pd.DataFrame:
    """sample_quality.tsv of a whole study. A measure that a dataset cannot give is empty."""
    tables = [
        pd.DataFrame({"dataset": dataset.name, "sample": dataset.samples, **own})
        for dataset, own in zip(study.datasets, measures_of(study), strict=True)
    ]
    table = pd.concat(tables, ignore_index=True)
    given = sorted(table.columns.difference(["dataset", "sample", *MEASURES]))
    table = table.reindex(columns=["dataset", "sample", *MEASURES, *given])
    return table.round(dict.fromkeys(MEASURES, 4))


def measures_of(study: Study) -> list[dict[str, NDArray[np.float64]]]:
    """For each dataset, those that it has, with the sheet's own."""
    lengths, events = study.nodes.genes["length"].to_numpy(float), study.nodes.exons
    # Only coordinates say which of two last exons is the distal one, whose level is then given.
    distal = (events["type"] == "AL") & events["id"].str.contains(r":AL:[^:]*:\d+:\d+$")
    marked = {
        "intron_retention": (events["type"] == "RI").to_numpy(),
        "distal_last_exons": distal.to_numpy(),
    }
    return [_measures(own, lengths, marked) | dict(own.quality) for own in study.datasets]


def _measures(
    dataset: Dataset, lengths: NDArray, marked: dict[str, NDArray[np.bool_]]
) -> dict[str, NDArray[np.float64]]:
    expression, inclusion = (dataset.stored(name)[:] for name in ("expression", "inclusion"))
    found, lengths = {}, lengths[dataset.genes]
    if (known := lengths > 0).sum() >= _LEAST_NODES:
        found["length_bias"] = _slopes(standardised(expression[known]), np.log10(lengths[known]))
    for name, events in marked.items():
        if (chosen := events[dataset.exons]).sum() >= _LEAST_NODES:
            found[name] = signed_mean(standardised(inclusion[chosen]))
    unseen = np.vstack([np.isnan(expression) | (expression == 0), np.isnan(inclusion)])
    return found | {"missing_values": unseen.sum(axis=0) / (len(unseen) or np.nan)}


def _slopes(rows: NDArray, positions: NDArray) -> NDArray[np.float64]:
    """Of each sample's measured rows against their positions."""
    x = np.where(np.isfinite(rows), positions[:, None], np.nan)
    x -= signed_mean(x)
    variance = signed_mean(x * x)
    return signed_mean(x * rows) / np.where(variance > 1e-12, variance, np.nan)
