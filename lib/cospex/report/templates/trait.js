// A trait's page is at `#trait/TRAIT/DATASET/FINDING/LAYER/LEVEL`. No DATASET means pooled.
for (const trait of study.traits) trait.tests = new Map(trait.scopes.map((scope) => [scope, []]));
for (const test of study.tests) {
  if (!byName.get(test.family).repeats)
    traitByName.get(test.trait).tests.get(test.scope).push(test);
}

const tiedFindings = (trait, scope) =>
  unique(
    (trait.tests.get(scope) ?? []).filter((test) => test.significant).map((test) => test.family),
  ).length;

function scopeLink(trait, scope, attributes = {}) {
  return html(
    "a",
    { href: traitAddress(trait.name, datasetName(scope)), ...attributes },
    `${datasetName(scope) || "Pooled"} (${count(tiedFindings(trait, scope))})`,
  );
}

function traitListing() {
  const tied = (trait) =>
    trait.scopes
      .filter((scope) => scope !== POOLED && tiedFindings(trait, scope))
      .sort((a, b) => tiedFindings(trait, b) - tiedFindings(trait, a));
  const total = (trait) => sum(trait.scopes.map((scope) => tiedFindings(trait, scope)));
  return listing({
    name: "trait-list",
    title: counted(study.traits.length, "trait"),
    legend: `How many findings go with each at q ≤ ${outline.level}. Click a trait or a dataset for the findings and their figures.`,
    rows: study.traits.toSorted((a, b) => total(b) - total(a)),
    limit: 2 * ROWS,
    columns: [
      textColumn(
        "Trait",
        "",
        (trait) => trait.name,
        (name) => html("a", { href: traitAddress(name) }, name),
      ),
      textColumn("Kind", "", (trait) => trait.test),
      numberColumn(
        "Datasets",
        "In how many it was tested.",
        (trait) => trait.scopes.filter((scope) => scope !== POOLED).length,
      ),
      numberColumn("Findings, pooled", "", (trait) => tiedFindings(trait, POOLED)),
      textColumn(
        "Findings in single datasets",
        "A finding may go with a trait in one dataset, and not when all are pooled.",
        (trait) =>
          tied(trait)
            .map((scope) => `${datasetName(scope)} (${tiedFindings(trait, scope)})`)
            .join(", "),
        (_, trait) =>
          abridged(
            tied(trait).map((scope) => scopeLink(trait, scope)),
            6,
          ),
      ),
    ],
  });
}

function testFigures(test, chosen) {
  const charts = study.trait_charts[test.charts] ?? {};
  const notice = (text) => html("p", { class: "notice" }, text);
  return html(
    "div",
    { class: "test", "data-chosen": chosen ? "" : undefined },
    html("h2", { tabindex: -1 }, findingLink(test.family)),
    html(
      "p",
      {},
      html("b", {}, test.trait),
      `: ${claimWords(test)}, ${scopeWords(test)} (q ${qWords(test.q_value)}${test.significant ? "" : ", not significant"}).`,
      activityWords(test) && ` ${test.family} is ${activityWords(test)}.`,
    ),
    !charts.forest &&
      notice(
        "This test has no figures here: they are drawn for the best significant tests, up to report.drawn_tests. In Python, run.plot.trait draws any.",
      ),
    charts.forest &&
      !outline.drawsSamples &&
      notice("Curves and dots show single samples, which report.samples leaves out of this page."),
    html(
      "div",
      { class: test.datasets.length < 2 ? "panels" : undefined },
      // The figure that answers the page's question comes first.
      (test.datasets.length > 1 ? ["forest", "samples"] : ["samples", "forest"]).map(
        (name) => charts[name] && figure(charts[name], name),
      ),
    ),
  );
}

function traitPage([name, dataset = "", family, layer, level]) {
  const trail = html("p", { class: "trail" }, html("a", { href: "#traits" }, "← All traits"));
  const trait = traitByName.get(name);
  const scope = trait?.scopes.find((scope) => datasetName(scope) === dataset);
  if (scope === undefined)
    return [
      trail,
      html(
        "h1",
        { tabindex: -1 },
        `This report has no test of ${name}${dataset && ` in ${dataset}`}`,
      ),
    ];
  const tests = trait.tests.get(scope);
  const rows = tests.filter((test, place) => test.significant || place < 5);
  const chosen = byName
    .get(family)
    ?.tests.find((test) => testAddress(test) === traitAddress(name, dataset, family, layer, level));
  const shown = chosen ?? (rows[0]?.charts === null ? undefined : rows[0]);
  const [tied, where] = [tiedFindings(trait, scope), dataset ? ` in ${dataset}` : ", pooled"];
  return [
    trail,
    html("h1", { tabindex: -1 }, `What goes with ${name}${where}?`),
    html(
      "p",
      { class: "actions scopes" },
      html("span", { class: "hint" }, `Findings at q ≤ ${outline.level}`),
      trait.scopes.map((other) =>
        scopeLink(trait, other, { class: "action", "aria-current": other === scope }),
      ),
    ),
    listing({
      name: "tests",
      title: `${tied ? counted(tied, "finding goes", "findings go") : "No finding goes"} with ${name}${where}`,
      legend: `Best first${rows.every((test) => test.significant) ? "" : `, with the closest that miss q ≤ ${outline.level}`}. A finding has a row for each of its scores${trait.test === "categorical" ? " and each level" : ""}. ${outline.folder}/traits.tsv has all tests.`,
      rows,
      limit: 10,
      columns: [
        findingColumn("Finding", "", (test) => byName.get(test.family)),
        scoreColumn,
        { ...textColumn("Level", "", (test) => test.level), onlySaved: true },
        ...effectColumns(rows),
      ],
    }),
    shown && testFigures(shown, chosen),
  ];
}
