"""Motifs as a reference: a term's nodes are the promoters or exons that hold its motif."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.config import Config
from cospex.enrichment.reference import Reference, expression_levels
from cospex.enrichment.regions import event_windows, promoters
from cospex.enrichment.scanning import scan
from cospex.errors import InputError
from cospex.events.placing import overlap_numbers
from cospex.profiles.study import Nodes
from cospex.readers.references.genome import read_sequences
from cospex.readers.references.motifs import Motif


def in_promoters(motifs: list[Motif], genome: str, nodes: Nodes, settings: Config) -> Reference:
    regions = promoters(nodes.genes, settings["promoter_length"])
    sequences = _sequences(genome, regions)
    universe = sequences.index.to_numpy()
    membership = scan(list(sequences), motifs, settings["tf_motif_p"], both_strands=True)
    return Reference(
        terms=[motif.term for motif in motifs],
        membership=membership,
        tested="genes",
        universe=universe,
        covariates=np.c_[_gc_content(sequences), expression_levels(nodes.genes)[universe]],
        classes=np.zeros(len(universe), np.intp),
        loci=overlap_numbers(regions.loc[universe]),
        matched=nodes.genes.index.isin(universe),
        ids=len(motifs),
    )


def around_exons(motifs: list[Motif], genome: str, nodes: Nodes, settings: Config) -> Reference:
    regions = event_windows(nodes.exons, settings["intron_flank"])
    sequences = _sequences(genome, regions)
    universe = sequences.index.to_numpy()
    membership = scan(list(sequences), motifs, settings["splicing_motif_p"], both_strands=False)
    return Reference(
        terms=[motif.term for motif in motifs],
        membership=membership,
        tested="exons",
        universe=universe,
        covariates=np.c_[_gc_content(sequences), np.log(sequences.str.len().to_numpy())],
        # Splice sites are motifs themselves, so an event is compared with those of its own type.
        classes=pd.factorize(nodes.exons["type"].loc[universe])[0],
        loci=overlap_numbers(nodes.exons.loc[universe]),
        matched=nodes.exons.index.isin(universe),
        ids=len(motifs),
    )


def _sequences(genome: str, regions: pd.DataFrame) -> pd.Series:
    """The sequences that are mostly known, under the regions' index. N joins a node's regions."""
    sequences = pd.Series(read_sequences(genome, regions), index=regions.index)
    if sequences.index.has_duplicates:
        sequences = sequences.groupby(level=0).agg("N".join)
    known = sequences[2 * sequences.str.count("N") < sequences.str.len()]
    if known.empty:
        raise InputError(
            f"{genome} has no sequence where the study's nodes lie. Give the whole genome."
        )
    return known


def _gc_content(sequences: pd.Series) -> NDArray[np.float64]:
    strong = [bases.count("G") + bases.count("C") for bases in sequences]
    return np.array(strong) / [len(bases) - bases.count("N") for bases in sequences]
