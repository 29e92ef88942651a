"""Test every family, and random families of the same shape, against one reference."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.enrichment.draws import DRAWS, Sampler
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.outcome import Outcome
from cospex.enrichment.reference import Reference
from cospex.errors import InputError
from cospex.files import split_list
from cospex.mining.results import Results
from cospex.profiles.study import Nodes
from cospex.readers.references.gene_sets import incidence

COLUMNS = [
    "family",
    "term",
    "name",
    "overlap",
    "p_value",
    "q_value",
    "tested_set",
    "set_size",
    "term_size",
    "universe",
    "members",
]
# A family's tested sets by label, the core first, as places in the reference's universe.
Family = dict[str, NDArray[np.intp]]


def analyse(
    reference: Reference,
    nodes: Nodes,
    results: Results,
    test: EnrichmentTest,
    draws: int,
    seed: int,
) -> tuple[pd.DataFrame, Outcome]:
    """The table of enriched terms, and the outcome that the folds are computed from."""
    families = sets_to_test(results, nodes, reference)
    layer = nodes.exons if reference.tested == "exons" else nodes.genes
    ids = layer["id"].to_numpy()[reference.universe]
    names = results.families["family"].tolist()
    found = [
        (number, term, (names[number], reference.terms[term].id, reference.terms[term].name, *row))
        for number, family in enumerate(families)
        for term, row in _enriched_terms(family, test, ids)
    ]
    real = incidence(
        (number for number, _, _ in found),
        (term for _, term, _ in found),
        (len(families), test.n_terms),
    )
    strata = {"matched": reference.strata, "plain": np.zeros_like(reference.strata)}
    random = {
        draw: enriched_at_random(families, test, Sampler(strata[draw]), draws, (seed, stream))
        for stream, draw in enumerate(DRAWS)
    }
    table = pd.DataFrame([row for _, _, row in found], columns=COLUMNS)
    return table, Outcome(reference.terms, reference.match, draws, real, random)


def sets_to_test(results: Results, nodes: Nodes, reference: Reference) -> list[Family]:
    """Each family's core and clusters, without repeats and without nodes outside the universe."""
    gene_row, exon_row = (
        {name: row for row, name in enumerate(layer["id"])} for layer in (nodes.genes, nodes.exons)
    )
    place_of = {row: place for place, row in enumerate(reference.universe)}
    hosts = nodes.hosts

    def members(gene_cell: str, exon_cell: str) -> NDArray[np.intp]:
        genes, exons = _rows(gene_cell, gene_row), _rows(exon_cell, exon_row)
        rows = {"genes": genes, "exons": exons, "genes_and_hosts": [*genes, *hosts[exons]]}
        places = sorted(place_of[row] for row in rows[reference.tested] if row in place_of)
        _, first_of_locus = np.unique(reference.loci[places], return_index=True)
        return np.array(places, np.intp)[np.sort(first_of_locus)]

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


def enriched_at_random(
    families: Sequence[Family],
    test: EnrichmentTest,
    sampler: Sampler,
    draws: int,
    seed: tuple[int, ...],
) -> csr_array:
    """(families · draws) × terms. One replacement serves all of a family's sets, which keeps
    their sizes and overlaps."""
    rows, terms = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for number, family in enumerate(families):
        members = np.unique(np.concatenate(list(family.values())))
        replaced = sampler.replace(members, draws, np.random.default_rng((*seed, number)))
        for places in family.values():
            hits = test.enriched(replaced[:, np.searchsorted(members, places)])
            rows.append(number * draws + hits.sets)
            terms.append(hits.terms)
    shape = len(families) * draws, test.n_terms
    return incidence(np.concatenate(rows), np.concatenate(terms), shape)


def _rows(cell: str, row_of: dict[str, int]) -> list[int]:
    try:
        return [row_of[name] for name in split_list(cell)]
    except KeyError as error:
        raise InputError(
            f"results/families.tsv or clusters.tsv names {error}, which is not in the networks. "
            "Delete both and run the target `families` again."
        ) from error


def _enriched_terms(
    family: Family, test: EnrichmentTest, ids: NDArray[np.str_]
) -> Iterator[tuple[int, tuple]]:
    """Each enriched term once: as found in the core, or else in its best cluster."""
    found = []
    for label, places in family.items():
        hits = test.enriched(places[np.newaxis])
        if not len(hits.terms):
            continue
        q_values = test.q_values(places)
        inside = test.membership[places][:, hits.terms].toarray().T > 0
        for term, p_value, holds in zip(hits.terms, hits.p_values, inside, strict=True):
            sizes = len(places), test.term_sizes[term], test.universe
            row = holds.sum(), p_value, q_values[term], label, *sizes, ",".join(ids[places[holds]])
            found.append((label != "core", p_value, int(term), row))
    seen = set()
    for _, _, term, row in sorted(found):
        if term not in seen:
            seen.add(term)
            yield term, row
