function foldListing() {
  const subsets = {
    significant: "significant",
    follows_host: "following hosts",
    all: "all listed",
  };
  const spliced = (row) => row.kind !== "expression" && study.hosts.length > 0;
  const rounded = (value) => fixed(value, value < 10 ? 1 : 0);
  return listing({
    name: "folds",
    title: "Enrichment against random sets",
    legend:
      "exports/figures/folds.svg of each kind has the same for findings that recur more often, or are heavier.",
    rows: firstWhere(study.folds, (row) => row.subset === "significant"),
    limit: study.folds.filter((row) => row.subset === "significant").length || ROWS,
    columns: [
      textColumn("Reference", "", (row) => row.reference),
      textColumn(
        "Findings",
        "",
        (row) =>
          `${capitalised(outline.kinds[row.kind].plural)}: ${subsets[row.subset]}${spliced(row) && row.subset === "significant" ? ", not following hosts" : ""}`,
      ),
      numberColumn(
        "Enriched",
        "How many have an enriched term.",
        (row) => `${count(row.enriched)} of ${count(row.families)}`,
        String,
      ),
      numberColumn("Share", "", (row) => row.enriched_share, percent),
      numberColumn(
        "Random share",
        "The same for random sets, matched in size and in expression or sequence.",
        (row) => row.random_share,
        percent,
      ),
      numberColumn(
        "Fold",
        "The ratio of the two shares: 1 is chance. It is a lower bound (≥) if no random set was enriched.",
        (row) => row.fold,
        (fold, row) => `${row.fold_is_bound ? "≥ " : ""}${rounded(fold)}`,
      ),
      numberColumn(
        "95% interval",
        "Of the fold.",
        (row) =>
          row.fold_low === null
            ? ""
            : `${rounded(row.fold_low)} ${row.fold_high === null ? "or more" : `to ${rounded(row.fold_high)}`}`,
        String,
      ),
    ],
  });
}

function datasetListing() {
  const active = outline.datasets.map(
    (_, dataset) =>
      study.findings.filter(
        (finding) => isSignificant(finding) && !finding.repeats && finding.active.includes(dataset),
      ).length,
  );
  const places = new Map(outline.datasets.map(({ name }, place) => [name, place]));
  const of = (column) => (row) => row[column];
  const nameAndNote = (name, row) => [
    name,
    (row.flagged || row.note) &&
      html("b", { class: "warning" }, row.flagged ? "flagged" : "see the note"),
  ];
  const notes = unique(study.diagnostics.map(of("note")).filter(Boolean)).map(
    (note) =>
      `${study.diagnostics
        .filter((row) => row.note === note)
        .map(of("dataset"))
        .join(", ")}: ${note}`,
  );
  const component =
    "The share of the variance that one factor explains. Where it is high, a tissue, a treatment or a batch dominates.";
  const agreement =
    "The correlation of its network with the other datasets'. A dataset is flagged if that is no more than chance gives.";
  return listing({
    name: "datasets",
    title: counted(outline.datasets.length, "dataset"),
    legend: notes.join("\n"),
    rows: firstWhere(firstWhere(study.diagnostics, of("note")), of("flagged")),
    columns: [
      textColumn("Dataset", "", of("dataset"), nameAndNote),
      textColumn(
        "Group",
        "Datasets of one group are not independent, and count as one.",
        of("group"),
      ),
      numberColumn("Samples", "", of("samples")),
      numberColumn("Genes", "", (row) => row.genes || null),
      numberColumn("Events", "", (row) => row.exons || null),
      numberColumn(
        "Missing expression",
        "The share of values.",
        (row) => row.missing_expression || null,
        percent,
      ),
      numberColumn("Missing inclusion", "The share of values.", of("missing_inclusion"), percent),
      numberColumn("First component, genes", component, of("first_component_genes"), percent),
      numberColumn(
        "First component, events",
        "The same for inclusion.",
        of("first_component_exons"),
        percent,
      ),
      numberColumn("Agreement, genes", agreement, of("agreement"), (value) => fixed(value, 3)),
      numberColumn(
        "Agreement, events",
        "The same for the network of events.",
        of("exon_agreement"),
        (value) => fixed(value, 3),
      ),
      active.some(Boolean) &&
        numberColumn(
          "Findings",
          "How many significant ones are active in it.",
          (row) => active[places.get(row.dataset)],
        ),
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
    block.append(
      html(
        "div",
        { class: "actions" },
        textActions(
          block.dataset.text,
          "txt",
          () => prefix + parts.map((part) => part.innerText).join("\n"),
        ),
      ),
    );
  }
  for (const line of document.querySelectorAll("[data-claims]"))
    refill(line, "Goes with ", abridged(briefClaims(byName.get(line.dataset.claims)), 2));
  if (study.traits.length) refill(byId("trait-list"), traitListing());
  if (study.folds.length) refill(byId("folds"), foldListing());
  if (study.diagnostics.length) refill(byId("diagnostics"), datasetListing());
}
