"""Find the samples that two datasets share, by their expression values.

Replicates and samples of one tissue are alike too, so likeness proves nothing. A shared sample
has the same *own part* in both datasets: what the other samples of its dataset do not explain.
Where the names agree too, the values may differ by far more noise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.events.quantify import Values
from cospex.profiles.study import Dataset
from cospex.readers.sample_spellings import is_identifier, sample_key
from cospex.stats.rows import row_means, standardised, unit_rows

COLUMNS = ("dataset", "sample", "other_dataset", "other_sample")

# Correlations over this many genes are good to 0.03.
_PANEL = 1000
_MIN_GENES = 10
# Of the mean eigenvalue. It keeps own parts stable where samples are as many as genes.
_RIDGE = 0.3
_MIN_OWN_CORRELATION = 0.5
# Chance passes this Fisher z once in 10^9 pairs of samples.
_MIN_Z = 6.0
# A copy is this much nearer, in variance, than either sample is to any other of its dataset.
_COPY_DISTANCE = 0.02
# The median gene of a sample quantified twice differs by less than this, in log2 or in standard
# deviations. One tissue in two people differs by more.
_MAX_LOG_GAP = 0.15
_MAX_STANDARD_GAP = 0.2
# Fewer matches than this are held to a share of the gap to the closest sample of their dataset.
_MANY = 4
_MAX_REPLICATE_GAP = 0.3
# Numbered names such as s1 recur by chance, and so may a few tissues in one order.
_MANY_NAMESAKES = 10
# By this z, a sample's own part is nearer to its namesake's than to any other's.
_NAMESAKE_LEAD = 3.0
# Without expression, inclusion stands in. A gap of 0.015 then counts as one of 0.15 in log2.
_INCLUSION_SCALE = 10


@dataclass(frozen=True)
class _Prints:
    """Samples by panel genes, 0 where `present` (datasets by genes) is not.

    `nearest` is 1 - r to the closest other sample of the same dataset. `names` numbers the
    samples' names, with -1 for a word such as `liver`, and `identified` marks the barcodes.
    """

    levels: NDArray[np.float32]
    own: NDArray[np.float32]
    nearest: NDArray[np.float32]
    present: NDArray[np.bool_]
    starts: NDArray[np.intp]
    names: NDArray[np.intp]
    identified: NDArray[np.bool_]

    def rows(self, dataset: int) -> slice:
        return slice(self.starts[dataset], self.starts[dataset + 1])


def shared_samples(
    datasets: Sequence[Dataset], others: Sequence[Dataset] | None = None
) -> pd.DataFrame:
    """A row of `COLUMNS` for each sample of `datasets` that is also one of `others`.

    Without `others`, each pair of `datasets` is compared once. All have the same node numbers.
    """
    found = _shared(datasets, others, "genes")
    if lacking := {own.name for own in (*datasets, *(others or ())) if not len(own.genes)}:
        found += [row for row in _shared(datasets, others, "exons") if lacking & set(row[::2])]
    return pd.DataFrame(found, columns=list(COLUMNS), dtype=str)


def _shared(
    datasets: Sequence[Dataset], others: Sequence[Dataset] | None, layer: str
) -> list[tuple[str, str, str, str]]:
    datasets = [own for own in datasets if len(getattr(own, layer))]
    every = [*datasets, *(own for own in others or () if len(getattr(own, layer)))]
    if len(every) < 2:
        return []
    prints = _fingerprints(every, layer)
    return [
        (every[one].name, every[one].samples[ours], every[other].name, every[other].samples[theirs])
        for one in range(len(datasets))
        for other, ours, theirs in _matches(
            prints, one, one + 1 if others is None else len(datasets)
        )
    ]


def _panel(present: Sequence[NDArray[np.int32]]) -> NDArray[np.int32]:
    """Each dataset's most widely present genes."""
    presence = np.bincount(np.concatenate(present))
    # Ties are not left to the ids, whose neighbours are often paralogues.
    priority = presence + np.random.default_rng(0).random(len(presence))
    best = [genes[np.argsort(-priority[genes])[:_PANEL]] for genes in present]
    return np.unique(np.concatenate(best))


