"""Put a dataset's expression and inclusion on the same samples."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.profiles.checks.layer_match import better_pairing
from cospex.readers.abundance import Abundance
from cospex.readers.matrix import transposed
from cospex.readers.sample_spellings import is_barcode, pair_names
from cospex.readers.splicing.events import Inclusion
from cospex.readers.table import first_few

log = logging.getLogger(__name__)

_MIN_HOSTS = 10
_MIN_READS = 10
_CLEAR_Z = 3


def no_abundance(inclusion: Inclusion, names: Sequence[str] = ()) -> Abundance:
    """For a dataset without expression: the inclusion's samples, or their `names`, and no rows."""
    samples = pd.Index(list(names) or inclusion.values.columns, dtype=str)
    if samples.has_duplicates:
        raise InputError(
            f"{inclusion.source}: `inclusion_samples` has `{samples[samples.duplicated()][0]}` "
            "twice. Give each sample its own name."
        )
    return Abundance(pd.DataFrame(columns=samples, dtype=float), inclusion.source, format="")


def pair_samples(
    abundance: Abundance,
    inclusion: Inclusion,
    names: Sequence[str] = (),
    owns: Callable[[str], bool] = bool,
) -> tuple[Abundance, Inclusion]:
    """Pair by name, and keep the shared samples if one table has all those of the other.

    `names` renames the inclusion's samples. rMATS's, which have none, follow the abundance's.
    A sample that the dataset never `owns` is not missed.
    """
    samples, values = abundance.values.columns.tolist(), inclusion.values
    assumed = not names and inclusion.format == "rmats"
    if assumed:
        names = abundance.samples or samples
    if names:
        if len(names) != values.shape[1]:
            raise InputError(
                f"{inclusion.source} has {values.shape[1]} samples, for {len(names)} names. List "
                "its samples in order, joined by commas, in the sheet's `inclusion_samples` column."
            )
        values = values.set_axis(list(names), axis=1)
    unwanted = set(abundance.samples) - set(samples)
    pairs = pair_names([name for name in values.columns if name not in unwanted], samples)
    if respelled := [f"{name} = {sample}" for name, sample in pairs.items() if name != sample]:
        log.warning("%s: samples paired by name: %s.", inclusion.source, first_few(respelled))
    values = values.rename(columns=pairs)
    shared = [sample for sample in samples if sample in values.columns]
    strangers = set(filter(owns, values.columns)) - set(samples)
    strangers -= set(pair_names(strangers, unwanted))
    # A barcode leaves no doubt that a sample is another, and TCGA's tables each lack some.
    if (
        len(shared) < len(samples)
        and strangers
        and not (shared and all(map(is_barcode, strangers)))
    ):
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
    if alone := sorted({*samples, *strangers} - set(shared)):
        log.warning(
            "Left out, as only one of %s and %s has them: %s.",
            abundance.source,
            inclusion.source,
            first_few(alone),
        )
    reads = inclusion.reads
    if reads is not None:
        reads = reads.set_axis(values.columns, axis=1)[shared]
    return (
        replace(abundance, values=abundance.values[shared]),
        replace(inclusion, values=values[shared], reads=reads, order_assumed=assumed),
    )


def check_pairing(
    abundance: Abundance,
    inclusion: Inclusion,
    levels: NDArray[np.float64],
    expression: NDArray[np.float64],
    hosts: NDArray[np.intp],
) -> None:
    """`hosts` holds the row of `expression` for each row of `levels`, or -1."""
    order = better_pairing(levels, expression, hosts)
    if order is None:
        return
    samples = inclusion.values.columns
    moves = [
        f"`{samples[column]}` fits `{samples[sample]}`"
        for sample, column in enumerate(order)
        if column != sample
    ]
    raise InputError(
        f"{inclusion.source}: its columns seem to belong to other samples than their names say. "
        f"Events follow their hosts in {abundance.source} clearly better in another pairing "
        f"({first_few(moves)}). Correct the header of the table that is wrong, list the inclusion "
        "table's true samples in the sheet's `inclusion_samples`, or exclude the samples in doubt "
        "in a samples sheet."
    )


def check_order(
    inclusion: Inclusion, hosts: NDArray[np.intp], expression: NDArray[np.float64]
) -> None:
    """An event's reads rise and fall with its host. That must tell every two samples apart.

    `hosts` holds each event's row of the log `expression`, or -1.
    """
    assert inclusion.reads is not None
    reads, samples = inclusion.reads.to_numpy(), inclusion.values.columns
    usable = (hosts >= 0) & (reads.mean(axis=1) >= _MIN_READS)
    usable &= np.isfinite(expression[hosts]).all(axis=1)
    deepest = np.flatnonzero(usable)[np.argsort(-reads[usable].sum(axis=1), kind="stable")]
    genes, first = np.unique(hosts[deepest], return_index=True)
    doubt = f"{len(genes)} hosts with enough reads are too few to verify their order"
    if len(genes) >= _MIN_HOSTS:
        ours, theirs = _patterns(np.log2(reads[deepest[first]] + 1)), _patterns(expression[genes])
        lengths = np.sqrt(
            np.abs(_of_differences(ours.T @ ours) * _of_differences(theirs.T @ theirs))
        )
        agreement = _of_differences(ours.T @ theirs) / np.maximum(lengths, 1e-12)
        np.fill_diagonal(agreement, 1)
        least = np.tanh(_CLEAR_Z / np.sqrt(len(genes) - 3))
        if agreement.min() >= least:
            log.warning(
                "%s names no samples; its reads fit the abundances' order.", inclusion.source
            )
            return
        one, other = samples[list(np.unravel_index(agreement.argmin(), agreement.shape))]
        doubt = f"its read counts do not tell `{one}` from `{other}`"
        if agreement.min() <= -least:
            # Imported here, since it takes longer than reading a small table.
            from scipy.optimize import linear_sum_assignment

            closest = ",".join(samples[linear_sum_assignment(ours.T @ theirs, maximize=True)[1]])
            doubt = f"by its reads they are not in the abundances' order (they look like {closest})"
    raise InputError(
        f"{inclusion.source} names no samples, and {doubt}. List them, those of --b1 first, in the "
        "sheet's `inclusion_samples` column."
    )


def _of_differences(products: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the products a_i · b_j, those of a_i - a_j with b_i - b_j."""
    return np.add.outer(products.diagonal(), products.diagonal()) - products - products.T


def _patterns(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each sample's departure from the others, free of its depth."""
    centred = logs - logs.mean(axis=1, keepdims=True)
    return centred - centred.mean(axis=0)
