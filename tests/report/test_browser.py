"""The page as a reader meets it. Any console message, dialog or request fails a test."""

import hashlib
import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from chromium import FLAGS, PROGRAM
from matplotlib.image import imread
from planted_findings import page_of, planted_findings
from report.finished import SMALL

from cospex.kinds import FAMILIES, KINDS
from cospex.mining.paper.definition import TOO_LIGHT
from cospex.mining.results import no_results, read_results
from cospex.paths import DEFAULT_PATHS
from cospex.simulate.modules import simulate

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(PROGRAM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=PROGRAM, args=FLAGS)


@pytest.fixture
def visit(browser, tmp_path):
    permissions = ["clipboard-read", "clipboard-write"]
    page, faults = browser.new_page(offline=True, permissions=permissions), []
    page.set_default_timeout(20_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda r: r.url.startswith(("file:", "data:", "blob:")) or faults.append(r))

    def visit(text, place=""):
        (path := tmp_path / "report.html").write_text(text, encoding="utf-8")
        page.goto("about:blank")
        page.goto(path.as_uri() + place)
        page.wait_for_selector("body[data-ready]")
        return page

    yield visit
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def planted_page(planted):
    return page_of(planted)


def listed(page):
    return page.locator("#table tbody a b").all_inner_texts()


def saved(page, name, button):
    with page.expect_download() as download:
        page.locator(f"[data-name={name}]:visible").get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def is_plain(page):
    """No value that is missing shows as a program would print it."""
    return not re.search(
        r"\b(nan|NaN|null|undefined|false|object)\b|[ (]None",
        page.inner_text("main")
        .replace(" None carries", "")
        .replace("false discovery", "")
        .replace("empirical null", "")
        .replace("samples: false", ""),
    )


def test_the_example_leads_with_one_number_and_its_best_findings(visit, example_study):
    tables = [read_results(example_study / DEFAULT_PATHS.home(k)).families for k in KINDS.values()]
    significant = set(pd.concat(tables).query("q_value <= 0.05")["family"])
    page = visit((example_study / "results/report.html").read_text(encoding="utf-8"))
    assert page.inner_text("h1").startswith(f"{len(significant)} significant findings")
    assert page.inner_text("#table h3") == f"{len(significant)} significant findings"
    cards = page.locator(".card .name").all_inner_texts()
    assert set(cards) <= significant and {name[0] for name in cards} == set("FSG")
    assert page.is_visible("#simulated") and "No dataset is flagged" in page.inner_text("#suspects")
    annotation = (example_study / "results/example/genes.gtf").read_bytes()
    assert hashlib.sha256(annotation).hexdigest() in page.text_content("#methods")
    assert page.is_visible("[data-name=regulators] svg") and page.is_visible(
        "[data-name=traits] svg"
    )
    assert is_plain(page)
    page.locator("#queries dd a").first.click()
    assert "Simulated data" in saved(page, "heatmap", "SVG").decode() and is_plain(page)


def test_the_address_holds_the_view(visit, planted_page, planted):
    page = visit(planted_page)
    assert listed(page) == ["S2", "G2", "F2", "S1", "G1", "F1"]
    page.select_option("#trust", "all")
    page.select_option("#kind", "families")
    page.get_by_role("button", name="Genes", exact=True).click()
    sizes, order = planted.results[FAMILIES].families.set_index("family")["n_genes"], listed(page)
    assert sizes[order].tolist() == sorted(sizes, reverse=True)
    page.locator("#search").press_sequentially("term")
    table, height = listed(page), page.evaluate("scrollY")
    page.click("#table a:has-text('F3')")
    assert page.inner_text("h1:visible").startswith("F3 ")
    page.go_back()
    assert listed(page) == table and page.evaluate("scrollY") == height > 0
    assert page.evaluate("document.activeElement.innerText").startswith("F3 ")
    page.go_back()
    assert page.input_value("#search") == "" and listed(page) == order
    page.go_forward()
    page.go_forward()

    visit(planted_page, "#" + page.url.partition("#")[2])
    assert page.inner_text("h1:visible").startswith("F3 ")
    page.click("text=All findings")
    assert listed(page) == table and page.input_value("#search") == "term"
    assert "has no F77" in visit(planted_page, "#F77").inner_text("h1:visible")


