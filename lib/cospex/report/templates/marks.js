// Styles are attributes, so that a saved chart looks the same on its own.
const ROW = 15;
const FONT = { "font-family": "Arial, Helvetica, sans-serif", "font-size": 11.5 };
const [END, MIDDLE, BOLD, FAINT] = [
  { "text-anchor": "end" },
  { "text-anchor": "middle" },
  { "font-weight": "bold" },
  { fill: "#555" },
];
const RULERS = { normal: ruler("normal"), bold: ruler("bold") };

function ruler(weight) {
  const context = html("canvas", {}).getContext("2d");
  context.font = `${weight} ${FONT["font-size"]}px ${FONT["font-family"]}`;
  return context;
}

const measure = (text, style = {}) =>
  RULERS[style["font-weight"] ?? "normal"].measureText(text).width;
// On the screen a long label is shortened, and its tooltip has it whole. In print none is.
let printing = false;
const widest = (texts, limit, style) =>
  Math.min(Math.max(0, ...texts.map((text) => measure(text, style))), printing ? Infinity : limit);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const brief = (value, digits = 3) => String(Number(value.toPrecision(digits))).replace("-", "−");

function shortened(text, room, style) {
  const cut = (kept) => (kept < text.length ? `${text.slice(0, kept)}…` : text);
  let kept = text.length;
  while (kept > 1 && measure(cut(kept), style) > room + 0.5) kept--;
  return cut(kept);
}

function words(x, y, text, attributes = {}, room = Infinity) {
  const shown = printing ? text : shortened(text, room, attributes);
  return svg(
    "text",
    { x, y: y + 4, ...attributes },
    shown,
    shown !== text && svg("title", {}, text),
  );
}

function wrapped(text, room) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && measure(`${lines.at(-1)} ${word}`) > room) lines.push(word);
    else lines.push(`${lines.pop()} ${word}`.trimStart());
  }
  return lines;
}

const upright = (x, y, text) =>
  words(x, y, text, { ...MIDDLE, transform: `rotate(-90 ${x} ${y})` });
const dot = (cx, cy, colour, filled = true, r = 4) =>
  svg("circle", { cx, cy, r, stroke: colour, fill: filled ? colour : "white" });
const line = (d, stroke, attributes = {}) =>
  svg("path", { d, stroke, fill: "none", ...attributes });
const linked = ({ finding }, ...parts) =>
  finding ? svg("a", { href: findingAddress(finding), tabindex: -1 }, parts) : parts;
const cellColour = (letter, { palette }) =>
  palette[letter.charCodeAt(0) - "a".charCodeAt(0)] ?? outline.colours.missing;

// One path for each colour keeps a large map quick, and still a vector drawing.
function cells(rows, scale, x, top, width, height) {
  const paths = {};
  // A hair wider, so that rounding leaves no seam.
  const span = (width + 0.02).toFixed(2);
  rows.forEach((row, r) =>
    [...row].forEach((letter, c) => {
      paths[letter] =
        `${paths[letter] ?? ""}M${x(c).toFixed(2)} ${top + r * ROW}h${span}v${height}h-${span}z`;
    }),
  );
  return svg(
    "g",
    { class: "cells", "shape-rendering": "crispEdges" },
    Object.entries(paths).map(([letter, d]) => svg("path", { d, fill: cellColour(letter, scale) })),
  );
}

function ticks(low, high) {
  const rough = (high - low) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= 0.8 * rough);
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, place) => (first + place) * step,
  );
}
