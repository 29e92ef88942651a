"""Do a family's enriched transcription factors and splicing factors interact?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from statsmodels.stats.multitest import fdrcorrection

from cospex.enrichment.draws import DRAWS
from cospex.enrichment.folds import subsets
from cospex.enrichment.links import Links, ProteinNetwork
from cospex.enrichment.outcome import Outcome, by_factor
from cospex.enrichment.reference import match_ids
from cospex.readers.references.gene_sets import Term, incidence

COLUMNS = [
    "family",
    "term",
    "name",
    "overlap",
    "p_value",
    "q_value",
    "transcription_factor",
    "splicing_factor",
    "mediator",
    "mediator_partners",
    "direct",
    "mediators",
]
PAIR_COLUMNS = [
    "subset",
    "draw",
    "pairs",
    "linked_pairs",
    "random_pairs",
    "random_linked_pairs",
    "fold",
]


@dataclass(frozen=True)
class _Pairs:
    """Of some families: how many pairs of factors each has, and an entry for each linked pair."""

    tested: NDArray[np.intp]
    family: NDArray[np.intp]
    pair: NDArray[np.intp]
    q_value: NDArray[np.float64]

    @property
    def linked(self) -> NDArray[np.intp]:
        return np.bincount(self.family, minlength=len(self.tested))


def analyse_coupling(
    network: ProteinNetwork,
    source: str,
    transcription: Sequence[Outcome],
    splicing: Outcome,
    families: pd.DataFrame,
    max_q: float,
    min_match_rate: float,
) -> tuple[pd.DataFrame, pd.DataFrame, Outcome]:
    """The tables of linked pairs and of their counts, and the outcome for the folds."""
    tf_terms = [term for outcome in transcription for term in outcome.terms]
    named = [
        sorted({factor for term in terms for factor in term.factors})
        for terms in (tf_terms, splicing.terms)
    ]
    tfs, sfs = ([name for name in names if name in network.row] for names in named)
    ours = sorted({*named[0], *named[1]})
    match = match_ids(source, network.proteins, ours, len({*tfs, *sfs}), min_match_rate)
    links = network.links(tfs, sfs)
    distinct = np.array(tfs, str)[:, np.newaxis] != np.array(sfs, str)

    def pairs_of(tf_found: list[csr_array], sf_found: csr_array) -> _Pairs:
        tf_rows = by_factor(hstack(tf_found, format="csr"), tf_terms, tfs)
        return _test_pairs(tf_rows, by_factor(sf_found, splicing.terms, sfs), links, distinct)

    real = pairs_of([outcome.real for outcome in transcription], splicing.real)
    random = {
        draw: pairs_of([outcome.random[draw] for outcome in transcription], splicing.random[draw])
        for draw in DRAWS
    }
    # Only the pairs that are significant somewhere become terms: there are very many others.
    used = np.unique(np.concatenate([p.pair[p.q_value < max_q] for p in (real, *random.values())]))

    def significant(pairs: _Pairs) -> csr_array:
        kept = pairs.q_value < max_q
        columns = np.searchsorted(used, pairs.pair[kept])
        return incidence(pairs.family[kept], columns, (len(pairs.tested), len(used)))

    outcome = Outcome(
        [_term(network, tfs[pair // len(sfs)], sfs[pair % len(sfs)]) for pair in used],
        replace(match, terms=int(distinct.sum()), universe=len(network.proteins)),
        splicing.draws,
        significant(real),
        {draw: significant(pairs) for draw, pairs in random.items()},
    )
    names = families["family"].tolist()
    paths = [
        _path_row(network, names[family], tfs[pair // len(sfs)], sfs[pair % len(sfs)], p, q)
        for family, pair, p, q in zip(
            real.family, real.pair, links.p_values.ravel()[real.pair], real.q_value, strict=True
        )
    ]
    counts = pd.DataFrame(_counts(families, real, random, splicing.draws), columns=PAIR_COLUMNS)
    return pd.DataFrame(paths, columns=COLUMNS), counts, outcome


def _test_pairs(
    tfs: csr_array, sfs: csr_array, links: Links, distinct: NDArray[np.bool_]
) -> _Pairs:
    """The correction is over all of a family's pairs, linked or not."""
    tested = np.zeros(tfs.shape[0], np.intp)
    found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]
    for family in np.flatnonzero((np.diff(tfs.indptr) > 0) & (np.diff(sfs.indptr) > 0)):
        rows, columns = (
            np.sort(side.indices[side.indptr[family] : side.indptr[family + 1]])
            for side in (tfs, sfs)
        )
        pairs = (rows[:, np.newaxis] * sfs.shape[1] + columns)[distinct[np.ix_(rows, columns)]]
        pairs = pairs[np.argsort(links.p_values.ravel()[pairs], kind="stable")]
        tested[family] = len(pairs)
        linked = links.linked.ravel()[pairs]
        if linked.any():
            q_values = fdrcorrection(links.p_values.ravel()[pairs])[1]
            found.append((np.full(linked.sum(), family), pairs[linked], q_values[linked]))
    return _Pairs(tested, *(np.concatenate(column) for column in zip(*found, strict=True)))


def _term(network: ProteinNetwork, tf: str, sf: str) -> Term:
    way = "directly" if network.interact(tf, sf) else f"through {network.mediators(tf, sf)[0]}"
    return Term(f"{tf}--{sf}", f"{tf} and {sf} {way}")


def _path_row(
    network: ProteinNetwork, family: str, tf: str, sf: str, p_value: float, q_value: float
) -> tuple:
    term, mediators = _term(network, tf, sf), network.mediators(tf, sf)
    direct = network.interact(tf, sf)
    best = ("", np.nan) if direct else (mediators[0], network.degrees[network.row[mediators[0]]])
    test = family, term.id, term.name, len(mediators), p_value, q_value
    return *test, tf, sf, *best, direct, ",".join(mediators)


def _counts(
    families: pd.DataFrame, real: _Pairs, random: dict[str, _Pairs], draws: int
) -> Iterator[tuple]:
    for subset, chosen in subsets(families).items():
        tested, linked = real.tested[chosen].sum(), real.linked[chosen].sum()
        for draw, pairs in random.items():
            rows = np.repeat(chosen, draws)
            expected = pairs.tested[rows].sum() / draws, pairs.linked[rows].sum() / draws
            fold = linked / expected[1] if expected[1] else np.nan
            yield subset, draw, tested, linked, *expected, fold
