"""The page as a reader meets it. Any console message, dialog or request fails a test."""

import hashlib
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from report.chromium import FLAGS, PROGRAM
from report.finished import SMALL, build_networks, planted_results, write_report, write_tables

from cospex.mining.pipeline import mine
from cospex.mining.results import read_results
from cospex.query.steps import write_queries
from cospex.simulate.modules import simulate

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(PROGRAM is None, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=PROGRAM, args=FLAGS)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(offline=True), []
    page.set_default_timeout(20_000)
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    address = page.url.partition("#")[0]
    page.close()
    assert not faults
    assert {url for url in requests if not url.startswith("data:")} == {address}


@pytest.fixture(scope="module")
def odd_report(odd_study):
    given = odd_study.nodes.genes["id"][odd_study.modules[0].genes[0]]
    config = odd_study.config | {"queries": [{"name": odd_study.odd, "nodes": given}]}
    write_queries(odd_study.folder, {odd_study.odd: [given]}, {"shuffles": 19}, 1)
    return write_report(odd_study.folder, config)


def listed(page):
    return page.locator(".family button").all_inner_texts()


def test_the_example_leads_with_the_answer(visit, example_study):
    families = read_results(example_study / "results").families
    page = visit(example_study / "results/report.html")
    headline = page.inner_text("h1")
    assert headline.startswith(f"{(families['q_value'] <= 0.05).sum()} families are significant")
    assert f"of {len(families)} found" in headline
    assert page.is_visible("#simulated")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    annotation = (example_study / "results/example/genes.gtf").read_bytes()
    assert hashlib.sha256(annotation).hexdigest() in page.text_content("#methods")
    assert not {"nan", "None"} & set(page.inner_text("main").split())


def test_sorting_and_searching(visit, example_study):
    results = read_results(example_study / "results")
    page = visit(example_study / "results/report.html")
    if page.is_visible("#more"):
        page.click("#more")
    sizes = results.families.set_index("family")["n_genes"]
    for descending in (True, False):
        page.locator("#table").get_by_role("button", name="Genes").first.click()
        assert sizes[listed(page)].tolist() == sorted(sizes, reverse=descending)

    members = results.members
    symbol = max(members["symbol"], key=len)
    page.fill("#search", symbol.lower())
    assert set(listed(page)) == set(members["family"][members["symbol"] == symbol])

    terms = pd.read_csv(example_study / "results/enrichment/go.tsv", sep="\t")
    term, name = terms.loc[0, ["term", "name"]]
    page.fill("#search", term)
    assert set(listed(page)) == set(terms["family"][terms["term"] == term])
    assert name in page.inner_text(".family")

    page.fill("#search", "no such gene")
    assert not listed(page) and page.inner_text("#shown") == "No family matches."


def test_a_family_opens_and_its_charts_can_be_saved(visit, example_study):
    results = read_results(example_study / "results")
    path = pd.read_csv(example_study / "results/enrichment/interactions.tsv", sep="\t").iloc[0]
    family = results.families.set_index("family").loc[path["family"]]
    members = results.members[results.members["family"] == path["family"]]
    page = visit(example_study / "results/report.html")
    page.click(f"#{path['family']}")
    assert page.locator(".network circle").count() == len(members)
    assert page.locator(".network .host").count() == members["host"].isin(members["id"]).sum()
    assert page.locator(".heatmap .cells.exons").count() == family["n_exons"]
    assert page.locator(".activity text[font-weight=bold]").count() == family["n_datasets"]
    assert "Gene Ontology" in page.inner_text(".terms")
    assert f"{path['transcription_factor']} — " in page.inner_text(".paths")

    saved = {}
    for ending in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.locator(".network").get_by_role("button", name=ending).click()
        saved[ending] = download.value.path().read_bytes()
    assert "Simulated data" in ElementTree.fromstring(saved["SVG"]).itertext()
    assert saved["PNG"].startswith(b"\x89PNG")

    page.click(f"#{path['family']}")
    assert not page.locator(".opened").count()


