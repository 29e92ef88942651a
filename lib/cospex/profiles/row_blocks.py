"""Row statistics of a large dataset, without the whole copies that NumPy would make for them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

_CELLS = 2**21


def by_blocks(of_rows: Callable[[NDArray], NDArray], values: NDArray) -> NDArray:
    blocks = np.array_split(values, values.size // _CELLS + 1)
    return np.concatenate([of_rows(block) for block in blocks])


def chosen_rows(values: NDArray, chosen: NDArray[np.bool_]) -> NDArray:
    return values if chosen.all() else values[chosen]
