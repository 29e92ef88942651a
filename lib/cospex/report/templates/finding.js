const TOGETHER = {
  exons: "of different genes whose inclusion changes together",
  genes: "whose expression changes together",
  "genes,exons":
    "that are co-expressed and co-spliced in the same datasets, with most of the events in these very genes",
};

const firstWhere = (rows, test) => [...rows.filter(test), ...rows.filter((row) => !test(row))];
const aside = (text) => html("small", {}, ` ${text}`);
const lines = (items, limit) => [
  items.slice(0, limit).map((item) => html("div", {}, item)),
  items.length > limit && html("small", {}, `and ${count(items.length - limit)} more below`),
];

function verdictBox(finding) {
  const { label, meaning, colour } = outline.trust[finding.trust];
  const nulls =
    finding.q_coupling !== null &&
    finding.q_recurrence !== null &&
    ` (coupling ${chance(finding.q_coupling)}, recurrence ${chance(finding.q_recurrence)})`;
  const details = {
    neighbours: finding.locus && ` at ${finding.locus}`,
    follows: finding.follows.length > 0 && `: ${finding.follows.join(", ")}`,
  };
  return html(
    "div",
    { class: "verdict", style: `--colour: ${colour}` },
    html("h2", {}, label),
    html(
      "p",
      {},
      meaning,
      finding.q_value !== null && [` Its q-value is ${chance(finding.q_value)}`, nulls, "."],
    ),
    finding.n_groups !== null &&
      html(
        "p",
        {},
        finding.within
          ? `It is reproducible within ${finding.within}: it recurs in two halves of its subjects, which is a weaker claim than recurring in independent datasets.`
          : `It recurs in ${counted(finding.n_groups, "independent dataset")}.`,
      ),
    finding.stability !== null &&
      html("p", {}, `It comes back in ${percent(finding.stability)} of the resamples.`),
    significant(finding.regulators).length > 0 &&
      html("p", {}, "This verdict is on the set. Its regulators are only candidates."),
    finding.warnings.map((key) =>
      html(
        "p",
        {},
        html("b", {}, `${capitalised(outline.warnings[key].label)}${details[key] || ""}. `),
        outline.warnings[key].meaning,
      ),
    ),
  );
}

function regulatorWords(row) {
  const lines = row.support.split(",").filter((line) => line && line !== "expression");
  const more = lines.length ? `, with its ${lines.join(" and ")}` : "";
  return [
    html("b", {}, geneLabel(row.gene)),
    aside(`r = ${fixed(row.correlation)}, q ${qWords(row.q_value)}${more}`),
  ];
}

// A trait's best test, and where else the same holds.
function traitWords(test, claims) {
  const places = claims
    .filter((other) => ["trait", "level", "layer"].every((key) => other[key] === test[key]))
    .filter((other) => other.estimate > 0 === test.estimate > 0)
    .map((other) => {
      const doubts = [activityWords(other), other.i_squared > 0.5 && "the datasets differ"];
      return [
        html("a", { href: testAddress(other) }, scopeWords(other)),
        html(
          "span",
          { class: "hint" },
          ` (${[`q ${qWords(other.q_value)}`, ...doubts.filter(Boolean)].join("; ")})`,
        ),
      ];
    });
  return [html("b", {}, test.trait), `: ${claimWords(test)}, `, abridged(places, 3)];
}

function summary(finding, matches) {
  const kind = outline.kinds[finding.kind];
  const none = `None at q ≤ ${outline.level}.`;
  const [regulators, traits, terms] = [
    significant(finding.regulators),
    withoutRepeats(claimsOf(finding)),
    finding.terms.filter(inCore),
  ];
  const others = finding.terms.length - terms.length;
  const facts = [
    matches.length > 0 && [
      "Your search",
      capitalised(unique(matches.map((match) => match.why)).join("; ")),
    ],
    [
      "What it is",
      `${capitalised(kind.noun)}: ${sizeOf(finding)} ${TOGETHER[Object.keys(finding.members)]}. Named after ${finding.basis}.`,
    ],
    finding.n_members && [
      "Members met",
      `${count(sum(Object.values(finding.members).map(({ nodes }) => nodes.length)))} of the signature's ${count(finding.n_members)}`,
    ],
    [
      finding.members.genes ? "Leading genes" : "Leading host genes",
      abridged(genesOf(finding).map(geneLabel), 10),
    ],
    finding.active.length + finding.inactive.length > 0 && [
      "Active in",
      [
        abridged(activeNames(finding), 12),
        aside(`${finding.active.length} of ${counted(outline.datasets.length, "dataset")}`),
      ],
    ],
    kind.hasTerms && [
      "Terms",
      terms.length
        ? lines(
            terms.map((term) => [
              termName(term),
              aside(`${study.terms[term[0]][0]}, q ${qWords(term[1])}`),
            ]),
            3,
          )
        : `None${others ? ` for its core; ${count(others)} for its other clusters, below` : " is enriched"}.`,
    ],
    finding.shared.length > 0 && ["Its events share", lines(finding.shared.map(sharedWords), 4)],
    finding.regulators.length > 0 && [
      "Candidate regulators",
      regulators.length
        ? [
            lines(regulators.map(regulatorWords), 3),
            html("div", { class: "hint" }, "By association, which is not proof of regulation."),
          ]
        : none,
    ],
    !outline.scored &&
      finding.kind !== "families" &&
      outline.kinds.splicing &&
      outline.kinds.expression && [
        "Linked programmes",
        finding.links.length
          ? lines(
              finding.links.map((link) => [
                findingLink(link.other),
                aside(`r = ${fixed(link.correlation)}`),
              ]),
              3,
            )
          : none,
      ],
    finding.overlaps.length > 0 && [
      finding.kind === "families" ? "Lies in" : "Holds the families",
      finding.overlaps.map((row) =>
        html("div", {}, findingLink(row.other), aside(`shares ${count(row.n_shared)}`)),
      ),
    ],
    finding.tests.length > 0 && [
      "Traits",
      traits.length
        ? lines(
            bestOfEach(traits, (test) => test.trait).map((test) => traitWords(test, traits)),
            5,
          )
        : none,
    ],
  ];
  return html(
    "dl",
    {},
    facts
      .filter(Boolean)
      .map(([title, content]) => [html("dt", {}, title), html("dd", {}, content)]),
  );
}

