"""Put a dataset's expression and inclusion on the same samples."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from cospex.errors import InputError
from cospex.readers.abundance import Abundance
from cospex.readers.inclusion import Inclusion
from cospex.readers.matrix import transposed
from cospex.readers.table import column_key

log = logging.getLogger(__name__)


def pair_samples(
    abundance: Abundance, inclusion: Inclusion, names: Sequence[str] = ()
) -> tuple[Abundance, Inclusion]:
    """Pair by name, and keep the shared samples if one table has all those of the other.

    `names` renames the inclusion's samples. rMATS's, which have none, follow the abundance's.
    """
    samples, values = abundance.values.columns.tolist(), inclusion.values
    if not names and inclusion.format == "rmats":
        names = abundance.samples or samples
        log.warning("%s names no samples; taken to be %s.", inclusion.source, ", ".join(names))
    if names:
        if len(names) != values.shape[1]:
            raise InputError(
                f"{inclusion.source} has {values.shape[1]} samples, for {len(names)} names. List "
                "its samples in order, joined by commas, in the sheet's `inclusion_samples` column."
            )
        values = values.set_axis(list(names), axis=1)
    spelling = {column_key(sample): sample for sample in samples}
    if len(spelling) == len(samples) and values.columns.map(column_key).is_unique:
        values = values.rename(columns=lambda name: spelling.get(column_key(name), name))
    shared = [sample for sample in samples if sample in values.columns]
    if len(shared) < len(samples) and not set(values.columns) <= {*samples, *abundance.samples}:
        if values.index.isin(samples).mean() > 0.5:
            raise transposed(inclusion.source, "its rows are named after samples")
        if abundance.values.index.isin(values.columns).mean() > 0.5:
            raise transposed(abundance.source, "its rows are named after samples")
        raise InputError(
            f"{abundance.source} and {inclusion.source} name different samples "
            f"(`{next(s for s in samples if s not in shared)}` against "
            f"`{next(s for s in values.columns if s not in samples)}`). Use the same names, "
            "or list the inclusion table's in the sheet's `inclusion_samples`."
        )
    unwanted = set(abundance.samples) - set(samples)
    if alone := sorted({*samples, *values.columns} - set(shared) - unwanted):
        log.warning(
            "Left out, as only one of %s and %s has them: %s.",
            abundance.source,
            inclusion.source,
            ", ".join(alone[:10]) + f" and {len(alone) - 10} more" * (len(alone) > 10),
        )
    return (
        replace(abundance, values=abundance.values[shared]),
        replace(inclusion, values=values[shared]),
    )
