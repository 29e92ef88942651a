"""A dataset's values as rows of its profile, which are taken only when they are used."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Rows:
    """The `rows` of a `matrix`. Where those are events, `hosts` has a number for the host of
    every row of the matrix."""

    matrix: NDArray[np.float64]
    rows: NDArray[np.integer]
    hosts: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: NDArray | slice) -> NDArray[np.float64]:
        return self.matrix[self.rows[places]]

    def among(self, places: NDArray | slice) -> "Rows":
        return replace(self, rows=self.rows[places])

    @cached_property
    def complete(self) -> bool:
        """Whether these are all of the matrix's rows, in its order."""
        return np.array_equal(self.rows, np.arange(len(self.matrix)))

    @cached_property
    def taken(self) -> NDArray[np.float64]:
        return self.matrix if self.complete else self[:]


class RowsField:
    """A dataclass's field that may be given `Rows`, and always reads as an array. Unless that is
    `kept`, it is gathered anew at each use."""

    def __init__(self, kept: bool = True) -> None:
        self.kept = kept

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, instance: Any, value: NDArray[np.float64] | Rows) -> None:
        vars(instance)[self.name] = value

    def __get__(self, instance: Any, owner: type) -> NDArray[np.float64]:
        if instance is None:  # as a dataclass asks for a default
            raise AttributeError(self.name)
        value = vars(instance)[self.name]
        if not isinstance(value, Rows):
            return value
        return value.taken if self.kept else value[:]
