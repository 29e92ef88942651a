// Charts carry their style as attributes, so that a saved one looks the same on its own.
const LAYER_COLOURS = { genes: "#0072B2", exons: "#CC79A7" };
const ROW = 16;
const FONT = { "font-family": "Arial, Helvetica, sans-serif", "font-size": 11.5 };
const ruler = html("canvas", {}).getContext("2d");
ruler.font = `bold ${FONT["font-size"]}px ${FONT["font-family"]}`;

const shortened = (text) => (text.length > 36 ? `${text.slice(0, 17)}…${text.slice(-18)}` : text);
const widest = (texts) => Math.max(...texts.map((text) => ruler.measureText(shortened(text)).width));

function words(x, y, text, attributes = {}) {
  return svg("text", { x, y: y + 4, ...attributes }, shortened(text), svg("title", {}, text));
}

function chart(width, height, description, ...parts) {
  const size = { width: Math.ceil(width), height: height + (study.simulated ? ROW : 0) };
  return svg(
    "svg",
    { ...size, ...FONT, viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": description },
    svg("rect", { ...size, fill: "white" }),
    parts,
    study.simulated && words(2, height + 6, "Simulated data", { fill: "#666", "font-size": 10 }),
  );
}

// Genes in one column and exons in another. A layer's edges are arcs on its outer side.
function networkChart({ layers }) {
  const rows = Math.max(...study.layers.map((layer) => layers[layer].nodes.length));
  const reach = Math.min(40 + 5 * rows, 120);
  const widths = study.layers.map((layer) => widest(layers[layer].nodes.map((node) => label(layer, node))) + 14);
  const x = { genes: reach + 6, exons: reach + 6 + widths[0] + 50 + (widths[1] ?? 0) };
  const y = (layer, place) => 24 + ((place + 0.5) * rows * ROW) / layers[layer].nodes.length;
  const parts = study.layers.map((layer) => {
    const { nodes, signs, weights } = layers[layer];
    const [colour, outward] = [LAYER_COLOURS[layer], layer === "genes" ? -1 : 1];
    const anchor = { "text-anchor": layer === "genes" ? "start" : "end" };
    const arcs = weights.flatMap((row, a) =>
      row.map((weight, b) => {
        if (weight < 100 * study.minHeaviness) return null;
        const [top, bottom] = [y(layer, b), y(layer, a)];
        const bulge = x[layer] + outward * 1.3 * reach * ((a - b) / (nodes.length - 1)) ** 0.7;
        const d = `M${x[layer]} ${top}C${bulge} ${top} ${bulge} ${bottom} ${x[layer]} ${bottom}`;
        const opacity = Math.min((weight / 100) ** 2 * Math.sqrt(12 / nodes.length), 1);
        return svg("path", { d, opacity, "stroke-width": weight / 70 });
      }),
    );
    return [
      words(x[layer], 10, layer === "genes" ? "Genes" : "Exons", { "text-anchor": "middle", "font-weight": "bold" }),
      svg("g", { class: "edges", fill: "none", stroke: colour }, arcs),
      nodes.map((node, place) => [
        svg("circle", { cx: x[layer], cy: y(layer, place), r: 4.5, stroke: colour, "stroke-width": 1.5, fill: signs[place] > 0 ? colour : "white" }),
        words(x[layer] - outward * 9, y(layer, place), label(layer, node), anchor),
      ]),
    ];
  });
  const links = (layers.exons?.nodes ?? []).map((exon, place) => {
    const host = layers.genes.nodes.indexOf(hostOf(exon));
    const from = x.genes + widths[0];
    return host >= 0 && svg("line", { class: "host", x1: from, y1: y("genes", host), x2: from + 50, y2: y("exons", place), stroke: "#555", "stroke-dasharray": "3 2" });
  });
  const width = coupled ? x.exons + reach + 6 : x.genes + widths[0];
  return chart(Math.max(width, 260), 28 + rows * ROW, "The family's network", parts, links);
}

function activityChart(family) {
  const names = study.datasets.map((dataset) => dataset.name);
  const [left, span, top] = [widest(names) + 12, 200, 24];
  const bottom = top + names.length * ROW;
  const x = (heaviness) => left + span * heaviness;
  const thickness = 12 / study.layers.length;
  const rows = names.map((name, place) => {
    const active = family.active.includes(place);
    const y = top + place * ROW;
    const bars = study.layers.map((layer, number) => {
      const heaviness = family.activity[layer][place] / 100;
      const box = { x: left, y: y + 2 + number * thickness, width: span * heaviness, height: thickness };
      return svg("rect", { ...box, fill: LAYER_COLOURS[layer], opacity: active ? 1 : 0.4 }, svg("title", {}, `${layer}: ${heaviness}`));
    });
    return [words(left - 6, y + ROW / 2, name, { "text-anchor": "end", "font-weight": active ? "bold" : "normal" }), bars];
  });
  const legend = study.layers.map((layer, number) => [
    svg("rect", { x: left + 70 * number, y: 5, width: 10, height: 10, fill: LAYER_COLOURS[layer] }),
    words(left + 70 * number + 14, 10, layer),
  ]);
  const threshold = x(study.minHeaviness);
  return chart(
    x(1) + 12, bottom + 34, "The family's heaviness in every dataset", legend, rows,
    svg("path", { d: `M${threshold} ${top}V${bottom}`, stroke: "black", "stroke-dasharray": "3 3" }),
    svg("path", { d: `M${left} ${bottom + 2}H${x(1)}`, stroke: "black" }),
    [0, 0.2, 0.4, 0.6, 0.8, 1].map((tick) => words(x(tick), bottom + 11, String(tick), { "text-anchor": "middle" })),
    words(x(0.5), bottom + 25, "Heaviness", { "text-anchor": "middle" }),
  );
}

// The letters a to u stand for -2.5 to +2.5 standard deviations, and a dot for a missing value.
function cellColour(letter) {
  if (letter === ".") return "#a8a8a8";
  const level = (letter.charCodeAt(0) - "k".charCodeAt(0)) / 10;
  const end = level < 0 ? [33, 102, 172] : [178, 24, 43];
  return `rgb(${end.map((channel) => Math.round(250 + (channel - 250) * Math.abs(level)))})`;
}

function heatChart({ layers, maps }) {
  const height = 13;
  const left = widest(study.layers.flatMap((layer) => layers[layer].nodes.map((node) => label(layer, node)))) + 10;
  const columns = maps.reduce((sum, map) => sum + map.samples.length, 0);
  const cell = Math.max(3, Math.min(18, Math.floor((1080 - left - 14 * maps.length) / columns)));
  const parts = [];
  let right = left;
  const starts = maps.map((map) => {
    const { name, samples } = study.datasets[map.dataset];
    const size = map.samples.length < samples.length ? `${map.samples.length} of ${samples.length}` : samples.length;
    const start = right;
    parts.push(words(start, 8, name, { "font-weight": "bold" }), words(start, 22, `${size} samples`, { fill: "#555" }));
    right += Math.max(cell * map.samples.length, widest([name, `${size} samples`])) + 14;
    return start;
  });
  let y = 16;
  for (const layer of study.layers) {
    const { nodes, signs } = layers[layer];
    parts.push(words(left - 6, y + 8, layer === "genes" ? "Expression" : "Inclusion", { "text-anchor": "end", "font-weight": "bold" }));
    y += 18;
    for (const row of [...nodes.keys()].sort((a, b) => signs[b] - signs[a])) {
      parts.push(words(left - 6, y + height / 2, label(layer, nodes[row]), { "text-anchor": "end" }));
      const cells = maps.map((map, number) =>
        [...map[layer][row]].map((letter, column) =>
          svg("rect", { x: starts[number] + column * cell, y, width: cell, height, fill: cellColour(letter) },
            svg("title", {}, study.datasets[map.dataset].samples[map.samples[column]])),
        ),
      );
      parts.push(svg("g", { class: `cells ${layer}`, "shape-rendering": "crispEdges" }, cells));
      y += height;
    }
  }
  const swatch = (letter, place) => svg("rect", { x: left + 28 + 5 * place, y: y + 10, width: letter === "." ? 10 : 5.5, height: 10, fill: cellColour(letter) });
  parts.push(
    words(left + 24, y + 15, "−2.5", { "text-anchor": "end" }), [..."abcdefghijklmnopqrstu"].map(swatch), words(left + 138, y + 15, "+2.5 SD"),
    swatch(".", 36), words(left + 222, y + 15, "missing"),
  );
  return chart(Math.max(right, left + 280), y + 26, "Heat maps of the family's members", parts);
}
