const Q_MEANING = "The share of chance findings expected among those that are as strong.";
const qColumn = numberColumn("q", Q_MEANING, (row) => row.q_value, chance);
const EVIDENCE = [
  numberColumn("Correlation", "Over samples, within each dataset and then pooled.", (row) => row.correlation, (r) => fixed(r)),
  numberColumn("Datasets", "How many datasets were pooled.", (row) => row.n_datasets),
  qColumn,
];
const TOGETHER = {
  exons: "of different genes whose inclusion changes together",
  genes: "whose expression changes together",
  "genes,exons": "that are co-expressed and co-spliced in the same datasets, with most of the events in these very genes",
};

const firstWhere = (rows, test) => [...rows.filter(test), ...rows.filter((row) => !test(row))];
const aside = (text) => html("small", {}, ` ${text}`);
const lines = (items, limit) => [items.slice(0, limit).map((item) => html("div", {}, item)), items.length > limit && html("small", {}, `and ${count(items.length - limit)} more below`)];

function verdictBox(finding) {
  const { label, meaning, colour } = outline.trust[finding.trust];
  const nulls = finding.q_coupling !== null && finding.q_recurrence !== null && ` (coupling ${chance(finding.q_coupling)}, recurrence ${chance(finding.q_recurrence)})`;
  return html(
    "div", { class: "verdict", style: `--colour: ${colour}` },
    html("h2", {}, label),
    html("p", {}, meaning, finding.q_value !== null && [` Its q-value is ${chance(finding.q_value)}`, nulls, "."]),
    finding.n_groups !== null && html("p", {}, `It recurs in ${counted(finding.n_groups, "independent dataset")}.`),
    finding.warnings.map((key) =>
      html("p", {}, html("b", {}, `${capitalised(outline.warnings[key].label)}${key === "neighbours" && finding.locus ? ` at ${finding.locus}` : ""}. `), outline.warnings[key].meaning),
    ),
  );
}

function regulatorWords(row) {
  const support = [["motif", row.motif_q_value], ["known targets", row.targets_q_value]].filter(([, q]) => q !== null && q <= outline.level);
  return [html("b", {}, geneLabel(row.gene)), aside(`r = ${fixed(row.correlation)}, q ${qWords(row.q_value)}${support.map(([what]) => `, ${what} enriched`).join("")}`)];
}

const qWords = (q) => (q < 1e-99 ? chance(q) : `= ${chance(q)}`);

function traitWords(test, finding) {
  const rises = test.effect > 0;
  const score = finding.members.genes && finding.members.exons ? `${test.layer === "gene" ? "expression" : "inclusion"} score` : "score";
  const claim = {
    numeric: `the ${score} ${rises ? "rises" : "falls"} with it`,
    categorical: `the ${score} is ${rises ? "higher" : "lower"} for “${test.level}”`,
    survival: `a higher ${score} goes with ${rises ? "shorter" : "longer"} times`,
  }[test.test];
  return [html("b", {}, test.trait), `: ${claim}`, aside(`q ${qWords(test.q_value)}${test.i_squared > 0.5 ? ", but the datasets differ" : ""}`)];
}

function summary(finding, matches) {
  const kind = outline.kinds[finding.kind];
  const none = `None at q ≤ ${outline.level}.`;
  const [regulators, traits, terms] = [significant(finding.regulators), significant(finding.traits), finding.terms.filter(inCore)];
  const others = finding.terms.length - terms.length;
  const facts = [
    matches.length > 0 && ["Your search", capitalised(unique(matches.map((match) => match.why)).join("; "))],
    ["What it is", `${capitalised(kind.noun)}: ${sizeOf(finding)} ${TOGETHER[Object.keys(finding.members)]}. Named after ${finding.basis}.`],
    [finding.members.genes ? "Leading genes" : "Leading host genes", abridged(genesOf(finding).map(geneLabel), 10)],
    ["Active in", [abridged(activeNames(finding), 12), aside(`${finding.active.length} of ${counted(outline.datasets.length, "dataset")}`)]],
    kind.hasTerms && ["Terms", terms.length ? lines(terms.map((term) => [termName(term), aside(`${study.terms[term[0]][0]}, q ${qWords(term[1])}`)]), 3) : `None${others ? ` for its core; ${count(others)} for its other clusters, below` : " is enriched"}.`],
    finding.regulators.length > 0 && ["Candidate regulators", regulators.length ? [lines(regulators.map(regulatorWords), 3), html("div", { class: "hint" }, "By association, which is not proof of regulation.")] : none],
    finding.kind !== "families" && outline.kinds.splicing && outline.kinds.expression && ["Linked programmes", finding.links.length ? lines(finding.links.map((link) => [findingLink(link.other), aside(`r = ${fixed(link.correlation)}`)]), 3) : none],
    finding.overlaps.length > 0 && [finding.kind === "families" ? "Lies in" : "Holds the families", finding.overlaps.map((row) => html("div", {}, findingLink(row.other), aside(`shares ${count(row.n_shared)}`)))],
    finding.traits.length > 0 && ["Traits", traits.length ? lines(traits.map((test) => traitWords(test, finding)), 3) : none],
  ];
  return html("dl", {}, facts.filter(Boolean).map(([title, content]) => [html("dt", {}, title), html("dd", {}, content)]));
}

