"""The manual agrees with the schema, the layers and itself."""

import re
import tomllib

import pytest
import yaml

from cospex.config import schema
from cospex.paths import ROOT

ELSEWHERE = {"references": "enrichment.md", "query": "query.md", "report": "report.md"}


def settings(rules, section=""):
    """Each key with the top-level section that it is in, and its rule."""
    for key, rule in rules.get("properties", {}).items():
        yield section, key, rule
        yield from settings(rule, section or key)


def documented(page):
    """The second cell of each row of a page's tables, by the section of its heading and its key."""
    rows, section = {}, ""
    for line in page.splitlines():
        if line.startswith("#"):
            section = "".join(re.findall(r"^#+ `(\w+)`$", line))
        elif row := re.match(r"\| `(?:\w+\.)*(\w+)` \|([^|]*)\|", line):
            rows[section, row[1]] = row[2].strip(" `")
    return rows


def test_the_manual_has_a_row_for_each_setting_with_its_default():
    rows = documented((ROOT / "docs/configuration.md").read_text())
    own = {
        (section, key): rule
        for section, key, rule in settings(schema())
        if "properties" not in rule and section not in ELSEWHERE
    }
    assert {row for row in rows if row[0]} <= own.keys() <= rows.keys()
    defaults = {row: rule["default"] for row, rule in own.items() if "default" in rule}
    assert {row: yaml.safe_load(rows[row]) for row in defaults} == defaults


@pytest.mark.parametrize("section", ELSEWHERE)
def test_the_other_sections_name_each_setting_as_code_on_their_own_page(section):
    page = (ROOT / "docs" / ELSEWHERE[section]).read_text()
    named = {*re.findall(r"`(?:\w+\.)?(\w+)[`:]", page), *re.findall(r"[ {](\w+): ", page)}
    assert {key for within, key, _ in settings(schema()) if within == section} <= named


def test_every_link_of_the_manual_leads_to_a_file_and_a_heading():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings}

    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("config/*.md"), *ROOT.glob("docs/**/*.md")):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.is_file() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []


def test_the_manual_shows_the_layers_that_the_linter_checks():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    (contract,) = project["tool"]["importlinter"]["contracts"]
    table = (ROOT / "docs/architecture.md").read_text().split("| Layer |")[1].split("\n\n")[0]
    shown = [set(re.findall(r"\w+", row.split("|")[1])) for row in table.splitlines()[2:]]
    assert shown == [set(re.findall(r"\w+", layer)) for layer in contract["layers"]]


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
