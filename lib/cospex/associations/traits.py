"""The samples' traits against every sample score: in each dataset, and pooled."""

from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.stats.meta_analysis import combine_effects

from cospex.associations.numbered_cores import find_cores
from cospex.associations.sample_scores import Scorer
from cospex.associations.sample_traits import SampleTraits, match_traits
from cospex.associations.tables import COLUMNS, no_rows
from cospex.associations.trait_tests import LEAST_SAMPLES, Estimates, Model
from cospex.kinds import Kind
from cospex.mining.results import Results
from cospex.profiles.study import Study
from cospex.readers.samples_sheet import as_sheet
from cospex.readers.trait_columns import survival_names
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.pooling import as_one, two_sided

# Of two levels, the other is compared with one of these, or else with the first in the alphabet.
_BASELINES = (
    *("no", "n", "false", "none", "negative", "absent", "low", "alive", "normal", "healthy"),
    *("control", "ctrl", "untreated", "vehicle", "mock", "dmso", "wt", "wild type", "wildtype"),
)


@dataclass(frozen=True)
class Contrast:
    """What is tested. `values` has a column for each sample: a number, or a time and an event."""

    trait: str
    level: str
    test: str
    values: NDArray[np.float64]


def relate_traits(
    whole: Study, results: Mapping[Kind, Results], samples: pd.DataFrame | SampleTraits
) -> pd.DataFrame:
    """traits.tsv: the pooled rows, then the datasets', each best first and corrected apart.
    A frame of `samples` has the columns of the samples sheet."""
    traits = (
        match_traits(whole, as_sheet(samples)) if isinstance(samples, pd.DataFrame) else samples
    )
    cores = [core for found in results.values() for core in find_cores(whole, found)]
    by_layer = {layer: [c for c in cores if layer in c.layers] for layer in ("genes", "exons")}
    names = pd.DataFrame(
        [(core.family, layer[:-1]) for layer, own in by_layer.items() for core in own],
        columns=["family", "layer"],
    )
    contrasts = list(_contrasts(traits.values))
    if not (cores and contrasts):
        return no_rows("traits")
    scorers = [Scorer(own, layer) for layer, own in by_layer.items()]
    pooled, apart = [], []
    for contrast, found in zip(
        contrasts, _estimates(whole, scorers, traits, contrasts), strict=True
    ):
        labels = names.assign(trait=contrast.trait, level=contrast.level, test=contrast.test)
        estimates = Estimates(*found)
        pooled.append(labels.assign(dataset="", **_pooled(estimates, whole.groups)))
        datasets, scores = tested = np.nonzero(np.isfinite(estimates.z))
        apart.append(
            labels.iloc[scores].assign(
                dataset=np.array(whole.names)[datasets],
                effect=estimates.effect[tested],
                standard_error=estimates.standard_error[tested],
                n_samples=estimates.n_samples[tested],
                p_value=two_sided(estimates.z[tested]),
            )
        )
    table = pd.concat([_corrected(pooled), _corrected(apart)], ignore_index=True)
    return table.reindex(columns=COLUMNS["traits"]).astype({"n_samples": int})


def untested_traits(traits: SampleTraits, table: pd.DataFrame) -> list[str]:
    """A sentence for each trait without a row in traits.tsv."""
    survival = survival_names(traits.values.columns)
    names = dict.fromkeys(_trait_of(column, survival) for column in traits.values.columns)
    tested = set(table["trait"].unique())
    return [
        f"The trait `{name}` is not tested. No dataset has {LEAST_SAMPLES} "
        + ("events" if name in survival else "samples on either side of a difference in it")
        + " that the covariates leave."
        for name in names
        if name not in tested
    ]


def _trait_of(column: str, survival: list[str]) -> str:
    name, _, ending = column.rpartition("_")
    return name if name in survival and ending in ("time", "event") else column