function regulatorFigure(finding, chosen) {
  const charts = finding.charts.regulators;
  const choose = (place) => {
    const next = regulatorFigure(finding, place);
    element.replaceWith(next);
    drawFigures();
    next.querySelector('[aria-pressed="true"]').focus({ preventScroll: true });
  };
  const choices = significant(finding.regulators).map((row, place) =>
    charts[place] && html("button", { class: "action", "aria-pressed": place === chosen, click: () => choose(place) }, geneLabel(row.gene)),
  );
  const element = figure(charts[chosen], "regulator", charts.filter(Boolean).length > 1 && html("div", { class: "actions choice" }, html("span", { class: "hint" }, "Candidate"), choices));
  return element;
}

function findingFigures(finding) {
  const { heatmap, regulators = [], types, heaviness, network } = finding.charts;
  const { plural } = outline.kinds[finding.kind];
  return [
    !network && html("p", { class: "notice" }, `Heat maps and networks are drawn for the first ${count(outline.drawn)} ${plural}. Raise report.drawn_families in the config to draw this one.`),
    heatmap && figure(heatmap, "heatmap"),
    regulators.some(Boolean) && regulatorFigure(finding, regulators.findIndex(Boolean)),
    html("div", { class: "panels" }, html("div", {}, types && figure(types, "types"), figure(heaviness, "heaviness")), network && figure(network, "network")),
  ];
}

function memberListing(finding, layer, matchers) {
  const { nodes, membership, signs } = finding.members[layer];
  const title = `${finding.name}: all ${counted(nodes.length, MEMBERS[layer])}`;
  const gene = (place) => (layer === "genes" ? nodes[place] : study.hosts[nodes[place]]);
  const rows = [...nodes.keys()];
  return listing({
    name: layer, title,
    rows: firstWhere(rows, (place) => matchers.some(({ hasNode }) => hasNode(layer, nodes[place]))),
    buttons: copyAction("Copy gene names", title, async () => navigator.clipboard.writeText(unique(rows.map(gene)).map((node) => spreadsheetCell(geneLabel(node))).join("\n"))),
    columns: [
      textColumn(layer === "genes" ? "Gene" : "Host gene", "", (place) => geneLabel(gene(place))),
      textColumn("Id", "As in your tables.", (place) => (layer === "genes" && study.ids.genes[gene(place)] === geneLabel(gene(place)) ? "" : study.ids[layer][nodes[place]])),
      layer === "exons" && textColumn("Type", "The kind of splicing event.", (place) => outline.eventTypes[study.types[nodes[place]]]),
      numberColumn("Membership", "Its mean correlation weight to the other members in the active datasets, from 0 to 1. Rows are in the order of members.tsv, best first.", (place) => membership[place], (value) => fixed(value)),
      textColumn("Direction", "Whether it is up or down in samples with a high score.", (place) => (signs[place] > 0 ? "up" : "down")),
    ],
  });
}

function termListing(finding, matchers) {
  return listing({
    name: "terms", title: `${finding.name}: all ${counted(finding.terms.length, "enriched term")}`,
    legend: `All members with a term are in ${outline.kinds[finding.kind].home}/enrichment/.`,
    rows: firstWhere(finding.terms, (term) => matchers.some(({ hasTerm }) => hasTerm(term))),
    columns: [
      textColumn("Term", "", termName),
      textColumn("Id", "", ([term]) => (termName([term]) === study.terms[term][1] ? "" : study.terms[term][1])),
      textColumn("Reference", "", ([term]) => study.terms[term][0]),
      numberColumn("q", Q_MEANING, (term) => term[1], chance),
      numberColumn("Overlap", "How many of the tested members have the term.", (term) => `${term[2]} of ${term[3]}`, String),
      !finding.terms.every(inCore) && textColumn("Found in", "The core is what this page shows. A family's other clusters, in clusters.tsv, overlap it.", (term) => (inCore(term) ? "core" : "another cluster")),
      textColumn("Members with it", "", (term) => term[5], (text) => html("span", { class: "hint" }, text)),
    ],
  });
}

