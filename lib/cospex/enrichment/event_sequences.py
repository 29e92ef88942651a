"""The sequence around both ends of each event's included stretch, and its three regions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.enrichment.reference import Reference
from cospex.enrichment.regions import around_ends, exon_windows
from cospex.events.placing import overlap_numbers
from cospex.readers.references.gene_sets import Term
from cospex.readers.references.genome import read_sequences

LETTERS = "ACGTN"
UNKNOWN = LETTERS.index("N")
REGIONS = ("upstream", "exon", "downstream")
# A splice site's own signal reaches this far into the intron.
SITE_REACH = 20
_CODES = np.array([LETTERS.find(chr(byte)) % len(LETTERS) for byte in range(256)], np.uint8)


@dataclass(frozen=True)
class EventSequences:
    """`events` are rows of the study's exons. `bases` is events × (start, end) × positions, as
    places in `LETTERS`, on the sense strand. The stretch begins or ends at a window's middle."""

    events: NDArray[np.intp]
    bases: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.events)

    @property
    def flank(self) -> int:
        return self.bases.shape[2] // 2

    def region(self, name: str) -> NDArray[np.uint8]:
        """Events × positions. An unknown base parts the two ends of the `exon`."""
        start, end = self.bases[:, 0], self.bases[:, 1]
        if name == "exon":
            gap = np.full((len(start), 1), UNKNOWN, np.uint8)
            return np.hstack([start[:, self.flank :], gap, end[:, : self.flank]])
        return start[:, : self.flank] if name == "upstream" else end[:, self.flank :]

    def by_region(
        self, exons: pd.DataFrame, terms: list[Term], holding: Callable[[NDArray], csr_array]
    ) -> dict[str, Reference]:
        """`holding` turns a region's bases into events × terms. Splice sites are motifs
        themselves, so an event is compared with those of its own type."""
        own = exons.iloc[self.events]
        loci = overlap_numbers(exon_windows(own, self.flank), ["chrom", "strand"])
        types, lengths = pd.factorize(own["type"])[0], (own["end"] - own["start"] + 1).to_numpy()
        references = {}
        for name in REGIONS:
            bases = self.region(name)
            known = (bases != UNKNOWN).sum(axis=1)
            kept = np.flatnonzero(known)
            strong = np.isin(bases[kept], [LETTERS.index("C"), LETTERS.index("G")]).sum(axis=1)
            references[name] = Reference.of_events(
                terms,
                holding(bases[kept]),
                self.events[kept],
                covariates=np.c_[strong / known[kept], np.log(lengths[kept])],
                classes=types[kept],
                loci=loci[kept],
            )
        return references


def read_event_sequences(genome: str, exons: pd.DataFrame, flank: int) -> EventSequences:
    """Of the placed events whose sequence is mostly known."""
    flank = max(flank, SITE_REACH)
    whole = exon_windows(exons, flank)
    if whole.empty:
        return EventSequences(np.zeros(0, np.intp), np.zeros((0, 2, 2 * flank), np.uint8))
    both = _coded(read_sequences(genome, pd.concat(around_ends(whole, flank))), 2 * flank)
    bases = both.reshape(2, len(whole), -1).transpose(1, 0, 2).copy()
    backward = (whole["strand"] == "-").to_numpy()
    bases[backward] = bases[backward, ::-1]
    kept = (bases == UNKNOWN).mean(axis=(1, 2)) < 0.5
    own = exons.loc[whole.index]
    beyond = np.arange(flank) > (own["end"] - own["start"]).to_numpy()[:, np.newaxis]
    bases[:, 0, flank:][beyond] = UNKNOWN
    bases[:, 1, :flank][beyond[:, ::-1]] = UNKNOWN
    # The outer end of a first or last exon is no splice site, and tools differ in it.
    bases[(own["type"] == "AF").to_numpy(), 0] = UNKNOWN
    bases[(own["type"] == "AL").to_numpy(), 1] = UNKNOWN
    return EventSequences(whole.index.to_numpy(np.intp)[kept], bases[kept])


def spelled(bases: NDArray[np.uint8]) -> list[str]:
    letters = np.frombuffer(LETTERS.encode(), np.uint8)[bases]
    return [row.tobytes().decode() for row in letters]


def _coded(sequences: Sequence[str], length: int) -> NDArray[np.uint8]:
    text = "".join(bases.ljust(length, "N") for bases in sequences)
    return _CODES[np.frombuffer(text.encode("ascii", "replace"), np.uint8)].reshape(-1, length)
