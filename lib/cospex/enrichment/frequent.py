"""The terms and factors that are enriched in the most families."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cospex.enrichment.folds import subsets
from cospex.enrichment.outcome import Outcome, by_factor
from cospex.enrichment.tables import COLUMNS


def frequent_terms(outcomes: Mapping[str, Outcome], families: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (reference, subset, outcome.terms[term].id, outcome.terms[term].name, *counts)
        for reference, outcome in outcomes.items()
        for subset, term, *counts in _ranked(
            outcome.real["matched"], outcome.random["matched"], outcome.draws, families
        )
    ]
    return pd.DataFrame(rows, columns=COLUMNS["terms"])


def frequent_factors(outcomes: Mapping[str, Outcome], families: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for reference, outcome in outcomes.items():
        factors = sorted({factor for term in outcome.terms for factor in term.factors})
        real = by_factor(outcome.real["matched"], outcome.terms, factors)
        random = by_factor(outcome.random["matched"], outcome.terms, factors)
        rows += [
            (reference, subset, factors[factor], *counts)
            for subset, factor, *counts in _ranked(real, random, outcome.draws, families)
        ]
    return pd.DataFrame(rows, columns=COLUMNS["factors"])


def _ranked(
    real: csr_array, random: csr_array, draws: int, families: pd.DataFrame
) -> Iterator[tuple[str, int, int, float]]:
    """Subset, column, its count of real families and its mean count in one set of random ones."""
    for subset, chosen in subsets(families).items():
        observed = chosen.astype(int) @ real
        expected = np.repeat(chosen, draws).astype(int) @ random / draws
        for column in np.lexsort((expected, -observed))[: np.count_nonzero(observed)]:
            yield subset, column, observed[column], expected[column]