def test_search_says_why_and_why_not(visit, planted_page, planted):
    page, genes = visit(planted_page), planted.study.nodes.genes
    first, second, third, _ = (
        genes.iloc[f.core.layers["genes"].nodes] for f in planted.ranked(FAMILIES)
    )

    def search(text):
        page.fill("#search", text)
        return dict(
            zip(
                listed(page),
                page.locator("td[data-title='Why it matches']").all_inner_texts(),
                strict=True,
            )
        )

    # A dataset is named after this gene, and it is the first module's best candidate.
    symbol = second["symbol"].iloc[0]
    found = search(symbol.lower())
    assert list(found) == ["S2", "G2", "F2", "S1", "F1"]
    assert found["G2"] == f"{symbol} is a member" and "candidate regulator 1" in found["S1"]
    assert search(f"{second['id'].iloc[0]}.12") == found

    in_none = (
        genes["symbol"]
        .drop(np.concatenate([planted.genes(f) for f in planted.by_name.values()]))
        .iloc[0]
    )
    search(f"{first['symbol'].iloc[-1]} {in_none}, NOSUCH1 {third['symbol'].iloc[-1]}")
    verdicts = page.inner_text("#verdicts")
    assert listed(page) == ["S1", "G1", "F1"]
    assert (
        f"{in_none}: in the study, but in no finding" in verdicts and "NOSUCH1: unknown" in verdicts
    )
    assert f"{third['symbol'].iloc[-1]}: only in findings that the filter hides" in verdicts
    page.click("text=Show all")
    assert set(listed(page)) == {"S1", "G1", "F1", "S3", "G3", "F3"}

    last = planted.named("F2").terms[-1]["name"]
    assert search(last)["F2"] == f"term: {last} (of another cluster than the core)"
    page.click("#table a:has-text('F2')")
    assert page.locator("[data-name=terms] td").first.inner_text() == last


def test_a_findings_page_starts_with_its_summary(visit, planted_page, planted):
    page, finding = visit(planted_page, "#S1"), planted.named("S1")
    regulator = finding.regulators[0]["symbol"]
    assert page.inner_text("h1:visible") == f"S1 {finding.terms[0]['name'].capitalize()}"
    summary = page.inner_text(".brief")
    for told in (
        finding.terms[0]["name"],
        regulator,
        "G1",
        "age: the score falls",
        "Follows hosts",
    ):
        assert told in summary
    assert "arm:" not in summary and is_plain(page)
    assert page.locator(".brief").bounding_box()["y"] < 200
    figures = page.locator("figure:visible").evaluate_all("all => all.map(f => f.dataset.name)")
    assert figures == ["heatmap", "regulator", "types", "heaviness", "network"]
    page.locator(".choice button").last.click()
    assert f"against {finding.regulators[1]['symbol']}" in page.inner_text(
        "[data-name=regulator] h3"
    )
    assert "first 3 families" in visit(planted_page, "#F4").inner_text("#finding .notice")


def test_figures_and_lists_are_saved_with_their_legends(visit, planted_page, planted):
    page, finding = visit(planted_page, "#F1"), planted.named("F1")
    genes = finding.core.layers["genes"].nodes
    drawing = ElementTree.fromstring(saved(page, "heatmap", "SVG"))
    text = " ".join(drawing.itertext())
    assert "F1: expression and inclusion" in text and f"best 6 of {len(genes)} genes" in text
    assert all(word in text for word in ("10 of ", "age", "treated", "Standard deviations"))
    image = imread(io.BytesIO(saved(page, "heatmap", "PNG")))
    assert image.shape[1] == 4 * int(drawing.get("width")) and image.std() > 0.1

    table = pd.read_csv(io.BytesIO(saved(page, "terms", "Save TSV")), sep="\t", comment="#")
    assert table["Term"].tolist() == [term["name"] for term in finding.terms]
    page.locator("[data-name=genes]").get_by_role("button", name="Copy gene names").click()
    assert page.evaluate("navigator.clipboard.readText()").split() == list(
        planted.labels["genes"][genes]
    )


def test_it_fits_a_phone_and_works_by_keyboard(visit, planted_page):
    page = visit(planted_page)
    page.set_viewport_size({"width": 390, "height": 800})
    for place in ("#F1", "#findings?q=term"):
        assert visit(planted_page, place).evaluate("document.documentElement.scrollWidth") == 390
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "search"
    page.locator("#table a").first.press("Enter")
    assert page.evaluate("document.activeElement.tagName") == "H1"
    page.locator("[data-name=terms]").get_by_role("button", name="Show more").press("Enter")
    assert page.evaluate("document.activeElement.sectionRowIndex") == 15
    assert page.locator("[data-name=terms] tbody tr").count() == 20


