"""Do a family's enriched transcription factors and splicing factors interact?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from cospex.config import Config
from cospex.enrichment.folds import subsets
from cospex.enrichment.outcome import Outcome, by_factor
from cospex.enrichment.protein_paths import Links, ProteinNetwork, match_factors
from cospex.enrichment.tables import COLUMNS, LINK_COLUMNS
from cospex.readers.references.gene_sets import Term, incidence
from cospex.stats.fdr import benjamini_hochberg
from cospex.stats.strata import Sampler, quantile_strata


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
    transcription: Sequence[Outcome],
    splicing: Outcome,
    families: pd.DataFrame,
    settings: Config,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame, Outcome]:
    """The tables of linked pairs and of their counts, and the outcome for the folds.

    The plain draw is the paper's: random families, with whatever factors are enriched in them.
    Those are few, so the matched draw replaces a family's factors instead, and keeps their number.
    """
    max_q = settings["max_q"]
    tf_terms = [term for outcome in transcription for term in outcome.terms]
    match = match_factors(network, "", tf_terms + splicing.terms, 0)
    tfs, sfs = (
        sorted({factor for term in terms for factor in term.factors} & network.row.keys())
        for terms in (tf_terms, splicing.terms)
    )
    links = network.links(tfs, sfs)
    distinct = np.array(tfs, str)[:, np.newaxis] != np.array(sfs, str)

    def factors_in(found: Callable[[Outcome], csr_array]) -> tuple[csr_array, csr_array]:
        tf_found = hstack([found(outcome) for outcome in transcription], format="csr")
        return by_factor(tf_found, tf_terms, tfs), by_factor(found(splicing), splicing.terms, sfs)

    def pairs_of(tf_rows: csr_array, sf_rows: csr_array) -> _Pairs:
        return _test_pairs(tf_rows, sf_rows, links, distinct)

    own_tfs, own_sfs = factors_in(lambda outcome: outcome.real["matched"])
    rng = np.random.default_rng(seed)
    real = {
        "matched": pairs_of(own_tfs, own_sfs),
        "plain": pairs_of(*factors_in(lambda outcome: outcome.real["plain"])),
    }
    random = {
        "matched": pairs_of(
            _like_factors(own_tfs, tfs, network, splicing.draws, rng),
            _like_factors(own_sfs, sfs, network, splicing.draws, rng),
        ),
        "plain": pairs_of(*factors_in(lambda outcome: outcome.random["plain"])),
    }
    # Only the pairs that are significant somewhere become terms: there are very many others.
    everywhere = *real.values(), *random.values()
    used = np.unique(np.concatenate([pairs.pair[pairs.q_value < max_q] for pairs in everywhere]))

    def significant(pairs: _Pairs) -> csr_array:
        kept = pairs.q_value < max_q
        columns = np.searchsorted(used, pairs.pair[kept])
        return incidence(pairs.family[kept], columns, (len(pairs.tested), len(used)))

    outcome = Outcome(
        [_term(network, tfs[pair // len(sfs)], sfs[pair % len(sfs)]) for pair in used],
        replace(match, terms=int(distinct.sum()), universe=len(network.proteins)),
        splicing.draws,
        hstack([transcription[0].members, splicing.members], format="csr"),
        {draw: significant(pairs) for draw, pairs in real.items()},
        {draw: significant(pairs) for draw, pairs in random.items()},
    )
    own = real["matched"]
    names = families["family"].tolist()
    paths = [
        _path_row(network, names[family], tfs[pair // len(sfs)], sfs[pair % len(sfs)], p, q)
        for family, pair, p, q in zip(
            own.family, own.pair, links.p_values.ravel()[own.pair], own.q_value, strict=True
        )
    ]
    counts = pd.DataFrame(_counts(families, real, random, splicing.draws), columns=COLUMNS["pairs"])
    return pd.DataFrame(paths, columns=LINK_COLUMNS), counts, outcome


def _like_factors(
    found: csr_array,
    factors: list[str],
    network: ProteinNetwork,
    draws: int,
    rng: np.random.Generator,
) -> csr_array:
    """(families · draws) × factors: each factor gives way to one with about as many partners."""
    sampler = Sampler(quantile_strata([network.degrees[[network.row[name] for name in factors]]]))
    rows, columns = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for family in np.flatnonzero(np.diff(found.indptr)):
        own = np.sort(found.indices[found.indptr[family] : found.indptr[family + 1]])
        rows.append(np.repeat(family * draws + np.arange(draws), len(own)))
        columns.append(sampler.replace(own, draws, rng).ravel())
    shape = found.shape[0] * draws, len(factors)
    return incidence(np.concatenate(rows), np.concatenate(columns), shape)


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
            q_values = benjamini_hochberg(links.p_values.ravel()[pairs])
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
    families: pd.DataFrame, real: dict[str, _Pairs], random: dict[str, _Pairs], draws: int
) -> Iterator[tuple]:
    for subset, chosen in subsets(families).items():
        for draw, pairs in random.items():
            tested, linked = real[draw].tested[chosen].sum(), real[draw].linked[chosen].sum()
            rows = np.repeat(chosen, draws)
            expected = pairs.tested[rows].sum() / draws, pairs.linked[rows].sum() / draws
            fold = linked / expected[1] if expected[1] else np.nan
            yield subset, draw, tested, linked, *expected, fold
