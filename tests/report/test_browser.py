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
from PIL import Image
from planted_findings import page_of, planted_findings
from report.finished import SMALL, reported

import cospex
from cospex.kinds import FAMILIES, KINDS
from cospex.mining.paper.definition import TOO_LIGHT
from cospex.mining.results import no_results, read_results
from cospex.paths import DEFAULT_PATHS
from cospex.report.scored_files import write_score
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


def saved_table(page, name):
    return pd.read_csv(io.BytesIO(saved(page, name, "Save TSV")), sep="\t", comment="#")


def saved_words(page, name):
    return " ".join(ElementTree.fromstring(saved(page, name, "SVG")).itertext())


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
    option = page.locator("[data-name=events] option").nth(1).inner_text()
    page.select_option("[data-name=events] select", index=1)
    assert f"2. {page.inner_text('[data-name=isoforms] h3')}" == option
    assert option.split(": ")[1] in page.inner_text("[data-name=exons] tbody")
    assert b"rising form" in saved(page, "isoforms", "SVG")
    assert "Simulated data" in saved(page, "heatmap", "SVG").decode() and is_plain(page)


def test_the_address_holds_the_view(visit, planted_page, planted):
    page = visit(planted_page)
    assert listed(page) == ["S2", "G2", "F2", "S1", "G1", "F1"]
    assert "Start with the 3 green ones" in page.inner_text(".lead")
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


def test_partial_matches_stand_apart_and_aliases_lead_to_their_gene(visit, planted):
    gene = planted.genes(planted.named("G1"))[-1]
    genes = planted.study.nodes.genes.copy()
    genes.loc[gene, "symbol"] = "IFNGR1"
    study = replace(planted.study, nodes=replace(planted.study.nodes, genes=genes))
    aliases = [[]] * len(genes)
    aliases[gene] = ["CD119", "ENSG00000027697"]
    page = visit(page_of(replace(planted, study=study), aliases=aliases))
    every = listed(page)

    def search(text):
        page.fill("#search", text)
        return listed(page), page.locator("#partly tbody a b").all_inner_texts()

    assert search("IFNG") == ([], ["S1", "G1", "F1"])
    assert "IFNG: nothing in the study has this very name" in page.inner_text("#verdicts")
    for name in ("ifngr1", "ENSG00000027697.9", "cd119"):
        assert search(name) == (["S1", "G1", "F1"], [])
    assert "cd119: taken as IFNGR1" in page.inner_text("#verdicts")
    table = saved_table(page, "findings")
    assert table["Finding"].tolist() == ["S1", "G1", "F1"]
    assert table["Name"].tolist() == [planted.named(name).about.title for name in table["Finding"]]
    # The terms are called `simulated term N`.
    assert search("mulated") == ([], []) and search("simul") == ([], every)
    assert search("simulated") == (every, [])


def test_every_significant_candidate_is_counted_and_found(visit, planted):
    genes = planted.study.nodes.genes.iloc[-14:]
    candidates = planted.associations.regulators.iloc[[0] * 14].assign(
        family="S2", rank=range(1, 15), gene=genes["id"].array, symbol=genes["symbol"].array
    )
    associations = replace(planted.associations, regulators=candidates)
    page = visit(page_of(replace(planted, associations=associations)))
    page.fill("#search", symbol := genes["symbol"].iloc[-1])
    assert f"{symbol} is candidate regulator 14" in page.inner_text("#table")
    page.click("#table a:has-text('S2')")
    assert "and 11 more" in page.inner_text(".brief")
    assert page.locator("[data-name=regulators] td:visible").nth(1).inner_text() == symbol


