// A saved chart is laid out at this width, whatever the screen's. Its PNG has 384 dots an inch.
const PRINT_WIDTH = 900;
const PRINT_SCALE = 4;
const LARGEST_CANVAS = 16e6;

const legendOf = (text) => (outline.simulated ? `Simulated data. ${text}` : text);
const fileName = (title) =>
  title
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "")
    .slice(0, 80);

function download(blob, name) {
  const address = URL.createObjectURL(blob);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

const action = (text, label, click) =>
  html("button", { class: "action", "aria-label": `${text}: ${label}`, click }, text);

function copyAction(text, label, copy) {
  const button = action(text, label, async () => {
    button.textContent = await copy().then(
      () => "Copied",
      () => "The browser refused",
    );
    setTimeout(() => (button.textContent = text), 2000);
  });
  return button;
}

function textActions(label, ending, text) {
  return [
    copyAction("Copy", label, async () => navigator.clipboard.writeText(text())),
    action(`Save ${ending.toUpperCase()}`, label, () =>
      download(new Blob([text()]), `${fileName(label)}.${ending}`),
    ),
  ];
}

function printed(chart) {
  printing = true;
  const body = chartParts(chart, PRINT_WIDTH);
  printing = false;
  const room = Math.max(body.width, 420);
  const [title, legend] = [
    wrapped(chart.title, room / 1.35),
    wrapped(legendOf(chart.legend), room),
  ];
  const top = 18 + 19 * title.length;
  const parts = [
    title.map((text, place) => words(12, 18 + 19 * place, text, { ...BOLD, "font-size": 14 })),
    svg("g", { transform: `translate(12 ${top})` }, body.parts),
    legend.map((text, place) => words(12, top + body.height + 12 + ROW * place, text, FAINT)),
  ];
  const drawn = picture(
    { parts, width: room + 24, height: top + body.height + 16 + ROW * legend.length },
    chart.title,
  );
  // A figure for a paper names no sample, and links nowhere.
  drawn.querySelector(".samples")?.remove();
  for (const link of drawn.querySelectorAll("a")) link.replaceWith(...link.children);
  return new XMLSerializer().serializeToString(drawn);
}

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

// A canvas writes no resolution, and a journal's checker then assumes 72 dots an inch.
function withResolution(png, dotsAnInch) {
  const [chunk, headerEnd] = [new Uint8Array(21), 33];
  const numbers = new DataView(chunk.buffer);
  numbers.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const place of [8, 12]) numbers.setUint32(place, Math.round(dotsAnInch / 0.0254));
  chunk[16] = 1;
  numbers.setInt32(17, crc32(chunk.subarray(4, 17)));
  return new Blob([png.slice(0, headerEnd), chunk, png.slice(headerEnd)], { type: png.type });
}

async function rastered(chart) {
  const image = html("img", {
    src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(printed(chart))}`,
  });
  await image.decode();
  const scale = clamp(Math.sqrt(LARGEST_CANVAS / (image.width * image.height)), 3.125, PRINT_SCALE);
  const canvas = html("canvas", {
    width: Math.round(scale * image.width),
    height: Math.round(scale * image.height),
  });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return withResolution(await new Promise((done) => canvas.toBlob(done)), 96 * scale);
}

const chartOf = new WeakMap();

// It is drawn by `drawFigures`, once its width is known.
function figure(chart, name, ...controls) {
  const buttons = [
    copyAction("Copy", chart.title, async () =>
      navigator.clipboard.write([new ClipboardItem({ "image/png": rastered(chart) })]),
    ),
    action("SVG", chart.title, () =>
      download(
        new Blob([printed(chart)], { type: "image/svg+xml" }),
        `${fileName(chart.title)}.svg`,
      ),
    ),
    action("PNG", chart.title, async () =>
      download(await rastered(chart), `${fileName(chart.title)}.png`),
    ),
  ];
  const element = html(
    "figure",
    { "data-name": name },
    html(
      "div",
      { class: "heading" },
      html("h3", {}, chart.title),
      html("div", { class: "actions" }, buttons),
    ),
    controls,
    html("div", { class: "scroll" }),
    html("figcaption", {}, legendOf(chart.legend)),
  );
  chartOf.set(element, chart);
  return element;
}

function drawFigures() {
  const frames = [...document.querySelectorAll("figure > .scroll")].map((frame) => [
    frame,
    frame.clientWidth,
  ]);
  for (const [frame, room] of frames) {
    if (!room || frame.dataset.room === String(room)) continue;
    const chart = chartOf.get(frame.parentElement);
    const body = chartParts(chart, room - 2);
    frame.dataset.room = room;
    // What scrolls must be within the keyboard's reach.
    frame.tabIndex = body.width > room ? 0 : -1;
    refill(frame, picture(body, chart.title));
  }
}
