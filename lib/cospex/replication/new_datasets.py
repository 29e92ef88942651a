"""Read datasets that were not mined, and lay them on a study's nodes."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import make_catalogue
from cospex.networks.build import layer_names
from cospex.profiles.checks.shared_samples import shared_samples
from cospex.profiles.index import build_index
from cospex.profiles.inputs import require_inputs
from cospex.profiles.load import load_profile
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.study import Dataset, Nodes, Study
from cospex.profiles.synonyms import Synonyms, read_synonyms
from cospex.readers.annotation import read_annotation
from cospex.readers.exon_table import read_exon_table
from cospex.readers.ids import match_ids
from cospex.readers.table import first_few

logger = logging.getLogger(__name__)
_LEAST_SHARED = 0.05


def read_new(config: Config, sheets: Mapping[str, str], mined: Study) -> Study:
    """Profile the datasets as the study's own were, and lay them on its nodes.

    `sheets` has `datasets`, and may have `samples` and `exons`, to stand for the config's. Paths
    start at the working directory.
    """
    layers = layer_names(mined.nodes)
    network = config["network"] | {"layers": "both" if len(layers) == 2 else layers[0]}
    kept = {key: value for key, value in config.items() if key != "samples"}
    inputs = require_inputs(kept | dict(sheets) | {"example": False, "network": network})
    settings, catalogue = config["profiles"], None
    if inputs.annotation:
        annotated = read_annotation(inputs.annotation)
        catalogue = make_catalogue(annotated, settings["inclusion_rule"], inputs.annotation)
    named = read_exon_table(inputs.exons) if inputs.exons else None
    synonyms = read_synonyms(inputs.gene_ids, config["references"]["taxon"])
    profiles = [
        load_profile(entry, settings, catalogue, named, "exons" in inputs.layers, synonyms)
        for entry in inputs.entries
    ]
    new = build_index(profiles, 1, False, catalogue, settings["events"], keep_twins=True).study
    return on_nodes(new, mined, sheets["datasets"], synonyms)


def on_nodes(new: Study, mined: Study, sheet: str, synonyms: Synonyms | None = None) -> Study:
    """`new` with the node numbers of `mined`, without the nodes that `mined` lacks and the
    samples that it holds. Messages call it `sheet`."""
    known, names = mined.nodes.genes, new.nodes.genes["id"].tolist()
    genes = match_ids(names, known["id"].tolist(), known["symbol"].tolist())
    if synonyms is not None:
        by_synonym = synonyms.match(names, known)
        genes = np.where((genes < 0) & ~np.isin(by_synonym, genes), by_synonym, genes)
    _require_shared(genes, new.nodes.genes, known, "gene", sheet)
    exons = _match_exons(new.nodes, genes, mined.nodes)
    if len(exons) and len(mined.nodes.exons):
        _require_shared(exons, new.nodes.exons, mined.nodes.exons, "exon", sheet)
    datasets = [dataset.renumbered(genes, exons) for dataset in new.datasets]
    return Study(mined.nodes, tuple(_without_mined(datasets, mined, sheet)))


def _match_exons(new: Nodes, genes: NDArray, known: Nodes) -> NDArray[np.intp]:
    """By host and place, since the ids spell the host as the tables do; or else by id."""
    by_place = {place: n for n, place in enumerate(_places(known, known.hosts)) if place}
    by_id = {name: number for number, name in enumerate(known.exons["id"])}
    rows = zip(_places(new, genes[new.hosts]), new.exons["id"], strict=True)
    return np.array([by_place.get(place, by_id.get(name, -1)) for place, name in rows], np.intp)


def _places(nodes: Nodes, hosts: NDArray) -> Iterator[tuple]:
    """Empty without coordinates. Where an event has a rival exon, only its id tells that."""
    rows = nodes.exons[["id", "type", "start", "end"]].itertuples(index=False)
    for host, (name, kind, start, end) in zip(hosts.tolist(), rows, strict=True):
        sites = name.split(":")[-2:] if kind in ("MXE", "AF", "AL") else (start, end)
        yield (host, kind, *sites) if start else ()


def _require_shared(
    numbers: NDArray, new: pd.DataFrame, known: pd.DataFrame, layer: str, sheet: str
) -> None:
    if (shared := np.count_nonzero(numbers >= 0)) < _LEAST_SHARED * min(len(new), len(known)):
        raise InputError(
            f"{sheet}: only {shared} {layer}s of these datasets are among the study's "
            f"(`{new['id'].iloc[numbers.argmin()]}` against `{known['id'].iloc[0]}`). Use the "
            f"study's kind of {layer} id, and its genome build."
        )


def _without_mined(new: Sequence[Dataset], mined: Study, sheet: str) -> Iterator[Dataset]:
    """The families were chosen for holding in the mined samples, which so prove nothing."""
    shared = shared_samples(new, mined.datasets)
    known = {subject for dataset in mined.datasets for subject in dataset.subjects if subject}
    for dataset in new:
        own = shared[shared["dataset"] == dataset.name]
        kept = ~np.isin(dataset.samples, own["sample"].tolist())
        others = "`, `".join(own["other_dataset"].unique())
        if kept.sum() - dataset.fitted_terms < MIN_SAMPLES:
            raise InputError(
                f"{sheet}: `{dataset.name}` holds the values of the mined dataset `{others}` in "
                f"{len(own['sample'].unique())} of its {len(kept)} samples, which leaves too few. "
                "Remove its row; the study's activity.tsv has the heaviness there."
            )
        if len(own):
            names = ", ".join(own["sample"].unique())
            logger.warning("%s: left out, as mined in `%s`: %s.", dataset.name, others, names)
        subjects = tuple(compress(dataset.subject_names, kept))
        if again := sorted(known.intersection(subjects)):
            logger.warning(
                "%s: subjects that were mined too, and so are no independent evidence: %s.",
                dataset.name,
                first_few(again),
            )
        yield replace(
            dataset,
            samples=tuple(compress(dataset.samples, kept)),
            subjects=subjects,
            expression=dataset.expression[:, kept],
            inclusion=dataset.inclusion[:, kept],
            host_abundance=dataset.host_abundance[:, kept],
        )
