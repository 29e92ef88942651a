"""Find a signature's members among the nodes of new datasets."""

import logging
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.errors import InputError
from cospex.profiles.study import Study
from cospex.readers.chromosomes import bare_name
from cospex.readers.ids import match_ids
from cospex.replication.signatures import node_rows
from cospex.runtime.files import split_list

logger = logging.getLogger(__name__)

_LEAST_SHARE = 0.05
# Fewer members than this say nothing about the assembly, or the organism.
_TELLING = 5
_RIVALS = re.compile(r":(\d+(?:-\d+)?:\d+(?:-\d+)?)$")
_GENE_ID = re.compile(r"(ENS[A-Z]*G|WBGene|FBgn)(?=\d)")


def meet(members: pd.DataFrame, new: Study, source: str) -> NDArray[np.intp]:
    """Each member's node, or -1. A layer that hardly meets is left out, if the other does."""
    theirs, found = node_rows(new), np.full(len(members), -1)
    _require_one_organism(members, theirs["genes"], source)
    problems = []
    for layer, rows in members.groupby("layer").indices.items():
        present = np.unique(np.concatenate([getattr(own, str(layer)) for own in new.datasets]))
        if not len(present):
            continue
        ours, known = members.iloc[rows], theirs[str(layer)].iloc[present]
        places = numbers_among(ours, known, str(layer))
        if layer == "exons":
            _require_one_assembly(ours, places >= 0, known, source)
        met, distinct = len(set(places[places >= 0])), ours["id"].nunique()
        if met and met >= _LEAST_SHARE * min(distinct, len(known)):
            found[rows] = np.append(present, -1)[places]
        else:
            problems.append(_apart(ours.iloc[places.argmin()], known.iloc[0], met, distinct))
    if (found < 0).all():
        unmeasured = "they measure no layer of the signatures. Give `expression` and `inclusion`."
        raise InputError(f"{source}: {' And '.join(problems) or unmeasured}")
    for problem in problems:
        logger.warning("%s: one layer is not scored, as %s", source, problem)
    return found


def numbers_among(ours: pd.DataFrame, known: pd.DataFrame, layer: str) -> NDArray[np.intp]:
    """Each row's place in `known`, or -1. Both have a signature's columns."""
    return _genes_among(ours, known) if layer == "genes" else _events_among(ours, known)


def _genes_among(ours: pd.DataFrame, known: pd.DataFrame) -> NDArray[np.intp]:
    """By id, then by symbol, then by an alias in any case that no other member has taken."""
    names = known["id"].tolist(), known["symbol"].tolist()
    found = match_ids(ours["id"].tolist(), *names)
    found = np.where(found < 0, match_ids(ours["symbol"].tolist(), *names), found)
    lost, lists = np.flatnonzero(found < 0).tolist(), ours["aliases"].tolist()
    if aliases := [(row, name) for row in lost for name in split_list(lists[row])]:
        upper = ([name.upper() for name in own] for own in ([n for _, n in aliases], *names))
        places, taken = match_ids(*upper), {-1, *found.tolist()}
        for (row, _), place in zip(aliases[::-1], places[::-1].tolist(), strict=True):
            if place not in taken:
                found[row] = place
    return found


def _events_among(ours: pd.DataFrame, known: pd.DataFrame) -> NDArray[np.intp]:
    """By place, since ids spell the host as their tables do, or else by id. Overlapping genes may
    share a place, so the host's own event comes first."""
    found = np.full(len(ours), -1)
    for own, theirs in zip(_keys(ours), _keys(known), strict=True):
        numbers = {key: n for n, key in reversed(list(enumerate(theirs))) if key}
        found = np.where(found < 0, [numbers.get(key, -1) for key in own], found)
    return found


def _keys(events: pd.DataFrame) -> list[list]:
    """The surest first. A key is empty where it is unknown."""
    chroms = events["chrom"].map({name: bare_name(name) for name in set(events["chrom"])})
    ids, ends = events["id"].tolist(), events[["start", "end"]].fillna(0).to_numpy(int).tolist()
    places = []
    for name, kind, chrom, (start, end) in zip(ids, events["type"], chroms, ends, strict=True):
        # Where an event has a rival exon, only its id tells that.
        rivals = start and kind in ("MXE", "AF", "AL") and _RIVALS.search(name)
        places.append((chrom, kind, rivals[1]) if rivals else start and (chrom, kind, start, end))
    hosts = events["symbol"].mask(events["symbol"] == "", events["host"])
    return [
        [place and (host, place) for host, place in zip(hosts, places, strict=True)],
        places,
        ids,
    ]


def _require_one_organism(members: pd.DataFrame, genes: pd.DataFrame, source: str) -> None:
    of_genes = members["id"][members["layer"] == "genes"]
    ours = {*of_genes, *members["host"], *members["symbol"]} - {""}
    theirs = {*genes["id"], *genes["symbol"]} - {""}
    prefixes = [_id_prefixes(names) for names in (ours, theirs)]
    examples = None
    if all(prefixes) and prefixes[0].keys().isdisjoint(prefixes[1]):
        examples = [next(iter(own.values())) for own in prefixes]
    # Human symbols are in capitals, and a mouse's or a rat's have one. A table of synonyms would
    # hide that, so ids are looked at alone too.
    for names in (theirs, set(genes["id"])):
        cased = sorted(name for name in ours - names if name in (name.upper(), name.capitalize()))
        pairs = [
            [n, other] for n in cased for other in (n.upper(), n.capitalize()) if other in names
        ]
        if len(pairs) >= _TELLING and len(pairs) > len(ours & names):
            examples = pairs[0]
    if examples:
        raise InputError(
            f"{source}: the signatures and these datasets seem to be of different organisms "
            f"(`{examples[0]}` against `{examples[1]}`). Score data of the signatures' organism, "
            "or write the orthologues' names into a copy of the signatures."
        )


def _id_prefixes(names: Iterable[str]) -> dict[str, str]:
    return {match[0]: name for name in sorted(names) if (match := _GENE_ID.match(name))}


def _require_one_assembly(
    ours: pd.DataFrame, met: NDArray, known: pd.DataFrame, source: str
) -> None:
    """Of the members whose gene has an event of their type here, some must be in its place."""
    placed = known[known["start"].notna()]
    ours = ours.assign(met=met)[ours["start"] > 0].drop_duplicates("id")
    comparable = np.zeros(len(ours), bool)
    for column in ("host", "symbol"):
        for other in ("host", "symbol"):
            theirs = pd.MultiIndex.from_frame(placed.loc[placed[other] != "", [other, "type"]])
            comparable |= pd.MultiIndex.from_frame(ours[[column, "type"]]).isin(theirs)
    if comparable.sum() >= _TELLING and ours["met"][comparable].mean() < _LEAST_SHARE:
        raise InputError(
            f"{source}: the signatures and these datasets seem to be on different genome "
            f"assemblies. They share the genes of {comparable.sum():,} events, such as "
            f"`{ours['id'][comparable].iloc[0]}`, and only {ours['met'][comparable].sum():,} of "
            "their places. Quantify on the signatures' assembly, or lift their coordinates, which "
            "count from 1."
        )


def _apart(member: pd.Series, node: pd.Series, met: int, count: int) -> str:
    noun, remedy = "genes", "Use one organism, and gene ids of one kind and letter case"
    if member["layer"] == "exons":
        noun = "events"
        remedy = (
            "Events meet by id, or by coordinates of one organism and assembly, if both have any"
        )
    return (
        f"only {met:,} of the signatures' {count:,} {noun} are in these datasets "
        f"(`{member['id']}` against `{node['id']}`). {remedy}."
    )
