"""The samples' traits against every sample score: in each dataset, and pooled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.numbered_cores import find_cores
from cospex.associations.sample_scores import Scorer
from cospex.associations.sample_traits import SampleTraits, match_traits
from cospex.associations.tables import COLUMNS, no_rows
from cospex.associations.trait_contrasts import Adjustments, each_trait
from cospex.associations.trait_pooling import POOLED, contrast_rows
from cospex.associations.trait_tests import LEAST_GROUP, Cohort
from cospex.kinds import Kind
from cospex.mining.results import Results
from cospex.profiles.study import Study
from cospex.readers.samples_sheet import as_sheet
from cospex.stats.fdr import benjamini_hochberg

_NARROW: dict[str, type] = {"f": np.float32, "i": np.int32, "b": bool}
_WIDE: dict[str, type] = {"f": float, "i": int, "b": bool, "O": str}


def relate_traits(
    whole: Study, results: Mapping[Kind, Results], samples: pd.DataFrame | SampleTraits
) -> pd.DataFrame:
    """traits.tsv: the pooled rows, then the datasets', each best first and corrected apart.
    A frame of `samples` has the columns of the samples sheet."""
    if isinstance(samples, pd.DataFrame):
        samples = match_traits(whole, as_sheet(samples))
    table = compact_trait_table(whole, results, samples)
    return table.astype({name: _WIDE[dtype.kind] for name, dtype in table.dtypes.items()})


def compact_trait_table(
    whole: Study, results: Mapping[Kind, Results], traits: SampleTraits
) -> pd.DataFrame:
    """The same in categories and narrow numbers, since hundreds of traits give millions of rows."""
    cores = [core for found in results.values() for core in find_cores(whole, found)]
    by_layer = {layer: [c for c in cores if layer in c.layers] for layer in ("genes", "exons")}
    scorers = [Scorer(own, layer) for layer, own in by_layer.items()]
    contrasts, pieces = [], defaultdict(list)
    scores = [(core.family, layer[:-1]) for layer, own in by_layer.items() for core in own]
    usual = _usual_spreads(results, scores)
    tested = _tested(whole, scorers, traits, usual) if cores and len(traits.table) else ()
    for label, rows in tested:
        contrasts.append(label)
        rows["contrast"] = np.full(len(rows["score"]), len(contrasts) - 1)
        for name, own in rows.items():
            pieces[name].append(own if name == "p_value" else own.astype(_NARROW[own.dtype.kind]))
    if not sum(map(len, pieces["score"])):
        return no_rows("traits")
    apart = np.concatenate(pieces["dataset"]) != POOLED
    order = np.lexsort((np.concatenate(pieces["p_value"]), apart))
    columns = {name: np.concatenate(pieces.pop(name))[order] for name in list(pieces)}
    halves = np.split(columns["p_value"], [np.count_nonzero(~apart)])
    columns["q_value"] = np.concatenate(list(map(benjamini_hochberg, halves)))
    for numbers, labels in (
        (columns.pop("score"), pd.DataFrame(scores, columns=["family", "layer"])),
        (columns.pop("contrast"), pd.DataFrame(contrasts, columns=["trait", "level", "test"])),
        (columns.pop("dataset"), pd.DataFrame({"dataset": [*whole.names, ""]})),
    ):
        columns |= {name: pd.Categorical(own)[numbers] for name, own in labels.items()}
    return pd.DataFrame({name: columns[name] for name in COLUMNS["traits"]}, copy=False)


def _usual_spreads(results: Mapping[Kind, Results], scores: list[tuple[str, str]]) -> NDArray:
    """Only findings that come from signatures have them."""
    known = {
        (family, layer): spread
        for found in results.values()
        if "score_spread" in found.members
        for family, layer, spread in found.members[["family", "layer", "score_spread"]].to_numpy()
    }
    return np.array([known.get(score, np.nan) for score in scores], float)


def _tested(
    whole: Study, scorers: list[Scorer], traits: SampleTraits, usual: NDArray
) -> Iterator[tuple[tuple[str, str, str], dict[str, NDArray]]]:
    """Each contrast's trait, level and test, with its rows."""
    ends = np.cumsum([len(dataset.samples) for dataset in whole.datasets])
    places = np.split(np.arange(ends[-1]), ends[:-1])
    scores = [np.vstack([each.scores(dataset) for each in scorers]) for dataset in whole.datasets]
    levels = [np.vstack([each.levels(dataset) for each in scorers]) for dataset in whole.datasets]
    adjustments, groups = Adjustments(traits), whole.groups
    for trait in each_trait(traits.values):
        fixed, cohorts = adjustments.of(trait), {}
        complete = trait.columns.notna().to_numpy().all(axis=1) & np.isfinite(fixed).all(axis=0)
        for k, dataset in enumerate(whole.datasets):
            known = complete[places[k]]
            if len(own := places[k][known]) >= 2 * LEAST_GROUP:
                given = scores[k][:, known], traits.designs[k][known].T, fixed[:, own]
                raw = levels[k][:, known] if trait.of_groups else None
                cohort = Cohort(*given, traits.subjects[own], dataset.fitted_terms, raw, usual)
                cohorts[k] = cohort, own
        for level, values in trait.contrasts():
            tested = {k: (cohort, values[:, own]) for k, (cohort, own) in cohorts.items()}
            if rows := contrast_rows(trait.test, tested, groups):
                yield (trait.name, level, trait.test), rows
