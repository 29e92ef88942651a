"""Regress known covariates out of profiles."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cospex.events.quantify import Values

_ROUNDING = 1e-9


def design_matrix(covariates: Mapping[str, Sequence[float | str]], n_samples: int) -> Values:
    """An intercept, each numeric covariate, and an indicator for each level of the others."""
    columns = [np.ones(n_samples)]
    for cells in covariates.values():
        values = np.array(cells)
        if values.dtype.kind == "U":
            columns += [values == level for level in np.unique(values)[1:]]
        elif np.ptp(values):
            columns.append((values - values.mean()) / values.std())
    return np.column_stack(columns).astype(float)


def fitted_terms(covariates: Mapping[str, Sequence[float | str]], n_samples: int) -> int:
    """How many samples the covariates use up."""
    return int(np.linalg.matrix_rank(design_matrix(covariates, n_samples))) - 1 if covariates else 0


def fitted_exactly(design: Values) -> NDArray[np.bool_]:
    """The samples of which no residual is left, such as the only one of a factor's level."""
    return (design * np.linalg.pinv(design).T).sum(axis=1) > 1 - _ROUNDING


def regress_out(values: Values, design: Values, min_samples: int) -> Values:
    """Each row's residuals over its measured samples, plus its mean.

    A fitted term uses up a sample. A row left with fewer than `min_samples` becomes missing.
    """
    result = np.full_like(values, np.nan)
    patterns: dict[bytes, list[int]] = {}
    for row, measured in enumerate(np.isfinite(values)):
        patterns.setdefault(measured.tobytes(), []).append(row)
    for rows in patterns.values():
        measured = np.isfinite(values[rows[0]])
        if measured.sum() < min_samples:
            continue
        known = values[np.ix_(rows, measured)].T
        fit, _, rank, _ = np.linalg.lstsq(design[measured], known)
        if measured.sum() - (rank - 1) >= min_samples:
            residuals = known - design[measured] @ fit
            # Rounding has one pattern in all rows, which ranks would turn into a correlation.
            residuals[np.abs(residuals) <= _ROUNDING * np.abs(known).max(axis=0)] = 0
            result[np.ix_(rows, measured)] = (residuals + known.mean(axis=0)).T
    return result