def test_families_that_follow_their_hosts_stand_apart(visit, odd_report):
    page = visit(odd_report)
    assert page.inner_text("h1") == (
        "2 families are significant at q ≤ 0.05, of 4 found; 1 of them follows its hosts"
    )
    assert not page.locator("#simulated").count()
    assert listed(page) == ["F2", "F1", "F4", "F3"]
    page.select_option("#class", "significant_follows_host")
    assert listed(page) == ["F1"]


def test_names_stay_text(visit, odd_report, odd_study):
    page, odd = visit(odd_report), odd_study.odd
    page.fill("#search", odd_study.nodes.genes["id"][odd_study.modules[1].genes[0]])
    assert listed(page) == ["F2"]
    page.click("#queries a[href='#F1']")
    page.wait_for_selector("#F1 + .opened")
    assert page.title() == odd
    for place in ("#answer", "#F1", ".members", ".network", ".heatmap", "#datasets", "#queries h3"):
        assert odd in page.text_content(place), place
    assert page.locator("img").count() == 2 and page.locator("script").count() == 2


def test_heat_maps_show_the_data_and_state_their_limits(visit, odd_report, odd_study):
    page = visit(odd_report)
    page.click("#F1")
    assert "the 2 heaviest of" in page.inner_text(".heatmap h3")
    activity = odd_study.results.activity.query("family == 'F1'").reset_index()
    heaviest = activity[["gene_heaviness", "exon_heaviness"]].min(axis=1).idxmax()
    dataset = odd_study.study.datasets[heaviest]
    assert f"10 of {len(dataset.samples)} samples" in page.text_content(".heatmap")
    cells = page.locator(".cells.genes").first.locator("rect")
    drawn = cells.evaluate_all("all => all.map(c => [c.textContent, c.getAttribute('fill')])")[:10]
    values = dataset.expression[odd_study.modules[0].genes[0]]
    z = dict(zip(dataset.samples, (values - values.mean()) / values.std(), strict=True))
    redness = [np.dot([int(c) for c in fill[4:-1].split(",")], [1, 0, -1]) for _, fill in drawn]
    assert np.corrcoef([z[sample] for sample, _ in drawn], redness)[0, 1] > 0.98

    page.click("#F3")
    beyond = page.locator("#F3 + .opened")
    assert "first 3 families" in beyond.inner_text()
    assert beyond.locator("svg").count() == 1


def test_genes_only_without_shuffles_or_references(visit, tmp_path):
    simulation = simulate(SMALL, 2)
    nodes, datasets = simulation.study.nodes, simulation.study.datasets
    settings = {"significance": {"shuffles": 0}, "seed": 77, "mining": {"min_heaviness": 0.45}}
    study, config = build_networks(tmp_path, nodes, datasets, coupled=False, **settings)
    modules = simulation.modules * 6
    write_tables(
        tmp_path, config, planted_results(study, config, modules, [None] * 24, [None] * 24)
    )
    page = visit(write_report(tmp_path, config))
    assert page.inner_text("h1") == "24 families, not tested for significance"
    assert "significance.shuffles" in page.inner_text("#advice")
    assert "No reference was tested" in page.inner_text("#enrichment")
    assert not {"q", "Exons"} & set(page.locator("#table th").all_inner_texts())
    assert len(listed(page)) == 20
    page.click("#more")
    page.click("#F24")
    assert page.locator(".network circle").count() == len(modules[-1].genes)
    assert "host" not in page.inner_text("main")
    methods = page.inner_text("#methods p")
    assert "seed was 77" in methods and "at least 0.45" in methods and "exon" not in methods


def test_without_families_the_page_says_why(visit, tmp_path):
    simulated = simulate(SMALL, 3).study
    settings = {"mining": {"min_heaviness": 0.99}, "significance": {"shuffles": 1}}
    study, config = build_networks(tmp_path, simulated.nodes, simulated.datasets, **settings)
    results = mine(study, config)
    write_tables(tmp_path, config, results)
    page = visit(write_report(tmp_path, config))
    assert page.inner_text("h1") == "No families were found"
    counts = page.locator("#funnel .number").all_inner_texts()
    assert counts == [f"{count:,}" for count in results.funnel["candidates"]]
    assert page.locator("#advice li").count() >= 2
