"""The tables that set all references side by side."""

from collections.abc import Mapping
from dataclasses import astuple, fields

import pandas as pd

from cospex.enrichment.folds import fold_tables
from cospex.enrichment.frequent import frequent_factors, frequent_terms
from cospex.enrichment.outcome import Match, Outcome
from cospex.mining.results import Results


def summarise(
    outcomes: Mapping[str, Outcome],
    skipped: Mapping[str, str],
    results: Results,
    min_datasets: int,
    min_heaviness: float,
) -> dict[str, pd.DataFrame]:
    summary, folds = fold_tables(outcomes, results, min_datasets, min_heaviness)
    matches = pd.DataFrame(
        [(reference, *astuple(outcome.match)) for reference, outcome in outcomes.items()],
        columns=["reference", *(field.name for field in fields(Match))],
    )
    return {
        "summary": summary,
        "folds": folds,
        "terms": frequent_terms(outcomes, results.families),
        "factors": frequent_factors(outcomes, results.families),
        "matches": matches,
        "skipped": pd.DataFrame(skipped.items(), columns=["reference", "reason"]),
    }
