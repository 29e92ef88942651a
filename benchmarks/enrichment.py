"""Measure the enrichment analyses on real references.

python benchmarks/enrichment.py speed go-basic.obo goa_human.gaf.gz
python benchmarks/enrichment.py baseline go-basic.obo goa_human.gaf.gz
python benchmarks/enrichment.py links BIOGRID encode.gmt jaspar.txt ATtRACT.zip
python benchmarks/enrichment.py introns GENOME genes.gtf
"""

import argparse
import contextlib
import io
from collections import defaultdict
from itertools import islice
from time import process_time

import numpy as np
import pandas as pd
from goatools.go_enrichment import GOEnrichmentStudy

from cospex.enrichment.analysis import analyse
from cospex.enrichment.folds import fold_interval
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.links import ProteinNetwork
from cospex.enrichment.reference import from_gene_sets
from cospex.mining.results import COLUMNS, Results
from cospex.profiles.study import EXON_COLUMNS, Nodes
from cospex.readers.annotation import read_annotation
from cospex.readers.references.gene_sets import read_target_gmt
from cospex.readers.references.genome import read_sequences
from cospex.readers.references.go import read_go, read_ontology
from cospex.readers.references.interactions import read_interactions
from cospex.readers.references.motifs import read_motifs

UNIVERSE = 8196
DRAWS = 100
HUMAN = 9606
PAPER_PATHS = (("HTATSF1", "SFPQ", "WBP4"), ("TARDBP", "HNRNPD", "HNRNPA1"))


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


def run_cospex(reference, nodes, cores, draws):
    """The seconds taken, and the fold against the matched draw with its interval."""
    results = as_results(cores, nodes.genes["id"].to_numpy())
    began = process_time()
    test = EnrichmentTest(reference.membership, max_q=0.05, min_overlap=2)
    _, outcome = analyse(reference, nodes, results, test, draws, seed=1)
    seconds = process_time() - began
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
        began = process_time()
        for core in cores:
            study.run_study(ids[core], prt=None)
    return process_time() - began


def go_on_random_genes(options, rng):
    sets = read_go(options.ontology, options.annotations, taxon=HUMAN, max_genes=10**6)
    ids = np.sort(rng.choice([names[-1] for names in sets.genes], UNIVERSE, replace=False))
    genes = pd.DataFrame({"id": ids, "symbol": "", "level": rng.normal(size=UNIVERSE)})
    nodes = Nodes(genes, pd.DataFrame(columns=list(EXON_COLUMNS)))
    reference = from_gene_sets(sets, options.annotations, genes, GeneIndex(genes), "genes", 0)
    reference = reference.without_empty_terms()
    print(f"{len(reference.terms):,} terms, {UNIVERSE:,} genes")
    return reference, nodes


def speed(options):
    """Time the test against goatools on all of GO.

    The families are simulated: a core of 5 to 30 genes, half of them from one GO term, and two
    clusters inside it. goatools tests the cores only. Reading the files is timed for neither.
    """
    rng = np.random.default_rng(1)
    reference, nodes = go_on_random_genes(options, rng)
    cores = list(simulate_cores(reference, options.families, 0.5, rng))
    ours, _ = run_cospex(reference, nodes, cores, DRAWS)
    print(f"cospex, {len(cores):,} families and 2 × {DRAWS} random ones each: {ours:.1f} s of CPU")
    timed = cores[: options.goatools_families]
    theirs = run_goatools(reference, nodes.genes["id"].to_numpy(), timed, options.ontology)
    print(f"goatools, {len(timed):,} cores alone: {theirs:.1f} s of CPU")
    print(f"goatools / cospex, for each family: {theirs / len(timed) / (ours / len(cores)):.1f}")


def baseline(options):
    """Feed in random families as real ones. Under 1% are enriched, so it takes many."""
    rng = np.random.default_rng(1)
    reference, nodes = go_on_random_genes(options, rng)
    unrelated = list(simulate_cores(reference, 10_000, 0, rng))
    _, (fold, low, high) = run_cospex(reference, nodes, unrelated, draws=10)
    print(f"fold of random families fed in as real ones: {fold:.2f} ({low:.2f} to {high:.2f})")


def links(options):
    """Of all pairs of a transcription and a splicing factor, the linked and the significant."""
    network = ProteinNetwork(read_interactions(options.interactions, HUMAN))

    def motif_terms(path):
        return [motif.term for motif in read_motifs(path, HUMAN, ["S"])]

    def factors(terms):
        return sorted({name.upper() for term in terms for name in term.factors} & set(network.row))

    tfs = factors(read_target_gmt(options.targets, HUMAN).terms + motif_terms(options.tf_motifs))
    sfs = factors(motif_terms(options.splicing_motifs))
    found = network.links(tfs, sfs)
    print(f"{len(tfs)} × {len(sfs)} pairs: {found.linked.mean():.1%} linked", end=", ")
    print(f"{(found.p_values < 0.05).mean():.1%} with p < 0.05")
    for tf, sf, mediator in PAPER_PATHS:
        mediators = network.mediators(tf, sf)
        print(
            f"{tf} and {sf}: {mediator} is mediator {mediators.index(mediator) + 1} of "
            f"{len(mediators)}, direct edge {network.interact(tf, sf)}"
        )


def introns(options):
    """The share of the annotation's introns, where the genome has them, that are GT...AG."""
    exons = read_annotation(options.annotation).sort_values(["transcript", "start"])
    following = exons.groupby("transcript")["start"].shift(-1, fill_value=0)
    spans = exons[["chrom", "strand"]].assign(start=exons["end"] + 1, end=following - 1)
    spans = spans[following > 0].drop_duplicates()
    left, right = (
        np.array(read_sequences(options.genome, ends))
        for ends in (spans.assign(end=spans["start"] + 1), spans.assign(start=spans["end"] - 1))
    )
    known = ~np.isin(left, ["", "NN"]) & ~np.isin(right, ["", "NN"])
    for strand, donor, acceptor in (("+", left, right), ("-", right, left)):
        canonical = ((donor == "GT") & (acceptor == "AG"))[known & (spans["strand"] == strand)]
        print(f"strand {strand}: {canonical.mean():.1%} of {len(canonical):,} introns")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(required=True)
    files = {
        speed: ("ontology", "annotations"),
        baseline: ("ontology", "annotations"),
        links: ("interactions", "targets", "tf_motifs", "splicing_motifs"),
        introns: ("genome", "annotation"),
    }
    parts = {}
    for command, names in files.items():
        part = parts[command] = commands.add_parser(command.__name__, help=command.__doc__)
        part.set_defaults(command=command)
        for name in names:
            part.add_argument(name)
    parts[speed].add_argument("--families", type=int, default=1000)
    parts[speed].add_argument(
        "--goatools-families", type=int, default=100, help="how many of them it tests"
    )
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
