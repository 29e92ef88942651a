"""What is tested of each trait, and what is held fixed meanwhile."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.sample_traits import SampleTraits
from cospex.associations.trait_tests import LEAST_GROUP
from cospex.profiles.covariates import design_matrix
from cospex.readers.trait_columns import survival_names

# Of two levels, the other is compared with one of these, or else with the first in the alphabet.
_BASELINES = (
    *("no", "n", "false", "none", "negative", "absent", "low", "alive", "normal", "healthy", "-"),
    *("control", "ctrl", "untreated", "vehicle", "mock", "dmso", "wt", "wild type", "wildtype"),
)


@dataclass(frozen=True)
class Trait:
    """`columns` has a row for each sample: a number, a level, or a time and an event."""

    name: str
    test: str
    columns: pd.DataFrame

    @cached_property
    def of_groups(self) -> bool:
        """Whether a test compares two groups: a level with the rest, or 1 with 0."""
        return self.test == "categorical" or (
            self.test == "numeric" and set(self.columns[self.name].dropna()) == {0, 1}
        )

    def contrasts(self) -> Iterator[tuple[str, NDArray[np.float64]]]:
        """Each level that is tested, or "", with its values as rows."""
        if self.test != "categorical":
            yield "", self.columns.to_numpy(float).T
            return
        column = self.columns[self.name]
        counts = column.value_counts()
        levels = sorted(counts.index, key=lambda v: (v.casefold() not in _BASELINES, v.casefold()))
        for level in levels[len(levels) == 2 :]:
            if counts[level] >= LEAST_GROUP:
                yield level, (column == level).to_numpy(float)[None]


def each_trait(values: pd.DataFrame) -> list[Trait]:
    """Of the columns of `read_traits`, in their order."""
    survival, traits = survival_names(values.columns), []
    for column in values:
        name, _, ending = column.rpartition("_")
        if name not in survival or ending not in ("time", "event"):
            numeric = pd.api.types.is_numeric_dtype(values[column])
            traits.append(Trait(column, "numeric" if numeric else "categorical", values[[column]]))
        elif ending == "time":
            traits.append(Trait(name, "survival", values[[column, f"{name}_event"]]))
    return traits


class Adjustments:
    """The `adjust_` columns as terms. One that is empty in a dataset does not apply to it."""

    def __init__(self, traits: SampleTraits) -> None:
        self._terms, self._none = {}, np.zeros((0, len(traits.table)))
        for name, column in traits.adjustments.items():
            known = column.notna().to_numpy()
            if known.any():
                design = design_matrix({name: column[known].tolist()}, known.sum())
                terms = np.full((design.shape[1], len(column)), np.nan)
                terms[:, known] = design.T
                applies = column.notna().groupby(traits.table["dataset"]).transform("any")
                self._terms[name] = np.where(applies, terms[1:], 0)

    def of(self, trait: Trait) -> NDArray[np.float64]:
        """Terms x samples, with NaN in a gap. A trait is not held fixed in its own test."""
        others = (terms for name, terms in self._terms.items() if name != trait.name)
        return np.vstack([self._none, *others])
