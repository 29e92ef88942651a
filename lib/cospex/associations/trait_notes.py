"""What a user is told of the traits: how each was read, and which could not be tested."""

import pandas as pd

from cospex.associations.sample_traits import SampleTraits
from cospex.associations.trait_contrasts import Trait, each_trait
from cospex.associations.trait_tests import LEAST_SUBJECTS
from cospex.readers.table import first_few


def describe_traits(traits: SampleTraits) -> list[str]:
    """A line for each trait, for each `adjust_` column, and for subjects with several samples."""
    if traits.table.empty:
        return []
    lines = [f"{trait.name}: {_described(trait, traits)}" for trait in each_trait(traits.values)]
    lines += [
        f"{trait.name}, held fixed: {_described(trait, traits)}"
        for name in traits.adjustments
        for trait in each_trait(traits.adjustments[[name]])
    ]
    if (count := len(set(traits.subjects))) < len(traits.subjects):
        lines.append(f"The {len(traits.subjects):,} samples are of {count:,} subjects.")
    return lines


def untested_traits(traits: SampleTraits, table: pd.DataFrame) -> list[str]:
    """A sentence for each of the sheet's traits without a row in traits.tsv."""
    tested = set(table["trait"].unique())
    return [
        f"The trait `{trait.name}` is not tested. No dataset has {LEAST_SUBJECTS} "
        + (
            "events"
            if trait.test == "survival"
            else "subjects on either side of a difference in it"
        )
        + " that the covariates leave."
        + " If a `factor_` names patients, make it `subject`." * _has_many_terms(traits)
        for trait in each_trait(traits.values)
        if trait.name not in tested and trait.columns.columns[0] not in traits.from_attributes
    ]


def _has_many_terms(traits: SampleTraits) -> bool:
    return any(design.shape[1] > LEAST_SUBJECTS for design in traits.designs)


def _described(trait: Trait, traits: SampleTraits) -> str:
    known = trait.columns.dropna()
    first = known.iloc[:, 0]
    if known.empty:
        return "no values"
    if trait.test == "categorical":
        counts = first.value_counts().sort_index()
        values = "levels " + first_few([f"{level} ({n:,})" for level, n in counts.items()])
    elif trait.test == "numeric":
        values = f"from {first.min():g} to {first.max():g}"
    else:
        events = len(set(traits.subjects[known.index[known.iloc[:, 1] == 1]]))
        values = f"{events:,} events, times from {first.min():g} to {first.max():g}"
    missing = len(trait.columns) - len(known)
    return f"{trait.test}, {values}; {len(known):,} samples, {missing:,} missing"
