"""Signatures: findings as one table that scores anyone's data, and holds no single sample."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.associations.following_scores import activity
from cospex.associations.numbered_cores import Core, find_cores
from cospex.associations.sample_scores import Scorer
from cospex.config import Config, complete
from cospex.kinds import Kind
from cospex.mining.results import Results, classify
from cospex.mining.tables.joining import stacked
from cospex.profiles.study import Study
from cospex.stats.rows import centred, row_means

FORMAT_VERSION = 1
NODE_COLUMNS = ["id", "symbol", "host", "type", "chrom", "start", "end", "strand"]
COLUMNS = [
    *("family", "layer", *NODE_COLUMNS, "sign", "mean", "sd", "membership", "aliases"),
    *("score_spread", "kind", "title", "class", "marks", "settings", "format_version"),
]
# The columns of families.tsv whose warning travels with a finding.
MARKS = ("follows_host", "follows", "neighbours", "broad", "unstable", "capped", "within")
# The sections of the config that say how data are read and tested. None holds a path.
SETTINGS = ("example", "seed", "profiles", "network", "mining")
_COMPARED_SAMPLES = 100


def signature_table(
    whole: Study,
    results: Mapping[Kind, Results],
    config: Config,
    titles: Mapping[str, str],
    aliases: Sequence[Sequence[str]],
) -> pd.DataFrame:
    """A row for each member of each finding. `aliases` has the other names of each gene."""
    nodes = node_rows(whole, aliases)
    parts = [pd.DataFrame(columns=COLUMNS)]
    for kind, found in results.items():
        rows = found.families.assign(**{"class": classify(found.families)}).to_dict("records")
        cores = find_cores(whole, found)
        spreads = {x: _score_spreads(whole, cores, x) for x in (cores[0].layers if cores else ())}
        for number, (row, core) in enumerate(zip(rows, cores, strict=True)):
            marks = [m for m in MARKS if row[m] is True or (isinstance(row[m], str) and row[m])]
            about = {"family": core.family, "kind": kind.name, "class": row["class"]}
            about |= {"title": titles.get(core.family, ""), "marks": ",".join(marks)}
            parts += [
                pd.DataFrame(
                    {"layer": layer[:-1], "node": own.nodes, "sign": own.signs}
                    | {
                        "membership": own.membership,
                        "score_spread": spreads[layer][number],
                        **about,
                    }
                )
                for layer, own in core.layers.items()
            ]
    if (members := stacked(parts)).empty:
        return members
    described = []
    for layer, numbers in members.groupby("layer")["node"].unique().items():
        means, sds = _norms(whole, f"{layer}s", numbers)
        described.append(nodes[f"{layer}s"].iloc[numbers].assign(node=numbers, mean=means, sd=sds))
    table = members.merge(pd.concat(described), how="left", on=["layer", "node"])
    return table.assign(settings=_changed_settings(config), format_version=FORMAT_VERSION)[COLUMNS]


def node_rows(whole: Study, aliases: Sequence[Sequence[str]] = ()) -> dict[str, pd.DataFrame]:
    """All nodes as a signature describes them. An event has its host's symbol."""
    genes, exons, hosts = whole.nodes.genes, whole.nodes.exons, whole.nodes.hosts
    others = [",".join(name for name in own if "," not in name) for own in aliases] or ""
    blank = dict.fromkeys(NODE_COLUMNS[2:], "") | dict.fromkeys(["start", "end"], pd.NA)
    of_hosts = {"host": genes["id"].to_numpy()[hosts], "symbol": genes["symbol"].to_numpy()[hosts]}
    places = {name: exons[name].mask(exons[name] == 0) for name in ("start", "end")}
    tables = {
        "genes": genes[["id", "symbol"]].assign(**blank, layer="gene", aliases=others),
        "exons": exons.assign(**of_hosts, **places)[NODE_COLUMNS].assign(layer="exon", aliases=""),
    }
    return {layer: own.astype({"start": "Int64", "end": "Int64"}) for layer, own in tables.items()}


def _norms(whole: Study, layer: str, nodes: NDArray) -> tuple[NDArray, NDArray]:
    """Over all samples that measure a node: its mean, and its SD within their datasets."""
    counts, sums, squares, freedom = np.zeros((4, len(nodes)))
    for dataset in whole.datasets:
        values = dataset.values(layer, nodes)
        counts += (known := np.isfinite(values).sum(axis=1))
        sums += known * row_means(values)
        squares += (centred(values) ** 2).sum(axis=1)
        freedom += np.maximum(known - 1 - dataset.fitted_terms, 0)
    means = sums / np.where(counts, counts, np.nan)
    sds = np.sqrt(squares / np.where(freedom, freedom, np.nan))
    return means, sds


def _score_spreads(whole: Study, cores: Sequence[Core], layer: str) -> NDArray[np.float64]:
    """The median difference of two samples' scores, on average over the active datasets. Unlike
    an SD, that stays small where a few samples are far out, as mutants are."""
    scorer, active, sums = Scorer(cores, layer), activity(cores, whole), np.zeros(len(cores))
    for dataset, rows in zip(whole.datasets, active.T, strict=True):
        if rows.any():
            scores = np.sort(np.nan_to_num(scorer.scores(dataset)[rows]))
            some = scores[:, :: len(dataset.samples) // _COMPARED_SAMPLES + 1]
            one, other = np.triu_indices(some.shape[1], 1)
            sums[rows] += np.median(some[:, other] - some[:, one], axis=1)
    return sums / np.maximum(active.sum(axis=1), 1)


def _changed_settings(config: Config) -> str:
    """As JSON, or "" if all are the defaults."""

    def changed(own: Config, usual: Config) -> Config:
        return {
            key: changed(value, usual[key]) if isinstance(value, dict) else value
            for key, value in own.items()
            if value != usual.get(key)
        }

    own = changed({key: config[key] for key in SETTINGS}, complete({"datasets": ""}))
    return json.dumps(own, separators=(",", ":")) if own else ""
