const Q_MEANING = "The share of chance findings expected among those that are as strong.";
const qColumn = numberColumn("q", Q_MEANING, (row) => row.q_value, chance);
const EVIDENCE = [
  numberColumn(
    "Correlation",
    "Over samples, within each dataset and then pooled.",
    (row) => row.correlation,
    (r) => fixed(r),
  ),
  numberColumn("Datasets", "How many datasets were pooled.", (row) => row.n_datasets),
  qColumn,
];

function memberListing(finding, layer, matchers) {
  const { nodes, membership, signs, stability } = finding.members[layer];
  const title = `${finding.name}: all ${counted(nodes.length, MEMBERS[layer])}`;
  const gene = (place) => (layer === "genes" ? nodes[place] : study.hosts[nodes[place]]);
  const rows = [...nodes.keys()];
  return listing({
    name: layer,
    title,
    rows: firstWhere(rows, (place) => matchers.some(({ hasNode }) => hasNode(layer, nodes[place]))),
    buttons: copyAction("Copy gene names", title, async () =>
      navigator.clipboard.writeText(
        unique(rows.map(gene))
          .map((node) => spreadsheetCell(geneLabel(node)))
          .join("\n"),
      ),
    ),
    columns: [
      textColumn(layer === "genes" ? "Gene" : "Host gene", "", (place) => geneLabel(gene(place))),
      textColumn("Id", "As in your tables.", (place) =>
        layer === "genes" && study.ids.genes[gene(place)] === geneLabel(gene(place))
          ? ""
          : study.ids[layer][nodes[place]],
      ),
      layer === "exons" &&
        textColumn(
          "Type",
          "The kind of splicing event.",
          (place) => outline.eventTypes[study.types[nodes[place]]],
        ),
      numberColumn(
        "Membership",
        "Its mean correlation weight to the other members in the active datasets, from 0 to 1. Rows are in the order of members.tsv, best first.",
        (place) => membership[place],
        (value) => fixed(value),
      ),
      numberColumn(
        "Stability",
        "The share of resamples in which it is a member.",
        (place) => stability[place],
        percent,
      ),
      textColumn("Direction", "Whether it is up or down in samples with a high score.", (place) =>
        signs[place] > 0 ? "up" : "down",
      ),
    ],
  });
}

function termListing(finding, matchers) {
  return listing({
    name: "terms",
    title: `${finding.name}: all ${counted(finding.terms.length, "enriched term")}`,
    legend: `All members with a term are in ${outline.kinds[finding.kind].home}/enrichment/.`,
    rows: firstWhere(finding.terms, (term) => matchers.some(({ hasTerm }) => hasTerm(term))),
    columns: [
      textColumn("Term", "", termName),
      textColumn("Id", "", ([term]) =>
        termName([term]) === study.terms[term][1] ? "" : study.terms[term][1],
      ),
      textColumn("Reference", "", ([term]) => study.terms[term][0]),
      numberColumn("q", Q_MEANING, (term) => term[1], chance),
      numberColumn(
        "Overlap",
        "How many of the tested members have the term.",
        (term) => `${term[2]} of ${term[3]}`,
        String,
      ),
      !finding.terms.every(inCore) &&
        textColumn(
          "Found in",
          "The core is what this page shows. A family's other clusters, in clusters.tsv, overlap it.",
          (term) => (inCore(term) ? "core" : "another cluster"),
        ),
      textColumn(
        "Members with it",
        "",
        (term) => term[5],
        (text) => html("span", { class: "hint" }, text),
      ),
    ],
  });
}

function associationListings(finding) {
  const { name, regulators, links, traits, paths, totals } = finding;
  const best = (rows, total, file) =>
    rows.length < total
      ? `The best ${rows.length} of ${count(total)} in ${outline.folder}/${file}. `
      : "";
  return [
    regulators.length > 0 &&
      listing({
        name: "regulators",
        title: `${name}: candidate regulators`,
        rows: regulators,
        limit: 5,
        legend: `The first ${regulators.length} in ${outline.folder}/regulators.tsv, by how their expression follows its score. This is association, not proof of regulation.`,
        columns: [
          textColumn("Candidate", "", (row) => geneLabel(row.gene)),
          ...EVIDENCE,
          numberColumn(
            "Motif q",
            "Of its binding motif's enrichment around the events.",
            (row) => row.motif_q_value,
            chance,
          ),
          numberColumn(
            "Targets q",
            "Of its known targets' enrichment among the genes.",
            (row) => row.targets_q_value,
            chance,
          ),
        ],
      }),
    links.length > 0 &&
      listing({
        name: "links",
        title: `${name}: linked programmes`,
        rows: links,
        limit: 5,
        legend: `${best(links, totals.links, "links.tsv")}Their sample scores go with its own, at q ≤ ${outline.level}.`,
        columns: [
          textColumn(
            "Programme",
            "",
            (row) => `${row.other} ${byName.get(row.other).title}`,
            (_, row) => findingLink(row.other),
          ),
          ...EVIDENCE,
        ],
      }),
    traits.length > 0 &&
      listing({
        name: "traits",
        title: `${name}: traits`,
        rows: traits,
        limit: 5,
        legend: `${best(traits, totals.traits, "traits.tsv")}Tested within each dataset, then pooled. ${outline.folder}/traits.tsv has each dataset's test.`,
        columns: [
          textColumn("Trait", "", traitName),
          textColumn("Test", "", (row) => row.test),
          textColumn("Score", "The layer whose sample score was tested.", (row) =>
            row.layer === "gene" ? "expression" : "inclusion",
          ),
          numberColumn(
            "Effect",
            "Numeric: score per unit of the trait. Categorical: the level's score less the other samples'. Survival: the log hazard ratio per unit of score.",
            (row) => row.effect,
            brief,
          ),
          numberColumn("SE", "The effect's standard error.", (row) => row.standard_error, brief),
          numberColumn("Samples", "", (row) => row.n_samples),
          numberColumn(
            "I²",
            "The share of the effect's variation that is due to differences between datasets.",
            (row) => row.i_squared,
            percent,
          ),
          qColumn,
        ],
      }),
    paths.length > 0 &&
      listing({
        name: "paths",
        title: `${name}: paths between its factors`,
        rows: paths,
        limit: 5,
        legend: `${best(paths, finding.n_paths, "enrichment/interactions.tsv")}Enriched factors whose proteins interact.`,
        columns: [
          textColumn("Transcription factor", "", (row) => row.transcription_factor),
          textColumn("Through", "The protein that binds both.", (row) => row.mediator || "direct"),
          textColumn("Splicing factor", "", (row) => row.splicing_factor),
          qColumn,
        ],
      }),
  ];
}
