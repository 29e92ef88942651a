"""Whose samples a dataset holds: as the sheet states, as barcodes say, or as the values show."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet

from cospex.profiles.presence import MIN_SAMPLES
from cospex.readers.sample_spellings import barcode_patient
from cospex.readers.table import first_few
from cospex.stats.rows import row_means, standardised

log = logging.getLogger(__name__)

_PANEL, _LEAST_ROWS = 1000, 30
# Of the median squared distance between two samples. Their deviations then correlate by about 0.9.
_COPY_DISTANCE = 0.1
# Copies are so much nearer to each other than to any other sample. Normal tissues among tumours,
# or the neighbours of a time course, are near too, but not alone in that.
_CLEARANCE = 4


def name_subjects(
    dataset: str, samples: Sequence[str], stated: Mapping[str, str], values: NDArray
) -> tuple[str, ...]:
    """Each sample's subject, or "" for one that stands alone. `values` is features x samples."""
    subjects = [stated.get(sample) or barcode_patient(sample) for sample in samples]
    joined = []
    for group in near_copies(values):
        if len(unnamed := [k for k in group if not subjects[k]]) > 1:
            names = sorted(samples[k] for k in unnamed)
            joined.append(" = ".join(names))
            for k in unnamed:
                subjects[k] = f"{dataset}/{names[0]}"
    if joined:
        log.warning(
            "Dataset `%s`: samples that are near-copies count as one subject: %s. If they are "
            "not, give each its own `subject` in the samples sheet.",
            dataset,
            first_few(sorted(joined)),
        )
    return tuple(subjects)


def near_copies(values: NDArray) -> list[list[int]]:
    """Groups of columns that are far nearer to each other than to the rest. A dataset that falls
    into only a few such groups has conditions or tissues, and none is returned."""
    panel = values[:: len(values) // _PANEL + 1]
    if len(panel) < _LEAST_ROWS or values.shape[1] < MIN_SAMPLES:
        return []
    rows = np.nan_to_num(standardised(panel - row_means(panel.T)))
    products = rows.T @ rows
    distances = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    typical = np.median(distances[np.triu_indices(len(distances), 1)])
    linked = DisjointSet(range(len(distances)))
    for one, other in np.argwhere(np.triu(distances < _COPY_DISTANCE * typical, 1)).tolist():
        linked.merge(one, other)
    if linked.n_subsets < MIN_SAMPLES:
        return []
    return [
        group
        for group in map(sorted, linked.subsets())
        if len(group) > 1
        and _CLEARANCE * distances[np.ix_(group, group)].max()
        < np.delete(distances[group], group, axis=1).min()
    ]


def subject_numbers(subjects: Sequence[str]) -> NDArray[np.intp]:
    """From 0, in order of appearance. Each "" has its own."""
    return pd.factorize(np.array([name or k for k, name in enumerate(subjects)], object))[0]
