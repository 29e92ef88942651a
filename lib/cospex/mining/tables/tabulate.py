"""The result tables: findings in the order of their q-values, the nulls, and the funnel."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import NDArray

from cospex.kinds import Kind
from cospex.mining.model import Family
from cospex.mining.results import COLUMNS, Results
from cospex.mining.search import SOLUTIONS, Harvest
from cospex.mining.significance.q_values import Nulls, q_values
from cospex.mining.tables.describe import Describer, Row
from cospex.runtime.progress import progress
from cospex.runtime.workers import in_order


def tabulate(
    describer: Describer,
    kind: Kind,
    failures: Sequence[str],
    findings: Harvest,
    nulls: Nulls,
    cores: int,
) -> Results:
    families, funnel = findings.families, findings.funnel
    verdicts = _verdicts(families, nulls)
    listed = [families[number] for number in verdicts.index]
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    with in_order(describer.rows, listed, cores) as found:
        described = zip(
            progress(found, "Tables", len(listed)), verdicts.to_dict("records"), strict=True
        )
        for rank, (tables, verdict) in enumerate(described, 1):
            tables["families"][0] |= verdict
            for name, own in tables.items():
                rows[name] += [{"family": f"{kind.prefix}{rank}", **row} for row in own]
    rows["scrambled_scores"] = _null_rows(nulls["recurrence"])
    rows["null_scores"] = _null_rows(nulls.get("coupling", nulls["recurrence"]))
    rows["nulls"] = [{"null": name, "shuffles": len(own)} for name, own in nulls.items()]
    steps = {step: funnel[step] for step in (SOLUTIONS, *failures)}
    merged = 2 * funnel[SOLUTIONS] - sum(steps.values()) - len(families)
    steps |= {"merged into a better family": merged, "families": len(families)}
    rows["funnel"] = [{"step": step, "candidates": count} for step, count in steps.items()]
    return Results(**{name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS})


def _verdicts(families: Sequence[Family], nulls: Nulls) -> pd.DataFrame:
    """The families' scores and q-values, best first, by their places in `families`."""
    table = pd.DataFrame(
        [
            (f.scores.leading, f.scores.coupling, f.scores.recurrence, f.scores.direction)
            for f in families
        ],
        columns=["score", "coupling_score", "recurrence_score", "direction"],
        dtype=float,
    )
    for kind, shuffles in nulls.items():
        table[f"q_{kind}"] = q_values(table[f"{kind}_score"].to_numpy(), shuffles)
    table["q_value"] = table[[f"q_{kind}" for kind in nulls]].max(axis=1)
    return table.sort_values(["q_value", "score"], ascending=[True, False], kind="stable")


def _null_rows(shuffles: Sequence[NDArray]) -> list[Row]:
    return [{"shuffle": n, "score": score} for n, own in enumerate(shuffles, 1) for score in own]