function associationListings(finding) {
  const { name, regulators, links, traits, paths, totals } = finding;
  const best = (rows, total, file) => (rows.length < total ? `The best ${rows.length} of ${count(total)} in ${outline.folder}/${file}. ` : "");
  return [
    regulators.length > 0 && listing({
      name: "regulators", title: `${name}: candidate regulators`, rows: regulators, limit: 5,
      legend: `The first ${regulators.length} in ${outline.folder}/regulators.tsv, by how their expression follows its score. This is association, not proof of regulation.`,
      columns: [
        textColumn("Candidate", "", (row) => geneLabel(row.gene)), ...EVIDENCE,
        numberColumn("Motif q", "Of its binding motif's enrichment around the events.", (row) => row.motif_q_value, chance),
        numberColumn("Targets q", "Of its known targets' enrichment among the genes.", (row) => row.targets_q_value, chance),
      ],
    }),
    links.length > 0 && listing({
      name: "links", title: `${name}: linked programmes`, rows: links, limit: 5,
      legend: `${best(links, totals.links, "links.tsv")}Their sample scores go with its own, at q ≤ ${outline.level}.`,
      columns: [textColumn("Programme", "", (row) => `${row.other} ${byName.get(row.other).title}`, (_, row) => findingLink(row.other)), ...EVIDENCE],
    }),
    traits.length > 0 && listing({
      name: "traits", title: `${name}: traits`, rows: traits, limit: 5,
      legend: `${best(traits, totals.traits, "traits.tsv")}Tested within each dataset, then pooled. ${outline.folder}/traits.tsv has each dataset's test.`,
      columns: [
        textColumn("Trait", "", traitName), textColumn("Test", "", (row) => row.test),
        textColumn("Score", "The layer whose sample score was tested.", (row) => (row.layer === "gene" ? "expression" : "inclusion")),
        numberColumn("Effect", "Numeric: score per unit of the trait. Categorical: the level's score less the other samples'. Survival: the log hazard ratio per unit of score.", (row) => row.effect, brief),
        numberColumn("SE", "The effect's standard error.", (row) => row.standard_error, brief),
        numberColumn("Samples", "", (row) => row.n_samples),
        numberColumn("I²", "The share of the effect's variation that is due to differences between datasets.", (row) => row.i_squared, percent), qColumn,
      ],
    }),
    paths.length > 0 && listing({
      name: "paths", title: `${name}: paths between its factors`, rows: paths, limit: 5,
      legend: `${best(paths, finding.n_paths, "enrichment/interactions.tsv")}Enriched factors whose proteins interact.`,
      columns: [
        textColumn("Transcription factor", "", (row) => row.transcription_factor),
        textColumn("Through", "The protein that binds both.", (row) => row.mediator || "direct"),
        textColumn("Splicing factor", "", (row) => row.splicing_factor), qColumn,
      ],
    }),
  ];
}

// `listed` are the findings of the table, which Previous and Next go through.
function findingPage(name, query, listed) {
  const finding = byName.get(name);
  const place = listed.indexOf(finding);
  const step = (text, other) => place >= 0 && other && html("a", { href: `#${other.name}` }, `${text}: ${other.name}`);
  const trail = html("p", { class: "trail" }, html("a", { href: study.findings.length ? "#findings" : "#summary" }, "← All findings"), step("Previous", listed[place - 1]), step("Next", listed[place + 1]));
  if (!finding) return [trail, html("h1", { tabindex: -1 }, `This report has no ${name}`), html("p", {}, "Findings are numbered by rank, so a link to another run may not fit this one.")];
  const matchers = matchersOf(query);
  const facts = summary(finding, matchers.flatMap(({ match }) => match(finding)));
  const [heading, verdict] = [html("h1", { tabindex: -1 }, html("span", { class: "name" }, name), " ", finding.title), verdictBox(finding)];
  const told = () => legendOf([heading, facts, verdict].map((part) => part.innerText).join("\n"));
  return [
    trail,
    html("div", { class: "heading" }, heading, html("div", { class: "actions" }, textActions(`${name} summary`, "txt", told))),
    html("div", { class: "brief" }, facts, verdict),
    findingFigures(finding),
    Object.keys(finding.members).map((layer) => memberListing(finding, layer, matchers)),
    finding.terms.length > 0 && termListing(finding, matchers),
    associationListings(finding),
  ];
}
