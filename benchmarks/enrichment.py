"""Time the enrichment test against goatools on all of GO, and check its baseline.

    python benchmarks/enrichment.py go-basic.obo goa_human.gaf.gz

The families are simulated: a core of 5 to 30 genes, half of them from one GO term, and two
clusters inside it. goatools tests the cores only. Reading the files is timed for neither.
"""

import argparse
import contextlib
import io
from collections import defaultdict
from itertools import islice
from time import perf_counter

import numpy as np
import pandas as pd
from goatools.go_enrichment import GOEnrichmentStudy

from cospex.enrichment.analysis import analyse
from cospex.enrichment.folds import fold_interval
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import from_gene_sets
from cospex.mining.results import COLUMNS, Results
from cospex.profiles.study import EXON_COLUMNS, Nodes
from cospex.readers.references.go import read_go, read_ontology

UNIVERSE = 8196
DRAWS = 100


def simulate_cores(reference, count, from_term, rng):
    by_term = reference.membership.T.tocsr()
    large = np.flatnonzero(by_term.sum(axis=1) >= 15)
    for size in rng.integers(5, 31, count):
        inside = rng.choice(by_term[[rng.choice(large)]].indices, int(from_term * size), False)
        others = rng.choice(UNIVERSE, size, replace=False)
        yield rng.permutation(list(islice(dict.fromkeys([*inside, *others]), size)))


def as_results(cores, ids):
    def table(rows):
        cells = [(f"F{number}", ",".join(ids[genes]), "") for number, genes in rows]
        return pd.DataFrame(cells, columns=["family", "genes", "exons"])

    clusters = [(n, part) for n, core in enumerate(cores) for part in (core[2:], core[:-2])]
    empty = {name: pd.DataFrame(columns=columns) for name, columns in COLUMNS.items()}
    return Results(**empty | {"families": table(enumerate(cores)), "clusters": table(clusters)})


def run_cospex(reference, nodes, cores):
    """The seconds taken, and the fold against the matched draw with its interval."""
    results = as_results(cores, nodes.genes["id"].to_numpy())
    began = perf_counter()
    test = EnrichmentTest(reference.membership, max_q=0.05, min_overlap=2)
    _, outcome = analyse(reference, nodes, results, test, DRAWS, seed=1)
    seconds = perf_counter() - began
    real, random = (found.sum(axis=1) > 0 for found in (outcome.real, outcome.random["matched"]))
    return seconds, fold_interval(real.sum(), real.size, random.sum(), random.size)


def run_goatools(reference, ids, cores, ontology):
    terms = defaultdict(set)
    for gene, term in zip(*reference.membership.nonzero(), strict=True):
        terms[ids[gene]].add(reference.terms[term].id)
    with contextlib.redirect_stdout(io.StringIO()):
        study = GOEnrichmentStudy(
            ids,
            terms,
            read_ontology(ontology),
            propagate_counts=False,
            alternative="greater",
            methods=["fdr_bh"],
            log=None,
        )
        began = perf_counter()
        for core in cores:
            study.run_study(ids[core], prt=None)
    return perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("ontology")
    parser.add_argument("annotations")
    parser.add_argument("--families", type=int, default=1000)
    parser.add_argument(
        "--goatools-families", type=int, default=100, help="how many of them it tests"
    )
    options = parser.parse_args()

    rng = np.random.default_rng(1)
    sets = read_go(options.ontology, options.annotations, taxon=9606, max_genes=10**6)
    ids = np.sort(rng.choice([names[-1] for names in sets.genes], UNIVERSE, replace=False))
    genes = pd.DataFrame({"id": ids, "symbol": "", "level": rng.normal(size=UNIVERSE)})
    nodes = Nodes(genes, pd.DataFrame(columns=list(EXON_COLUMNS)))
    reference = from_gene_sets(sets, options.annotations, genes, GeneIndex(genes), "genes", 0)
    reference = reference.without_empty_terms()
    print(f"{len(reference.terms):,} terms, {UNIVERSE:,} genes")

    cores = list(simulate_cores(reference, options.families, 0.5, rng))
    ours, _ = run_cospex(reference, nodes, cores)
    print(f"cospex, {len(cores):,} families and 2 × {DRAWS} random ones each: {ours:.1f} s")
    timed = cores[: options.goatools_families]
    theirs = run_goatools(reference, ids, timed, options.ontology)
    print(f"goatools, {len(timed):,} cores alone: {theirs:.1f} s")
    print(f"goatools / cospex, for each family: {theirs / len(timed) / (ours / len(cores)):.1f}")

    unrelated = list(simulate_cores(reference, options.families, 0, rng))
    _, (fold, low, high) = run_cospex(reference, nodes, unrelated)
    print(f"fold of random families fed in as real ones: {fold:.2f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
