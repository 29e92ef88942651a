"""Covariates that leave nothing of a sample, or little of a dataset."""

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same

import cospex
from cospex.errors import InputError
from cospex.profiles.covariates import design_matrix, regress_out

SAMPLES = [f"s{n}" for n in range(24)]
LOGS = {
    name: pd.DataFrame(np.random.default_rng(seed).normal(8, 1, (50, 24)), columns=SAMPLES)
    for seed, name in enumerate("ab")
}


def study(levels, **columns):
    rows = {"dataset": "a", "sample": SAMPLES, "factor_site": list(levels), **columns}
    return cospex.load(LOGS, samples=pd.DataFrame(rows)).study


def test_the_only_sample_of_a_level_is_left_out(caplog):
    levels = "abcdefgh" + "xy" * 8
    found = study(levels)
    assert found.datasets[0].samples == tuple(SAMPLES[8:]) and "factor_site" in caplog.text
    assert found.datasets[0].fitted_terms == 1
    assert_same(found, study(levels, exclude=np.arange(24) < 8))


def test_rounding_leaves_no_order_among_samples_that_are_fitted_exactly():
    values = LOGS["a"].to_numpy(copy=True)
    values[:, [1, 3]], values[:, 4:8] = np.nan, 0.7
    design = design_matrix({"site": list("aabbcccc" + "xy" * 8), "age": [0.0] * 24}, 24)
    exact = regress_out(values, design, 6)[:, [0, 2, 4, 5, 6, 7]]
    assert (exact == exact[:, :1]).all()


def test_a_factor_that_uses_up_most_samples_is_refused_and_pairs_are_not():
    with pytest.raises(InputError, match="use up 17 .`factor_site` takes 17.*Remove `factor_site`"):
        study("abcdefghijkl" + "mnopqr" * 2)
    assert study("abcdefghijkl" * 2).datasets[0].fitted_terms == 11
