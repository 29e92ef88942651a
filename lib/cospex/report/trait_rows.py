"""The rows of traits.tsv, with the datasets that each one rests on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.tables import COLUMNS
from cospex.mining.results import SIGNIFICANT
from cospex.report.descriptions import Row

POOLED = -1
_CONTRAST = ["family", "layer", "trait", "level"]
_NORMAL_95 = 1.959964


class TraitRows:
    """Best first. A row gains its `number` in that order, and as `scope` its dataset's number or
    POOLED. Its `estimate` lies between `ci_low` and `ci_high`, and is `per_sd` of the score
    unless the table is of release 0.2.0."""

    def __init__(self, table: pd.DataFrame, datasets: Sequence[str]) -> None:
        table = table.reindex(columns=COLUMNS["traits"])
        # Hundreds of traits give millions of rows.
        table = table.astype(dict.fromkeys([*_CONTRAST, "dataset", "test"], "category"))
        table = table.sort_values(["q_value", "p_value"], kind="stable", ignore_index=True)
        self.per_sd = table.empty or bool(table["effect_per_sd"].notna().any())
        if not self.per_sd:
            reach = _NORMAL_95 * table["standard_error"]
            table = table.assign(ci_low=table["effect"] - reach, ci_high=table["effect"] + reach)
        self.table = table.assign(
            number=table.index,
            penalised=table["penalised"].eq(True),
            scope=pd.Index(datasets).get_indexer(table["dataset"]),
            estimate=table["effect_per_sd" if self.per_sd else "effect"],
        )
        self.pooled = self.table["scope"].to_numpy() == POOLED
        self.significant = table["q_value"].to_numpy() <= SIGNIFICANT
        self._columns = {name: column.to_numpy() for name, column in self.table.items()}
        same = table.groupby(_CONTRAST, sort=False, observed=True)
        self._contrasts = same.ngroup().to_numpy(int)
        self._order = np.lexsort((self._columns["scope"], self._contrasts))
        self._starts = np.cumsum([0, *np.bincount(self._contrasts).tolist()])

    def rows(self, chosen: NDArray) -> list[Row]:
        """By a mask or by numbers."""
        columns = [column[chosen].tolist() for column in self._columns.values()]
        return [dict(zip(self._columns, row, strict=True)) for row in zip(*columns, strict=True)]

    def best_pooled(self, limit: int) -> NDArray[np.intp]:
        """The numbers of each finding's first pooled tests."""
        families = self.table["family"][self.pooled]
        return families.groupby(families, observed=True).head(limit).index.to_numpy()

    def everywhere(self, test: Row) -> list[Row]:
        """The same score against the same trait or level: pooled, then in each dataset."""
        return self.rows(self._alike(test))

    def datasets(self, test: Row) -> list[int]:
        """Those that it was tested in."""
        if test["scope"] != POOLED:
            return [test["scope"]]
        return [k for k in self._columns["scope"][self._alike(test)].tolist() if k != POOLED]

    def _alike(self, test: Row) -> NDArray[np.intp]:
        contrast = self._contrasts[test["number"]]
        return self._order[slice(*self._starts[contrast : contrast + 2])]