def test_names_stay_text(visit, odd_study):
    odd, study = odd_study.odd, odd_study.study
    findings = planted_findings(
        study, odd_study.modules, [0.01] * 4, [False] * 4, 2, report={"title": odd}
    )
    page = visit(page_of(findings, [odd]))
    assert page.title() == odd
    for place in ("#suspects", ".card", "#table"):
        assert odd in page.text_content(place), place
    page.fill("#search", study.nodes.genes["id"][odd_study.modules[1].genes[-1]])
    assert listed(page) == ["S2", "G2", "F2"]
    page.click("#table a:has-text('F2')")
    for place in (".brief", "[data-name=network]", "[data-name=heatmap]", "[data-name=exons]"):
        assert odd in page.text_content(place), place
    table = pd.read_csv(io.BytesIO(saved(page, "exons", "Save TSV")), sep="\t", comment="#")
    assert table["Id"].str.startswith(f"'{odd}").all()
    assert not page.locator("img").count() and page.locator("script").count() == 3


@pytest.mark.parametrize(("kind", "absent"), [("expression", "event"), ("splicing", "famil")])
def test_one_layer_without_shuffles_or_references(visit, kind, absent):
    simulation = simulate(SMALL, 2)
    study, modules = simulation.study.part(KINDS[kind]), simulation.modules
    settings = {"significance": {"shuffles": 0}, "seed": 77}
    findings = planted_findings(study, modules, [np.nan] * 4, [None] * 4, **settings)
    page = visit(page_of(findings))
    assert page.inner_text("h1").endswith("not tested against chance")
    assert "significance.shuffles" in page.inner_text("#advice")
    assert "No reference was tested" in page.inner_text("#enrichment")
    assert "q" not in page.locator("#table th").all_inner_texts()
    methods = page.inner_text("#methods .prose")
    assert "seed was 77" in methods and "No shuffles" in methods and absent not in methods
    page.locator(".card").first.click()
    assert page.inner_text(".verdict h2") == "Not tested" and is_plain(page)
    assert page.locator("[data-name=network] .node").count() == len(modules[0].genes)


def test_suspect_datasets_are_named_in_the_opening(visit, planted):
    names = planted.study.names
    diagnostics = pd.DataFrame(
        {"dataset": names, "flagged": False, "layer_p_value": 0.001, "note": ""}
    )
    diagnostics.loc[1, "flagged"], diagnostics.loc[2, "layer_p_value"] = True, 0.4
    page = visit(
        page_of(replace(planted, diagnostics=diagnostics), ["The group `g` counts as one"])
    )
    group, flagged, unrelated = page.locator("#suspects .notice").all_inner_texts()
    assert "counts as one" in group and names[1] in flagged and names[2] in unrelated
    assert "No dataset is flagged" not in page.inner_text("#suspects")
    assert page.locator("#datasets td").first.inner_text().split() == [names[1], "flagged"]


def test_without_findings_the_page_says_why(visit, planted):
    funnel = pd.DataFrame({"step": ["solutions", TOO_LIGHT], "candidates": [1200, 1200]})
    results = dict.fromkeys(planted.results, replace(no_results(), funnel=funnel))
    page = visit(page_of(type(planted)(planted.study, planted.config, results)))
    assert page.inner_text("h1").startswith("Nothing was found")
    assert page.locator("#funnel .number").all_inner_texts() == ["1,200"] * 2
    assert "mining.min_heaviness" in page.inner_text("#advice")


def test_two_thousand_findings_stay_small_and_searchable(visit):
    simulation = simulate(SMALL, 2)
    study, modules = simulation.study.part(KINDS["expression"]), simulation.modules * 250
    findings = planted_findings(
        study, modules, [0.01] * 1000, [False] * 1000, report={"drawn_families": 5}
    )
    text = page_of(findings)
    page = visit(text)
    assert len(text) < 1e6 and len(listed(page)) == 15
    page.locator("#table").get_by_role("button", name="Show more").press("Enter")
    assert page.evaluate("document.activeElement.innerText").startswith(f"{listed(page)[15]} ")
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert len(listed(page)) == 60
    page.fill("#search", "f1000")
    assert listed(page) == ["F1000"]
