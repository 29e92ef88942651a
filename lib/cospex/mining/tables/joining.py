"""One kind's tables from those of its searches: across the datasets, and within single ones."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from cospex.kinds import Kind
from cospex.mining.results import COLUMNS, SIGNIFICANT, Results, no_results


def of_search(results: Results, within: str) -> Results:
    named = (name for name, columns in COLUMNS.items() if "within" in columns)
    return replace(
        results, **{name: getattr(results, name).assign(within=within) for name in named}
    )


def joined(searches: Sequence[Results], kind: Kind, overlap: float) -> Results:
    """Numbered on in their order. A cohort's finding is left out if `overlap` of it lies in a
    significant one that recurs."""
    if len(searches) < 2:
        return searches[0] if searches else no_results()
    first, *cohorts = searches
    listed = first.families
    known = listed["family"][(listed["within"] == "") & ~(listed["q_value"] > SIGNIFICANT)]
    recurrent = first.members.loc[first.members["family"].isin(known), ["family", "id"]]
    parts, count = [first], len(first.families)
    for own in cohorts:
        shared = own.members.merge(recurrent, on="id", suffixes=("", "_other"))
        most = shared.groupby(["family", "family_other"]).size().groupby("family").max()
        repeats = most >= overlap * own.members.groupby("family").size()[most.index]
        kept = own.families["family"][~own.families["family"].isin(most.index[repeats])]
        parts.append(
            _renamed(own, {old: f"{kind.prefix}{n}" for n, old in enumerate(kept, count + 1)})
        )
        count += len(kept)
    return Results(**{name: stacked([getattr(own, name) for own in parts]) for name in COLUMNS})


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """An empty table's columns have no types, and would spoil the others'."""
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


def _renamed(results: Results, names: dict[str, str]) -> Results:
    """Without the findings that get no name."""
    tables = {
        name: table.assign(family=table["family"].map(names)).dropna(subset="family")
        for name, table in vars(results).items()
        if "family" in table
    }
    return replace(results, **tables)
