"""Read the files of an analysis, check that they fit the study, and lay them over its nodes."""

from collections import defaultdict
from dataclasses import replace

import pandas as pd

from cospex.enrichment.assembly import check_genome, check_peaks
from cospex.enrichment.event_sequences import EventSequences, read_event_sequences
from cospex.enrichment.gene_index import GeneIndex
from cospex.enrichment.motif_reference import around_exons, in_promoters
from cospex.enrichment.plan import MOTIFS, Analysis
from cospex.enrichment.protein_paths import ProteinNetwork
from cospex.enrichment.reference import Reference, Tested, from_gene_sets, from_peaks
from cospex.enrichment.regions import exon_windows, promoters
from cospex.errors import InputError
from cospex.profiles.study import Nodes
from cospex.readers.annotation import read_annotation
from cospex.readers.references.corum import read_corum
from cospex.readers.references.factor_names import factors_of
from cospex.readers.references.gene_sets import GeneSets, Term, read_gmt, read_target_gmt
from cospex.readers.references.gene_table import read_gene_table
from cospex.readers.references.go import read_go
from cospex.readers.references.interactions import read_interactions
from cospex.readers.references.knockdowns import read_knockdowns
from cospex.readers.references.motifs import Motif, read_motifs
from cospex.readers.references.peaks import holds_peaks, read_peaks


def load_reference(analysis: Analysis, nodes: Nodes, index: GeneIndex | None = None) -> Reference:
    """Any reference but the interactions, with factors under their current symbols."""
    index = index or gene_index(analysis, nodes)
    if analysis.name in MOTIFS:
        motifs = load_motifs(analysis)
        check_motif_genome(analysis, nodes)
        lay = in_promoters if analysis.name == "tf_motifs" else around_exons
        reference = lay(motifs, analysis.files["genome"], nodes, analysis.settings)
    elif is_peaks(analysis):
        reference = _peaks(analysis, nodes)
    else:
        source = analysis.files["annotations" if analysis.name == "go" else ""]
        tested: Tested = "genes" if analysis.name == "tf_targets" else "genes_and_hosts"
        sets, min_rate = load_gene_sets(analysis), analysis.settings["min_match_rate"]
        reference = from_gene_sets(sets, source, nodes.genes, index, tested, min_rate)
    reference = reference.without_empty_terms()
    return replace(reference, terms=with_symbols(reference.terms, index))


def load_network(analysis: Analysis, index: GeneIndex) -> ProteinNetwork:
    edges = read_interactions(analysis.files[""], analysis.taxon)
    symbol = {name: index.symbol(name) for name in {name for edge in edges for name in edge}}
    return ProteinNetwork((symbol[first], symbol[second]) for first, second in edges)


def load_knockdowns(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """By their key in the config, such as `QKI` or `QKI_K562`, or else by their path."""
    tables = defaultdict(list)
    for role, path in analysis.files.items():
        key = role.rpartition("/")[0]
        tables[key or path].append(read_knockdowns(path, next(iter(factors_of(key)), key)))
    return {source: pd.concat(own, ignore_index=True) for source, own in tables.items()}


def load_sequences(analysis: Analysis, nodes: Nodes, glance: bool) -> EventSequences | None:
    """None for a `glance`. Events without places are no error: the genome may be for promoters."""
    if len(exon_windows(nodes.exons, 0)):
        check_motif_genome(analysis, nodes, glance)
    genome, flank = analysis.files["genome"], analysis.settings["intron_flank"]
    return None if glance else read_event_sequences(genome, nodes.exons, flank)


def gene_index(analysis: Analysis, nodes: Nodes) -> GeneIndex:
    table = read_gene_table(analysis.gene_ids, analysis.taxon) if analysis.gene_ids else []
    return GeneIndex(nodes.genes, table)


def with_symbols(terms: list[Term], index: GeneIndex) -> list[Term]:
    return [replace(term, factors=tuple(map(index.symbol, term.factors))) for term in terms]


def is_peaks(analysis: Analysis) -> bool:
    files = analysis.files
    return analysis.name == "tf_targets" and ("" not in files or holds_peaks(files[""]))


def load_gene_sets(analysis: Analysis) -> GeneSets:
    files, taxon = analysis.files, analysis.taxon
    if analysis.name == "go":
        max_genes = analysis.settings["max_go_genes"]
        return read_go(files["ontology"], files["annotations"], taxon, max_genes)
    if analysis.name == "corum":
        return read_corum(files[""], taxon)
    if analysis.name == "tf_targets":
        return read_target_gmt(files[""], taxon)
    return read_gmt(files[""])


def named_motifs(analysis: Analysis, index: GeneIndex) -> list[Motif]:
    """With factors under their current symbols."""
    motifs = load_motifs(analysis)
    terms = with_symbols([motif.term for motif in motifs], index)
    return [replace(motif, term=term) for motif, term in zip(motifs, terms, strict=True)]


def load_motifs(analysis: Analysis) -> list[Motif]:
    return read_motifs(analysis.files[""], analysis.taxon, analysis.settings["attract_sources"])


def check_motif_genome(analysis: Analysis, nodes: Nodes, glance: bool = False) -> None:
    in_genes = analysis.name == "tf_motifs"
    regions = promoters(nodes.genes, 1) if in_genes else exon_windows(nodes.exons, 0)
    _require_places(analysis, regions)
    annotation = analysis.files.get("annotation")
    # An event of no known type need not border on a splice site.
    exons = (
        read_annotation(annotation) if annotation else nodes.exons[nodes.exons["type"] != "other"]
    )
    check_genome(analysis.files["genome"], exons, analysis.settings["min_splice_sites"], glance)


def _peaks(analysis: Analysis, nodes: Nodes) -> Reference:
    regions = promoters(nodes.genes, analysis.settings["promoter_length"])
    _require_places(analysis, regions)
    files = []
    for factor, path in analysis.files.items():
        files.append(read_peaks(path, factor or None))
        check_peaks(path, files[-1], nodes.genes, analysis.settings["min_peak_excess"])
    reference = from_peaks(files, nodes.genes, regions)
    if not reference.match.matched_nodes:
        raise InputError(
            f"No peak of {', '.join(analysis.files.values())} touches a promoter of the study's "
            "genes. Give peaks on the annotation's assembly, or remove references.tf_targets."
        )
    return reference


def _require_places(analysis: Analysis, regions: pd.DataFrame) -> None:
    if regions.empty:
        raise InputError(
            f"references.{analysis.name} needs coordinates, and the study has none. Give an "
            "`annotation` with the study's gene ids, and for exons also the columns chrom, start, "
            "end and strand in the `exons` table. Or remove this reference."
        )
