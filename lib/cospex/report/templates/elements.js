const study = JSON.parse(document.getElementById("data").textContent);
const coupled = study.layers.includes("exons");

// Children that are strings become text nodes, so no name from a user's file is ever markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const label = (layer, node) => study.nodes[layer][node][1];
const hostOf = (exon) => study.nodes.exons[exon][2];
const count = (number) => number.toLocaleString("en");

function termName(term) {
  const [id, name] = study.terms[term];
  return name || id;
}

function chance(value) {
  if (value === null) return "–";
  return value < 0.001 ? value.toExponential(0) : value.toPrecision(2);
}

function download(address, name) {
  html("a", { href: address, download: name }).click();
}

async function saveChart(chart, name, format) {
  const source = new XMLSerializer().serializeToString(chart);
  const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(source)}`;
  if (format === "svg") return download(address, `${name}.svg`);
  const image = html("img", { src: address });
  await image.decode();
  const canvas = html("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  download(canvas.toDataURL(), `${name}.png`);
}