def _contrasts(traits: pd.DataFrame) -> Iterator[Contrast]:
    survival = survival_names(traits.columns)
    for name in survival:
        values = traits[[f"{name}_time", f"{name}_event"]].to_numpy(float).T
        yield Contrast(name, "", "survival", values)
    for name, column in traits.items():
        if _trait_of(name, survival) != name:
            continue
        if pd.api.types.is_numeric_dtype(column):
            yield Contrast(name, "", "numeric", column.to_numpy(float)[None])
            continue
        counts = column.value_counts()
        levels = sorted(counts.index, key=lambda v: (v.casefold() not in _BASELINES, v.casefold()))
        for level in levels[len(levels) == 2 :]:
            if counts[level] >= LEAST_SAMPLES:
                indicator = np.where(column.isna(), np.nan, column == level)
                yield Contrast(name, level, "categorical", indicator[None])


def _estimates(
    whole: Study, scorers: list[Scorer], traits: SampleTraits, contrasts: list[Contrast]
) -> NDArray[np.float64]:
    """Contrasts x the fields of `Estimates` x datasets x scores."""
    n_scores, end = sum(scorer.signs.shape[0] for scorer in scorers), 0
    found = np.full((len(contrasts), len(fields(Estimates)), len(whole.datasets), n_scores), np.nan)
    for k, (dataset, design) in enumerate(zip(whole.datasets, traits.designs, strict=True)):
        start, end = end, end + len(dataset.samples)
        scores = np.vstack([scorer.scores(dataset) for scorer in scorers])
        models: dict[bytes, Model] = {}
        for row, contrast in zip(found, contrasts, strict=True):
            values = contrast.values[:, start:end]
            known = np.isfinite(values).all(axis=0)
            if known.sum() <= LEAST_SAMPLES:
                continue
            if (key := known.tobytes()) not in models:
                models[key] = Model(scores[:, known], design[known], dataset.fitted_terms)
            test = Model.survival if contrast.test == "survival" else Model.linear
            if estimates := test(models[key], *values[:, known]):
                row[:, k] = astuple(estimates)
    return found


def _pooled(found: Estimates, groups: NDArray) -> dict[str, NDArray]:
    """The common effect, and Stouffer's test, in which a small dataset keeps its t distribution."""

    def by_group(weights: NDArray, values: NDArray) -> tuple[NDArray, NDArray]:
        parts = list(zip(np.nan_to_num(weights), values, strict=True))
        merged = [as_one(parts[k] for k in np.flatnonzero(groups == g)) for g in np.unique(groups)]
        return np.array([one[0] for one in merged]), np.array([one[1] for one in merged])

    weights, effects = by_group(found.information, found.effect)
    errors = by_group(found.information, found.standard_error)[1]
    spreads, z = by_group(found.spread, found.z)
    total = np.where(weights.any(axis=0), weights.sum(axis=0), np.nan)
    chance = np.where(spreads.any(axis=0), np.linalg.norm(spreads, axis=0), np.nan)
    return {
        "effect": (weights * effects).sum(axis=0) / total,
        "standard_error": np.linalg.norm(weights * errors, axis=0) / total,
        "p_value": two_sided((spreads * z).sum(axis=0) / chance),
        "n_samples": np.where(np.isfinite(found.z), found.n_samples, 0).sum(axis=0),
        "i_squared": np.array(list(map(_i_squared, effects.T, errors.T))),
    }


def _i_squared(effects: NDArray, errors: NDArray) -> float:
    if (known := errors > 0).sum() < 2:
        return np.nan
    # Effects that agree make its estimate of their variance negative.
    with np.errstate(all="ignore"):
        return max(combine_effects(effects[known], errors[known] ** 2, method_re="dl").i2, 0)


def _corrected(tables: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(tables).dropna(subset="p_value").sort_values("p_value", kind="stable")
    return table.assign(q_value=benjamini_hochberg(table["p_value"].to_numpy()))