function regulatorFigure(finding, chosen) {
  const charts = finding.charts.regulators;
  const choose = (place) => {
    const next = regulatorFigure(finding, place);
    element.replaceWith(next);
    drawFigures();
    next.querySelector('[aria-pressed="true"]').focus({ preventScroll: true });
  };
  const choices = significant(finding.regulators).map(
    (row, place) =>
      charts[place] &&
      html(
        "button",
        { class: "action", "aria-pressed": place === chosen, click: () => choose(place) },
        geneLabel(row.gene),
      ),
  );
  const element = figure(
    charts[chosen],
    "regulator",
    charts.filter(Boolean).length > 1 &&
      html(
        "div",
        { class: "actions choice" },
        html("span", { class: "hint" }, "Candidate"),
        choices,
      ),
  );
  return element;
}

function findingFigures(finding) {
  const { heatmap, regulators = [], measures = [], types, heaviness, network } = finding.charts;
  const { plural } = outline.kinds[finding.kind];
  return [
    !finding.drawn &&
      html(
        "p",
        { class: "notice" },
        `Heat maps and networks are drawn for the first ${count(outline.drawn)} ${plural}. Raise report.drawn_families in the config to draw this one.`,
      ),
    heatmap && figure(heatmap, "heatmap"),
    finding.charts.events?.length > 0 && eventFigures(finding),
    finding.charts.maps?.map((chart) => figure(chart, "rna_map")),
    measures.map((chart) => chart && figure(chart, "measure")),
    regulators.some(Boolean) && regulatorFigure(finding, regulators.findIndex(Boolean)),
    html(
      "div",
      { class: "panels" },
      html("div", {}, types && figure(types, "types"), heaviness && figure(heaviness, "heaviness")),
      network && figure(network, "network"),
    ),
  ];
}

// `listed` are the findings of the table, which Previous and Next go through.
function findingPage(name, query, listed) {
  const finding = byName.get(name);
  const place = listed.indexOf(finding);
  const step = (text, other) =>
    place >= 0 && other && html("a", { href: findingAddress(other.name) }, `${text}: ${other.name}`);
  const trail = html(
    "p",
    { class: "trail" },
    html("a", { href: study.findings.length ? "#findings" : "#summary" }, "← All findings"),
    step("Previous", listed[place - 1]),
    step("Next", listed[place + 1]),
  );
  if (!finding)
    return [
      trail,
      html("h1", { tabindex: -1 }, `This report has no ${name}`),
      html(
        "p",
        {},
        "Findings are numbered by rank, so a link to another run may not fit this one.",
      ),
    ];
  const matchers = matchersOf(query);
  const facts = summary(
    finding,
    matchers.flatMap(({ match }) => match(finding)),
  );
  const [heading, verdict] = [
    html("h1", { tabindex: -1 }, html("span", { class: "name" }, name), " ", finding.title),
    verdictBox(finding),
  ];
  const told = () => legendOf([heading, facts, verdict].map((part) => part.innerText).join("\n"));
  return [
    trail,
    html(
      "div",
      { class: "heading" },
      heading,
      html("div", { class: "actions" }, textActions(`${name} summary`, "txt", told)),
    ),
    html("div", { class: "brief" }, facts, verdict),
    findingFigures(finding),
    Object.keys(finding.members).map((layer) => memberListing(finding, layer, matchers)),
    finding.shared.length > 0 && sharedListing(finding),
    finding.terms.length > 0 && termListing(finding, matchers),
    associationListings(finding, matchers),
  ];
}
