"""Which of the study's events each knockdown changes, by their places or their genes and types."""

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

_PLACE = ["chrom", "type", "start", "end"]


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
    terms, pairs, ids, rates = list[Term](), [], 0, list[float]()
    for source, rows in files.items():
        columns, knockdowns = pd.MultiIndex.from_frame(rows[["factor", "cell_line"]]).factorize()
        theirs = rows.assign(chrom=chromosome_keys(rows["chrom"]), column=columns + len(terms))
        met, count, rate = _meet(theirs, ours, index, source, min_rate)
        pairs.append(np.c_[met["event"], met["column"], -met["sign"]])
        ids, rates = ids + count, [*rates, rate]
        for factor, cell_line in knockdowns:
            name = " ".join(filter(None, (factor, cell_line)))
            label = f"{name} ({source})" if len(files) > 1 and source != factor else name
            terms.append(Term(label, name, (index.symbol(factor),)))
    every = np.unique(np.concatenate(pairs).astype(np.intp), axis=0)
    matched = len(np.unique(every[:, 0]))
    return Targets(terms, every, Match(len(terms), ids, len(ours), matched, min(rates), len(ours)))


def _meet(
    theirs: pd.DataFrame, ours: pd.DataFrame, index: GeneIndex, source: str, min_rate: float
) -> tuple[pd.DataFrame, int, float]:
    """The pairs, the number of their events, and the share of the smaller side that met."""
    names = ["gene_id", "gene"]
    genes = theirs[names].drop_duplicates()
    genes["host"] = [index.rows(filter(None, spellings)) for spellings in genes.to_numpy()]
    genes = genes.explode("host").dropna().astype({"host": int})
    theirs = theirs.assign(id=theirs.groupby([*_PLACE, *names]).ngroup())
    alike = theirs.merge(genes).merge(ours, on=["host", "type"], suffixes=("", "_ours"))
    comparable = (alike["start"] > 0) & (alike["start_ours"] > 0)
    placed = theirs[theirs["start"] > 0]
    # BED files and rMATS count a start from 0.
    by_place = max(
        (placed.assign(start=placed["start"] + shift).merge(ours, on=_PLACE) for shift in (0, 1)),
        key=len,
    )
    if comparable.any() and _rate(by_place, alike[comparable]) < min_rate:
        raise InputError(
            f"{source}: only {by_place['id'].nunique():,} events are where the study's are, though "
            f"{alike['id'][comparable].nunique():,} are in its genes. Give coordinates on the "
            "annotation's assembly, or remove them to match by gene and type."
        )
    met = pd.concat([by_place, alike[~comparable]])
    rate = _rate(met, pd.DataFrame({"id": theirs["id"], "event": ours["event"]}))
    if met.empty:
        shown = theirs.head(3)[[*names, *_PLACE]].replace(0, "").astype(str).agg(" ".join, axis=1)
        raise InputError(
            f"{source} has none of the study's events. It has "
            f"{', '.join(' '.join(row.split()) for row in shown) or 'no change that passes'}. "
            "Check the organism and the assembly, give references.gene_ids, or name each "
            "event's `gene` and `type`."
        )
    return met, theirs["id"].nunique(), rate


def _rate(met: pd.DataFrame, among: pd.DataFrame) -> float:
    return max(met[side].nunique() / max(among[side].nunique(), 1) for side in ("id", "event"))
