"""Where a kind of finding is sought: across independent datasets, or in the halves of one."""

from collections.abc import Sequence
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from cospex.config import Config
from cospex.kinds import Kind
from cospex.profiles.covariates import regress_out
from cospex.profiles.presence import MIN_SAMPLES, varies
from cospex.profiles.study import Dataset, Study
from cospex.profiles.subjects import subject_numbers

LEAST_SUBJECTS = 24
# The name of the search across datasets. One within a cohort has that dataset's name.
ACROSS = ""


def searches_of(whole: Study, kind: Kind, config: Config) -> list[str]:
    """None, if no search could find anything."""
    serving = whole.serving(kind)
    n_groups = len(set(whole.groups[serving]))
    within = n_groups == 1 or (kind.layer and config["programmes"]["within_datasets"])
    cohorts = [whole.datasets[k].name for k in serving if within and is_large(whole.datasets[k])]
    return [ACROSS] * (n_groups >= config["mining"]["min_datasets"]) + cohorts


def is_large(dataset: Dataset) -> bool:
    subjects = len(set(subject_numbers(dataset.subject_names)))
    return min(subjects, len(dataset.samples) - dataset.fitted_terms) >= LEAST_SUBJECTS


def unsearched(whole: Study, kinds: Sequence[Kind], config: Config) -> str:
    """Why some of the kinds cannot be found, or ""."""
    if not (futile := [kind for kind in kinds if not searches_of(whole, kind, config)]):
        return ""
    if len(futile) < len(kinds):
        return (
            f"Not searched, as too few independent datasets have the layers: "
            f"{', '.join(kind.name for kind in futile)}."
        )
    total, count = len(whole.datasets), len(set(whole.groups))
    needed = config["mining"]["min_datasets"]
    has = "only one dataset" if total == 1 else f"{total} datasets"
    has += f", which count as {count}" * (count < total)
    return (
        f"The study has {has}. A finding must recur in {needed} independent datasets that have its "
        f"layers, or in the halves of a lone one of {LEAST_SUBJECTS} subjects, so the search will "
        f"find none. Add a dataset{', or lower mining.min_datasets' * (needed > 2)}. Or test known "
        "programmes in these samples: `cospex score` takes any study's exports/signatures.tsv."
    )


def describe_cohorts(whole: Study, kinds: Sequence[Kind], config: Config) -> str:
    """Which datasets are searched alone, or ""."""
    names = {name for kind in kinds for name in searches_of(whole, kind, config)} - {ACROSS}
    return bool(names) * (
        f"Searched in two halves of its subjects: {', '.join(sorted(names))}. What recurs in both "
        "is reproducible within that cohort, which is a weaker claim than recurring in several."
    )


def halves(dataset: Dataset, seed: int, deal: int = 0) -> tuple[Dataset, ...]:
    """Two datasets that share no subject, and no noise."""
    first = first_half(dataset, seed, deal)
    return tuple(
        _apart(dataset.with_samples(kept).changed(name=f"{dataset.name}/{number}", group=""))
        for number, kept in enumerate((first, ~first), 1)
    )


def first_half(dataset: Dataset, seed: int, deal: int = 0) -> NDArray[np.bool_]:
    return parts(dataset, 2, f"{seed}\thalves {deal}") == 0


def parts(dataset: Dataset, count: int, deal: str, by_subject: bool = True) -> NDArray[np.int64]:
    """Each sample's, by a lot that comes from its name. So the order of the columns changes
    nothing, and leaving one sample out of the study does not deal the others anew. A subject's
    samples share the lot of the first by name."""
    pairs = list(zip(dataset.subject_names, dataset.samples, strict=True))
    first = dict(sorted(pairs, reverse=True))
    owners = [first[subject] if subject and by_subject else sample for subject, sample in pairs]
    lots = [sha256(f"{deal}\t{dataset.name}\t{owner}".encode()).hexdigest() for owner in owners]
    distinct, ranks = np.unique(lots, return_inverse=True)
    return ranks * count // len(distinct)


def _apart(half: Dataset) -> Dataset:
    """Residuals of one fit mirror each other across the halves, so the covariates leave again."""
    if (design := half.design) is not None:
        half = half.changed(
            expression=regress_out(half.expression, design, MIN_SAMPLES),
            inclusion=regress_out(half.inclusion, design, MIN_SAMPLES),
            fitted_terms=int(np.linalg.matrix_rank(design)) - 1,
        )
    genes, exons = varies(half.expression), varies(half.inclusion)
    return half.changed(
        genes=half.genes[genes],
        expression=half.expression[genes],
        exons=half.exons[exons],
        inclusion=half.inclusion[exons],
        host_abundance=half.host_abundance[exons],
    )
