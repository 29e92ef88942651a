"""Motifs as a reference: a term's nodes are the promoters or exons that hold its motif."""

import logging

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.enrichment.draws import stratify
from cospex.enrichment.outcome import Match
from cospex.enrichment.reference import Reference
from cospex.enrichment.regions import exon_windows, loci, promoters
from cospex.enrichment.scanning import scan
from cospex.errors import InputError
from cospex.profiles.study import Nodes
from cospex.readers.references.genome import read_sequences
from cospex.readers.references.motifs import Motif

logger = logging.getLogger(__name__)


def in_promoters(motifs: list[Motif], genome: str, nodes: Nodes, settings: Config) -> Reference:
    regions = promoters(nodes.genes, settings["promoter_length"])
    sequences = _sequences(genome, regions, nodes.exons, settings["min_splice_sites"])
    universe = sequences.index.to_numpy()
    return Reference(
        terms=[motif.term for motif in motifs],
        membership=scan(list(sequences), motifs, settings["tf_motif_p"], both_strands=True),
        tested="genes",
        universe=universe,
        strata=stratify([_gc_content(sequences), nodes.genes["level"].to_numpy()[universe]]),
        loci=loci(regions.loc[universe]),
        match=_match(len(motifs), len(nodes.genes), len(universe)),
    )


def around_exons(motifs: list[Motif], genome: str, nodes: Nodes, settings: Config) -> Reference:
    regions = exon_windows(nodes.exons, settings["intron_flank"])
    sequences = _sequences(genome, regions, nodes.exons, settings["min_splice_sites"])
    universe = sequences.index.to_numpy()
    return Reference(
        terms=[motif.term for motif in motifs],
        membership=scan(list(sequences), motifs, settings["splicing_motif_p"], both_strands=False),
        tested="exons",
        universe=universe,
        strata=stratify([_gc_content(sequences), sequences.str.len().to_numpy()]),
        loci=loci(nodes.exons.loc[universe]),
        match=_match(len(motifs), len(nodes.exons), len(universe)),
    )


def _sequences(
    genome: str, regions: pd.DataFrame, exons: pd.DataFrame, min_splice_sites: float
) -> pd.Series:
    """The sequences that are mostly known, under the regions' index."""
    # The same pass fetches the splice sites, which show whether this is the right genome.
    fetched = read_sequences(genome, pd.concat([regions, exon_windows(exons, 2)]))
    _check_assembly(genome, fetched[len(regions) :], min_splice_sites)
    sequences = pd.Series(fetched[: len(regions)], index=regions.index)
    known = sequences[2 * sequences.str.count("N") < sequences.str.len()]
    if known.empty:
        raise InputError(
            f"{genome} has no sequence where the study's nodes lie. Give the whole genome."
        )
    return known


def _check_assembly(genome: str, exons: list[str], min_share: float) -> None:
    sites = [exon[:2] + exon[-2:] for exon in exons if exon.strip("N")]
    if not sites:
        return
    share = sites.count("AGGT") / len(sites)
    logger.info("%.1f%% of %d exons lie between AG and GT", 100 * share, len(sites))
    if share < min_share:
        raise InputError(
            f"In {genome} only {share:.0%} of the exons lie between AG and GT, so it is not the "
            "assembly of their coordinates. Give that genome and 1-based coordinates, or lower "
            "enrichment.min_splice_sites."
        )


def _gc_content(sequences: pd.Series) -> NDArray[np.float64]:
    strong = [bases.count("G") + bases.count("C") for bases in sequences]
    return np.array(strong) / [len(bases) - bases.count("N") for bases in sequences]


def _match(motifs: int, nodes: int, with_sequence: int) -> Match:
    return Match(0, motifs, nodes, with_sequence, with_sequence / nodes, with_sequence)
