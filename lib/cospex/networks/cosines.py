"""The cosines of a dataset's whitened rows with each other, and with the direction of a set.

A `mask` is 1 for the samples that count. Each row is centred and scaled anew among those.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from cospex.networks.stack import ABSENT, LEVELS, kernel

# A pass over all rows is bound by memory. In bytes it takes a fifth of the time, and moves a
# cosine by about 0.003.
_UNIT = 128
_SHIFT = (2 * _UNIT**2 // LEVELS).bit_length() - 1
_BLOCK = 64


@kernel
def mean_cosines(
    whitened: Any, masks: NDArray, rows: NDArray, members: NDArray, signs: NDArray
) -> NDArray:
    """In each dataset, the members' mean oriented cosine, and as how many they count."""
    found, own = np.zeros((2, len(rows))), np.empty(len(members), np.int64)
    direction = np.empty(masks.shape[1], np.float32)
    for k in range(len(rows)):
        for place, member in enumerate(members):
            own[place] = rows[k, member]
        found[0, k], found[1, k] = _mean_cosine(whitened[k], masks[k], own, signs, direction)
    return found


@kernel
def mean_cosines_of_sets(unit: NDArray, sets: NDArray, signs: NDArray) -> NDArray:
    """No row may be constant."""
    found, direction = np.empty(len(sets)), np.empty(unit.shape[1], np.float32)
    size = sets.shape[1]
    for number in range(len(sets)):
        direction.fill(0)
        for place in range(size):
            row, sign = np.uint32(sets[number, place]), signs[place]
            for c in range(len(direction)):
                direction[c] += sign * unit[row, c]
        found[number] = (_dot(direction, direction) - size) / (size * (size - 1))
    return found


