"""A dataset's events: computed from its transcripts, or placed from another tool's table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cospex.config import Config
from cospex.errors import InputError
from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import PLACE_COLUMNS, event_ids
from cospex.events.junctions import with_annotated_events, with_annotated_hosts
from cospex.events.placing import check_build, on_annotated_nodes, with_hosts_by_place
from cospex.events.quantify import Values, paper_inclusion, ratio_inclusion
from cospex.profiles.checks.pairing import check_order
from cospex.profiles.genes import Genes
from cospex.profiles.hosts import (
    check_hosts,
    host_keys,
    hosts_as_genes,
    with_pooled_hosts,
)
from cospex.profiles.presence import MIN_SAMPLES
from cospex.profiles.row_blocks import by_blocks, chosen_rows
from cospex.profiles.synonyms import Synonyms
from cospex.readers.splicing.events import Inclusion
from cospex.stats.rows import spread

COLUMNS = ("key", "name", "event", "host", "type", "chrom", "strand", *PLACE_COLUMNS, "exon_number")
# A panel has fewer genes than this share of the hosts, and at least this share of them are hosts.
_PANEL_SHARE, _LEAST_HOSTING = 0.5, 0.05


@dataclass(frozen=True)
class Exons:
    """`table` has `COLUMNS`: datasets meet on key, name is the user's own id if there is one,
    event is the id in the input, and host is a gene's key. `unused` has id and reason."""

    table: pd.DataFrame
    inclusion: Values
    unused: pd.DataFrame


def no_exons(n_samples: int) -> Exons:
    table = pd.DataFrame(columns=list(COLUMNS), dtype=str).astype(dict.fromkeys(PLACE_COLUMNS, int))
    return Exons(table, np.empty((0, n_samples)), _unused([], ""))


def exons_from_transcripts(catalogue: Catalogue, transcripts: Values, settings: Config) -> Exons:
    events = catalogue.chosen_events(settings["events"])
    if events.empty:
        raise InputError(
            f"{catalogue.source} has no cassette exon or other event of the types in "
            "profiles.events. Give an annotation with several transcripts for a gene_id, or set "
            "network.layers to `genes`."
        )
    nodes = events[events["node"] == events.index]
    if settings["inclusion_rule"] == "paper":
        percentile = settings["host_percentile"]
        least = min(MIN_SAMPLES, transcripts.shape[1])
        inclusion = paper_inclusion(catalogue, nodes, transcripts, percentile, least)
    else:
        inclusion = ratio_inclusion(catalogue, nodes, transcripts, settings["min_inclusion_tpm"])
    return Exons(_keyed(nodes.assign(name="", event="")), inclusion, _unused([], ""))


def genes_from_events(
    inclusion: Inclusion,
    named: pd.DataFrame | None,
    catalogue: Catalogue | None,
    synonyms: Synonyms,
) -> Genes:
    """For a dataset without expression: the hosts that its events name, with no values."""
    events = _described(inclusion, named)
    if inclusion.format == "leafcutter" and catalogue:
        events = _described(with_annotated_hosts(inclusion, catalogue), named)
    table = hosts_as_genes(events, catalogue, synonyms)
    unknown = np.full((len(table), inclusion.values.shape[1]), np.nan)
    return Genes(table, unknown, unknown, True, np.nan)


def beside_panel(
    genes: Genes,
    inclusion: Inclusion,
    named: pd.DataFrame | None,
    catalogue: Catalogue | None,
    synonyms: Synonyms,
) -> Genes:
    """A table of a few chosen genes, such as splicing factors, does not say that the other hosts
    are silent. They are added after its own rows, with no values."""
    events = _described(inclusion, named)
    if len(genes.table) >= _PANEL_SHARE * events["gene"].nunique():
        return genes
    keys = pd.Series(host_keys(events, genes, None, synonyms))
    if keys[keys != ""].nunique() < _LEAST_HOSTING * len(genes.table):
        return genes  # Its ids are of another kind.
    others = hosts_as_genes(events[(keys == "").to_numpy()], catalogue, synonyms)
    others = others[~others["key"].isin(genes.table["key"])]
    unknown = np.full((len(others), genes.expression.shape[1]), np.nan)
    return replace(
        genes,
        table=pd.concat([genes.table, others], ignore_index=True),
        expression=np.vstack([genes.expression, unknown]),
        abundance=np.vstack([genes.abundance, unknown]),
    )


