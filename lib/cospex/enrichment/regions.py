"""The stretches of genome that stand for a gene or an exon. Places are 1-based and inclusive."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.readers.references.genome import chromosome_key, chromosome_keys


def promoters(genes: pd.DataFrame, length: int) -> pd.DataFrame:
    """The bases before the start of each gene whose place is known, under the genes' index."""
    placed = genes[_is_placed(genes, "tss")]
    start = np.where(placed["strand"] == "-", placed["tss"] + 1, placed["tss"] - length)
    return placed[["chrom", "strand"]].assign(start=start, end=start + length - 1)


def gene_starts(genes: pd.DataFrame, radius: int) -> pd.DataFrame:
    """The bases on both sides of the start of each gene whose place is known."""
    placed = genes[_is_placed(genes, "tss")]
    return placed[["chrom"]].assign(start=placed["tss"] - radius, end=placed["tss"] + radius)


def exon_windows(exons: pd.DataFrame, flank: int) -> pd.DataFrame:
    """Each exon whose place is known with `flank` bases on both sides, under the exons' index."""
    placed = exons[_is_placed(exons, "start")]
    return placed[["chrom", "strand"]].assign(
        start=placed["start"] - flank, end=placed["end"] + flank
    )


def around_ends(windows: pd.DataFrame, flank: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of `exon_windows`, the `flank` bases on both sides of the exon's left and right border."""
    left = windows.assign(end=windows["start"] + 2 * flank - 1)
    return left, windows.assign(start=windows["end"] - 2 * flank + 1)


def event_windows(events: pd.DataFrame, flank: int) -> pd.DataFrame:
    """Where factors that regulate each placed event bind, in one or two rows under its index.

    An SE or MXE has its exon's window. Other events have `flank` bases on both sides of each splice
    site: an intron or a last exon is so long that it would hold every motif by chance.
    """
    whole = exon_windows(events, flank)
    kinds = events["type"].loc[whole.index]
    left, right = around_ends(whole, flank)
    terminal = kinds.isin(["AF", "AL"])
    at_end = (kinds == "AF") == (whole["strand"] == "+")
    apart = ~terminal & ~kinds.isin(["SE", "MXE"]) & (left["end"] + 1 < right["start"])
    parts = (
        whole[~terminal & ~apart],
        left[apart | terminal & ~at_end],
        right[apart | terminal & at_end],
    )
    return pd.concat(parts).sort_index(kind="stable")


def overlaps(
    windows: pd.DataFrame, peaks: pd.DataFrame
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of each window and peak that share a base. All windows have one length."""
    windows_on = windows.groupby(chromosome_keys(windows["chrom"]).to_numpy()).indices
    starts, ends = windows["start"].to_numpy(), windows["end"].to_numpy()
    pairs = [np.empty((2, 0), np.intp)]
    for chrom, peak_rows in peaks.groupby("chrom", observed=True).indices.items():
        rows = windows_on.get(chromosome_key(chrom), np.empty(0, np.intp))
        rows = rows[np.argsort(starts[rows])]
        first = np.searchsorted(ends[rows], peaks["start"].to_numpy()[peak_rows])
        last = np.searchsorted(starts[rows], peaks["end"].to_numpy()[peak_rows], side="right")
        for step in range((last - first).max()):
            touching = first + step < last
            pairs.append(np.array([rows[first[touching] + step], peak_rows[touching]]))
    window_rows, peak_rows = np.concatenate(pairs, axis=1)
    return window_rows, peak_rows


def _is_placed(nodes: pd.DataFrame, position: str) -> pd.Series:
    return (nodes["chrom"] != "") & (nodes[position] > 0) & nodes["strand"].isin(["+", "-"])