@kernel
def byte_columns(unit: NDArray, mask: NDArray) -> NDArray:
    """The rows as samples x rows in bytes, filled up to a multiple of four samples."""
    samples = unit.shape[1]
    columns = np.zeros(((samples + 3) // 4 * 4, len(unit)), np.int8)
    block = np.empty((_BLOCK, samples), np.int8)
    for first in range(0, len(unit), _BLOCK):
        count = min(_BLOCK, len(unit) - first)
        for row in range(count):
            mean, scale, _ = _scaling(unit, first + row, mask)
            for c in range(samples):
                block[row, c] = _byte(mask[c] * (unit[first + row, c] - mean) * scale)
        for c in range(samples):
            for row in range(count):
                columns[c, np.uint32(first + row)] = block[row, c]
    return columns


@kernel
def cosine_levels(
    unit: NDArray,
    mask: NDArray,
    columns: NDArray,
    siblings: NDArray,
    rows: NDArray,
    members: NDArray,
    signs: NDArray,
) -> NDArray:
    """As `Stack.loadings` gives them. `siblings` leads round the rows of each host."""
    direction = np.zeros(len(columns), np.float32)
    own, weights = np.empty(len(members), np.int32), np.zeros(len(unit), np.float32)
    for place, member in enumerate(members):
        own[place] = rows[member]
        if rows[member] >= 0:
            weights[rows[member]] = signs[place]
            _add_row(direction, unit, rows[member], mask, signs[place])
    length = np.float32(max(np.sqrt(_dot(direction, direction)), 1e-3))
    totals = np.zeros(len(unit), np.int16)
    for c in range(0, len(columns), 4):
        a, b = _byte(direction[c] / length), _byte(direction[c + 1] / length)
        e, f = _byte(direction[c + 2] / length), _byte(direction[c + 3] / length)
        one, two, three, four = columns[c], columns[c + 1], columns[c + 2], columns[c + 3]
        for row in range(len(totals)):
            totals[row] += a * one[row] + b * two[row] + e * three[row] + f * four[row]
    levels = np.empty(len(unit) + 1, np.uint16)
    for row in range(len(totals)):
        levels[row] = min(max((totals[row] >> _SHIFT) + LEVELS // 2, 0), LEVELS - 1)
    levels[-1] = ABSENT
    _without_own_host(levels, unit, mask, siblings, own, weights, direction)
    return levels


@kernel
def _without_own_host(
    levels: NDArray,
    unit: NDArray,
    mask: NDArray,
    siblings: NDArray,
    members: NDArray,
    weights: NDArray,
    direction: NDArray,
) -> None:
    """The rows of a member's host follow the `direction` less that host's members."""
    others, alike = np.empty_like(direction), np.empty(len(unit), np.int32)
    for member in members:
        if member < 0:
            continue
        alike[0], count = member, 1
        while siblings[alike[count - 1]] != member:
            alike[count], count = siblings[alike[count - 1]], count + 1
        for c in range(len(others)):
            others[c] = direction[c]
        for place in range(count):
            if weights[alike[place]]:
                _add_row(others, unit, alike[place], mask, -weights[alike[place]])
        length = np.float32(max(np.sqrt(_dot(others, others)), 1e-3))
        for place in range(count):
            _, scale, _ = _scaling(unit, alike[place], mask)
            cosine = _dot(unit[alike[place]], others) * scale / length
            levels[alike[place]] = min(max(int((cosine + 1) * (LEVELS // 2)), 0), LEVELS - 1)


def sibling_rows(hosts: NDArray) -> NDArray[np.int32]:
    order, siblings = np.argsort(hosts, kind="stable"), np.empty(len(hosts), np.int32)
    firsts = np.flatnonzero(np.diff(hosts[order], prepend=-1))
    siblings[order] = np.roll(order, -1)
    siblings[order[np.roll(firsts, -1) - 1]] = order[firsts]
    return siblings


@kernel
def edge_sums(whitened: Any, rows: NDArray, members: NDArray, signs: NDArray) -> NDArray:
    sums = np.zeros((3, len(rows)))
    for k in range(len(rows)):
        unit, own = whitened[k], rows[k][members]
        for one in np.flatnonzero(own >= 0):
            for other in range(one):
                if own[other] >= 0:
                    edge = signs[one] * signs[other] * _product(unit, own[one], own[other])
                    sums[0, k] += 1
                    sums[1, k] += edge * edge
                    sums[2, k] += edge * abs(edge)
    return sums


@kernel
def edge_cosines(unit: NDArray, rows: NDArray, heads: NDArray, tails: NDArray) -> NDArray:
    found = np.zeros(len(heads), np.float32)
    for edge in range(len(heads)):
        head, tail = rows[np.uint64(heads[edge])], rows[np.uint64(tails[edge])]
        if head >= 0 and tail >= 0:
            found[edge] = _product(unit, head, tail)
    return found


@njit(inline="always")
def _mean_cosine(
    unit: NDArray, mask: NDArray, rows: NDArray, signs: NDArray, direction: NDArray
) -> tuple[Any, Any]:
    direction.fill(0)
    own = total = squares = 0.0
    for place in range(len(rows)):
        if rows[place] >= 0:
            sign = np.float32(signs[place])
            total, squares = total + float(abs(sign)), squares + float(sign * sign)
            own += _add_row(direction, unit, rows[place], mask, sign)
    if total * total <= 1.001 * squares:
        return 0.0, 1.0 * (total > 0)
    return (_dot(direction, direction) - own) / (total * total - squares), total * total / squares


@njit(inline="always")
def _add_row(direction: NDArray, unit: NDArray, row: int, mask: NDArray, weight: Any) -> Any:
    """Returns the square of what was added."""
    mean, scale, square = _scaling(unit, row, mask)
    for c in range(unit.shape[1]):
        direction[c] += weight * scale * mask[c] * (unit[np.uint32(row), c] - mean)
    return square * weight * weight


@njit(inline="always")
def _scaling(unit: NDArray, row: int, mask: NDArray) -> tuple[Any, Any, Any]:
    """The row's mean, the factor to unit length, and the length squared that this gives."""
    count = total = squares = np.float32(0)
    for c in range(unit.shape[1]):
        value = mask[c] * unit[np.uint32(row), c]
        count, total, squares = count + mask[c], total + value, squares + value * value
    squares -= total * total / count
    scale = np.float32(1) / np.sqrt(max(squares, np.float32(1e-6)))
    return total / count, scale, squares * scale * scale


@njit(inline="always")
def _byte(value: Any) -> np.int16:
    return np.int16(min(max(np.rint(value * np.float32(_UNIT)), np.float32(-127)), np.float32(127)))


@njit(inline="always")
def _dot(one: NDArray, other: NDArray) -> np.float32:
    total = np.float32(0)
    for c in range(len(one)):
        total += one[c] * other[c]
    return total


@njit(inline="always")
def _product(unit: NDArray, one: int, other: int) -> np.float32:
    total = np.float32(0)
    for c in range(unit.shape[1]):
        total += unit[np.uint32(one), c] * unit[np.uint32(other), c]
    return total
