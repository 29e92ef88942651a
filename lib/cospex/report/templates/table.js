const memberCount =
  (layer) =>
  ({ finding }) =>
    finding.members[layer]?.nodes.length;
const inUse = (verdicts, used) =>
  Object.entries(verdicts).filter(([key]) => study.findings.some((finding) => used(finding, key)));

function bestTerm({ finding }) {
  const [term] = finding.terms;
  return term && `${termName(term)}${inCore(term) ? "" : " (of another cluster than the core)"}`;
}

const hinted = (text) => html("span", { class: "hint" }, text);
// `sort` is a column's name in the address. `first` is its direction on the first click.
const FINDING_COLUMNS = [
  {
    ...findingColumn(
      "Finding",
      "Its number, and a name from its place in the genome, a regulator whose motif or targets agree, its best term or its leading genes.",
      ({ finding }) => finding,
    ),
    sort: "name",
    key: ({ finding }) => 1e6 * Object.keys(outline.kinds).indexOf(finding.kind) + finding.rank,
  },
  textColumn("Why it matches", "", ({ matches }) =>
    unique(matches.map(({ why }) => why)).join("; "),
  ),
  { ...numberColumn("q", Q_MEANING, ({ finding }) => finding.q_value, chance), sort: "q" },
  {
    ...numberColumn(
      "Stability",
      "The share of resamples, each without some of the samples, that give it again.",
      ({ finding }) => finding.stability,
      (value) => percent(value),
    ),
    sort: "stability",
    first: "-",
  },
  {
    ...numberColumn("Genes", "How many genes are co-expressed.", memberCount("genes")),
    sort: "genes",
    first: "-",
  },
  {
    ...numberColumn("Events", "How many splicing events change together.", memberCount("exons")),
    sort: "events",
    first: "-",
  },
  {
    ...numberColumn(
      "Datasets",
      "In how many it is active.",
      ({ finding }) => (finding.trust === "untested" && outline.scored ? null : finding.active.length),
    ),
    sort: "datasets",
    first: "-",
  },
  {
    ...numberColumn(
      "Heaviness",
      "The mean correlation weight among its members, from 0 to 1, in its weakest active dataset and layer. A family must be heavy. A programme need not be, since it is sought with each dataset's dominant factors damped.",
      ({ finding }) => finding.heaviness,
      (value) => fixed(value),
    ),
    sort: "heaviness",
    first: "-",
  },
  textColumn(
    "Leading genes",
    "Its most central members or, for events, their host genes.",
    ({ finding }) => genesOf(finding).slice(0, 3).map(geneLabel).join(", "),
    hinted,
  ),
  {
    ...textColumn(
      "Best term",
      "Its most enriched. A family's core is its best cluster; a term of another of its clusters says so.",
      bestTerm,
      hinted,
    ),
    sort: "term",
  },
  textColumn(
    "Traits",
    `The best that its score goes with at q ≤ ${outline.level}, each with the datasets of its best test.`,
    ({ finding }) => briefClaims(finding).slice(0, 2).join(", "),
    hinted,
  ),
];

function passes(finding, { kind, trust }) {
  return (
    (!kind || finding.kind === kind) &&
    (trust === "all" ||
      trust === finding.trust ||
      (trust === "significant" && isSignificant(finding)))
  );
}

// The rows that match the search, and those of them that pass the filter, in order: the `rows`
// that match exactly, and those that do `partly`.
function listedRows(view) {
  // A family that only repeats a programme is listed when it is asked for, by kind or by name.
  const asked = ({ name }) => view.kind === "families" || folded(view.q) === folded(name);
  const matching = search(view.q).filter(({ finding }) => !finding.repeats || asked(finding));
  const rows = matching.filter(({ finding }) => passes(finding, view));
  const column = FINDING_COLUMNS.find(({ sort }) => sort === view.sort.replace(/^-/, ""));
  if (column) {
    const [key, direction] = [column.key ?? column.value, view.sort.startsWith("-") ? -1 : 1];
    const compare = (a, b) =>
      isEmpty(a) - isEmpty(b) ||
      (isEmpty(a) ? 0 : direction * (typeof a === "string" ? a.localeCompare(b) : a - b));
    rows.sort((a, b) => compare(key(a), key(b)));
  }
  return {
    matching,
    rows: rows.filter((row) => row.exact),
    partly: rows.filter((row) => !row.exact),
  };
}

