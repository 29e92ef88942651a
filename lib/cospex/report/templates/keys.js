const FORMS = {
  Grid: gridParts,
  HeatMap: heatMapParts,
  Bars: barsParts,
  Plot: plotParts,
  Diagram: diagramParts,
  Curves: curvesParts,
  Ranges: rangesParts,
  Tracks: tracksParts,
};

function keyEntry({ text, colour, shape }) {
  const mark = {
    box: () => svg("rect", { y: -5, width: 10, height: 10, fill: colour }),
    dot: () => dot(5, 0, colour),
    ring: () => dot(5, 0, colour, false, 2.5),
    line: () => line("M-2 0h13", colour, { "stroke-width": 2 }),
    dashes: () => line("M-2 0h13", colour, { "stroke-dasharray": "3 2" }),
  }[shape]();
  return { parts: [mark, words(15, 0, text, {}, 220)], width: 15 + widest([text], 220) };
}

function scaleEntries({ title, palette, low, high, levels }) {
  const named = widest([title], 190);
  const name = words(0, 0, title, FAINT, 190);
  if (levels.length)
    return [
      { parts: name, width: named - 6, opens: true },
      ...levels.map((text, place) => keyEntry({ text, colour: palette[place], shape: "box" })),
    ];
  const [start, step] = [named + measure(brief(low)) + 12, 84 / palette.length];
  const swatches = palette.map((colour, place) =>
    svg("rect", { x: start + place * step, y: -5, width: step + 0.5, height: 10, fill: colour }),
  );
  return [
    {
      parts: [
        name,
        words(start - 4, 0, brief(low), END),
        swatches,
        words(start + 88, 0, brief(high)),
      ],
      width: start + 88 + measure(brief(high)),
    },
  ];
}

// The chart with its keys and scales below it.
function chartParts(chart, room) {
  const { parts, width, height, scales = [] } = FORMS[chart.form](chart, room);
  const entries = [...chart.keys.map(keyEntry), ...scales.flatMap(scaleEntries)];
  let [x, y, right] = [3, height + 16, width];
  const keys = entries.map((entry) => {
    if (x > 3 && (entry.opens || x + entry.width > Math.min(room, Math.max(width, 520))))
      [x, y] = [3, y + ROW + 3];
    const placed = svg("g", { transform: `translate(${x} ${y})` }, entry.parts);
    right = Math.max(right, x + entry.width);
    x += entry.width + 16;
    return placed;
  });
  return {
    parts: [parts, keys],
    width: Math.ceil(right),
    height: Math.ceil(entries.length ? y + 10 : height),
  };
}

function picture({ parts, width, height }, description) {
  return svg(
    "svg",
    {
      width,
      height,
      ...FONT,
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": description,
    },
    svg("rect", { width, height, fill: "white" }),
    parts,
  );
}
