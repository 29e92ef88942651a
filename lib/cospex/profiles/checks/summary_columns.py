"""Find the columns of a matrix that are no samples of their own, by their values."""

import logging
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import qr
from scipy.optimize import nnls

from cospex.errors import InputError
from cospex.events.quantify import Values
from cospex.readers.abundance import Abundance

log = logging.getLogger(__name__)

_MIN_ROWS = 15
_MAX_ROWS = 2000
# Tables that come with group means are small, and the search for them is cubic.
_MAX_COLUMNS = 200
# Of a row's standard deviation: rounding stays below this, and replicates do not.
_EXACT = 0.01
_LARGE = 100


def without_derived(abundance: Abundance) -> Abundance:
    """Leave out p-values, log ratios, means and sums. Refuse a sample that is there twice."""
    names, values = abundance.values.columns, abundance.values.to_numpy()
    complete = np.flatnonzero(np.isfinite(values).all(axis=1))
    if len(complete) < _MIN_ROWS or len(names) < 3:
        return abundance
    computed = _off_scale(values)
    others = np.flatnonzero(~computed)
    # The largest rows lose least to rounding.
    largest = complete[np.argsort(-values.sum(axis=1)[complete])[:_MAX_ROWS]]
    rows = values[np.ix_(largest, others)]
    rows = rows[rows.std(axis=1) > 1e-3 * np.abs(rows.mean(axis=1))]
    if len(rows) >= _MIN_ROWS:
        rows /= rows.std(axis=1, keepdims=True)
        originals = _originals(rows)
        distinct = np.unique(originals)
        computed[others] = np.isin(originals, distinct[_mixtures(rows[:, distinct])])
        for copy, original in zip(others, others[originals], strict=True):
            if copy != original and not computed[copy]:
                raise InputError(
                    f"{abundance.source}: `{names[original]}` and `{names[copy]}` hold the same "
                    "values up to a factor, so they are one sample. Remove one, or exclude it in a "
                    "samples sheet."
                )
    if not computed.any():
        return abundance
    log.warning(
        "%s: not taken as samples, as their values are statistics: %s.",
        abundance.source,
        ", ".join(names[computed]),
    )
    samples = tuple(name for name in abundance.samples if name not in names[computed])
    return replace(abundance, values=abundance.values.loc[:, ~computed], samples=samples)


def _off_scale(values: Values) -> NDArray[np.bool_]:
    """Columns of probabilities, or of signed numbers, among columns of abundances."""
    highest = np.fmax.reduce(values, axis=0, initial=0)
    signed = (values < 0).mean(axis=0) > 0.1
    abundant = (highest > _LARGE) & ~signed
    return (signed | ((highest > 0) & (highest <= 1))) & (abundant.mean() > 0.5)


def _originals(rows: Values) -> NDArray[np.intp]:
    """For each column, the first that it is a multiple of."""
    gram = rows.T @ rows
    squares = gram.diagonal()
    left = squares[:, None] - gram**2 / np.maximum(squares, 1e-300)
    # Both ways round, since any column explains one that is near 0.
    same = (np.maximum(left, left.T) < _EXACT**2 * len(rows)) & (gram > 0)
    # Where depth makes all of the spread, small columns differ little by that measure.
    same &= left < _EXACT**2 * squares[:, None]
    return (same | np.eye(len(gram), dtype=bool)).argmax(axis=1)


def _mixtures(rows: Values) -> NDArray[np.bool_]:
    """Columns that are a sum of others, with weights that are not negative."""
    count = rows.shape[1]
    found = np.zeros(count, dtype=bool)
    if not 2 < count <= _MAX_COLUMNS or len(rows) < 1.5 * count:
        return found
    triangle = qr(rows, mode="r")[0][:count]
    for column, target in enumerate(triangle.T):
        left = nnls(np.delete(triangle, column, axis=1), target, maxiter=100 * count)[1]
        found[column] = left < _EXACT * min(np.sqrt(len(rows)), np.linalg.norm(target))
    return found & (found.mean() <= 0.5)