def _fingerprints(datasets: Sequence[Dataset], layer: str) -> _Prints:
    present = [getattr(dataset, layer) for dataset in datasets]
    scale = 1 if layer == "genes" else _INCLUSION_SCALE
    panel = _panel(present)
    starts = np.cumsum([0, *(len(dataset.samples) for dataset in datasets)])
    shape = (starts[-1], len(panel))
    samples = [sample for dataset in datasets for sample in dataset.samples]
    keys = [sample_key(name) if any(map(str.isdigit, name)) else None for name in samples]
    prints = _Prints(
        levels=np.zeros(shape, np.float32, order="F"),
        own=np.zeros(shape, np.float32, order="F"),
        nearest=np.zeros(starts[-1], np.float32),
        present=np.zeros((len(datasets), len(panel)), bool),
        starts=starts,
        names=pd.factorize(np.array(keys, dtype=object))[0],
        identified=np.array(list(map(is_identifier, samples)), bool),
    )
    for number, dataset in enumerate(datasets):
        _, columns, genes = np.intersect1d(panel, present[number], return_indices=True)
        if len(genes) < _MIN_GENES:
            continue
        values, rows = scale * dataset.rows(layer)[genes], prints.rows(number)
        levels = np.where(np.isfinite(values), values, row_means(values)[:, None]).T
        levels = levels - levels.mean(axis=1, keepdims=True)
        units = unit_rows(levels)
        prints.present[number, columns] = True
        prints.levels[rows, columns] = levels
        prints.own[rows, columns] = _own_parts(levels)
        prints.nearest[rows] = 1 - (units @ units.T - 2 * np.eye(len(units))).max(axis=1)
    return prints


def _standard_genes(levels: NDArray) -> Values:
    return np.nan_to_num(standardised(levels.T).T)


def _own_parts(levels: Values) -> Values:
    """Each sample's residual from a ridge regression on the others, up to a factor."""
    scores = _standard_genes(levels)
    gram = scores @ scores.T / scores.shape[1]
    return np.linalg.solve(gram + _RIDGE * np.eye(len(gram)), scores)


def _correlations(prints: _Prints, values: NDArray[np.float32], one: int, first: int) -> NDArray:
    """Of one dataset's samples with those of all from `first` on, over the genes of both."""
    ours, theirs = values[prints.rows(one)], values[prints.starts[first] :]
    our_genes = prints.present[one].astype(np.float32)
    their_genes = prints.present[first:].T.astype(np.float32)
    owners = np.repeat(np.arange(their_genes.shape[1]), np.diff(prints.starts[first:]))
    count = np.maximum(our_genes @ their_genes, 1)[owners]
    our_sums, their_sums = (ours @ their_genes)[:, owners], theirs @ our_genes
    our_squares = (ours**2 @ their_genes)[:, owners] - our_sums**2 / count
    their_squares = np.einsum("sg,sg,g->s", theirs, theirs, our_genes) - their_sums**2 / count
    products = ours @ theirs.T - our_sums * their_sums / count
    return products / np.sqrt(np.maximum(our_squares * their_squares, 1e-12))


