"""The size and speed of the page of a large simulated study.

python benchmarks/report_page.py [FINDINGS_OF_EACH_KIND [DATASETS [PAGE]]]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from chromium import FLAGS, PROGRAM
from planted_findings import page_of, planted_findings
from playwright.sync_api import sync_playwright

from cospex.simulate.modules import Design, simulate

MODULES, TERMS_EACH = 100, 30
# Until the browser has laid the result out and drawn it.
TIMED = """async (action) => {
  const start = performance.now();
  new Function(action)();
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
ACTIONS = {
    "sort": "document.querySelectorAll('#table th button')[2].click()",
    "search": "const s = document.getElementById('search'); s.value = 'term 12';"
    "s.dispatchEvent(new Event('input'))",
    "open": "document.querySelector('#table a, #partly a').click()",
}


def measure(path, each=2000, datasets=100):
    simulation = simulate(Design(datasets=datasets, modules=MODULES, decoys=0), 1)
    modules = [simulation.modules[number % MODULES] for number in range(each)]
    follows = np.random.default_rng(1).random(each) < 0.3
    findings = planted_findings(
        simulation.study, modules, np.linspace(0.001, 0.1, each), follows, TERMS_EACH, example=True
    )
    start = time.process_time()
    path.write_text(page_of(findings), encoding="utf-8")
    print(f"{len(findings.by_name):,} findings in {datasets} datasets")
    print(f"page: {time.process_time() - start:.1f} s of CPU, {path.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=PROGRAM, args=FLAGS).new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        print(f"load: {page.evaluate('performance.now()'):.0f} ms")
        for name, action in ACTIONS.items():
            print(f"{name}: {page.evaluate(TIMED, action):.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[3]).resolve() if len(sys.argv) > 3 else Path(scratch, "report.html")
        measure(kept, *map(int, sys.argv[1:3]))
