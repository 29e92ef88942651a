"""Rows of values with gaps: their means, spreads and scaled forms."""

import numpy as np
from numpy.typing import NDArray

_CONSTANT, _NO_LENGTH = 1e-12, 1e-9


def row_means(values: NDArray) -> NDArray:
    """Over the measured samples; 0 where there is none."""
    known = np.isfinite(values)
    return np.where(known, values, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1)


def centred(rows: NDArray) -> NDArray:
    """With 0 for a missing value."""
    return np.where(np.isfinite(rows), rows - row_means(rows)[:, None], 0)


def spread(values: NDArray) -> NDArray:
    """Each row's standard deviation over its measured samples."""
    squares = (centred(values) ** 2).sum(axis=1)
    return np.sqrt(squares / np.maximum(np.isfinite(values).sum(axis=1) - 1, 1))


def unit_rows(rows: NDArray) -> NDArray:
    """A row without length becomes 0."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return rows / np.where(lengths > _NO_LENGTH, lengths, np.inf)


def centred_unit_rows(rows: NDArray) -> NDArray:
    return unit_rows(centred(rows))


def rows_among(present: NDArray, nodes: NDArray) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The places of `nodes` in the ascending `present`, and which of them are there."""
    nodes = np.asarray(nodes).astype(present.dtype)
    rows = present.searchsorted(nodes)
    found = present.searchsorted(nodes, "right") > rows
    return rows[found], found


def standardised(rows: NDArray) -> NDArray[np.float64]:
    """A constant row is all NaN."""
    offsets = rows - row_means(rows)[:, None]
    deviations = np.sqrt(row_means(offsets**2))[:, None]
    return offsets / np.where(deviations > _CONSTANT, deviations, np.nan)


def signed_mean(standard: NDArray, signs: NDArray | None = None) -> NDArray[np.float64]:
    """The mean of the measured rows times their signs. NaN in a sample that measures none."""
    known, signs = np.isfinite(standard), np.ones(len(standard)) if signs is None else signs
    measured = known.sum(axis=0)
    return signs @ np.where(known, standard, 0) / np.where(measured, measured, np.nan)
