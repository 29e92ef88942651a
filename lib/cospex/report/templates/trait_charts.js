function axisParts({ title, ticks, labels }, x, left, right, y, room) {
  const lines = wrapped(title, room);
  return [
    line(`M${left} ${y}H${right}`, "#333"),
    ticks.map((tick, place) => [
      line(`M${x(tick)} ${y}v3`, "#333"),
      words(x(tick), y + 11, labels[place], MIDDLE),
    ]),
    lines.map((text, row) => words((left + right) / 2, y + 26 + ROW * row, text, MIDDLE)),
  ];
}

const scaleOf = (axis, left, right) => (value) =>
  Number((left + ((right - left) * (value - axis.low)) / (axis.high - axis.low)).toFixed(1));

function curveParts(curve, x, y) {
  const steps = curve.times.map((time, place) => `H${x(time)}V${y(curve.shares[place])}`);
  const ticks = curve.censored.map(
    (place) => `M${x(curve.times[place])} ${y(curve.shares[place]) - 3}v6`,
  );
  return [
    line(`M${x(0)} ${y(1)}${steps.join("")}`, curve.colour, {
      class: "curve",
      "stroke-width": 1.6,
    }),
    ticks.length > 0 && line(ticks.join(""), curve.colour),
  ];
}

function curvesParts(chart, room) {
  const { across, width } = panelGrid(chart.panels.length, room, 280, 440);
  const [left, right] = [62, width - 22];
  const headings = panelHeadings(chart.panels, width - left);
  const bottom = headings.top + 0.62 * (right - left) + 30;
  const table = bottom + 28 + ROW * wrapped(chart.panels[0].axis.title, width - left).length;
  const y = scaleOf({ low: 0, high: 1 }, bottom, headings.top + 7);
  const panels = chart.panels.map(({ axis, curves }, place) => {
    const x = scaleOf(axis, left, right);
    return [
      headings.parts(place, left),
      axisParts(axis, x, left, right, bottom, width - left),
      line(`M${left} ${headings.top}V${bottom}`, "#333"),
      [0, 0.25, 0.5, 0.75, 1].map((tick) => [
        line(`M${left} ${y(tick)}h-3`, "#333"),
        words(left - 5, y(tick), fixed(tick), END),
      ]),
      upright(18, y(0.5), chart.y_axis),
      words(left - 18, table, "At risk", END),
      curves.map((curve, row) => {
        const [level, colour] = [table + ROW * (row + 1), { fill: curve.colour }];
        return [
          curveParts(curve, x, y),
          words(left - 18, level, curve.label, { ...END, ...colour }),
          svg(
            "g",
            { class: "risk", ...MIDDLE, ...colour },
            curve.at_risk.map((size, tick) => words(x(axis.ticks[tick]), level, count(size))),
          ),
        ];
      }),
    ];
  });
  return tiled(panels, across, width, table + 3 * ROW + 4);
}

function rangeMark({ mark, colour, span, dots }, x, y) {
  const [low, centre, high] = span.map(x);
  if (mark === "diamond")
    return svg("path", {
      d: `M${low} ${y}L${centre} ${y - 6}L${high} ${y}L${centre} ${y + 6}z`,
      fill: colour,
    });
  if (mark === "box") {
    // The golden ratio spreads sorted dots evenly.
    const jitter = (place) => (dots.length > 1 ? 15 * (((place * 0.618) % 1) - 0.5) : 0);
    return [
      svg(
        "g",
        { class: "points", fill: colour, "fill-opacity": 0.8 },
        dots.map((value, place) => svg("circle", { cx: x(value), cy: y + jitter(place), r: 2.3 })),
      ),
      line(`M${low} ${y - 10}H${high}v20H${low}z`, "#333"),
      line(`M${centre} ${y - 10}v20`, "black", { "stroke-width": 2 }),
    ];
  }
  const box = { x: centre - 3.5, y: y - 3.5, width: 7, height: 7, stroke: colour };
  return [
    line(`M${low} ${y}H${high}`, colour, { "stroke-width": 1.3 }),
    svg("rect", { ...box, fill: mark === "open" ? "white" : colour }),
  ];
}

function rangesParts({ rows, axis, reference }, room) {
  const [headings, marked] = [true, false].map((is) =>
    rows.filter((row) => (row.mark === "heading") === is),
  );
  const notesOf = (some) => Math.max(0, ...some.map((row) => measure(row.note)));
  const labels = widest(
    rows.map((row) => row.label),
    Math.max(0.4 * room, 150),
    BOLD,
  );
  const [left, notes] = [labels + 12, notesOf(marked)];
  const right = left + clamp(room - left - notes - 34, 150, 340);
  const [x, step] = [scaleOf(axis, left, right), marked[0].mark === "box" ? 27 : 21];
  const [bottom, titleRoom] = [step * rows.length + 2, right - left + 40];
  const parts = [
    reference !== null &&
      line(`M${x(reference)} 0V${bottom}`, "#777", { "stroke-dasharray": "3 3" }),
    rows.map((row, place) => {
      const [y, bold] = [(place + 0.5) * step, ["heading", "diamond"].includes(row.mark)];
      return [
        words(labels, y, row.label, { ...END, ...(bold ? BOLD : {}) }, labels),
        row.note && words(row.mark === "heading" ? left : right + 12, y, row.note),
        row.span.length > 0 && rangeMark(row, x, y),
      ];
    }),
    axisParts(axis, x, left, right, bottom, titleRoom),
  ];
  return {
    parts,
    width: Math.max(right + notes + 22, left + notesOf(headings)),
    height: bottom + 20 + ROW * wrapped(axis.title, titleRoom).length,
  };
}
