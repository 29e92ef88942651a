const isSignificant = (finding) => ["sound", "caution"].includes(finding.trust);
const memberCount = (layer) => ({ finding }) => finding.members[layer]?.nodes.length;
const inUse = (verdicts, used) => Object.entries(verdicts).filter(([key]) => study.findings.some((finding) => used(finding, key)));

function nameCell(_, { finding }) {
  const warnings = finding.warnings.map((key) => html("span", { title: outline.warnings[key].meaning }, outline.warnings[key].label));
  const doubt = !isSignificant(finding) && html("small", {}, outline.trust[finding.trust].label);
  return [findingLink(finding.name), doubt, warnings.length > 0 && html("span", { class: "warning" }, joined(warnings))];
}

function nameText({ finding }) {
  const notes = [outline.trust[finding.trust].label, ...finding.warnings.map((key) => outline.warnings[key].label)];
  return `${finding.name} ${finding.title} (${notes.join("; ")})`;
}

function bestTerm({ finding }) {
  const [term] = finding.terms;
  return term && `${termName(term)}${inCore(term) ? "" : " (of another cluster than the core)"}`;
}

const hinted = (text) => html("span", { class: "hint" }, text);
// `sort` is a column's name in the address. `first` is its direction on the first click.
const FINDING_COLUMNS = [
  {
    ...textColumn("Finding", "Its number, and a name from its best term, its best candidate regulator, its place in the genome or its leading genes.", nameText, nameCell),
    sort: "name", key: ({ finding }) => 1e6 * Object.keys(outline.kinds).indexOf(finding.kind) + finding.rank,
  },
  textColumn("Why it matches", "Exact matches come first.", ({ matches }) => unique(matches.map(({ why, exact }) => (exact ? why : `in part: ${why}`))).join("; ")),
  { ...numberColumn("q", Q_MEANING, ({ finding }) => finding.q_value, chance), sort: "q" },
  { ...numberColumn("Genes", "How many genes are co-expressed.", memberCount("genes")), sort: "genes", first: "-" },
  { ...numberColumn("Events", "How many splicing events change together.", memberCount("exons")), sort: "events", first: "-" },
  { ...numberColumn("Datasets", "In how many it is active.", ({ finding }) => finding.active.length), sort: "datasets", first: "-" },
  {
    ...numberColumn("Heaviness", "The mean correlation weight among its members, from 0 to 1, in its weakest active dataset and layer. A family must be heavy. A programme need not be, since it is sought with each dataset's dominant factors damped.", ({ finding }) => finding.heaviness, (value) => fixed(value)),
    sort: "heaviness", first: "-",
  },
  textColumn("Leading genes", "Its most central members or, for events, their host genes.", ({ finding }) => genesOf(finding).slice(0, 3).map(geneLabel).join(", "), hinted),
  { ...textColumn("Best term", "Its most enriched. A family's core is its best cluster; a term of another of its clusters says so.", bestTerm, hinted), sort: "term" },
  textColumn("Traits", `Those that its score goes with, at q ≤ ${outline.level}.`, ({ finding }) => unique(significant(finding.traits).map((test) => test.trait)).slice(0, 3).join(", "), hinted),
];

function passes(finding, { kind, trust }) {
  return (!kind || finding.kind === kind) && (trust === "all" || trust === finding.trust || (trust === "significant" && isSignificant(finding)));
}

// The rows that match the search, and those of them that pass the filter, in order.
function listedRows(view) {
  const matching = search(view.q);
  const rows = matching.filter(({ finding }) => passes(finding, view));
  const column = FINDING_COLUMNS.find(({ sort }) => sort === view.sort.replace(/^-/, ""));
  if (column) {
    const [key, direction] = [column.key ?? column.value, view.sort.startsWith("-") ? -1 : 1];
    const compare = (a, b) => isEmpty(a) - isEmpty(b) || (isEmpty(a) ? 0 : direction * (typeof a === "string" ? a.localeCompare(b) : a - b));
    rows.sort((a, b) => compare(key(a), key(b)));
  }
  return { matching, rows };
}

