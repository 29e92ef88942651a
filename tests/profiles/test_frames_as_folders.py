"""Tables in memory give the study of the same tables in a folder, or its error."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from profiles.indexed import assert_same

import cospex
from cospex.errors import InputError

pytestmark = pytest.mark.usefixtures("folder")


def counts(seed):
    rng = np.random.default_rng(seed)
    means = 2 ** (np.linspace(4, 11, 60)[:, None] + rng.normal(0, 0.5, (60, 10)))
    samples = [f"TCGA-A{seed}-{n:04d}-01A" for n in range(10)]
    cells = rng.poisson(means * rng.uniform(0.3, 3, 10))
    return pd.DataFrame(cells, [f"G{n}" for n in range(60)], samples)


TABLES = {"a": counts(1), "b": counts(2)}
FIRST = TABLES["a"].columns


def from_folder(tables, samples=None):
    Path("config").mkdir(exist_ok=True)
    for name, table in tables.items():
        if isinstance(table, AnnData):
            table.write_h5ad(f"{name}.h5ad")
        else:
            table.to_csv(f"{name}.csv", index_label="id")
    rows = "".join(f"{name},{next(Path().glob(f'{name}.*'))}\n" for name in tables)
    Path("sheet.csv").write_text(f"dataset,expression\n{rows}")
    config = "datasets: sheet.csv\n"
    if samples is not None:
        samples.to_csv("samples.csv", index=False)
        config += "samples: samples.csv\n"
    Path("config/config.yaml").write_text(config)
    return cospex.load(".").study


def layered(table, *layers):
    cells = table.to_numpy().T
    obs, var = (pd.DataFrame(index=axis.astype(object)) for axis in (table.columns, table.index))
    return AnnData(obs=obs, var=var, layers=dict.fromkeys(layers, cells))


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table,
        lambda table: table * 0.37,
        lambda table: table.assign(Length=1000, gene_name="x" + table.index, padj=0.5),
        lambda table: table.assign(anything=table.mean(axis=1)),
        lambda table: table.rename(index={"G1": "G0", "G2": None}),
        lambda table: layered(table, "counts"),
    ],
    ids=["counts", "linear", "annotated", "with a mean", "repeated and nameless", "one layer"],
)
def test_tables_give_the_folders_study(change):
    tables = {name: change(table) for name, table in TABLES.items()}
    study = cospex.load(tables).study
    assert_same(study, from_folder(tables))
    assert study.datasets[0].samples == tuple(FIRST) and study.datasets[0].expression.max() < 20


def test_logs_are_used_as_given():
    logs = {name: np.log2(table + 1) + 15 for name, table in TABLES.items()}
    found = cospex.load(logs).study.datasets[0].expression
    np.testing.assert_array_equal(found, logs["a"].sort_index())


def test_several_layers_are_named():
    tables = {name: layered(table, "counts", "tpm") for name, table in TABLES.items()}
    for load in (cospex.load, from_folder):
        with pytest.raises(InputError, match=r"no `X`, and 2 layers \(counts, tpm\)"):
            load(tables)


@pytest.mark.parametrize(
    "rows, kept",
    [
        ({"sample": FIRST[:1], "Exclude": "yes"}, FIRST[1:]),
        ({"sample": FIRST[:7]}, FIRST[:7]),
        ({"sample": FIRST[:7], "trait_age": range(7)}, FIRST),
    ],
)
def test_a_samples_frame_chooses_as_the_sheet_does(rows, kept):
    samples = pd.DataFrame({"dataset": "a", **rows})
    study = cospex.load(TABLES, samples=samples).study
    assert study.datasets[0].samples == tuple(kept)
    assert_same(study, from_folder(TABLES, samples))


@pytest.mark.parametrize(
    "row, message",
    [
        ({"sample": "TCGA-A1-9999", "exclude": "yes"}, "`TCGA-A1-9999` of `a` is not in"),
        ({"sample": FIRST[0], "excluded": "yes"}, "Did you mean `exclude`"),
        ({"sample": FIRST[0], "exclude": "yes", "dataset": "A"}, "`A` is no row"),
    ],
)
def test_an_exclusion_that_misses_is_refused(row, message):
    samples = pd.DataFrame([{"dataset": "a", **row}])
    with pytest.raises(InputError, match=message):
        cospex.load(TABLES, samples=samples)
    with pytest.raises(InputError, match=message):
        from_folder(TABLES, samples)


def test_groups_name_datasets():
    numbered = dict(enumerate([*TABLES.values(), counts(3)]))
    assert cospex.load(numbered, groups={0: 0, 2: 0}).study.groups.tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="`groups` names `A`, which is no dataset"):
        cospex.load(TABLES, groups={"A": "lab", "b": "lab"})


def test_an_obs_does_not_ask_for_samples_that_the_inclusion_lacks():
    tables = {name: AnnData(table.T.astype(float)) for name, table in TABLES.items()}
    tables["a"].obs["covariate_age"] = range(10)
    rng, events = np.random.default_rng(0), [f"G{n}:1:{n + 1}0-{n + 1}5" for n in range(60)]
    levels = {
        n: pd.DataFrame(rng.random((60, 9)), events, t.columns[1:]) for n, t in TABLES.items()
    }
    first = cospex.load(tables, levels).study.datasets[0]
    assert first.samples == tuple(FIRST[1:]) and first.fitted_terms == 1