def _matches(prints: _Prints, one: int, first: int) -> Iterator[tuple[int, int, int]]:
    """The other dataset, and the sample's place in each, for the datasets from `first` on."""
    own = _correlations(prints, prints.own, one, first)
    distance = 1 - _correlations(prints, prints.levels, one, first)
    offset = prints.starts[first]
    nearest = np.minimum.outer(prints.nearest[prints.rows(one)], prints.nearest[offset:])
    copies = np.maximum(distance, 1e-6) < _COPY_DISTANCE * nearest
    names, identified = prints.names[prints.rows(one), None], prints.identified[prints.rows(one)]
    namesakes = (names == prints.names[offset:]) & (names >= 0)
    alike = (own >= _MIN_OWN_CORRELATION) | (namesakes & identified[:, None])
    suspects = offset + np.flatnonzero((copies | alike).any(axis=0))
    for other in np.unique(np.searchsorted(prints.starts, suspects, "right") - 1).tolist():
        genes = prints.present[one] & prints.present[other]
        if genes.sum() < _MIN_GENES:
            continue
        columns = slice(prints.starts[other] - offset, prints.starts[other + 1] - offset)
        least = max(_MIN_OWN_CORRELATION, np.tanh(_MIN_Z / np.sqrt(genes.sum() - 3)))
        ours, theirs = _mutual_best(own[:, columns], least)
        same = copies[:, columns] | _same_namesakes(
            own[:, columns], namesakes[:, columns], identified, genes.sum()
        )
        if len(ours):
            same[ours, theirs] |= _agree(
                prints.levels[prints.rows(one), genes],
                prints.levels[prints.rows(other), genes],
                ours,
                theirs,
            )
        yield from ((other, row, column) for row, column in np.argwhere(same).tolist())


def _same_namesakes(
    own: NDArray, namesakes: NDArray[np.bool_], identified: NDArray[np.bool_], n_genes: int
) -> NDArray[np.bool_]:
    """The samples of one name whose own parts agree, and more than with any other sample's."""
    unit = 1 / np.sqrt(n_genes - 3)
    alike = namesakes & (own >= np.tanh(_MIN_Z * unit))
    others = np.where(namesakes, -1, own)
    rivals = np.maximum.outer(others.max(axis=1), others.max(axis=0))
    leading = alike & (own - rivals >= _NAMESAKE_LEAD * unit)
    strong = leading & (identified[:, None] | (own >= _MIN_OWN_CORRELATION))
    if strong.sum() >= max(_MANY_NAMESAKES, namesakes.sum() / 2):
        return alike
    return leading & identified[:, None]


def _mutual_best(likeness: NDArray, least: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    rows, best = np.arange(len(likeness)), likeness.argmax(axis=1)
    kept = (likeness.argmax(axis=0)[best] == rows) & (likeness[rows, best] >= least)
    return rows[kept], best[kept]


def _agree(one: NDArray, other: NDArray, rows: NDArray, partners: NDArray) -> NDArray[np.bool_]:
    """Whether matched rows differ no more than two quantifications of one sample.

    A tissue that each dataset has once is all own part, so that test alone would pass it.
    """
    ours, theirs, count = one[rows], other[partners], len(rows)
    gaps = ours - theirs
    if count > 1:  # a quantifier or a unit shifts each gene by a constant
        gaps = (gaps - gaps.mean(axis=0)) * np.sqrt(count / (count - 1))
    if count < _MANY:
        replicate = np.minimum(_closest_gap(one, rows), _closest_gap(other, partners))
        return _typical(gaps) < np.minimum(_MAX_LOG_GAP, _MAX_REPLICATE_GAP * replicate)
    standard = _typical(_standard_genes(ours) - _standard_genes(theirs))
    agree = (_typical(gaps) < _MAX_LOG_GAP) | (standard < _MAX_STANDARD_GAP)
    # Among matched tissues, a cell line may agree this well. Then the others do not.
    return agree & (agree.mean() > 0.5)


def _closest_gap(levels: NDArray, rows: NDArray) -> NDArray:
    """From each of `rows` to the closest other sample of its dataset."""
    distances = (levels**2).sum(axis=1) - 2 * levels[rows] @ levels.T
    distances[np.arange(len(rows)), rows] = np.inf
    return _typical(levels[rows] - levels[distances.argmin(axis=1)])


def _typical(gaps: NDArray) -> NDArray:
    return np.median(np.abs(gaps - np.median(gaps, axis=1, keepdims=True)), axis=1)