def test_from_a_trait_to_a_saved_figure(visit, clinical):
    findings, cohort = clinical.findings, clinical.cohort
    tests = findings.associations.traits.query("trait == 'os' and q_value <= 0.05")
    assert "" not in set(tests["dataset"]), "pooling hides it"
    tests = tests.query("dataset == @cohort")
    page = visit(page_of(findings))
    page.click("nav >> text=Traits")
    page.locator("[data-name=trait-list]").get_by_role("link", name=cohort).last.click()
    assert page.inner_text("h1:visible") == f"What goes with os in {cohort}?"
    table = saved_table(page, "tests").head(len(tests))
    assert table["Finding"].tolist() == tests["family"].tolist()
    for shown, column in (("Hazard ratio", "effect_per_sd"), ("95% low", "ci_low")):
        np.testing.assert_allclose(table[shown], np.exp(tests[column]), rtol=0.006)
    row = page.locator("[data-name=tests] tr", has_text="S1 ")
    assert "shorter times" in row.inner_text() and "not active there" in row.inner_text()
    row.get_by_role("link", name="Show").click()
    page.reload()
    page.wait_for_selector("body[data-ready]")
    assert page.inner_text(".test h2").startswith("S1 ") and is_plain(page)
    subjects = clinical.sheet.query("dataset == @cohort")["subject"].nunique()
    at_risk = page.locator(".risk text:first-child").all_text_contents()
    assert page.locator(".curve").count() == 2 and sum(map(int, at_risk)) == subjects
    words = saved_words(page, "samples")
    assert all(word in words for word in (cohort, "At risk", "HR per SD", "not active here"))
    assert all(name in saved_words(page, "forest") for name in (*findings.study.names, "Pooled"))
    image = Image.open(io.BytesIO(saved(page, "samples", "PNG")))
    assert image.info["dpi"] == pytest.approx((384, 384), abs=0.1) and np.std(image) > 10

    page.click(".test h2 a")
    claim = f"os: a higher score goes with shorter times, in {cohort}"
    assert claim in page.inner_text(".brief") and "not active there" in page.inner_text(".brief")
    page.click("text=All findings")
    page.fill("#search", "os")
    assert f"goes with os (in {cohort}; not active there)" in page.inner_text("#table")
    page.click("#verdicts a")
    assert page.inner_text("[data-name=tests] h3") == "No finding goes with os, pooled"


def test_a_traits_odd_name_leads_to_its_page_and_no_saved_label_is_cut(visit, clinical):
    text = page_of(clinical.findings)
    page = visit(text)
    page.get_by_role("link", name=clinical.kind, exact=True).click()
    assert page.inner_text("h1:visible") == f"What goes with {clinical.kind}, pooled?"
    assert "…" in page.text_content("[data-name=samples] svg")
    drawing = saved(page, "samples", "SVG").decode()
    assert f">{clinical.level} (n = " in drawing and "…" not in drawing
    page.set_viewport_size({"width": 390, "height": 800})
    for place in ("#trait/os", "#trait/size", "#trait/no%2"):
        assert visit(text, place).evaluate("document.documentElement.scrollWidth") == 390
    assert "has no test of no" in page.inner_text("h1:visible")
    page.set_content(drawing)
    assert page.evaluate(
        """[...document.querySelectorAll('text')].every((text) => {
          const [own, all] = [text, text.ownerSVGElement].map((x) => x.getBoundingClientRect());
          return own.left >= all.left && own.right <= all.right && own.bottom <= all.bottom;
        })"""
    )


@pytest.mark.parametrize("samples", [True, None, False])
def test_report_samples_decides_what_a_trait_page_draws(visit, clinical, samples):
    findings = reported(clinical.findings, **{} if samples is None else {"samples": samples})
    page = visit(page_of(findings), f"#trait/os/{clinical.cohort}")
    assert "S1 " in page.inner_text("[data-name=tests]") and page.is_visible(
        "[data-name=forest] svg"
    )
    assert page.is_visible("[data-name=samples]") == (samples is not False)
    assert ("report.samples leaves out" in page.inner_text(".test")) == (samples is False)
    page.click("[data-name=tests] a:has-text('S1')")
    assert page.is_visible("[data-name=heatmap]") == (samples is not False)
    assert bool(page.locator(".samples title").count()) == bool(samples)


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
    assert figures == ["heatmap", "levels", "regulator", "types", "heaviness", "network"]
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

    assert saved_table(page, "genes")["Rank"].tolist() == list(range(1, len(genes) + 1))
    table = saved_table(page, "terms")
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
    table = saved_table(page, "exons")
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


