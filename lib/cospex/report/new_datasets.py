"""Read datasets that were not mined, and lay them on a study's nodes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.errors import InputError
from cospex.profiles.catalogue import make_catalogue
from cospex.profiles.index import build_index
from cospex.profiles.inputs import require_inputs
from cospex.profiles.load import load_profile
from cospex.profiles.study import Dataset, Nodes, Study
from cospex.readers.annotation import read_annotation
from cospex.readers.exon_table import read_exon_table
from cospex.readers.ids import match_ids

_LEAST_SHARED = 0.05


def read_new(config: Config, sheets: Mapping[str, str], coupled: bool) -> Study:
    """Profile the datasets as the study's own were. Paths start at the working directory.

    `sheets` has `datasets`, and may have `samples` and `exons`, to stand for the config's.
    """
    network = config["network"] | {"layers": "both" if coupled else "genes"}
    kept = {key: value for key, value in config.items() if key != "samples"}
    inputs = require_inputs(kept | dict(sheets) | {"example": False, "network": network})
    settings, catalogue = config["profiles"], None
    if inputs.annotation:
        annotated = read_annotation(inputs.annotation)
        catalogue = make_catalogue(annotated, settings["inclusion_rule"], inputs.annotation)
    named = read_exon_table(inputs.exons) if inputs.exons else None
    profiles = [
        load_profile(entry, settings, catalogue, named, "exons" in inputs.layers)
        for entry in inputs.entries
    ]
    return build_index(profiles, min_presence=1, hosts_only=False, catalogue=catalogue).study


def on_nodes(new: Study, mined: Study, sheet: str) -> Study:
    """`new` with the node numbers of `mined`, and without the nodes that `mined` lacks."""
    known = mined.nodes.genes
    genes = match_ids(
        new.nodes.genes["id"].tolist(), known["id"].tolist(), known["symbol"].tolist()
    )
    _require_shared(genes, new.nodes.genes, known, "gene", sheet)
    exons = _match_exons(new.nodes, genes, mined.nodes)
    if len(exons):
        _require_shared(exons, new.nodes.exons, mined.nodes.exons, "exon", sheet)
    datasets = tuple(_renumbered(dataset, genes, exons) for dataset in new.datasets)
    for dataset in datasets:
        for old in mined.datasets:
            if _same_values(dataset, old):
                raise InputError(
                    f"{sheet}: `{dataset.name}` holds the values of the mined dataset "
                    f"`{old.name}`, in which the families were chosen for being heavy. Remove its "
                    "row; results/activity.tsv has the heaviness there."
                )
    return Study(mined.nodes, datasets)


def _match_exons(new: Nodes, genes: NDArray, known: Nodes) -> NDArray[np.intp]:
    """By host and coordinates, since the ids spell the host as the tables do; or else by id."""
    columns = ["host", "start", "end"]
    places = known.exons[columns].itertuples(index=False, name=None)
    by_place = {place: number for number, place in enumerate(places) if place[1]}
    by_id = {name: number for number, name in enumerate(known.exons["id"])}
    hosted = new.exons.assign(host=genes[new.hosts])[["id", *columns]]
    rows = hosted.itertuples(index=False, name=None)
    return np.array([by_place.get(row[1:], by_id.get(row[0], -1)) for row in rows], np.intp)


def _require_shared(
    numbers: NDArray, new: pd.DataFrame, known: pd.DataFrame, layer: str, sheet: str
) -> None:
    if (shared := np.count_nonzero(numbers >= 0)) < _LEAST_SHARED * min(len(new), len(known)):
        raise InputError(
            f"{sheet}: only {shared} {layer}s of these datasets are among the study's "
            f"(`{new['id'].iloc[numbers.argmin()]}` against `{known['id'].iloc[0]}`). Use the "
            f"study's kind of {layer} id, and its genome build."
        )


def _renumbered(dataset: Dataset, genes: NDArray, exons: NDArray) -> Dataset:
    def arrange(numbers: NDArray) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        distinct, rows = np.unique(numbers, return_index=True)
        return distinct[distinct >= 0].astype(np.int32), rows[distinct >= 0]

    gene_numbers, gene_rows = arrange(genes[dataset.genes])
    exon_numbers, exon_rows = arrange(exons[dataset.exons])
    return Dataset(
        dataset.name,
        dataset.samples,
        gene_numbers,
        dataset.expression[gene_rows],
        exon_numbers,
        dataset.inclusion[exon_rows],
        dataset.host_abundance[exon_rows],
    )


def _same_values(one: Dataset, other: Dataset) -> bool:
    """Whatever the order and names of the samples."""
    return one.expression.shape == other.expression.shape and np.allclose(
        np.sort(one.expression), np.sort(other.expression), equal_nan=True
    )