function searchVerdicts(view, matching, rows) {
  const namesIn = (some, test = () => true) => new Set(some.flatMap((row) => row.matches.filter(test).map((match) => match.name)));
  const [matched, exact, shown] = [namesIn(matching), namesIn(matching, (match) => match.exact), namesIn(rows)];
  const matchers = matchersOf(view.q);
  const say = (test, ...text) => {
    const names = matchers.filter(test).map(({ name }) => name);
    return names.length > 0 && html("p", {}, html("b", {}, names.join(", ")), ": ", text);
  };
  const hidden = matching.length - rows.length;
  const reveal = html("button", { class: "action", click: () => (change({ kind: "", trust: "all" }), byId("trust").focus()) }, "Show all");
  return [
    say(({ name, isNode }) => isNode && !exact.has(name), "in the study, but in no finding."),
    say(({ name, isNode }) => !isNode && !matched.has(name), `unknown. No gene or event of the study, and no term or trait of a finding, has this name. If a gene was left out, ${outline.folder}/profiles/dropped.tsv says why.`),
    say(({ name }) => matched.has(name) && !shown.has(name), "only in findings that the filter hides."),
    matchers.length > 0 && hidden > 0 && html("p", {}, `${counted(hidden, "matching finding is", "matching findings are")} hidden by the filter. `, reveal),
    !rows.length && !matchers.length && html("p", {}, "No finding passes the filter. ", reveal),
  ];
}

function sortHeading(column, view) {
  if (!column.sort) return null;
  const [up, down] = [column.sort, `-${column.sort}`];
  const next = { [up]: down, [down]: up }[view.sort] ?? `${column.first ?? ""}${column.sort}`;
  const button = html("button", { "data-focus": `sort ${up}`, click: () => change({ sort: next }) }, column.title);
  return html("th", { "aria-sort": { [up]: "ascending", [down]: "descending" }[view.sort] }, button);
}

function showTable(view, { matching, rows }) {
  for (const [id, value] of [["search", view.q], ["kind", view.kind], ["trust", view.trust]]) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  refill(byId("verdicts"), searchVerdicts(view, matching, rows));
  const kind = outline.kinds[view.kind] ?? { noun: "finding", plural: "findings" };
  const word = view.trust === "all" ? "" : "significant ";
  const warned = { sound: " with no warning", caution: " with a warning" }[view.trust] ?? "";
  const table = rows.length > 0 && listing({
    name: "findings", title: `${counted(rows.length, word + kind.noun, word + kind.plural)}${warned}${view.q.trim() && ` for “${view.q.trim().slice(0, 60)}”`}`,
    columns: FINDING_COLUMNS, rows, limit: Number(view.rows),
    heading: (column) => sortHeading(column, view),
    onMore: (shown) => noteInAddress({ rows: String(shown) }),
  });
  if (table) {
    const classes = inUse(outline.trust, (finding, key) => finding.trust === key).map(([key, { label, meaning }]) => [badge(key, label), meaning]);
    const warnings = inUse(outline.warnings, (finding, key) => finding.warnings.includes(key)).map(([, { label, meaning }]) => [html("span", { class: "warning" }, label), meaning]);
    table.querySelector("summary").textContent = "What the columns, colours and warnings mean";
    fill(table.querySelector("dl"), {}, [...classes, ...warnings].map(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]));
  }
  refill(byId("table"), table);
}

