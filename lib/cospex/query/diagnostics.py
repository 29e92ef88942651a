"""Which datasets can be trusted: a table with a row for each."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.profiles.checks.layer_match import layer_agreement
from cospex.profiles.study import Dataset, Study
from cospex.query.answer import search_settings
from cospex.query.edge_agreement import common_nodes, edge_agreement
from cospex.query.networks import Layer, Networks, open_study
from cospex.query.one_layer import QuerySettings, best_candidate, chain_around
from cospex.runtime.files import write_result
from cospex.stats.rows import standardised

logger = logging.getLogger(__name__)

# Shuffled labels have a heavier upper tail than a normal variable has.
AGREEING_Z = 5
# A copy of a dataset makes every edge of it recur.
_COPY_AGREEMENT = 0.9
_PANEL_QUERIES = 20
_RELATED_P = 0.05
# Covariates that use up this share of the samples can hide an agreement.
_MANY_TERMS = 0.25


def write_diagnostics(study: Path, seed: int, path: str | Path, results: str | None = None) -> None:
    """The panel's queries use the default settings, so that studies can be compared."""
    networks = open_study(study, with_families=False, results=results)
    table = diagnose(networks, search_settings({}), seed)
    for name, note in table.loc[table["flagged"], ["dataset", "note"]].to_numpy():
        logger.warning("%s is flagged. %s", name, note)
    write_result(table, path)


def diagnose(networks: Networks, search: QuerySettings, seed: int) -> pd.DataFrame:
    study = networks.study
    assert study is not None
    table = pd.DataFrame(map(_describe, study.datasets))
    agreements = {
        name: edge_agreement(layer.stack, seed) for name, layer in networks.layers.items()
    }
    # A dataset is judged by its genes or, without any, by its exons.
    judged = np.where((table["genes"] > 0) & ("genes" in agreements), "genes", list(agreements)[-1])
    columns = ["contribution", "agreement", "agreement_z"]
    table[columns], pairs = np.nan, np.full((len(table), len(table)), np.nan)
    for name in sorted(set(judged)):
        rows, own = judged == name, agreements[name]
        shares = _panel_contribution(networks.layers[name], search, seed)
        table.loc[rows, columns] = np.column_stack([shares, own.correlation, own.z])[rows]
        pairs[rows] = own.pairwise[rows]
    if exons := agreements.get("exons"):
        table["exon_agreement"], table["exon_agreement_z"] = exons.correlation, exons.z
    else:
        table[["exons", "exon_agreement", "exon_agreement_z"]] = np.nan
    pairwise = pd.DataFrame(pairs, columns=table["dataset"]).dropna(how="all")
    table["closest"] = pairwise.idxmax(axis=1).reindex(table.index, fill_value="")
    table["closest_agreement"] = pairwise.max(axis=1)
    peers = np.array([np.count_nonzero(table[name] > 0) for name in judged])
    table["flagged"] = ~(table["agreement_z"] >= AGREEING_Z) & (peers > 1)
    matches = [layer_agreement(dataset, study.nodes.hosts) for dataset in study.datasets]
    further = pd.DataFrame(
        {
            "group": [dataset.group for dataset in study.datasets],
            "layer_agreement": [match.agreement for match in matches],
            "layer_p_value": [match.p_value for match in matches],
        }
    )
    causes = [_cause(own, study, name) for own, name in zip(study.datasets, judged, strict=True)]
    facts = table.join(further).assign(cause=causes, noun=[name[:-1] for name in judged])
    table["note"] = facts.apply(_note, axis=1)
    return table.join(further)


def first_component(values: NDArray[np.float64]) -> float:
    """Its share of the variance of the standardised rows. A missing value counts as the mean."""
    if not len(values):
        return np.nan
    standard = np.nan_to_num(standardised(values))
    variances = np.linalg.eigvalsh(standard.T @ standard)
    return variances[-1] / variances.sum() if variances.any() else np.nan


def _describe(dataset: Dataset) -> dict[str, object]:
    def missing(values: NDArray[np.float64]) -> float:
        return np.isnan(values).mean() if values.size else np.nan

    # Gathered anew, since a dataset would keep its copy.
    expression, inclusion = (dataset.stored(name)[:] for name in ("expression", "inclusion"))
    return {
        "dataset": dataset.name,
        "samples": len(dataset.samples),
        "genes": len(dataset.genes),
        "exons": len(dataset.exons),
        "missing_expression": missing(expression),
        "missing_inclusion": missing(inclusion),
        "first_component_genes": first_component(expression),
        "first_component_exons": first_component(inclusion),
    }


def _panel_contribution(layer: Layer, search: QuerySettings, seed: int) -> NDArray[np.float64]:
    """The mean contribution to the modules around a few common genes, significant or not."""
    contributions = []
    for given in common_nodes(layer.stack, _PANEL_QUERIES, seed)[:, np.newaxis]:
        found = best_candidate(layer.alone, given, search)
        sources = np.union1d(given, found.members.nodes)
        contributions.append(chain_around(layer.stack, sources, found.fit, search).contributions)
    return np.mean(contributions, axis=0)


def _cause(dataset: Dataset, study: Study, layer: str) -> str:
    """What, other than its labels, would keep a dataset from agreeing with the others."""
    others = [
        other for other in study.datasets if other is not dataset and len(getattr(other, layer))
    ]
    if not others:
        return f"No other dataset has {layer} to compare it with."
    for suspects in ([dataset], others):
        if all(own.fitted_terms >= _MANY_TERMS * len(own.samples) for own in suspects):
            own = suspects[0]
            return (
                f"The covariates of {own.name} use up {own.fitted_terms} of its "
                f"{len(own.samples)} samples. Try without the factor that has the most levels."
            )
    return ""


def _note(row: pd.Series) -> str:
    notes = [_agreement_note(row, row["noun"])]
    if row["layer_p_value"] > _RELATED_P:
        notes.append(
            "Its samples show no relation between expression and inclusion. Check that the two "
            "tables' columns are the same samples."
        )
    return " ".join(filter(None, notes))


def _agreement_note(row: pd.Series, noun: str) -> str:
    if row["closest_agreement"] >= _COPY_AGREEMENT:
        return f"Its {noun} edges nearly equal those of {row['closest']}. Check for shared samples."
    if np.isnan(row["agreement_z"]):
        return row["cause"] or f"It shares too few {noun}s with other datasets to be compared."
    if row["agreement_z"] < AGREEING_Z:
        cause = row["cause"] or f"Check its {noun} labels."
        return f"Its {noun} edges agree with the others' no more than by chance. {cause}"
    if row["exon_agreement_z"] < AGREEING_Z:
        return "Its gene edges agree with the others', but its exon edges no more than by chance."
    return ""
