"""What the page tells of the traits: the tests that it lists, and the charts of the best."""

from typing import Any

import numpy as np
import pandas as pd

from cospex.report.charts import significant_digits
from cospex.report.findings import Findings
from cospex.report.trait_charts import forest_chart, samples_chart

# Listed though not significant: for a trait in each dataset and pooled, and pooled for a finding.
_CLOSEST_FINDINGS, _CLOSEST_TRAITS = 5, 5
_NAMES = ("family", "layer", "trait", "level", "scope")
_NUMBERS = ("estimate", "ci_low", "ci_high", "q_value", "i_squared")
_COUNTS = ("n_samples", "n_subjects", "n_events")


def trait_contents(findings: Findings) -> dict[str, Any]:
    """`tests` are best first, and a test's `charts` are its place in `trait_charts`."""
    tests = findings.tests
    table = tests.table[tests.table["family"].isin(findings.by_name)]
    own = table[table["family"].isin([finding.name for finding in findings.distinct])]
    turns = own.groupby(["trait", "scope"]).cumcount()
    closest = table[tests.pooled[table.index]].groupby("family").head(_CLOSEST_TRAITS).index
    listed = table.index[tests.significant[table.index]].union(closest)
    listed = listed.union(own.index[turns < _CLOSEST_FINDINGS])
    # Charts that share their datasets' values lie together, where they pack well.
    drawn = own.loc[_drawn(findings, turns)].sort_values(["trait", "family", "layer", "number"])
    places = {number: place for place, number in enumerate(drawn.index)}
    return {
        "traits": [
            {"name": name, "test": rows["test"].iloc[0], "scopes": sorted(set(rows["scope"]))}
            for name, rows in table[["trait", "test", "scope"]].drop_duplicates().groupby("trait")
        ],
        "tests": [
            {column: test[column] for column in _NAMES}
            | {column: significant_digits(test[column], 3) for column in _NUMBERS}
            | {column: int(test[column]) if test[column] > 0 else None for column in _COUNTS}
            | {"significant": bool(tests.significant[test["number"]])}
            | {"datasets": tests.datasets(test), "charts": places.get(test["number"])}
            for test in tests.rows(listed.to_numpy(int))
        ],
        "trait_charts": [
            {
                "samples": samples_chart(findings, test) if findings.draws_samples else None,
                "forest": forest_chart(findings, test),
            }
            for test in tests.rows(drawn.index.to_numpy(int))
        ],
    }


def _drawn(findings: Findings, turns: pd.Series) -> pd.Index:
    """Each trait's best test, pooled and in each dataset, then its second, and so on. One that is
    not significant is drawn only if it is the best pooled one."""
    tests = findings.tests
    wanted = turns[tests.significant[turns.index] | (tests.pooled[turns.index] & (turns == 0))]
    order = np.argsort(wanted.to_numpy(), kind="stable")
    return wanted.index[order[: findings.config["report"]["drawn_tests"]]]
