const sharedWords = (row) => [
  capitalised(row.what),
  aside(`${row.overlap} of ${row.set_size} ${row.among.replace("all ", "")}, q ${qWords(row.q_value)}`),
];

function sharedListing({ name, kind, shared }) {
  return listing({
    name: "shared",
    title: `${name}: what its events share`,
    rows: shared,
    limit: 5,
    legend: `Against matched events, at q ≤ ${outline.level}. The tables are in ${outline.kinds[kind].home}/enrichment/.`,
    columns: [
      { ...textColumn("What", "", (row) => row.what), style: "phrase" },
      textColumn("Among", "Events rise or fall with the score.", (row) => row.among),
      numberColumn(
        "Overlap",
        "How many of the tested events have it. Those of one place count once.",
        (row) => `${row.overlap} of ${row.set_size}`,
        String,
      ),
      numberColumn("Expected", "In as many matched events.", (row) => row.expected, (n) => fixed(n, 1)),
      qColumn,
      { ...textColumn("Table", "", (row) => `${row.table}.tsv`), onlySaved: true },
    ],
  });
}

const agreement = (agrees) => (agrees === null ? "" : agrees ? "agrees" : "disagrees");

function lineColumns(regulators) {
  const has = (key) => regulators.some((row) => row[key] !== null);
  return [
    textColumn("Supported by", "The lines of evidence that are significant.", (row) =>
      row.support.replaceAll(",", ", "),
    ),
    has("motif_p_value") && [
      numberColumn(
        "Motif p",
        "Of its motif's enrichment around the events. Empty above 0.05.",
        (row) => row.motif_p_value,
        chance,
      ),
      textColumn(
        "Motif position",
        "It agrees if the correlation fits the usual rule: binding downstream includes an exon, and upstream skips it.",
        (row) => [row.motif_region, agreement(row.motif_agreement)].filter(Boolean).join(", "),
      ),
    ],
    has("targets_p_value") && [
      numberColumn(
        "Targets p",
        "Of its known targets' enrichment among the members. Empty above 0.05.",
        (row) => row.targets_p_value,
        chance,
      ),
      textColumn(
        "Targets' signs",
        "They agree if its knockdown moves them as its low expression does.",
        (row) => agreement(row.targets_agreement),
      ),
    ],
  ].flat();
}
