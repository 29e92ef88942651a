"""What to try when a study has no finding, or no significant one."""

from math import ceil

import pandas as pd

from cospex.config import Config
from cospex.mining.paper.definition import TOO_LIGHT, TOO_SMALL, UNCOUPLED, UNDIRECTED
from cospex.mining.programmes import UNSTABLE
from cospex.mining.results import SIGNIFICANT

_MORE_DATA = (
    "Add datasets from related tissues or conditions, or samples to the small ones: a finding must "
    "recur, and correlations from few samples are noisy."
)
_CHECK_DATA = (
    "Look at the datasets for flags, few nodes or much missing data. "
    "profiles/dropped.tsv among the results says why each lost node was dropped."
)


def funnel_steps(funnel: pd.DataFrame, config: Config, coupled: bool) -> list[tuple[str, int]]:
    """funnel.tsv in plain words."""
    mining = config["mining"]
    words = {
        "solutions": "Candidates that the search examined",
        TOO_SMALL: f"Had fewer than {mining['min_genes']} genes"
        + f" or {mining['min_exons']} exons" * coupled,
        UNCOUPLED: f"Had under {mining['min_coverage']:.0%} of genes and exons linked as hosts",
        TOO_LIGHT: f"Reached heaviness {mining['min_heaviness']:g} in fewer than "
        f"{mining['min_datasets']} datasets",
        UNDIRECTED: "Had members whose directions differ between datasets",
        UNSTABLE: f"Came back in under {config['programmes']['min_stability']:.0%} of resamples",
    }
    return [
        (words.get(step, step.capitalize()), count)
        for step, count in funnel[["step", "candidates"]].to_numpy()
        if count or coupled or step not in (UNCOUPLED, UNDIRECTED)
    ]


def without_families(funnel: pd.DataFrame, config: Config, coupled: bool) -> tuple[str, list[str]]:
    """The main reason, and what to try."""
    mining = config["mining"]
    causes = {
        TOO_SMALL: (
            "The commonest reason is that a candidate was too small.",
            f"Lower mining.min_genes (now {mining['min_genes']})"
            + f" and mining.min_exons (now {mining['min_exons']})" * coupled
            + ".",
        ),
        UNCOUPLED: (
            "The commonest reason is that a candidate's co-spliced exons were not those of its "
            "co-expressed genes.",
            f"Lower mining.min_coverage (now {mining['min_coverage']:g}).",
        ),
        TOO_LIGHT: (
            "The commonest reason is that a candidate was not correlated strongly enough, in "
            "enough datasets.",
            f"Lower mining.min_heaviness (now {mining['min_heaviness']:g}; unrelated nodes reach "
            "nearly 0.3)"
            + f" or mining.min_datasets (now {mining['min_datasets']})"
            * (mining["min_datasets"] > 2)
            + ".",
        ),
        UNDIRECTED: (
            "The commonest reason is that a candidate's members changed direction from one "
            "dataset to another.",
            "Check that every inclusion table means the same by an included exon.",
        ),
        UNSTABLE: (
            "The commonest reason is that a candidate did not come back once some samples were "
            "left out.",
            "Lower programmes.min_stability to see such candidates, but do not rely on them.",
        ),
    }
    general = [_MORE_DATA, _CHECK_DATA]
    counts = funnel.set_index("step")["candidates"].reindex(list(causes), fill_value=0)
    if not counts.any():
        return "No correlation recurred strongly enough for the search to start from.", general
    reason, remedy = causes[counts.idxmax()]
    return reason, [remedy, *general]


def without_significance(config: Config, n_findings: int) -> list[str]:
    """What to try when there are findings, and none has a low q-value."""
    shuffles, enough = config["significance"]["shuffles"], ceil(1 / SIGNIFICANT)
    if not shuffles:
        return [f"Set significance.shuffles to {enough} or more to get q-values."]
    advice = [_MORE_DATA, _CHECK_DATA]
    if shuffles < enough:
        needed = ceil(enough / shuffles)
        advice.insert(
            0,
            f"Raise significance.shuffles to {enough} or more. With {shuffles}, q ≤ {SIGNIFICANT} "
            f"takes {needed} findings that beat every shuffle, and the study has {n_findings:,} "
            "in all.",
        )
    return advice
