import re

import pandas as pd
import pytest
import yaml

from cospex.config import complete, load_config, schema
from cospex.errors import InputError
from cospex.files import read_result, write_result
from cospex.paths import ROOT


def loaded(folder, text):
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(f"datasets: d.tsv\n{text}")
    return load_config(folder)


@pytest.mark.parametrize(
    "text, message",
    [
        ("mining: {min_gene: 4}", "unknown key `mining.min_gene`. Did you mean `min_genes`"),
        ("mining: {f: 2}", "mining.f"),
        ("mining: {f: 1}\nmining: {g: 1}", "`mining` comes again at line 3"),
        ("mining:\n\tf: 1", "line 3"),
        ("results: .", "results: name a folder of its own"),
        ("results: 'run{1}'", "results: Snakemake takes braces"),
    ],
)
def test_a_faulty_config_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "references: {corum: [https://me:SECRET@example.org/a]}",
        "references: 'https://me:my SECRET@example.org/a'",
        "references: {'https://example.org/a?token=SECRET': 1}",
        f"references:\n  corum: https://example.org/{'a' * 80}?token=SECRET: 1",
    ],
)
def test_an_error_in_the_config_shows_no_credentials(tmp_path, text):
    with pytest.raises(InputError, match=r"config\.yaml") as error:
        loaded(tmp_path, text)
    assert "SECRET" not in str(error.value)


def test_values_are_taken_as_people_type_them(tmp_path):
    config = loaded(tmp_path, "network: {genes: Expressed}\nmining: {min_heaviness: 5e-1}\nquery:")
    assert config["network"]["genes"] == "expressed"
    assert config["mining"]["min_heaviness"] == 0.5
    assert config["query"] == complete({"datasets": ""})["query"]


def settings(rules, section=""):
    """Each key with the top-level section that it is in, and its rule."""
    for key, rule in rules.get("properties", {}).items():
        yield section, key, rule
        yield from settings(rule, section or key)


def documented(page):
    """The cells of each row of a page's tables, by heading and by the key in the first cell."""
    rows, heading = {}, ""
    for line in page.splitlines():
        if line.startswith("#"):
            heading = "".join(re.findall(r"^#+ `(\w+)`$", line))
        elif key := re.match(r"\| `(?:\w+\.)*(\w+)` \|", line):
            rows[heading, key[1]] = [cell.strip(" `") for cell in line.split("|")[1:-1]]
    return rows


def test_every_setting_has_a_row_in_the_manual_with_its_default():
    rows = documented((ROOT / "docs/configuration.md").read_text())
    every = [
        (section, key, rule)
        for section, key, rule in settings(schema())
        if "properties" not in rule or key == "go"
        if key not in ("ontology", "annotations")
    ]
    assert [(section, key) for section, key, _ in every if (section, key) not in rows] == []
    stated = {(s, k): yaml.safe_load(rows[s, k][1]) for s, k, rule in every if "default" in rule}
    assert stated == {(s, k): rule["default"] for s, k, rule in every if "default" in rule}
    assert {row for row in rows if row[0]} <= {(section, key) for section, key, _ in every}


def test_benchmarks_import_nothing_of_the_tests():
    of_tests = {path.stem for path in (ROOT / "tests").iterdir()}
    of_tests -= {path.stem for path in (ROOT / "benchmarks").iterdir()}
    scripts = list((ROOT / "benchmarks").rglob("*.py"))
    imported = {
        name
        for script in scripts
        for name in re.findall(r"^\s*(?:from|import) (\w+)", script.read_text(), re.M)
    }
    assert "cospex" in imported and not imported & (of_tests | {"tests"})


def test_text_cells_come_back_as_written_and_never_as_formulas(tmp_path):
    table = pd.DataFrame({"id": ["NA", "", "01", "=1+1", "'=x"], "value": [1, None, 3, 4, 5]})
    write_result(table, tmp_path / "t.tsv")
    assert "\n=" not in (tmp_path / "t.tsv").read_text()
    pd.testing.assert_frame_equal(read_result(tmp_path / "t.tsv", ["id"]), table, check_dtype=False)
