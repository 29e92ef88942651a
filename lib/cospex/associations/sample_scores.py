"""Each finding's score in each sample: the signed mean of its members' standardised values."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cospex.associations.numbered_cores import Core
from cospex.profiles.study import Dataset, Study
from cospex.stats.rows import row_means


class Scorer:
    """Scores many cores in one layer at once. `signs` is cores x `nodes`, their members."""

    def __init__(self, cores: Sequence[Core], layer: str) -> None:
        members, none = [core.layers[layer] for core in cores], np.zeros(0, np.intp)
        listed = np.concatenate([none, *(own.nodes for own in members)])
        signs = np.concatenate([none, *(own.signs for own in members)])
        rows = np.repeat(np.arange(len(cores)), [len(own.nodes) for own in members])
        self.layer, (self.nodes, columns) = layer, np.unique(listed, return_inverse=True)
        self.signs = csr_array((signs, (rows, columns)), shape=(len(cores), len(self.nodes)))

    def scores(self, dataset: Dataset) -> NDArray[np.float64]:
        """Cores x samples. NaN in a sample that measures no member."""
        return _mean(_sums(self.signs, self._standard(dataset)))

    def levels(self, dataset: Dataset) -> NDArray[np.float64]:
        """The same mean of values that are only centred: inclusion, or log expression."""
        values = dataset.values(self.layer, self.nodes)
        return _mean(_sums(self.signs, values - row_means(values)[:, None]))

    def without(self, dataset: Dataset, cores: NDArray, left_out: csr_array) -> NDArray[np.float64]:
        """The scores of `cores`, each without the part of its `signs` in its row of `left_out`."""
        standard = self._standard(dataset)
        return _mean(_sums(self.signs, standard)[:, cores] - _sums(left_out, standard))

    def _standard(self, dataset: Dataset) -> NDArray[np.float64]:
        standard = dataset.values(self.layer, self.nodes, standard=True)
        if not dataset.norms:
            return standard
        # On another study's means, a gap would move the score by that member's offset.
        gaps = np.isnan(standard) & np.isfinite(standard).any(axis=1, keepdims=True)
        return np.where(gaps, row_means(standard)[:, None], standard)


def _sums(signs: csr_array, standard: NDArray) -> NDArray[np.float64]:
    return np.stack([signs @ np.nan_to_num(standard), abs(signs) @ np.isfinite(standard)])


def _mean(sums: NDArray) -> NDArray[np.float64]:
    return sums[0] / np.where(sums[1], sums[1], np.nan)


def sample_scores(study: Study, cores: Sequence[Core], layer: str) -> pd.DataFrame:
    """A row for each sample and a column for each core. Datasets are standardised apart."""
    scorer = Scorer(cores, layer)
    values = np.hstack([scorer.scores(dataset) for dataset in study.datasets]).T.round(4)
    return sample_table(study).join(pd.DataFrame(values, columns=[core.family for core in cores]))


def sample_table(study: Study) -> pd.DataFrame:
    rows = [(dataset.name, sample) for dataset in study.datasets for sample in dataset.samples]
    return pd.DataFrame(rows, columns=["dataset", "sample"])
