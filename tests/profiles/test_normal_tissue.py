from contextlib import chdir

import numpy as np
import pandas as pd
import pytest

import cospex

RNG = np.random.default_rng(1)
GENES = [f"G{number}" for number in range(60)]
PATIENTS = [f"TCGA-AB-{number:04d}" for number in range(12)]


def expression(normals):
    names = [f"{p}-01A" for p in PATIENTS] + [f"{p}-11A" for p in PATIENTS[:normals]]
    return pd.DataFrame(RNG.lognormal(5, 1, (60, len(names))), GENES, names)


def inclusion(normals):
    names = [p.replace("-", "_") for p in PATIENTS]
    names += [f"{name}_Norm" for name in names[:normals]]
    ids = [f"{gene}:1:{100 * n + 1}-{100 * n + 50}" for n, gene in enumerate(GENES)]
    return pd.DataFrame(RNG.random((60, len(names))), ids, names)


def from_files(folder, genes, events, ending="tsv", samples=""):
    (folder / "config").mkdir()
    with chdir(folder):
        genes.to_parquet("e.parquet") if ending == "parquet" else genes.to_csv("e.tsv", sep="\t")
        events.to_csv("i.csv")
    sheet = f"dataset\texpression\tinclusion\nBRCA\te.{ending}\ti.csv\n"
    (folder / "config/datasets.tsv").write_text(sheet)
    (folder / "samples.tsv").write_text(samples)
    config = "datasets: config/datasets.tsv\n" + "samples: samples.tsv\n" * bool(samples)
    (folder / "config/config.yaml").write_text(config)
    return cospex.load(folder).study


def shapes(study):
    return [(d.name, d.group, len(d.samples), len(d.genes), len(d.exons)) for d in study.datasets]


@pytest.mark.parametrize(
    ("expressed", "spliced", "ending", "normal"),
    [(7, 6, "tsv", (6, 60, 60)), (0, 6, "tsv", (6, 0, 60)), (7, 0, "parquet", (7, 60, 0))],
)
def test_normal_samples_become_a_dataset_with_the_layers_that_they_have(
    tmp_path, expressed, spliced, ending, normal
):
    genes, events = expression(expressed), inclusion(spliced)
    expected = [("BRCA", "BRCA", 12, 60, 60), ("BRCA_normal", "BRCA", *normal)]
    assert shapes(from_files(tmp_path, genes, events, ending)) == expected
    assert shapes(cospex.load({"BRCA": genes}, {"BRCA": events}).study) == expected


def test_too_few_normal_samples_are_left_out_and_named(tmp_path, caplog):
    assert shapes(from_files(tmp_path, expression(2), inclusion(2))) == [("BRCA", "", 12, 60, 60)]
    assert "normal tissue is left out" in caplog.text and f"{PATIENTS[1]}-11A" in caplog.text


def test_samples_that_the_sheet_puts_in_one_dataset_stay_together(tmp_path):
    genes = expression(6)
    samples = "sample\tdataset\n" + "".join(f"{name}\tboth\n" for name in genes)
    study = from_files(tmp_path, genes, inclusion(6), samples=samples)
    assert shapes(study) == [("both", "", 18, 60, 60)]
