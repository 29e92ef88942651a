"""The figures of docs/report.md, on simulated data.

PYTHONPATH=tests python benchmarks/report_page.py
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright
from report.chromium import FLAGS, PROGRAM
from report.finished import build_networks, planted_results, write_tables
from trials import random_sets, score_sets

from cospex.files import write_result
from cospex.paths import REPORT_FILE
from cospex.report.steps import write_exports, write_figures, write_page
from cospex.simulate.modules import Design, simulate

FAMILIES, TERMS_EACH = 2000, 30
# Until the browser has laid the result out and drawn it.
TIMED = """async (action) => {
  const start = performance.now();
  new Function(action)();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
ACTIONS = {
    "sort": "document.querySelectorAll('#table th button')[4].click()",
    "search": "const s = document.getElementById('search'); s.value = 'term 12';"
    "s.dispatchEvent(new Event('input'))",
    "open": "location.hash = 'F1'; dispatchEvent(new Event('hashchange'))",
}


def measure_score():
    """Each module is planted in one of three new datasets."""
    design = Design(datasets=3, modules=40, recurrences=(1,), decoys=0)
    for samples in (8, 16, 32):
        false_calls, power = [], {}
        for seed, correlation in enumerate((0.4, 0.55, 0.7)):
            simulation = simulate(
                replace(design, samples=(samples,) * 3, correlations=(correlation,)), seed
            )
            study, planted = simulation.study, [(m.genes, m.exons) for m in simulation.modules]
            random = random_sets(study.nodes, 160, np.random.default_rng(seed))
            found = score_sets(study, planted + random, 9999)
            power[correlation] = int(found.families["replicates"][:40].sum())
            false_calls.append(found.families["replicates"][40:].sum())
            tests = found.activity[["gene_p_value", "exon_p_value"]][3 * 40 :]
            print(
                f"  random sets at p <= 0.05, in one layer: {(tests.to_numpy() <= 0.05).mean():.3f}"
            )
        print(f"{samples} samples: of 40 {power}; of 480 random sets {sum(false_calls)}")


def measure_page(folder):
    simulation = simulate(Design(datasets=38, modules=100, decoys=0), 1)
    study, config = build_networks(folder, simulation.study.nodes, simulation.study.datasets)
    rng = np.random.default_rng(1)
    q_values, follows = np.linspace(0.001, 1, FAMILIES), rng.random(FAMILIES) < 0.3
    results = planted_results(study, config, simulation.modules * 20, q_values, follows)
    write_tables(folder, config, results)
    terms = results.families.loc[results.families.index.repeat(TERMS_EACH), ["family", "genes"]]
    names = "simulated term " + pd.Series(rng.integers(10_000, size=len(terms))).astype(str)
    terms = terms.rename(columns={"genes": "members"}).assign(term=names.to_numpy(), name="")
    terms = terms.assign(p_value=1e-4, q_value=0.01, overlap=5, set_size=15, tested_set="core")
    write_result(terms, folder / "results/enrichment/terms_of_mine.tsv")
    config["references"]["gene_sets"] = {"terms_of_mine": "unread.gmt"}
    for name, step in {
        "figures": lambda: write_figures(folder, folder, 20, 200, True),
        "exports": lambda: write_exports(folder, folder, 200, 0.4, True),
        "page": lambda: write_page(folder, folder, config | {"example": True}),
    }.items():
        start = time.process_time()
        step()
        print(f"{name}: {time.process_time() - start:.1f} s of CPU")
    print(f"size: {(folder / REPORT_FILE).stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=PROGRAM, args=FLAGS).new_page()
        page.goto((folder / REPORT_FILE).as_uri())
        print(f"load: {page.evaluate('performance.now()'):.0f} ms")
        for name, action in ACTIONS.items():
            print(f"{name}: {page.evaluate(TIMED, action):.0f} ms")


if __name__ == "__main__":
    measure_score()
    with tempfile.TemporaryDirectory() as scratch:
        measure_page(Path(scratch))