function foldListing() {
  const subsets = { significant: "significant, not following hosts", follows_host: "following hosts", all: "all listed" };
  const rounded = (value) => fixed(value, value < 10 ? 1 : 0);
  return listing({
    name: "folds", title: "Enrichment against random sets",
    legend: "exports/figures/folds.svg of each kind has the same for findings that recur more often, or are heavier.",
    rows: firstWhere(study.folds, (row) => row.subset === "significant"), limit: study.folds.filter((row) => row.subset === "significant").length || ROWS,
    columns: [
      textColumn("Reference", "", (row) => row.reference),
      textColumn("Findings", "", (row) => `${capitalised(outline.kinds[row.kind].plural)}: ${subsets[row.subset]}`),
      numberColumn("Enriched", "How many have an enriched term.", (row) => `${count(row.enriched)} of ${count(row.families)}`, String),
      numberColumn("Share", "", (row) => row.enriched_share, percent),
      numberColumn("Random share", "The same for random sets, matched in size and in expression or sequence.", (row) => row.random_share, percent),
      numberColumn("Fold", "The ratio of the two shares: 1 is chance. It is a lower bound (≥) if no random set was enriched.", (row) => row.fold, (fold, row) => `${row.fold_is_bound ? "≥ " : ""}${rounded(fold)}`),
      numberColumn("95% interval", "Of the fold.", (row) => row.fold_low === null ? "" : `${rounded(row.fold_low)} ${row.fold_high === null ? "or more" : `to ${rounded(row.fold_high)}`}`, String),
    ],
  });
}

function datasetListing() {
  const active = outline.datasets.map((_, dataset) => study.findings.filter((finding) => isSignificant(finding) && finding.active.includes(dataset)).length);
  const places = new Map(outline.datasets.map(({ name }, place) => [name, place]));
  const of = (column) => (row) => row[column];
  const nameAndNote = (name, row) => [name, (row.flagged || row.note) && html("b", { class: "warning" }, row.flagged ? "flagged" : "see the note")];
  const notes = unique(study.diagnostics.map(of("note")).filter(Boolean)).map((note) => `${study.diagnostics.filter((row) => row.note === note).map(of("dataset")).join(", ")}: ${note}`);
  const component = "The share of the variance that one factor explains. Where it is high, a tissue, a treatment or a batch dominates.";
  const agreement = "The correlation of its network with the other datasets'. A dataset is flagged if that is no more than chance gives.";
  return listing({
    name: "datasets", title: counted(outline.datasets.length, "dataset"), legend: notes.join("\n"),
    rows: firstWhere(firstWhere(study.diagnostics, of("note")), of("flagged")),
    columns: [
      textColumn("Dataset", "", of("dataset"), nameAndNote),
      textColumn("Group", "Datasets of one group are not independent, and count as one.", of("group")),
      numberColumn("Samples", "", of("samples")),
      numberColumn("Genes", "", (row) => row.genes || null), numberColumn("Events", "", (row) => row.exons || null),
      numberColumn("Missing expression", "The share of values.", (row) => row.missing_expression || null, percent),
      numberColumn("Missing inclusion", "The share of values.", of("missing_inclusion"), percent),
      numberColumn("First component, genes", component, of("first_component_genes"), percent),
      numberColumn("First component, events", "The same for inclusion.", of("first_component_exons"), percent),
      numberColumn("Agreement, genes", agreement, of("agreement"), (value) => fixed(value, 3)),
      numberColumn("Agreement, events", "The same for the network of events.", of("exon_agreement"), (value) => fixed(value, 3)),
      active.some(Boolean) && numberColumn("Findings", "How many significant ones are active in it.", (row) => active[places.get(row.dataset)]),
    ],
  });
}

function buildOverview() {
  for (const place of document.querySelectorAll("[data-chart]")) {
    const chart = study.charts[place.dataset.chart];
    place.replaceWith(chart ? figure(chart, place.dataset.chart) : "");
  }
  for (const block of document.querySelectorAll("[data-text]")) {
    const parts = [...block.children];
    const prefix = block.dataset.text.startsWith("query") ? legendOf("") : "";
    block.append(html("div", { class: "actions" }, textActions(block.dataset.text, "txt", () => prefix + parts.map((part) => part.innerText).join("\n"))));
  }
  if (study.folds.length) refill(byId("folds"), foldListing());
  if (study.diagnostics.length) refill(byId("diagnostics"), datasetListing());
}
