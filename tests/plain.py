"""The method's formulas as slow, literal code that shares nothing with the library."""

from itertools import combinations

import numpy as np


def plain_z(a, b):
    both = ~np.isnan(a) & ~np.isnan(b)
    a, b = a[both], b[both]
    if len(a) < 6:
        return np.nan
    folds = []
    for left_out in range(len(a)):
        x, y = np.delete(a, left_out), np.delete(b, left_out)
        folds.append(0 if np.ptp(x) == 0 or np.ptp(y) == 0 else np.corrcoef(x, y)[0, 1])
    return np.sqrt(len(a) - 3) * np.arctanh(np.clip(min(folds, key=abs), -0.9999, 0.9999))


def plain_weights(values, groups, positive=False):
    z = np.full((len(values), len(values)), np.nan)
    for i, j in combinations(range(len(values)), 2):
        if groups[i] != groups[j]:
            z[i, j] = z[j, i] = plain_z(values[i], values[j])
    weights = np.nan_to_num(np.tanh((z - np.nanmean(z)) / np.nanstd(z) / np.sqrt(7)))
    return np.maximum(weights, 0) if positive else np.abs(weights)


def plain_heaviness(weights, members, groups):
    pairs = [(a, b) for a, b in combinations(members, 2) if groups[a] != groups[b]]
    return np.mean([weights[a, b] for a, b in pairs])
