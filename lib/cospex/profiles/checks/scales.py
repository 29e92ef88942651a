"""Tell what kind of values a table holds, and make its samples comparable."""

import numpy as np
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.profiles.row_blocks import by_blocks
from cospex.readers.abundance import Abundance
from cospex.stats.rows import spread

MILLION = 1e6
_LARGEST_LOG = 25
# Log2 intensities of proteins reach the thirties.
_LARGEST_POSSIBLE_LOG = 40
_LARGEST_FPKM_TOTAL = 3 * MILLION
_MIN_REFERENCE_GENES = 10
_MIN_FLOOR_SHARE = 0.01


def settle_scale(abundance: Abundance, stated: str, transcripts: bool) -> str:
    """`log`, `linear` or `counts`. Values that look otherwise need the sheet to state it."""
    values, source = abundance.values.to_numpy(), abundance.source
    scale = stated or abundance.scale
    undo = (
        "Transcripts are added up, so give TPM or FPKM that are not logged"
        if transcripts
        else "If they are logged, write `log` for `scale`"
    )
    if scale == "log":
        if transcripts:
            raise InputError(f"{source} has `scale` log. {undo}.")
        return scale
    if (values < 0).any():
        row, column = np.argwhere(values < 0)[0]
        raise InputError(
            f"{source} has negative values (`{abundance.values.index[row]}` in sample "
            f"`{abundance.values.columns[column]}`). {undo}."
        )
    if scale:
        return scale
    largest = np.nanmax(values, initial=0)
    if 0 < largest <= _LARGEST_LOG:
        raise InputError(
            f"{source} seems to hold logged values: none is above {largest:.3g}. {undo}. "
            "If they are not, write `linear`."
        )
    totals = np.nansum(values, axis=0)
    whole = not (values % 1 > 0).any() and not np.allclose(totals, MILLION, rtol=0.05)
    if transcripts and (whole or np.median(totals) > _LARGEST_FPKM_TOTAL):
        sign = "whole numbers" if whole else f"a total of {np.median(totals):,.0f} a sample"
        raise InputError(
            f"{source} seems to hold read counts ({sign}), which favour long isoforms. Give TPM, "
            "or write `counts` in the sheet's `scale` column to divide them by length "
            "(`linear` if they are no counts)."
        )
    return "linear"


def may_be_logs(values: NDArray[np.float64]) -> bool:
    """For frames, whose values are logs unless they cannot be."""
    fractions = (values % 1 > 0).any() and np.nanmax(values, initial=0) <= _LARGEST_POSSIBLE_LOG
    return bool(fractions or (values < 0).any())


def sample_factors(genes: NDArray[np.float64], method: str) -> NDArray[np.float64]:
    """What to multiply each sample by: to a total of a million, then by the median of ratios."""
    if method == "none":
        return np.ones(genes.shape[1])
    factors = MILLION / np.nansum(genes, axis=0, dtype=float)
    reference = genes[(genes > 0).all(axis=1)]
    if len(reference) < _MIN_REFERENCE_GENES:
        reference = genes[~(genes <= 0).any(axis=1) & (np.isfinite(genes).sum(axis=1) > 1)]
    if method == "total" or np.isfinite(reference).sum(axis=0).min() < _MIN_REFERENCE_GENES:
        return factors
    centres = by_blocks(lambda rows: np.nanmean(np.log(rows * factors), axis=1), reference)
    samples = zip(reference.T, factors, strict=True)
    sizes = np.array([np.nanmedian(np.log(own * factor) - centres) for own, factor in samples])
    return factors / np.exp(sizes - sizes.mean())


def normalised(
    genes: NDArray[np.float64], factors: NDArray[np.float64], min_sd: float
) -> NDArray[np.float64]:
    """Scale each sample by its factor, but not a gene that is constant as given, nor a floor.

    Those were filled in, not measured. They would take on the factors, and so form a module.
    """
    common = np.exp(np.log(factors).mean())
    filled = np.zeros(genes.shape, dtype=bool)
    spreads = by_blocks(lambda rows: spread(np.log2(rows * common + 1)), genes)
    filled[spreads < max(min_sd, 1e-9)] = True
    floor = genes == np.fmin.reduce(genes, axis=None)
    if (
        floor.any(axis=0).mean() > 0.5
        and floor.mean() >= _MIN_FLOOR_SHARE
        and floor.sum(axis=1).max() > 1
    ):
        filled |= floor
    scaled = genes * factors
    return np.multiply(genes, common, out=scaled, where=filled)