def test_a_finding_that_rests_on_a_flagged_dataset_and_one_group_says_so(visit, planted):
    flagged, *grouped = planted.named("S2").core.datasets.tolist()
    datasets = [
        dataset.changed(group="one lab" * (k in grouped))
        for k, dataset in enumerate(planted.study.datasets)
    ]
    study = replace(planted.study, datasets=tuple(datasets))
    diagnostics = pd.DataFrame(
        {"dataset": study.names, "group": [dataset.group for dataset in datasets], "note": ""}
    ).assign(flagged=lambda table: table.index == flagged, layer_p_value=0.001)
    page = visit(page_of(replace(planted, study=study, diagnostics=diagnostics)))
    assert page.locator("#datasets td:text-is('one lab')").count() == len(grouped)
    assert "flagged dataset" in page.locator("#table tr", has_text="S2 ").inner_text()
    page.click("#table a:has-text('S2')")
    assert "Without the flagged datasets it would not recur" in page.inner_text(".verdict")


def test_without_findings_the_page_says_why(visit, planted):
    funnel = pd.DataFrame({"step": ["solutions", TOO_LIGHT], "candidates": [1200, 1200]})
    results = dict.fromkeys(planted.results, replace(no_results(), funnel=funnel.assign(within="")))
    page = visit(page_of(type(planted)(planted.study, planted.config, results)))
    assert page.inner_text("h1").startswith("Nothing was found")
    assert page.locator("#funnel .number").all_inner_texts() == ["1,200"] * 2
    assert "mining.min_heaviness" in page.inner_text("#advice")
    lone = replace(planted.study, datasets=planted.study.datasets[:1])
    page = visit(page_of(type(planted)(lone, planted.config, dict.fromkeys(results, no_results()))))
    assert "signatures.tsv" in page.inner_text("#advice")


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


def test_a_scores_page_leads_from_a_trait_to_a_users_own_set(visit, tmp_path):
    simulation = simulate(SMALL, 1)
    (dataset, *_), ids = simulation.study.datasets, simulation.study.nodes.genes["id"]
    names = ["traits", "<b>IFN/γ? #1</b>", "S7", "a b"]
    sets = pd.concat(
        pd.DataFrame({"family": name, "id": ids[module.genes]})
        for name, module in zip(names, simulation.modules, strict=True)
    )
    table = pd.DataFrame(dataset.expression, ids, dataset.samples).iloc[:, :4].copy()
    table.iloc[simulation.modules[1].genes] = np.random.default_rng(1).normal(
        [5, 5, 9, 9], 0.3, (len(simulation.modules[1].genes), 4)
    )
    samples = pd.DataFrame({"trait_arm": ["control", "control", "dosed", "dosed"]}, table.columns)
    found = cospex.score(sets, table, samples=samples)
    write_score(found.findings, found.tables, tmp_path / "out")
    page = visit((tmp_path / "out/report.html").read_text())
    assert page.inner_text("#summary h1") == "4 findings scored in 4 new samples"
    assert "Scores by sample" in saved_words(page, "samples")
    page.locator("#trait-list").get_by_role("link", name="arm").click()
    assert "mean change of log2 expression" in saved_words(page, "samples")
    change = page.locator("[data-name=tests] [data-title='Mean change']").first.inner_text()
    assert float(change) == pytest.approx(4, abs=0.3)
    assert "not active" not in page.inner_text("#finding")
    page.locator("[data-name=tests] tbody a").first.click()
    assert page.inner_text("#finding h1").startswith(names[1])
    assert "Scored only" in page.inner_text("#finding .verdict")
    page.get_by_role("link", name="All findings").click()
    page.locator("#table").get_by_role("link", name="traits").click()
    assert page.inner_text("#finding h1").startswith("traits")


def test_a_cohorts_own_finding_is_marked_as_the_weaker_claim(visit, planted):
    results, (cohort, *_) = dict(planted.results), planted.study.names
    families = results[FAMILIES].families
    results[FAMILIES] = replace(results[FAMILIES], families=families.assign(within=cohort))
    page = visit(page_of(replace(planted, results=results)))
    assert "2 are only reproducible within one cohort" in page.inner_text("#summary")
    page = visit(page_of(replace(planted, results=results)), "#F2")
    assert f"reproducible within {cohort}" in page.inner_text("#finding .verdict")
    assert "with a warning" in page.inner_text("#finding .verdict")
