"""Refuse a genome or peaks whose coordinates are not those of the study."""

import logging

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import bdtr

from cospex.enrichment.regions import exon_windows, gene_starts, overlaps
from cospex.errors import InputError
from cospex.readers.references.genome import chromosome_key, read_sequences

logger = logging.getLogger(__name__)

# The splice sites of this many exons, spread over the genome, settle the matter.
_SAMPLED_EXONS = 5000
_ENOUGH_FOR_A_GLANCE = 200
_START_RADIUS = 1000
# Outside a promoter, but near enough to be as rich in genes.
NEARBY = [sign * distance for distance in range(10_000, 50_001, 10_000) for sign in (-1, 1)]
# Too few peaks show nothing: a refusal needs enough of them to rule out an ordinary excess.
_ORDINARY_EXCESS = 4
_CERTAINTY = 1e-3


def check_genome(genome: str, exons: pd.DataFrame, min_share: float, glance: bool = False) -> None:
    """Most exons must border on a splice site. A `glance` reads only the first chromosomes."""
    windows = exon_windows(exons, 2)
    if windows.empty:
        return
    sample = windows.iloc[:: -(-len(windows) // _SAMPLED_EXONS)]
    fetched = read_sequences(genome, sample, _ENOUGH_FOR_A_GLANCE if glance else None)
    spliced = [_borders_on_a_site(bases) for bases in fetched if bases.strip("N")]
    if not spliced:
        return
    share = np.mean(spliced)
    logger.info("%.1f%% of %d exons border on a splice site", 100 * share, len(spliced))
    if share < min_share:
        raise InputError(
            f"In {genome} only {share:.0%} of the exons border on a splice site, so it is not the "
            "assembly of their coordinates. Give that genome and 1-based coordinates, or lower "
            "enrichment.min_splice_sites."
        )


def check_peaks(source: str, peaks: pd.DataFrame, genes: pd.DataFrame, min_excess: float) -> None:
    """Factors gather at the starts of expressed genes. On another assembly they seem not to."""
    theirs, ours = peaks["chrom"].cat.categories, gene_starts(genes, 0)["chrom"].unique()
    if set(map(chromosome_key, theirs)).isdisjoint(map(chromosome_key, ours)):
        raise InputError(
            f"{source} has none of the study's chromosomes: it has {', '.join(theirs[:5])}, "
            f"and the study {', '.join(ours[:5])}. Give peaks on the annotation's assembly."
        )
    at_starts, nearby = peaks_at_starts(peaks, genes)
    ordinary_share = _ORDINARY_EXCESS / (_ORDINARY_EXCESS + len(NEARBY))
    conclusive = bdtr(at_starts, at_starts + nearby, ordinary_share) < _CERTAINTY
    if conclusive and at_starts < min_excess * nearby / len(NEARBY):
        raise InputError(
            f"The peaks of {source} do not gather at the starts of the study's genes: there are "
            f"{at_starts:,}, against {nearby / len(NEARBY):,.0f} in as much sequence nearby. So "
            "they are of another assembly than the annotation. Give that assembly's file, or lift "
            "this one over. If the factor avoids promoters, set enrichment.min_peak_excess to 0."
        )


def peaks_at_starts(peaks: pd.DataFrame, genes: pd.DataFrame) -> tuple[int, int]:
    """The peaks whose middle is at a gene's start, and those in all of the windows nearby.

    Two assemblies can agree along a few chromosomes, so the best quarter of them is left out.
    """
    starts = gene_starts(genes, _START_RADIUS)
    middle = (peaks["start"] + peaks["end"]) // 2
    middles = peaks[["chrom"]].assign(start=middle, end=middle)
    chromosome, names = pd.factorize(starts["chrom"])

    def count(shifts: list[int]) -> NDArray[np.intp]:
        moved = [starts.assign(start=starts["start"] + by, end=starts["end"] + by) for by in shifts]
        windows, _ = overlaps(pd.concat(moved), middles)
        return np.bincount(chromosome[windows % len(starts)], minlength=len(names))

    at_starts, nearby = count([0]), count(NEARBY)
    ranked = np.argsort(at_starts / (nearby + len(NEARBY)), kind="stable")
    kept = ranked[: len(ranked) - np.count_nonzero(at_starts + nearby) // 4]
    return int(at_starts[kept].sum()), int(nearby[kept].sum())


def _borders_on_a_site(bases: str) -> bool:
    """With two bases on each side. A first or last exon has one site, a retained intron its own."""
    return bases[:2] == "AG" or bases[-2:] == "GT" or bases[2:4] + bases[-4:-2] == "GTAG"