def exons_from_events(
    inclusion: Inclusion,
    genes: Genes,
    named: pd.DataFrame | None,
    catalogue: Catalogue | None,
    synonyms: Synonyms,
    settings: Config,
    need_hosts: bool = True,
) -> Exons:
    """Give each event its host and node. `named` is the study's `exons` table. Unless they
    `need_hosts`, events of an unknown gene keep that name, or are their own host."""
    if inclusion.format == "leafcutter" and catalogue:
        inclusion = with_annotated_hosts(inclusion, catalogue)
    events = _described(inclusion, named)
    events["host"] = host_keys(events, genes, catalogue, synonyms)
    if catalogue:
        check_build(events, catalogue, inclusion.source)
        events = with_hosts_by_place(events, catalogue)
    events = with_pooled_hosts(events, genes, synonyms)
    if need_hosts or inclusion.clusters is not None:
        check_hosts(events, genes, inclusion)
    else:
        for column in ("gene", "symbol", "event"):
            events["host"] = events["host"].mask(events["host"] == "", events[column])
    if inclusion.order_assumed and np.isfinite(genes.expression).any():
        rows = pd.Index(genes.table["key"]).get_indexer(events["host"])
        check_order(inclusion, rows, genes.expression)
    values = inclusion.values.to_numpy()
    reads = np.zeros((len(values), 1)) if inclusion.reads is None else inclusion.reads.to_numpy()
    if catalogue and inclusion.clusters is not None:
        min_reads = settings["min_event_reads"]
        events, values, reads = with_annotated_events(events, inclusion, catalogue, min_reads)
    chosen = events["type"].isin(settings["events"]).to_numpy()
    if not chosen.any():
        raise InputError(
            f"{inclusion.source} has only events of type {', '.join(events['type'].unique())}. "
            "Add one of these to profiles.events, or give other events."
        )
    kept = chosen & (events["host"] != "").to_numpy()
    unused = [
        _unused(inclusion.unread, "of a kind that is not read"),
        _unused(events["event"][~chosen], "its type is not in profiles.events"),
        _unused(events["event"][chosen & ~kept], "its host gene is not known"),
    ]
    events, values = events[kept].reset_index(drop=True), chosen_rows(values, kept)
    if catalogue:
        events, values = on_annotated_nodes(events, values, catalogue, settings["events"])
    events = _keyed(events)
    spare = _spare(events, values, reads[kept])
    unused.append(
        _unused(events["event"][spare], "a better measured event stands for the same exon")
    )
    best = events[~spare].reset_index(drop=True)
    return Exons(best, chosen_rows(values, ~spare), pd.concat(unused))


def _spare(events: pd.DataFrame, values: Values, reads: Values) -> np.ndarray:
    """Of one node's events, all but the best measured: they would form a false clique."""
    ranked = events.assign(
        measured=np.isfinite(values).sum(axis=1),
        reads=reads.sum(axis=1),
        spread=by_blocks(spread, values),
    ).sort_values(["measured", "reads", "spread", "event"], ascending=[False, False, False, True])
    return ranked["key"].duplicated().sort_index().to_numpy()


def _unused(ids: Iterable[str], reason: str) -> pd.DataFrame:
    return pd.DataFrame({"id": list(ids), "reason": reason}, dtype=str)


def _keyed(table: pd.DataFrame) -> pd.DataFrame:
    keys = pd.Series(event_ids(table, with_chrom=False), table.index, dtype=str)
    # One interval does not tell two MXE apart, nor a user's events of no known type.
    vague = table["type"].isin(["MXE", "other"]) & (table["rival_start"] == 0)
    by_name = (keys == "") | (vague & (table["name"] != ""))
    table = table.assign(key=keys.mask(by_name, table["name"]))
    return table.reindex(columns=list(COLUMNS), fill_value="").reset_index(drop=True)


def _described(inclusion: Inclusion, named: pd.DataFrame | None) -> pd.DataFrame:
    events = inclusion.events.reset_index(names="event")
    events["name"] = events["event"] if inclusion.format in ("matrix", "spliceseq") else ""
    # An rMATS id is a row number of one run, which no table shared by datasets can mean.
    if named is None or inclusion.format == "rmats":
        return events
    rows = named.index.get_indexer(events["event"])
    given = named.iloc[rows].set_axis(events.index)
    listed = rows >= 0
    placed = listed & (given["start"] > 0)
    events["name"] = events["name"].mask(listed, events["event"])
    events["gene"] = events["gene"].mask(listed, given["gene"])
    events["type"] = events["type"].mask(listed & (given["type"] != ""), given["type"])
    for column in ("chrom", "start", "end", "strand"):
        events[column] = events[column].mask(placed, given[column])
    if "exon_number" in given and (numbered := listed & (given["exon_number"] != "")).any():
        events["exon_number"] = given["exon_number"].where(numbered, events.get("exon_number", ""))
    return events
