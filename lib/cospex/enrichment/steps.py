"""Read what an analysis needs, and run it."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from cospex.enrichment.analysis import analyse
from cospex.enrichment.coupling import analyse_coupling
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.hypergeometric import EnrichmentTest
from cospex.enrichment.links import ProteinNetwork
from cospex.enrichment.motif_reference import around_exons, in_promoters
from cospex.enrichment.outcome import Outcome
from cospex.enrichment.plan import TRANSCRIPTION, Analysis
from cospex.enrichment.reference import Reference, Tested, from_gene_sets, from_peaks
from cospex.enrichment.regions import exon_windows, promoters
from cospex.errors import InputError
from cospex.mining.results import Results
from cospex.profiles.study import Nodes
from cospex.readers.references.corum import read_corum
from cospex.readers.references.gene_sets import read_gmt, read_target_gmt
from cospex.readers.references.gene_table import read_gene_table
from cospex.readers.references.go import read_go
from cospex.readers.references.interactions import read_interactions
from cospex.readers.references.motifs import read_motifs
from cospex.readers.references.peaks import holds_peaks, read_peaks

logger = logging.getLogger(__name__)


def enrich(
    analysis: Analysis, nodes: Nodes, results: Results, seed: int
) -> tuple[pd.DataFrame, Outcome]:
    """Any analysis but that of interactions: its table of enriched terms, and its outcome."""
    settings = analysis.settings
    reference = load_reference(analysis, nodes)
    logger.info("%s: %s", analysis.name, reference.match)
    test = EnrichmentTest(reference.membership, settings["max_q"], settings["min_overlap"])
    return analyse(reference, nodes, results, test, settings["random_families"], seed)


def couple(
    analysis: Analysis, nodes: Nodes, results: Results, outcomes: Mapping[str, Outcome]
) -> tuple[pd.DataFrame, pd.DataFrame, Outcome]:
    """The analysis of interactions, from the outcomes of the factors' references."""
    index = _gene_index(analysis, nodes)
    source = analysis.files[""]
    edges = read_interactions(source, analysis.taxon)
    symbol = {name: index.symbol(name) for name in {name for edge in edges for name in edge}}
    return analyse_coupling(
        ProteinNetwork((symbol[first], symbol[second]) for first, second in edges),
        source,
        [outcomes[name] for name in TRANSCRIPTION if name in outcomes],
        outcomes["splicing_motifs"],
        results.families,
        analysis.settings["max_q"],
        analysis.settings["min_match_rate"],
    )


def load_reference(analysis: Analysis, nodes: Nodes) -> Reference:
    """Read a reference and lay it over the nodes, with factors under their current symbols."""
    index = _gene_index(analysis, nodes)
    files = analysis.files
    if analysis.name in ("tf_motifs", "splicing_motifs"):
        reference = _motifs(analysis, nodes)
    elif analysis.name == "tf_targets" and ("" not in files or holds_peaks(files[""])):
        regions = promoters(nodes.genes, analysis.settings["promoter_length"])
        _require_places(analysis, regions)
        peaks = [(path, read_peaks(path, factor or None)) for factor, path in files.items()]
        reference = from_peaks(peaks, nodes.genes, regions)
    else:
        reference = _gene_sets(analysis, nodes, index)
    reference = reference.without_empty_terms()
    terms = [
        replace(term, factors=tuple(map(index.symbol, term.factors))) for term in reference.terms
    ]
    return replace(reference, terms=terms)


def _gene_index(analysis: Analysis, nodes: Nodes) -> GeneIndex:
    table = read_gene_table(analysis.gene_ids, analysis.taxon) if analysis.gene_ids else []
    return GeneIndex(nodes.genes, table)


def _gene_sets(analysis: Analysis, nodes: Nodes, index: GeneIndex) -> Reference:
    files, taxon, settings = analysis.files, analysis.taxon, analysis.settings
    source = files["annotations" if analysis.name == "go" else ""]
    tested: Tested = "genes_and_hosts"
    if analysis.name == "go":
        sets = read_go(files["ontology"], source, taxon, settings["max_go_genes"])
    elif analysis.name == "corum":
        sets = read_corum(source, taxon)
    elif analysis.name == "tf_targets":
        sets, tested = read_target_gmt(source, taxon), "genes"
    else:
        sets = read_gmt(source)
    return from_gene_sets(sets, source, nodes.genes, index, tested, settings["min_match_rate"])


def _motifs(analysis: Analysis, nodes: Nodes) -> Reference:
    settings, genome = analysis.settings, analysis.files["genome"]
    motifs = read_motifs(analysis.files[""], analysis.taxon, settings["attract_sources"])
    if analysis.name == "tf_motifs":
        _require_places(analysis, promoters(nodes.genes, settings["promoter_length"]))
        return in_promoters(motifs, genome, nodes, settings)
    _require_places(analysis, exon_windows(nodes.exons, 0))
    return around_exons(motifs, genome, nodes, settings)


def _require_places(analysis: Analysis, regions: pd.DataFrame) -> None:
    if regions.empty:
        raise InputError(
            f"references.{analysis.name} needs coordinates, and the study has none. Give an "
            "`annotation` with the study's gene ids, and for exons also the columns chrom, start, "
            "end and strand in the `exons` table. Or remove this reference."
        )
