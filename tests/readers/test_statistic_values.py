"""A column that is named like a statistic is dropped only if its values are one."""

import numpy as np
import pandas as pd
import pytest

from cospex.readers.abundance import read_abundance
from cospex.readers.inclusion import read_inclusion

CONTROLS, TREATED = ([f"{group}_{n}" for n in range(1, 6)] for group in ("ctrl", "ko"))


def values(names, kind, seed=0):
    rng = np.random.default_rng(seed)
    logs = rng.normal(6, 2, (300, 1)) + rng.normal(0, 0.4, (300, len(names)))
    cells = {
        "counts": rng.poisson(2**logs * rng.uniform(0.5, 2, len(names))),
        "logs": logs.round(2),
        "levels": np.where(rng.random(logs.shape) < 0.05, np.nan, 1 / (1 + 2 ** (6 - logs))),
    }[kind]
    return pd.DataFrame(cells, [f"g{n}" for n in range(300)], names)


def samples_of(table, kind, tmp_path, **style):
    table.round(3).to_csv(tmp_path / "table.csv", index_label="id", **style)
    paths = [tmp_path / "table.csv"]
    found = read_inclusion(paths, 10) if kind == "levels" else read_abundance(paths)
    return found.values.columns.tolist()


@pytest.mark.parametrize("kind", ["counts", "logs", "levels"])
@pytest.mark.parametrize(
    "names",
    [
        "Median_eminence_1 Median_eminence_2 Median_eminence_3 Median_eminence_4",
        "Mean_arterial_3 Average_risk_1",
        "Anna Max Min Total",
        "Max SD_rat1 P2_FC",
        "FDR_1 Pval_2 Rank",
    ],
)
def test_samples_named_like_statistics_stay(names, kind, tmp_path):
    table = values([*CONTROLS, *names.split()], kind)
    assert samples_of(table, kind, tmp_path) == table.columns.tolist()


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("kind", ["counts", "logs", "levels"])
def test_statistics_go_from_among_such_samples(kind, style, tmp_path):
    table = values([*CONTROLS, *TREATED], kind)
    rng, other = np.random.default_rng(1), values([*CONTROLS, "Median_eminence"], kind)
    computed = {
        "mean": table.mean(axis=1),
        "ko_median": table[TREATED].median(axis=1),
        "ko_sd": table[TREATED].std(axis=1),
        "Max": table.max(axis=1),
        "min": table.min(axis=1),
        "cv": table.std(axis=1) / table.mean(axis=1),
        "Total": table.sum(axis=1),
        "stat": rng.normal(0, 3, 300),
        "ko_vs_ctrl.pval": rng.random(300),
        "rank": rng.permutation(300),
    }
    whole = table.assign(**computed, Median_eminence=other["Median_eminence"])
    assert samples_of(whole, kind, tmp_path, **style) == [*table, "Median_eminence"]


def test_a_bare_mean_may_be_of_another_unit(tmp_path):
    table = values(CONTROLS, "counts")
    logged = table.assign(Mean=np.log2(table + 1).mean(axis=1))
    assert samples_of(logged, "counts", tmp_path) == CONTROLS
