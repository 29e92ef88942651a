"""Test every family, and random families of the same shape, against one reference."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.config import Config
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.outcome import Outcome
from cospex.enrichment.reference import Reference
from cospex.enrichment.tables import TERM_COLUMNS
from cospex.errors import InputError
from cospex.mining.results import Results
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import Term, incidence
from cospex.runtime.files import split_list
from cospex.stats.strata import Sampler

# A family's tested sets by label, the core first, as places in the reference's universe.
Family = dict[str, NDArray[np.intp]]


def analyse(
    reference: Reference, nodes: Nodes, results: Results, settings: Config, seed: int
) -> tuple[pd.DataFrame, Outcome]:
    """The table of enriched terms, and the outcome that the folds are computed from."""
    families = sets_to_test(results, nodes, reference)
    tests, draws = tests_by_draw(reference, settings), settings["random_families"]
    layer = nodes.exons if reference.tested == "exons" else nodes.genes
    ids = layer["id"].to_numpy()[reference.universe]
    rows = [
        (name, term.id, term.name, *row, ",".join(term.factors))
        for name, family in zip(results.families["family"], families, strict=True)
        for term, row in _enriched_terms(family, tests, ids, reference.terms)
    ]
    members = [members_of(family) for family in families]
    real, random = {}, {}
    for stream, (draw, test) in enumerate(tests.items()):
        sampler = Sampler(test.strata)
        # Each family is the first of its own stand-ins, so that all share one pass.
        stand_ins = (
            np.vstack([own, sampler.replace(own, draws, np.random.default_rng((seed, stream, n)))])
            for n, own in enumerate(members)
        )
        found = enriched_in(families, stand_ins, test, together=draw == "matched")
        is_real = np.arange(found.shape[0]) % (draws + 1) == 0
        real[draw], random[draw] = found[is_real], found[~is_real]
    holds = incidence(
        (number for number, own in enumerate(members) for _ in own),
        chain.from_iterable(members),
        (len(families), len(ids)),
    )
    outcome = Outcome(reference.terms, reference.match, draws, holds, real, random)
    return pd.DataFrame(rows, columns=TERM_COLUMNS), outcome


def tests_by_draw(reference: Reference, settings: Config) -> dict[str, EnrichmentTest]:
    """Each draw is judged by the test whose null it is."""
    limits = settings["max_q"], settings["min_overlap"]
    return {
        "matched": EnrichmentTest(reference.membership, *limits, reference.strata),
        "plain": EnrichmentTest(reference.membership, *limits),
    }


def sets_to_test(results: Results, nodes: Nodes, reference: Reference) -> list[Family]:
    """Each family's core and clusters, without repeats and without nodes outside the universe."""
    gene_row, exon_row = (
        {name: row for row, name in enumerate(layer["id"].tolist())}
        for layer in (nodes.genes, nodes.exons)
    )
    hosts = nodes.hosts

    def members(gene_cell: str, exon_cell: str) -> NDArray[np.intp]:
        genes, exons = _rows(gene_cell, gene_row), _rows(exon_cell, exon_row)
        rows = {"genes": genes, "exons": exons, "genes_and_hosts": [*genes, *hosts[exons]]}
        return reference.places(rows[reference.tested])

    columns = ["family", "genes", "exons"]
    families = {
        name: {"core": members(genes, exons)}
        for name, genes, exons in results.families[columns].to_numpy()
    }
    ordinals = results.clusters.groupby("family").cumcount() + 1
    for (name, genes, exons), ordinal in zip(
        results.clusters[columns].to_numpy(), ordinals, strict=True
    ):
        places = members(genes, exons)
        if not any(np.array_equal(places, known) for known in families[name].values()):
            families[name][f"cluster {ordinal}"] = places
    return list(families.values())


def members_of(family: Family) -> NDArray[np.intp]:
    return np.unique(np.concatenate(list(family.values())))


def enriched_in(
    families: Iterable[Family],
    stand_ins: Iterable[NDArray[np.intp]],
    test: EnrichmentTest,
    together: bool,
) -> csr_array:
    """All families' stand-ins × terms. A row of stand-ins replaces `members_of` its family in all
    of its sets, which keeps their sizes and overlaps.

    The paper corrects each set by itself. Only a correction of all `together` bounds the chance
    that a family of many sets is enriched.
    """
    rows, terms, first = [np.empty(0, np.intp)], [np.empty(0, np.intp)], 0
    for family, replaced in zip(families, stand_ins, strict=True):
        members = members_of(family)
        parts = [replaced[:, np.searchsorted(members, places)] for places in family.values()]
        for hits in test.enriched_together(parts) if together else map(test.enriched, parts):
            rows.append(first + hits.sets)
            terms.append(hits.terms)
        first += len(replaced)
    return incidence(np.concatenate(rows), np.concatenate(terms), (first, test.n_terms))


def _rows(cell: str, row_of: dict[str, int]) -> list[int]:
    try:
        return [row_of[name] for name in split_list(cell)]
    except KeyError as error:
        raise InputError(
            f"families.tsv or clusters.tsv names {error}, which is not in the networks. "
            "Delete both and run the target `families` again."
        ) from error


def _enriched_terms(
    family: Family, tests: dict[str, EnrichmentTest], ids: NDArray[np.str_], terms: list[Term]
) -> Iterator[tuple[Term, tuple]]:
    """Each enriched term once: as found in the core, or else in its best cluster."""
    test = tests["matched"]
    by_set = test.enriched_together([places[np.newaxis] for places in family.values()])
    if not any(len(hits.terms) for hits in by_set):
        return
    all_q_values = test.q_values(*family.values()).reshape(len(family), -1)
    found = []
    for (label, places), hits, q_values in zip(family.items(), by_set, all_q_values, strict=True):
        plain = tests["plain"].p_values(places)
        inside = test.membership[places][:, hits.terms].toarray().T > 0
        for term, p_value, holds in zip(hits.terms, hits.p_values, inside, strict=True):
            sizes = len(places), test.term_sizes[term], test.universe
            members = ",".join(ids[places[holds]])
            row = holds.sum(), p_value, q_values[term], label, *sizes, members, plain[term]
            found.append((label != "core", p_value, int(term), row))
    seen = set()
    for _, _, term, row in sorted(found):
        if term not in seen:
            seen.add(term)
            yield terms[term], row
