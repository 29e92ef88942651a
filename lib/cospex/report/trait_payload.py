"""What the page tells of the traits: the tests that it lists, and the charts of the best."""

from operator import itemgetter
from typing import Any

import pandas as pd

from cospex.report.charts import significant_digits
from cospex.report.descriptions import Row
from cospex.report.findings import Findings
from cospex.report.trait_charts import forest_chart, samples_chart
from cospex.report.trait_rows import POOLED

# Of a trait, pooled and in each dataset, as many tests are listed though not significant.
_CLOSEST = 5
_FACTS = ("family", "layer", "trait", "level", "scope", "penalised")
_NUMBERS = ("estimate", "ci_low", "ci_high", "q_value", "i_squared", "mean_change")
_COUNTS = ("n_samples", "n_subjects", "n_events")


def trait_contents(findings: Findings) -> dict[str, Any]:
    """`tests` are best first, and a test's `charts` are its place in `trait_charts`."""
    tests = findings.tests
    table = tests.table[tests.table["family"].isin(findings.by_name)]
    own = table[table["family"].isin([finding.name for finding in findings.distinct])]
    turns = own.groupby(["trait", "scope"], observed=True).cumcount()
    closest = [test["number"] for finding in findings.by_name.values() for test in finding.traits]
    numbers = table.index[tests.significant[table.index]].union(own.index[turns < _CLOSEST])
    listed = tests.rows(numbers.union(pd.Index(closest, int)).to_numpy())
    drawn = _drawn(findings, turns)
    places = {test["number"]: place for place, test in enumerate(drawn)}
    scopes = table[["trait", "test", "scope"]].drop_duplicates()
    return {
        "traits": [
            {"name": name, "test": rows["test"].iloc[0], "scopes": sorted(set(rows["scope"]))}
            for name, rows in scopes.groupby("trait", observed=True)
        ],
        "tests": [
            {column: test[column] for column in _FACTS}
            | {column: significant_digits(test[column], 5) for column in _NUMBERS}
            | {column: int(test[column]) if test[column] > 0 else None for column in _COUNTS}
            | {"significant": bool(tests.significant[test["number"]])}
            | {"datasets": tests.datasets(test)}
            | {"charts": places.get(_pictured(findings, test)["number"])}
            for test in listed
        ],
        "trait_charts": [
            {
                "samples": samples_chart(findings, test) if findings.draws_samples else None,
                "forest": forest_chart(findings, test),
            }
            for test in drawn
        ],
    }


def _drawn(findings: Findings, turns: pd.Series) -> list[Row]:
    """Each trait's best test, pooled and in each dataset, then its second, and so on. One that is
    not significant is drawn only if it is the best pooled one."""
    tests = findings.tests
    wanted = turns[tests.significant[turns.index] | (tests.pooled[turns.index] & (turns == 0))]
    drawn: dict[int, Row] = {}
    for test in tests.rows(wanted.sort_values(kind="stable").index.to_numpy(int)):
        if len(drawn) < findings.config["report"]["drawn_tests"]:
            pictured = _pictured(findings, test)
            drawn[pictured["number"]] = pictured
    # Charts that share their values lie together, where they pack well.
    return sorted(drawn.values(), key=itemgetter("trait", "family", "layer", "number"))


def _pictured(findings: Findings, test: Row) -> Row:
    """A pooled test of one dataset has the figures of that dataset's."""
    alone = test["scope"] == POOLED and len(findings.tests.datasets(test)) == 1
    return findings.tests.everywhere(test)[-1] if alone else test
