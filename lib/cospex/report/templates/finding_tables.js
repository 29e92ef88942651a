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

function eventColumns({ nodes, rises, changes, lengths, frames, consequences }) {
  return [
    {
      ...textColumn(
        "Type",
        "The kind of splicing event.",
        (place) => outline.eventTypes[study.types[nodes[place]]],
      ),
      onlySaved: rises.every(Boolean),
    },
    {
      ...textColumn(
        "Rises with the score",
        "The form that samples with a high score use more.",
        (place) => rises[place],
      ),
      style: "phrase",
    },
    numberColumn(
      "Change",
      "Its inclusion in the top quarter of the score less that in the bottom quarter, averaged over the active datasets.",
      (place) => changes[place],
      (change) => `${change > 0 ? "+" : ""}${fixed(change)}`,
    ),
    numberColumn("Length", "In nt, of the stretch whose inclusion is measured.", (place) => lengths[place]),
    textColumn(
      "Frame",
      "Kept if its two forms differ by a multiple of 3 nt. Empty where the annotation has no reading frame there.",
      (place) => frames[place],
    ),
    textColumn(
      "Consequence",
      "From the annotation. NMD is nonsense-mediated decay: the form is in a target of it, and in no transcript that makes protein.",
      (place) => consequences[place],
    ),
  ];
}

function memberListing(finding, layer, matchers) {
  const { nodes, membership, signs, stability, rises } = finding.members[layer];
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
      numberColumn(
        "Rank",
        "Its place in members.tsv: the search's order, by how surely it follows the others over all datasets. Membership need not fall with it.",
        (place) => place + 1,
      ),
      textColumn(layer === "genes" ? "Gene" : "Host gene", "", (place) => geneLabel(gene(place))),
      {
        ...textColumn("Id", "As in your tables.", (place) => study.ids[layer][nodes[place]]),
        onlySaved:
          nodes.every((node) => study.ids[layer][node] === study.labels[layer][node]) &&
          layer === "genes",
      },
      ...(layer === "exons" ? eventColumns(finding.members.exons) : []),
      numberColumn(
        "Membership",
        "Its mean correlation weight to the other members in the active datasets, from 0 to 1.",
        (place) => membership[place],
        (value) => fixed(value),
      ),
      numberColumn(
        "Stability",
        "The share of resamples in which it is a member.",
        (place) => stability[place],
        percent,
      ),
      {
        ...textColumn(
          "Direction",
          "Whether it is up or down in samples with a high score.",
          (place) => (signs[place] > 0 ? "up" : "down"),
        ),
        onlySaved: rises?.every(Boolean),
      },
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
      textColumn(
        "Id",
        "",
        ([term]) => study.terms[term][1],
        (id, term) => id !== termName(term) && id,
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

function associationListings(finding, matchers) {
  const { name, regulators, links, paths } = finding;
  const traits = withoutRepeats(finding.tests);
  const best = (rows, total, file) =>
    rows.length < total
      ? `The best ${rows.length} of ${count(total)} in ${outline.folder}/${file}. `
      : "";
  return [
    regulators.length > 0 &&
      listing({
        name: "regulators",
        title: `${name}: candidate regulators`,
        rows: firstWhere(regulators, ({ gene }) =>
          matchers.some(({ hasNode }) => hasNode("genes", gene)),
        ),
        limit: 5,
        legend: `Of those in ${outline.folder}/regulators.tsv, ${count(significant(regulators).length)} have q ≤ ${outline.level}, and all of these are here. They are ranked by how their expression follows its score, and by their motifs and targets where the references have them. This is association, not proof of regulation.`,
        columns: [
          numberColumn("Rank", "", (row) => row.rank),
          textColumn("Candidate", "", (row) => geneLabel(row.gene)),
          ...EVIDENCE,
          ...lineColumns(regulators),
        ],
      }),
    links.length > 0 &&
      listing({
        name: "links",
        title: `${name}: linked programmes`,
        rows: links,
        limit: 5,
        legend: `${best(links, finding.n_links, "links.tsv")}Their sample scores go with its own, at q ≤ ${outline.level}.`,
        columns: [findingColumn("Programme", "", (row) => byName.get(row.other)), ...EVIDENCE],
      }),
    traits.length > 0 &&
      listing({
        name: "traits",
        title: `${name}: traits`,
        rows: traits,
        limit: 5,
        legend: `Every test at q ≤ ${outline.level}, pooled or in one dataset, and the closest others. ${outline.folder}/traits.tsv has all.`,
        columns: [
          textColumn(
            "Trait",
            "",
            (test) => test.trait,
            (trait, test) =>
              html("a", { href: traitAddress(trait, datasetName(test.scope)) }, trait),
          ),
          { ...textColumn("Level", "", (test) => test.level), onlySaved: true },
          hasTwoScores(finding) && scoreColumn,
          ...effectColumns(traits),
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
