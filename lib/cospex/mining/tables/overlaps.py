"""The programmes that each coupled family lies in."""

from collections.abc import Mapping

import pandas as pd

from cospex.kinds import EXPRESSION, FAMILIES, SPLICING, Kind
from cospex.mining.results import SIGNIFICANT, Results

LEAST_SHARE = 0.5


def programmes_of(found: Mapping[Kind, Results]) -> pd.DataFrame:
    """A row for each significant programme that holds half of a family's genes, or exons."""
    own = found[FAMILIES].members[["family", "layer", "id"]]
    own = own.assign(size=own.groupby(["family", "layer"])["id"].transform("size"))
    theirs = pd.concat(
        each.members[["family", "layer", "id"]].merge(
            each.families.loc[each.families["q_value"] <= SIGNIFICANT, ["family"]]
        )
        for each in (found[SPLICING], found[EXPRESSION])
    ).rename(columns={"family": "programme"})
    shared = own.merge(theirs, on=["layer", "id"]).groupby(["family", "programme"], sort=False)
    table = shared["size"].agg(n_shared="size", share="first").reset_index()
    table["share"] = table["n_shared"] / table["share"].astype(float)
    return table[table["share"] >= LEAST_SHARE].reset_index(drop=True)
