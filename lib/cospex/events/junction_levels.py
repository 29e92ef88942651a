"""The levels of the annotation's events, from the reads of its own introns."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.events.catalogue import Catalogue
from cospex.events.event_ids import event_ids
from cospex.events.junctions import Forms, Intron, form_levels, forms_among, least_reads
from cospex.events.placing import require_annotated
from cospex.readers.chromosomes import bare_name
from cospex.readers.junctions import JunctionCounts
from cospex.readers.splicing.events import Event

_EVENTS_AT_ONCE = 2000


class AnnotatedJunctions:
    """A `Tally` with a row for each intron that an event uses, and three for the other junctions:
    at an annotated site, elsewhere in a gene, and outside the genes.

    Strands are not compared. GTEx gives none, and no intron has splice sites on both.
    """

    def __init__(self, catalogue: Catalogue, types: Collection[str]) -> None:
        self._catalogue = catalogue
        # No junction is a retained intron's own.
        events = catalogue.chosen_events(set(types) - {"RI"})
        self._events = events[events["node"] == events.index]
        chroms = catalogue.genes["chrom"].map(bare_name)
        self._chroms = pd.Index(chroms.unique())
        offsets = self._offsets(chroms)
        introns = annotated_introns(catalogue).drop_duplicates(["gene", "left", "right"])
        lefts, rights = (offsets[introns["gene"]] + introns[end] for end in ("left", "right"))
        numbers, places = pd.MultiIndex.from_arrays([lefts, rights]).factorize()
        by_host: dict[str, list[Intron]] = defaultdict(list)
        hosts = catalogue.genes["id"].to_numpy()[introns["gene"]]
        borders = introns["left"].tolist(), introns["right"].tolist()
        for host, *intron in zip(hosts, numbers.tolist(), *borders, strict=True):
            by_host[host].append(tuple(intron))
        forms = forms_among(by_host.items(), self._events, sides_needed=2)
        used, self._forms = _renumbered(list(forms))
        self._used, self._sites = places[used], pd.Index(np.union1d(lefts, rights))
        spans = catalogue.exons.groupby("gene").agg(start=("start", "min"), end=("end", "max"))
        spans = spans.add(offsets[spans.index], axis=0).sort_values("start")
        self._starts, self._reach = spans["start"].to_numpy(), spans["end"].cummax().to_numpy()

    @property
    def size(self) -> int:
        return len(self._used) + 3

    def rows(self, chrom: pd.Series, start: pd.Series, end: pd.Series) -> NDArray[np.intp]:
        offsets = self._offsets(chrom)
        lefts, rights = offsets + start.to_numpy() - 1, offsets + end.to_numpy() + 1
        gene = self._starts.searchsorted(lefts, "right") - 1
        inside = (gene >= 0) & (rights <= self._reach[gene])
        at_site = (self._sites.get_indexer(lefts) >= 0) | (self._sites.get_indexer(rights) >= 0)
        rows = self._used.get_indexer(pd.MultiIndex.from_arrays([lefts, rights]))
        return np.where(rows >= 0, rows, len(self._used) + np.select([at_site, inside], [0, 1], 2))

    def check_build(self, counts: JunctionCounts) -> None:
        """By reads, as most junctions of a large study are rare and novel. Those outside the genes
        do not count, so that an annotation of a few genes will do."""
        reads = counts.reads.to_numpy()
        sums = pd.DataFrame({"annotated": reads[:-2].sum(axis=0), "novel": reads[-2]}, dtype=float)
        sums = sums.groupby(counts.files).sum()
        # A failed library has no reads in genes, and so no levels. If none has, the build is wrong.
        telling = sums[sums.any(axis=1)] if sums.any(axis=None) else sums
        for file, annotated, novel in telling.itertuples():
            share = annotated / max(annotated + novel, 1)
            require_annotated(share, "junction reads within genes", self._catalogue, file)

    def levels(
        self, reads: pd.DataFrame, min_reads: int, min_samples: int
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Levels and `Event` fields of the events that `min_samples` measure."""
        counts, measured = reads.to_numpy(), list[int]()
        # Rows that are never written take no memory.
        kept = np.empty((len(self._forms), reads.shape[1]))
        for first in range(0, len(self._forms), _EVENTS_AT_ONCE):
            used, forms = _renumbered(self._forms[first : first + _EVENTS_AT_ONCE])
            levels, _ = form_levels(forms, counts[used], least_reads(min_reads))
            enough = np.flatnonzero(np.isfinite(levels).sum(axis=1) >= min_samples)
            kept[len(measured) : len(measured) + len(enough)] = levels[enough]
            measured += [forms[row].event for row in enough]
        events = self._events.iloc[measured]
        ids = pd.Index(event_ids(events), dtype=str)
        return (
            pd.DataFrame(kept[: len(ids)], ids, reads.columns, copy=False),
            events.assign(gene=events["host"], symbol="")[list(Event._fields)].set_axis(ids),
        )

    def _offsets(self, chroms: pd.Series) -> NDArray[np.int64]:
        """What to add to a position, to put all chromosomes on one axis."""
        codes, names = pd.factorize(chroms)
        known = self._chroms.get_indexer([bare_name(name.strip()) for name in names])
        return known.astype(np.int64)[codes] << 40


def annotated_introns(catalogue: Catalogue) -> pd.DataFrame:
    """Each transcript's: gene, transcript, and the exon borders to the left and right."""
    exons = catalogue.exons.sort_values(["transcript", "start"])
    introns = exons[["gene", "transcript"]].assign(
        left=exons["end"], right=exons["start"].shift(-1, fill_value=0)
    )
    return introns[exons["transcript"].duplicated(keep="last")].reset_index(drop=True)


def _renumbered(forms: list[Forms]) -> tuple[list[int], list[Forms]]:
    """The rows that the forms use, and the forms with their places among those."""
    used = sorted({row for form in forms for row in (*form.including, *form.skipping)})
    place = {row: number for number, row in enumerate(used)}
    return used, [
        Forms(event, [place[row] for row in including], [place[row] for row in skipping], weight)
        for event, including, skipping, weight in forms
    ]
