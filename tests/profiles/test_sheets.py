from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from profiles.indexed import assert_same, index
from tool_files.written import gtf, matrix, save, sheet, tables

from cospex.config import complete
from cospex.errors import InputError
from cospex.profiles.inputs import require_inputs
from cospex.readers.samples_sheet import read_samples
from cospex.readers.trait_columns import read_traits

pytestmark = pytest.mark.usefixtures("folder")


def entries(text, samples=None):
    for name in ("a.tsv", "b.tsv", "c.tsv", "{x}.tsv"):
        Path(name).touch()
    Path("sheet.txt").write_bytes(text.encode())
    config = {"datasets": "sheet.txt"}
    if samples:
        Path("samples.txt").write_text(samples)
        config["samples"] = "samples.txt"
    return require_inputs(complete(config)).entries


@pytest.mark.parametrize(
    "text",
    [
        "dataset\texpression\n01\ta.tsv\nNA\tb.tsv\nliver (adult)\tc.tsv",
        "\ufeffMy study;2024\r\n;\r\n Dataset ;EXPRESSION\r\nliver (adult); c.tsv \r\n;\r\n"
        "NA;b.tsv\r\n01;a.tsv\r\n",
        '# dataset, expression\nexpression,dataset,scale,notes\na.tsv,01,NA,"a, b"\nb.tsv,NA\n'
        "# d.tsv,old\nc.tsv,liver (adult),,\n",
        'dataset   expression\n01   a.tsv\nNA   b.tsv\n"liver (adult)" c.tsv\n',
    ],
)
def test_spellings_of_one_sheet(text):
    found = [(entry.name, *entry.abundance) for entry in entries(text)]
    assert found == [("01", "a.tsv"), ("NA", "b.tsv"), ("liver (adult)", "c.tsv")]


def test_one_format_column_serves_both_tables():
    text = "dataset,expression,inclusion,format\nx,a.tsv,b.tsv,SUPPA2\ny,a.tsv,c.tsv,GCT+rMATS\n"
    found = [(entry.format, entry.inclusion_format) for entry in entries(text)]
    assert found == [("", "suppa"), ("gct", "rmats")]


@pytest.mark.parametrize(
    "text, message",
    [
        ("dataset,expression\nx,d.tsv", "sheet.txt, line 2: d.tsv does not exist"),
        ("dataset,expression\nx,a.tsv\nx,b.tsv", "line 3: duplicate dataset `x`"),
        ("dataset,expression\nx,a.tsv\ny,./a.tsv", "a.tsv is listed twice"),
        ("dataset;expression\nx,y;a.tsv", "`x,y` holds a comma"),
        ("dataset,expression\nx,{x}.tsv", "braces"),
        ("dataset,expression\n,a.tsv", "line 2: the dataset has no name"),
        ("dataset,expression\nx,", "line 2: fill in either"),
        ("dataset,expression,inclusoin\nx,a.tsv,b.tsv", "Did you mean `inclusion`"),
        ("dataset,expression,scale\nx,a.tsv,root", "`root` is no `scale`"),
        ("name,expression\nx,a.tsv", "no column `dataset`"),
        ("dataset,expression\n", "no rows"),
    ],
)
def test_problems_of_the_datasets_sheet(text, message):
    with pytest.raises(InputError, match=message):
        entries(text)


@pytest.mark.parametrize(
    "samples, message",
    [
        ("sample,dataset\ns1,z", "line 2: `z` is no row of the datasets sheet"),
        ("sample,dataset,source\ns1,p,x\ns1,q,x", "line 3: duplicate sample `s1`"),
        ("sample,dataset,source\ns1,p,x\ns2,p,y", "draws on two rows"),
        ("sample,dataset,source\ns1,liver,x\ns2,Liver,x", "differ in case only"),
        ("sample;dataset;covariate_cells\ns1;x;1,200\ns2;x;900", "thousands"),
        ("sample,dataset,exclude\ns1,x,perhaps", "`perhaps` is no `exclude`"),
        ("sample,dataset,covariate_age\ns1,x,30\ns2,x,", "line 3: `covariate_age` is empty"),
        ("sample,dataset,covariate_age\ns1,x,30\ns2,x,4O", "line 3: `4O`.*not a number"),
    ],
)
def test_problems_of_the_samples_sheet(samples, message):
    with pytest.raises(InputError, match=message):
        entries("dataset,expression\nx,a.tsv\ny,b.tsv", samples)


def test_spellings_of_one_number_or_level():
    rows = ["s1;1,722.9;II;b.", "s2;1,200;II.;B", "s3;8.5;ＩＩ;b"]  # noqa: RUF001
    text = "\n".join(["sample;covariate_days;trait_stage;factor_site", *rows])
    (entry,) = entries("dataset,expression\nx,a.tsv", text)
    assert list(entry.covariates["covariate_days"].values()) == [1722.9, 1200, 8.5]
    assert set(entry.covariates["factor_site"].values()) == {"b"}
    assert set(read_traits(read_samples("samples.txt"))["stage"]) == {"II"}


def test_one_table_is_split_into_datasets(reference):
    parts = [data.transcripts.add_prefix(f"{name}.") for name, data in tables().items()]
    save(pd.concat(parts, axis=1).assign(spoilt=0.0, unlisted=0.0), "all.tsv")
    Path("sheet.csv").write_text("dataset,transcripts\nall,all.tsv\n")
    rows = [f"{sample},{sample.split('.')[0]},\n" for part in parts for sample in part]
    Path("samples.csv").write_text(f"sample,dataset,exclude\n{''.join(rows)}spoilt,,yes\n")
    study = index("sheet.csv", samples="samples.csv", annotation=gtf()).study
    assert study.names == reference.names
    assert_same(study, reference)


def test_an_excluded_sample_leaves_all_others():
    datasets = sheet(matrix)
    Path("samples.csv").write_text("sample,dataset,exclude\ns003,simulated_001,TRUE\n")
    found = index(datasets, samples="samples.csv", annotation=gtf())
    assert found.datasets["samples"].tolist() == [12, 11, 12, 12]
    assert "s003" not in found.study.datasets[1].samples
    Path("samples.csv").write_text("sample,dataset,exclude\ns03,simulated_001,TRUE\n")
    with pytest.raises(InputError, match="samples.csv: the sample `s03`.*such as `s003`"):
        index(datasets, samples="samples.csv", annotation=gtf())


def test_a_factor_leaves_no_difference_between_its_levels(reference):
    rows = "".join(f"s{n:03d};simulated_000;{n % 3};{n},5\n" for n in reversed(range(12)))
    Path("samples.csv").write_text(f"sample;dataset;factor_batch;covariate_age\n{rows}")
    study = index(sheet(matrix), samples="samples.csv", annotation=gtf()).study
    for values in (study.datasets[0].expression, study.datasets[0].inclusion):
        np.testing.assert_allclose(values.reshape(-1, 4, 3).mean(axis=1).std(axis=1), 0, atol=1e-9)
        np.testing.assert_allclose(values @ (np.arange(12) - 5.5), 0, atol=1e-9)
    np.testing.assert_array_equal(study.datasets[1].expression, reference.datasets[1].expression)
