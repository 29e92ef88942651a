"""From signatures and new datasets to verdicts, and to findings of those datasets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cospex.associations.numbered_cores import Core, Members
from cospex.associations.trait_tests import FEW_SUBJECTS
from cospex.config import Config
from cospex.kinds import Kind
from cospex.mining.results import COLUMNS, Results, no_results
from cospex.networks.build import layer_names
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.study import Dataset, Study
from cospex.replication.meeting import meet
from cospex.replication.signature_file import Signatures
from cospex.replication.verdicts import LEAST_MEMBERS, Replication, replicate
from cospex.stats.rows import row_means

DRAWS = 9999


@dataclass(frozen=True)
class Scoring:
    """`members` are the signatures', with the `node` that each met or -1, and its id as `met`.
    `results` has the findings that can be scored, as if they had been found in the `study` of the
    new datasets."""

    study: Study
    members: pd.DataFrame
    replication: Mapping[Kind, Replication]
    results: Mapping[Kind, Results]


def score_datasets(
    new: Study,
    signatures: Signatures,
    config: Config,
    source: str,
    draws: int = DRAWS,
    cores: int = 1,
) -> Scoring:
    """A kind none of whose members met is left out. Messages call the datasets `source`."""
    members = signatures.members.assign(node=meet(signatures.members, new, source), met="")
    members.loc[members.duplicated(["family", "layer", "node"]), "node"] = -1
    for layer, own in members[members["node"] >= 0].groupby("layer"):
        members.loc[own.index, "met"] = getattr(new.nodes, str(layer))["id"].to_numpy()[own["node"]]
    new = Study(new.nodes, tuple(_with_norms(dataset, members) for dataset in new.datasets))
    replication, results = {}, {}
    for kind in signatures.kinds:
        own = members[members["kind"] == kind.name]
        if (own["node"] >= 0).any():
            found = replicate(new, kind, _cores(own), config, draws, cores)
            replication[kind] = found = replace(found, families=_described(found.families, own))
            if set(own["layer"]) <= set(layer_names(new.nodes)):
                results[kind] = _as_results(own, found)
    return Scoring(new, members, replication, results)


def _with_norms(dataset: Dataset, members: pd.DataFrame) -> Dataset:
    """A few samples' own spread would shrink the members that differ between them, and swell the
    noise of the others."""
    if len(dataset.samples) >= FEW_SUBJECTS:
        return dataset
    norms = {}
    for layer in members["layer"].unique():
        own = members[members["layer"] == layer].groupby("node")[["mean", "sd"]].first()
        norms[layer] = own.reindex(getattr(dataset, layer)).to_numpy(float, copy=True)
        if len(dataset.samples) >= MIN_SAMPLES:
            norms[layer][:, 0] = row_means(dataset.rows(layer)[:])
    return dataset.changed(norms=norms)


def _cores(members: pd.DataFrame) -> list[Core]:
    """Of those that met. A layer of which none did is there, and empty."""
    nodes, membership, signs = (members[name].to_numpy() for name in ("node", "membership", "sign"))
    everyone = Members(nodes, membership, signs, np.full(len(members), np.nan))
    layers: dict[str, dict[str, Members]] = {name: {} for name in members["family"]}
    for layer in ("genes", "exons"):
        own = np.flatnonzero(members["layer"] == layer)
        for name, rows in members.iloc[own].groupby("family").indices.items():
            layers[str(name)][layer] = everyone.take(own[rows][nodes[own[rows]] >= 0])
    return [Core(name, own, np.arange(0)) for name, own in layers.items()]


def _described(verdicts: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    sets = members.assign(met=members["node"] >= 0).groupby("family", sort=False)
    about = sets.agg(n_members=("id", "size"), n_met=("met", "sum"), title=("title", "first"))
    table = verdicts.join(about, on="family")
    table.insert(1, "class", sets["class"].first().to_numpy())
    return table


def _as_results(members: pd.DataFrame, found: Replication) -> Results:
    """Best first, and without those that too few members of a layer stand for."""
    met = members["node"] >= 0
    counts = met.groupby([members["family"], members["layer"]]).agg(["sum", "size"])
    enough = (counts["sum"] >= counts["size"].clip(upper=LEAST_MEMBERS)).groupby("family").all()
    members = members[met & members["family"].map(enough)]
    families = found.families[found.families["family"].map(enough)]
    families = families.sort_values(["q_value", "p_value"], kind="stable", ignore_index=True)
    marks = families["family"].map(members.groupby("family")["marks"].first())
    sizes = members.groupby(["family", "layer"]).size()
    families = families.assign(
        marks=marks,
        **dict.fromkeys(("locus", "follows", "within"), ""),
        **{
            f"n_{x}": [sizes.get((name, x), 0) for name in families["family"]]
            for x in ("genes", "exons")
        },
        datasets=families["active_datasets"],
        n_datasets=[len(own.split(",")) if own else 0 for own in families["active_datasets"]],
    )
    return replace(
        no_results(),
        families=families.reindex(columns=list(dict.fromkeys([*COLUMNS["families"], *families]))),
        members=members.assign(id=members["met"], layer=members["layer"].str[:-1]).reindex(
            columns=[*COLUMNS["members"], "score_spread"]
        ),
        activity=found.activity.reindex(columns=COLUMNS["activity"]),
    )