function searchVerdicts(view, { matching, rows: whole, partly }) {
  const rows = [...whole, ...partly];
  const namesIn = (some, test = () => true) =>
    new Set(some.flatMap((row) => row.matches.filter(test).map((match) => match.name)));
  const [matched, exact, shown] = [
    namesIn(matching),
    namesIn(matching, (match) => match.exact),
    namesIn(rows),
  ];
  const matchers = matchersOf(view.q);
  const say = (test, ...text) => {
    const names = matchers.filter(test).map(({ name }) => name);
    return names.length > 0 && html("p", {}, html("b", {}, names.join(", ")), ": ", text);
  };
  const hidden = matching.length - rows.length;
  const reveal = html(
    "button",
    { class: "action", click: () => (change({ kind: "", trust: "all" }), byId("trust").focus()) },
    "Show all",
  );
  return [
    matchers.map(({ name, stands, trait }) => [
      stands && html("p", {}, html("b", {}, name), `: taken as ${stands}.`),
      trait &&
        html(
          "p",
          {},
          html("b", {}, name),
          ": ",
          html("a", { href: traitAddress(trait.name) }, "see this trait's page"),
          ".",
        ),
    ]),
    say(
      ({ name, isNode, trait }) => !isNode && !trait && !exact.has(name) && matched.has(name),
      "nothing in the study has this very name. Other names begin with it.",
    ),
    say(({ name, isNode }) => isNode && !exact.has(name), "in the study, but in no finding."),
    say(
      ({ name, isNode, trait }) => !isNode && !trait && !matched.has(name),
      `unknown. No gene or event of the study, and no term or trait of a finding, has this name. ${outline.scored ? "" : `If a gene was left out, ${outline.folder}/profiles/dropped.tsv says why.`}`,
    ),
    say(
      ({ name }) => matched.has(name) && !shown.has(name),
      "only in findings that the filter hides.",
    ),
    matchers.length > 0 &&
      hidden > 0 &&
      html(
        "p",
        {},
        `${counted(hidden, "matching finding is", "matching findings are")} hidden by the filter. `,
        reveal,
      ),
    !rows.length && !matchers.length && html("p", {}, "No finding passes the filter. ", reveal),
  ];
}

function sortHeading(column, view) {
  if (!column.sort) return null;
  const [up, down] = [column.sort, `-${column.sort}`];
  const next = { [up]: down, [down]: up }[view.sort] ?? `${column.first ?? ""}${column.sort}`;
  const button = html(
    "button",
    { "data-focus": `sort ${up}`, click: () => change({ sort: next }) },
    column.title,
  );
  return html(
    "th",
    { "aria-sort": { [up]: "ascending", [down]: "descending" }[view.sort] },
    button,
  );
}

function showTable(view, listed) {
  const { rows, partly } = listed;
  for (const [id, value] of [
    ["search", view.q],
    ["kind", view.kind],
    ["trust", view.trust],
  ]) {
    if (byId(id).value !== value) byId(id).value = value;
  }
  refill(byId("verdicts"), searchVerdicts(view, listed));
  const kind = outline.kinds[view.kind] ?? { noun: "finding", plural: "findings" };
  const word = view.trust === "all" ? "" : outline.scored ? "replicating " : "significant ";
  const warned = { sound: " with no warning", caution: " with a warning" }[view.trust] ?? "";
  const table =
    rows.length > 0 &&
    listing({
      name: "findings",
      title: `${counted(rows.length, word + kind.noun, word + kind.plural)}${warned}${view.q.trim() && ` for “${view.q.trim().slice(0, 60)}”`}`,
      columns: FINDING_COLUMNS,
      rows,
      limit: Number(view.rows),
      heading: (column) => sortHeading(column, view),
      onMore: (shown) => noteInAddress({ rows: String(shown) }),
    });
  if (table) {
    const classes = inUse(outline.trust, (finding, key) => finding.trust === key).map(
      ([key, { label, meaning }]) => [badge(key, label), meaning],
    );
    const warnings = inUse(outline.warnings, (finding, key) => finding.warnings.includes(key)).map(
      ([, { label, meaning }]) => [html("span", { class: "warning" }, label), meaning],
    );
    table.querySelector("summary").textContent = "What the columns, colours and warnings mean";
    fill(
      table.querySelector("dl"),
      {},
      [...classes, ...warnings].map(([term, meaning]) => [
        html("dt", {}, term),
        html("dd", {}, meaning),
      ]),
    );
  }
  refill(byId("table"), table);
  refill(
    byId("partly"),
    partly.length > 0 &&
      listing({
        name: "partly",
        title: `${counted(partly.length, "finding matches", "findings match")} only in part`,
        columns: FINDING_COLUMNS,
        rows: partly,
        limit: rows.length ? 5 : Number(view.rows),
        heading: (column) => sortHeading(column, view),
      }),
  );
}
