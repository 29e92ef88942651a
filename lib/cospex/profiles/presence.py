"""Decide which nodes a dataset measures well enough to have edges, and say why not."""

import math

import numpy as np
from numpy.typing import NDArray

from cospex.config import Config
from cospex.events.quantify import Values
from cospex.profiles.row_blocks import by_blocks
from cospex.stats.rows import row_means, spread

MIN_SAMPLES = 6
_ROUNDING = 1e-9


def gene_reasons(expression: Values, abundance: Values | None, settings: Config) -> NDArray:
    """Why each gene is absent, or "". Without `abundance`, no gene counts as unexpressed."""
    if expression.shape[1] < MIN_SAMPLES:
        return _unmeasured(expression)
    reasons = np.full(len(expression), "", dtype=object)
    if abundance is not None:
        reasons[by_blocks(spread, expression) < settings["min_expression_sd"]] = "nearly constant"
    reasons[by_blocks(_is_constant, expression)] = "constant"
    if abundance is not None:
        low = by_blocks(row_means, abundance) < settings["min_expression_tpm"]
        reasons[low] = f"expressed below {settings['min_expression_tpm']:g} TPM"
    reasons[np.isfinite(expression).sum(axis=1) < MIN_SAMPLES] = "measured in too few samples"
    return reasons


def exon_reasons(inclusion: Values, settings: Config) -> NDArray:
    """Why each exon is absent, or "". Levels that are no shares need only vary."""
    if inclusion.shape[1] < MIN_SAMPLES:
        return _unmeasured(inclusion)
    reasons = np.full(len(inclusion), "", dtype=object)
    if not ((inclusion < 0) | (inclusion > 1 + _ROUNDING)).any():
        reasons[by_blocks(spread, inclusion) < settings["min_inclusion_sd"]] = "nearly constant"
    reasons[by_blocks(_is_constant, inclusion)] = "constant"
    needed = least_measured(inclusion.shape[1], settings)
    reasons[np.isfinite(inclusion).sum(axis=1) < needed] = "measured in too few samples"
    return reasons


def least_measured(n_samples: int, settings: Config) -> int:
    """The samples in which an event must have a level."""
    if n_samples < MIN_SAMPLES:
        return 1
    return max(MIN_SAMPLES, math.ceil(settings["min_measured_share"] * n_samples))


def _unmeasured(values: Values) -> NDArray:
    """So few samples are only scored, and for that any value serves."""
    return np.where(np.isfinite(values).any(axis=1), "", "measured in no sample").astype(object)


def varies(values: Values) -> NDArray[np.bool_]:
    return (np.isfinite(values).sum(axis=1) >= MIN_SAMPLES) & ~_is_constant(values)


def _is_constant(values: Values) -> NDArray[np.bool_]:
    return spread(values) <= _ROUNDING * row_means(np.abs(values))
