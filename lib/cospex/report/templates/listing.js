// A column has a `title`, a `meaning` and each row's plain `value`, which is what is saved and
// sorted. `show` makes a value's cell from the value and its row. A column may be `saved` as several
// others, or be `onlySaved`.
const ROWS = 15;
const isEmpty = (value) => value === null || value === undefined || value === "";
const textColumn = (title, meaning, value, show = (text) => text) => ({
  title,
  meaning,
  value,
  show,
});
const numberColumn = (title, meaning, value, show = count) => ({
  title,
  meaning,
  value,
  show,
  style: "number",
});

const Q_MEANING = "The share of chance findings expected among those that are as strong.";
const qColumn = numberColumn("q", Q_MEANING, (row) => row.q_value, chance);

function findingCell(finding) {
  const warnings = finding.warnings.map((key) =>
    html("span", { title: outline.warnings[key].meaning }, outline.warnings[key].label),
  );
  return [
    findingLink(finding.name),
    !isSignificant(finding) &&
      html("small", {}, `${outline.trust[finding.trust].label}${outline.scored ? "" : " as a finding"}`),
    warnings.length > 0 && html("span", { class: "warning" }, joined(warnings)),
  ];
}

// `of` gives a row's finding.
function findingColumn(title, meaning, of) {
  const id = (row) => of(row).name;
  return {
    ...textColumn(title, meaning, id, (_, row) => findingCell(of(row))),
    saved: [
      textColumn(title, "", id),
      textColumn("Name", "", (row) => of(row).title),
      textColumn("Trust", "", (row) => outline.trust[of(row).trust].label),
      textColumn("Warnings", "", (row) =>
        of(row)
          .warnings.map((key) => outline.warnings[key].label)
          .join("; "),
      ),
    ],
  };
}

function spreadsheetCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/\s+/g, " ").replace(/^(?=['" ]*[=+\-@].)/, "'");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

function tabulated(title, legend, columns, rows) {
  const notes = [
    title,
    legendOf(legend),
    ...columns
      .filter((column) => column.meaning)
      .map((column) => `${column.title}: ${column.meaning}`),
  ];
  const saved = columns.flatMap((column) => column.saved ?? column);
  const lines = [
    saved.map((column) => column.title),
    ...rows.map((row) => saved.map((column) => column.value(row))),
  ];
  return [
    ...notes.map((note) => `# ${note.replace(/\s+/g, " ")}`),
    ...lines.map((cells) => cells.map(spreadsheetCell).join("\t")),
    "",
  ].join("\n");
}

// `heading` makes a column's heading cell, and `onMore` hears how many rows are shown.
function listing({
  name,
  title,
  legend = "",
  columns: every,
  rows,
  limit = ROWS,
  buttons = [],
  heading,
  onMore,
}) {
  const filled = every.filter(
    (column) => column && rows.some((row) => !isEmpty(column.value(row))),
  );
  const columns = filled.filter((column) => !column.onlySaved);
  const cell = (column, row) => {
    const value = column.value(row);
    return html(
      "td",
      { class: column.style, "data-title": column.title },
      !isEmpty(value) && column.show(value, row),
    );
  };
  const body = html("tbody", {});
  const tally = html("span", { class: "hint" });
  const extend = (end) => {
    const added = rows.slice(body.rows.length, end).map((row) =>
      html(
        "tr",
        { tabindex: -1 },
        columns.map((column) => cell(column, row)),
      ),
    );
    fill(body, {}, added);
    tally.textContent = `${count(body.rows.length)} of ${count(rows.length)} shown. Copy and Save take all.`;
    footer.hidden = body.rows.length === rows.length;
    return added;
  };
  const showMore = () => {
    const [first] = extend(Math.max(4 * body.rows.length, ROWS));
    (first.querySelector("a") ?? first).focus();
    onMore?.(body.rows.length);
  };
  const footer = html("div", { class: "actions" }, action("Show more", title, showMore), tally);
  extend(limit);
  const headings = columns.map((column) =>
    fill(
      heading?.(column) ?? html("th", {}, column.title),
      { scope: "col", class: column.style, title: column.meaning },
      [],
    ),
  );
  const meanings = columns
    .filter((column) => column.meaning)
    .map((column) => [html("dt", {}, column.title), html("dd", {}, column.meaning)]);
  return html(
    "div",
    { class: "listing", "data-name": name },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, title),
      html(
        "div",
        { class: "actions" },
        textActions(title, "tsv", () => tabulated(title, legend, filled, rows)),
        buttons,
      ),
    ),
    legend && html("p", { class: "hint" }, legend),
    html("details", {}, html("summary", {}, "What the columns mean"), html("dl", {}, meanings)),
    html(
      "div",
      { class: "scroll" },
      html("table", {}, html("thead", {}, html("tr", {}, headings)), body),
    ),
    footer,
  );
}
