"""The share of modules enriched in GO: a finished gene-only study against WGCNA on its genes.

python benchmarks/gene_only.py STUDY go-basic.obo goa_human.gaf.gz
"""

import argparse
from pathlib import Path

import numpy as np
from peers import wgcna

from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.reference import from_gene_sets
from cospex.mining.results import SIGNIFICANT, read_results
from cospex.paths import STUDY_FILE
from cospex.profiles.study import load_study
from cospex.readers.references.go import read_go
from cospex.simulate.recovery import NodeSets, cores_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("study", "ontology", "annotations"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    study = load_study(options.study / STUDY_FILE)
    genes = study.nodes.genes
    sets = read_go(options.ontology, options.annotations, taxon=9606, max_genes=300)
    reference = from_gene_sets(sets, options.annotations, genes, GeneIndex(genes), "genes", 0)
    membership = reference.without_empty_terms().membership

    def describe(name: str, cores: list[NodeSets], universe: np.ndarray) -> None:
        test = EnrichmentTest(membership[universe], max_q=0.05, min_overlap=2)
        members = [np.flatnonzero(np.isin(universe, list(core.genes))) for core in cores]
        enriched = sum(len(test.enriched(nodes[None]).terms) > 0 for nodes in members)
        print(
            f"{name}: {enriched} of {len(cores)} modules enriched, median size "
            f"{np.median([len(nodes) for nodes in members]):.0f}, among {len(universe)} genes",
            flush=True,
        )

    families = read_results(options.study / "results").families
    cores = cores_of(families[families["q_value"] <= SIGNIFICANT], study)
    shared = np.flatnonzero(genes["presence"] == len(study.datasets))
    describe("cospex", cores, np.arange(len(genes)))
    describe("cospex, on the genes of all datasets", cores, shared)
    for quantile in (0, 0.5):
        describe(f"WGCNA, consensus quantile {quantile}", wgcna(study, 6, quantile), shared)


if __name__ == "__main__":
    main()
