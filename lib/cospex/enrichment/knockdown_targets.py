"""Which of the study's events each knockdown changes, by their places or their genes and types."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.outcome import Match
from cospex.errors import InputError
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.genome import chromosome_keys
from cospex.readers.table import first_few

logger = logging.getLogger(__name__)

_PLACE = ["chrom", "type", "start", "end"]
_NAMES = ["gene_id", "gene"]


@dataclass(frozen=True)
class Targets:
    """A term is one factor's knockdown in one source. `pairs` has rows of an event, a term, and
    1 if the factor promotes its inclusion or -1 if it represses it."""

    terms: list[Term]
    pairs: NDArray[np.intp]
    match: Match


def match_targets(
    files: Mapping[str, pd.DataFrame], nodes: Nodes, index: GeneIndex, min_rate: float
) -> Targets:
    """`files` are of `read_knockdowns`, by the name of their source."""
    ours = nodes.exons[[*_PLACE, "host"]].reset_index(names="event")
    ours["chrom"] = chromosome_keys(ours["chrom"])
    theirs = pd.concat(files, names=["source", None]).reset_index("source").reset_index(drop=True)
    theirs["chrom"] = chromosome_keys(theirs["chrom"])
    theirs["factor"] = theirs["factor"].map({n: index.symbol(n) for n in theirs["factor"].unique()})
    theirs["id"] = theirs.groupby([*_PLACE, *_NAMES]).ngroup()
    knockdowns = pd.MultiIndex.from_frame(theirs[["factor", "cell_line", "source"]])
    theirs["column"], knockdowns = knockdowns.factorize()
    parts = [_meet(own, ours, index, min_rate) for _, own in theirs.groupby("source")]
    if not any(map(len, parts)):
        raise _none_met(", ".join(files), theirs)
    if unknown := [name for name in theirs["factor"].unique() if not index.protein_rows(name)]:
        logger.warning(
            "Factors of splicing_targets that are no gene of the study, and so no candidates: %s.",
            first_few(unknown),
        )
    met, terms = pd.concat(parts), []
    for factor, cell_line, source in knockdowns:
        name = " ".join(filter(None, (factor, cell_line)))
        is_plain = len(files) == 1 or index.symbol(source) == factor
        terms.append(Term(name if is_plain else f"{name} ({source})", name, (factor,)))
    pairs = np.unique(np.c_[met["event"], met["column"], -met["sign"]].astype(np.intp), axis=0)
    sizes = theirs["id"].nunique(), len(ours)
    counts = len(terms), *sizes, met["event"].nunique()
    return Targets(terms, pairs, Match(*counts, _rate(met, *sizes), len(ours)))


def _meet(
    theirs: pd.DataFrame, ours: pd.DataFrame, index: GeneIndex, min_rate: float
) -> pd.DataFrame:
    """One source's rows, each with an `event` that it is."""
    genes = theirs[_NAMES].drop_duplicates()
    genes["host"] = [index.rows(filter(None, spellings)) for spellings in genes.to_numpy()]
    genes = genes.explode("host").dropna().astype({"host": int})
    alike = theirs.merge(genes).merge(ours, on=["host", "type"], suffixes=("", "_ours"))
    comparable = (alike["start"] > 0) & (alike["start_ours"] > 0)
    placed = theirs[theirs["start"] > 0]
    # BED files and rMATS count a start from 0.
    by_place = max(
        (placed.assign(start=placed["start"] + shift).merge(ours, on=_PLACE) for shift in (0, 1)),
        key=len,
    )
    source, sizes = theirs["source"].iloc[0], alike[comparable][["id", "event"]].nunique()
    # A knockdown may change so few events that none is the study's.
    if min(sizes) * min_rate >= 1 and _rate(by_place, *sizes) < min_rate:
        raise InputError(
            f"{source}: only {by_place['id'].nunique():,} events are where the study's are, though "
            f"{sizes['id']:,} are in its genes. Give coordinates on the annotation's assembly, or "
            "remove them to match by gene and type."
        )
    met = pd.concat([by_place, alike[~comparable]])
    if met.empty and theirs["id"].nunique() * min_rate >= 1:
        raise _none_met(source, theirs)
    return met


def _rate(met: pd.DataFrame, n_theirs: int, n_ours: int) -> float:
    """The larger of the two sides' shares that met."""
    return min(max(met["id"].nunique() / n_theirs, met["event"].nunique() / n_ours), 1)


def _none_met(source: str, theirs: pd.DataFrame) -> InputError:
    first = theirs[[*_NAMES, *_PLACE]].head(3).to_numpy()
    shown = ", ".join(" ".join(map(str, filter(None, row))) for row in first)
    return InputError(
        f"{source} has none of the study's events. It has {shown or 'no significant change'}. "
        "Check the organism and the assembly, give references.gene_ids, or name each event's "
        "`gene` and `type`."
    )
