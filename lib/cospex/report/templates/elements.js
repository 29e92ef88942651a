async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

const byId = (id) => document.getElementById(id);
const outline = JSON.parse(byId("outline").textContent);
const study = await unpack(byId("packed").textContent);
const byName = new Map(study.findings.map((finding) => [finding.name, finding]));
const MEMBERS = { genes: "gene", exons: "event" };

// Children that are strings become text nodes, so no name from a user's file is ever markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const count = (number) => number.toLocaleString("en");
const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const fixed = (value, digits = 2) => value.toFixed(digits).replace("-", "−");
const percent = (value) =>
  value > 0 && value < 0.001
    ? "< 0.1%"
    : `${(100 * value).toFixed(value > 0 && value < 0.1 ? 1 : 0)}%`;
const joined = (parts, separator = ", ") =>
  parts.flatMap((part, place) => (place ? [separator, part] : [part]));
const abridged = (names, limit) => [
  joined(names.slice(0, limit)),
  names.length > limit && ` and ${count(names.length - limit)} more`,
];
const unique = (values) => [...new Set(values)];
const significant = (rows) =>
  rows.filter((row) => row.q_value !== null && row.q_value <= outline.level);

function chance(value) {
  if (value < 1e-99) return "< 1e-99";
  if (value < 0.001) return value.toExponential(0);
  // A value just above the level must not read as the level itself.
  return value.toPrecision(value > outline.level && value < 1.01 * outline.level ? 4 : 2);
}

const qWords = (q) => (q < 1e-99 ? chance(q) : `= ${chance(q)}`);
const isSignificant = (finding) => ["sound", "caution"].includes(finding.trust);
const geneLabel = (gene) => study.labels.genes[gene];
const termName = ([term]) => study.terms[term][2] || study.terms[term][1];
const inCore = (term) => term[4];
const traitName = ({ trait, level }) => (level ? `${trait}: ${level}` : trait);
const activeNames = (finding) => finding.active.map((dataset) => outline.datasets[dataset].name);
const sizeOf = (finding) =>
  Object.entries(finding.members)
    .map(([layer, { nodes }]) => counted(nodes.length, MEMBERS[layer]))
    .join(" and ");
const hostsOf = (finding) =>
  unique((finding.members.exons?.nodes ?? []).map((exon) => study.hosts[exon]));
const genesOf = (finding) => finding.members.genes?.nodes ?? hostsOf(finding);

// A user's own set may have any name, also a section's.
const findingAddress = (name) =>
  /^[FSG]\d+$/.test(name) ? `#${name}` : `#finding/${encodeURIComponent(name)}`;

function badge(trust, ...content) {
  const { colour, label } = outline.trust[trust];
  return html("span", { class: "badge", style: `--colour: ${colour}`, title: label }, content);
}

function findingLink(name) {
  const finding = byName.get(name);
  return badge(
    finding.trust,
    html("a", { href: findingAddress(name), "data-focus": name }, html("b", {}, name), " ", finding.title),
  );
}
