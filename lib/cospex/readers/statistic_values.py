"""Tell by its values whether a column that is named like a statistic is one."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cospex.readers.columns import is_probability, name_key

Values = NDArray[np.float64]
Function = Callable[..., Values]

MIN_ROWS = 10


def _median(rows: Values, axis: int) -> Values:
    """numpy's own is slow where rows are short and have gaps."""
    ordered, counts = np.sort(rows, axis), np.isfinite(rows).sum(axis, keepdims=True)
    middle = np.concatenate([(counts - 1) // 2, counts // 2], axis)
    return np.take_along_axis(ordered, middle, axis).mean(axis)


def _variation(rows: Values, axis: int) -> Values:
    return np.nanstd(rows, axis) / np.nanmean(rows, axis)


# By the word in a name. Each is compared up to a factor, so the deviation stands for its error.
_CENTRES: dict[str, Function] = {
    "means?|average|avg": np.nanmean,
    "sums?|total": np.nansum,
    "medians?": _median,
    "min": np.nanmin,
    "max": np.nanmax,
}
_SPREADS: dict[str, Function] = {
    "sds?|std|std_?dev|stdev|sem?": np.nanstd,
    "vars?|variance": np.nanvar,
    "cv": _variation,
}
# These may be of another unit than the samples beside them.
_BARE_MEAN = re.compile(r"(row_?)?(means?|medians?|average|avg|sums?)")
# A sample is about as near to a replicate as to its group's mean. A statistic is far nearer.
_NEARER = 0.25
# Up to so many columns, any run of them may be a group; up to many, any first or last ones.
_FEW_COLUMNS, _MANY_COLUMNS = 30, 200
# Of two samples, neither has this share of its values beyond the other's.
_APART = 0.5
_CORRELATED = 0.5


def confirmed(table: pd.DataFrame, suspects: Collection[str]) -> set[str]:
    """The `suspects` among the columns that are computed from others, or are unlike samples."""
    plain = table.drop(columns=list(suspects))
    return {
        name
        for name in suspects
        if table[name].isna().all()
        or _is_computed(table, name, suspects)
        or (_BARE_MEAN.fullmatch(name_key(name)) and _is_central(table[name], plain))
        # A centre looks like a sample.
        or (not _functions(name, _CENTRES) and _is_unlike(table[name], plain))
    }


def _functions(name: str, known: dict[str, Function]) -> list[Function]:
    key = name_key(name)
    return [known[words] for words in known if re.search(rf"(^|_)(row_?)?({words})(_|$)", key)]


def _is_computed(table: pd.DataFrame, name: str, suspects: Collection[str]) -> bool:
    functions = _functions(name, _CENTRES | _SPREADS)
    if not functions:
        return False
    others = table.drop(columns=name)
    spread = others.std(axis=1)
    rows = (spread > 0) & table[name].notna()
    if rows.sum() < MIN_ROWS:
        return False
    # So that every row has the same say.
    size = (spread + table[name].abs())[rows].to_numpy()
    own, values = table[name][rows].to_numpy(), others[rows].to_numpy()

    def gap(guess: Values) -> float:
        known = np.isfinite(guess)
        ours, theirs = own[known] / size[known], guess[known] / size[known]
        if known.sum() < MIN_ROWS or not theirs.any():
            return np.inf
        factor = np.median(ours[theirs != 0] / theirs[theirs != 0])
        return float(np.abs(ours - factor * theirs).mean())

    single = np.array([gap(column) for column in values.T])
    for members in _groups(others.columns, suspects):
        group = values[:, members]
        measured = np.nansum(np.abs(group), axis=1) > 0
        for function in functions:
            guess = np.where(np.isfinite(group).any(axis=1), 0.0, np.nan)
            with np.errstate(divide="ignore", invalid="ignore"):
                guess[measured] = function(group[measured], axis=1)
            if gap(guess) <= _NEARER * single[members].min() < np.inf:
                return True
    return False


def _groups(names: pd.Index, suspects: Collection[str]) -> Iterator[list[int]]:
    """The sets of columns that a statistic may be of: all samples, like names, and neighbours."""
    doubted = names.isin(list(suspects))
    plain = np.flatnonzero(~doubted).tolist()
    groups = [plain]
    if len(names) <= _MANY_COLUMNS:
        groups += [half for cut in range(len(plain)) for half in (plain[:cut], plain[cut:])]
    for stem in (r"\d+\D?$", r"\d+", r"[\W_].*", r".*[\W_]"):
        stems = pd.Series(names.str.replace(stem, "", regex=True))
        groups += [rows.tolist() for rows in stems.groupby(stems).indices.values()]
    cuts = [
        place
        for place in range(1, len(names))
        if len(names) <= _FEW_COLUMNS or doubted[place] != doubted[place - 1]
    ]
    if len(cuts) <= _FEW_COLUMNS:
        groups += [list(range(*ends)) for ends in combinations([0, *cuts, len(names)], 2)]
    return (list(group) for group in dict.fromkeys(map(tuple, groups)) if len(group) > 1)


def _is_central(column: pd.Series, samples: pd.DataFrame) -> bool:
    """Whether it ranks the rows more like all samples than any of them does like the others."""
    ranks = samples.dropna().rank()
    if len(ranks) < MIN_ROWS or ranks.shape[1] < 2:
        return False
    total = ranks.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        theirs = ranks.corrwith(ranks.rsub(total, axis=0)).max()
        return bool(column[ranks.index].rank().corr(total) > theirs)


def _is_unlike(column: pd.Series, samples: pd.DataFrame) -> bool:
    own = np.sort(column.dropna().to_numpy())
    if samples.columns.empty:
        return True
    ranks = samples.iloc[:, :_FEW_COLUMNS].assign(**{str(column.name): column}).rank()
    likeness = ranks.corr(min_periods=MIN_ROWS).fillna(0).to_numpy() - np.eye(ranks.shape[1])
    ours, theirs = likeness[-1].max(), np.median(likeness[:-1, :-1].max(axis=1))
    if theirs > _CORRELATED and ours < theirs / 2:
        return True
    if is_probability(str(column.name)) and own[0] >= 0 and own[-1] <= 1:
        return bool(ours < _CORRELATED or (samples > 1).any(axis=None))
    if own[0] < 0 and not (samples < 0).any(axis=None):
        return True
    return all(
        _share_apart(own, sample.dropna().to_numpy()) > _APART for _, sample in samples.items()
    )


def _share_apart(one: Values, other: Values) -> float:
    """Kolmogorov's distance."""
    both = np.concatenate([one, other])
    shares = [np.searchsorted(np.sort(v), both, "right") / max(len(v), 1) for v in (one, other)]
    return float(np.abs(shares[0] - shares[1]).max())
