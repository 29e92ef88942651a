// Each form of chart takes the width that it may fill, and gives its parts and its size.
function gridParts(chart, room) {
  const across = chart.columns.length;
  const labels = widest(
    chart.rows.map((row) => row.text),
    clamp(room - 24 - 16 * across, 170, 340),
  );
  const left = labels + 20;
  const cell = clamp(Math.floor((room - left - 30) / across), 10, 44);
  const headings = widest(chart.columns, 190);
  const level = headings <= cell - 2;
  const angle = cell < 18 ? 90 : 60;
  const top = level ? 18 : Math.sin((angle * Math.PI) / 180) * headings + 14;
  const x = (column) => left + (column + 0.5) * cell;
  const y = (row) => top + (row + 0.5) * ROW;
  const overhang =
    level || angle === 90
      ? 0
      : Math.max(...chart.columns.map((name, column) => x(column) + 0.5 * widest([name], 190) + 6));
  const parts = [
    chart.columns.map((name, column) =>
      words(
        x(column) - (level ? 0 : 5),
        top - 9,
        name,
        level ? MIDDLE : { transform: `rotate(-${angle} ${x(column)} ${top - 9})` },
        190,
      ),
    ),
    chart.rows.map((row, place) =>
      linked(row, dot(5, y(place), row.colour), words(14, y(place), row.text, {}, labels)),
    ),
    cells(chart.cells, chart.scale, (column) => left + column * cell, top, cell - 1, ROW - 1),
    svg(
      "g",
      { class: "dots" },
      chart.dots.map(([row, column]) => dot(x(column) - 0.5, y(row) - 0.5, "black", false, 2.5)),
    ),
  ];
  return {
    parts,
    width: Math.max(left + across * cell, overhang),
    height: top + chart.rows.length * ROW,
    scales: [chart.scale],
  };
}

function heatMapParts(chart, room) {
  const longest = room > 600 ? 260 : 130;
  const labels = Math.max(
    0,
    ...chart.strips.flatMap((strip) => [
      widest([strip.heading], longest, BOLD),
      widest(strip.labels, longest),
    ]),
  );
  const sizes = chart.blocks.map((block) => block.samples.length);
  const gap = room > 600 ? 10 : 4;
  const free = room - labels - 8 - gap * sizes.length;
  const cell = clamp(free / sum(sizes), 0.5, 22);
  const widths = sizes.map((size) => size * cell);
  const starts = widths.map((_, place) => labels + 8 + sum(widths.slice(0, place)) + gap * place);
  const columns = chart.blocks.flatMap((block, place) =>
    block.samples.map((sample, column) => ({ block, sample, x: starts[place] + column * cell })),
  );
  // Where a heading is wider than its block, the blocks are numbered and listed above.
  const numbered = chart.blocks.some(
    (block, place) =>
      Math.max(measure(block.dataset, BOLD), measure(block.note)) > widths[place] + gap - 4,
  );
  const top = numbered ? ROW * (sizes.length + 1) + 8 : 2 * ROW + 2;
  const entries = chart.blocks.map(
    (block, place) => `${place + 1}: ${block.dataset} (${block.note})`,
  );
  const indent = Math.max(0, Math.min(starts[0], room - widest(entries, room)));
  const right = Math.max(
    starts.at(-1) + widths.at(-1),
    numbered ? indent + widest(entries, room) : 0,
  );
  const parts = chart.blocks.map((block, place) =>
    numbered
      ? [
          words(indent, 7 + ROW * place, entries[place], FAINT, room),
          words(starts[place], top - 8, String(place + 1), BOLD),
        ]
      : [
          words(starts[place], 7, block.dataset, BOLD),
          words(starts[place], 7 + ROW, block.note, FAINT),
        ],
  );
  let y = top;
  chart.strips.forEach((strip, place) => {
    if (strip.heading) {
      y += place ? ROW + 5 : 0;
      parts.push(words(labels + 2, y - 8, strip.heading, { ...END, ...BOLD }, labels));
    }
    parts.push(
      strip.labels.map((label, row) =>
        words(labels + 2, y + (row + 0.5) * ROW, label, END, labels),
      ),
      cells(
        strip.cells,
        chart.scales[strip.scale],
        (column) => columns[column].x,
        y,
        cell,
        strip.scale ? ROW - 1 : ROW,
      ),
    );
    y += strip.labels.length * ROW;
  });
  const samples = new Map(outline.datasets.map((dataset) => [dataset.name, dataset.samples]));
  const named = columns.filter(({ block }) => samples.get(block.dataset).length);
  const hovers = named.map(({ block, sample, x }) =>
    svg(
      "rect",
      { x, y: top, width: cell, height: y - top },
      svg("title", {}, samples.get(block.dataset)[sample]),
    ),
  );
  return {
    parts: [parts, svg("g", { class: "samples", opacity: 0 }, hovers)],
    width: right,
    height: y,
    scales: chart.scales,
  };
}

function barsParts(chart, room) {
  const labels = widest(chart.labels, room / 2, BOLD);
  const [left, step] = [labels + 8, 21];
  const span = clamp(room - left - 16, 100, 320);
  const bottom = chart.labels.length * step + 2;
  const x = (value) => left + (span * value) / chart.most;
  const thickness = 16 / chart.values.length;
  const graded = chart.strong.includes(false);
  const rows = chart.labels.map((label, row) => [
    words(
      labels,
      (row + 0.5) * step,
      label,
      { ...END, ...(graded && chart.strong[row] ? BOLD : {}) },
      labels,
    ),
    chart.values.map((values, series) => {
      const box = {
        x: left,
        y: row * step + 2.5 + series * thickness,
        width: Math.max(x(values[row]) - left, 0),
        height: thickness,
      };
      return svg(
        "rect",
        { ...box, fill: chart.keys[series].colour, opacity: chart.strong[row] ? 1 : 0.4 },
        svg("title", {}, String(values[row])),
      );
    }),
  ]);
  const parts = [
    rows,
    chart.threshold !== null &&
      line(`M${x(chart.threshold)} 0V${bottom}`, "black", { "stroke-dasharray": "3 3" }),
    line(`M${left} 0V${bottom}H${left + span}`, "#333"),
    ticks(0, chart.most).map((tick) => [
      line(`M${x(tick)} ${bottom}v3`, "#333"),
      words(x(tick), bottom + 11, brief(tick), MIDDLE),
    ]),
    words(left + span / 2, bottom + 25, chart.axis, MIDDLE),
  ];
  return { parts, width: left + span + 14, height: bottom + 32 };
}

// How many panels go across, and how wide each is.
function panelGrid(total, room, least, most) {
  const fitting = Math.max(1, Math.floor(room / least));
  const across = Math.ceil(total / Math.ceil(total / fitting));
  return { across, width: Math.min(Math.floor(room / across), most) };
}

// `top` is where all of them end, and `parts` draws one panel's.
function panelHeadings(panels, room) {
  const lines = panels.map(({ heading, notes }) =>
    [heading, ...notes].flatMap((text) => wrapped(text, room)),
  );
  return {
    top: 5 + ROW * Math.max(...lines.map((own) => own.length)),
    parts: (place, x) => lines[place].map((text, row) => words(x, 8 + ROW * row, text, {}, room)),
  };
}

function tiled(panels, across, width, height) {
  const parts = panels.map((panel, place) => {
    const [x, y] = [(place % across) * width, Math.floor(place / across) * height];
    return svg("g", { transform: `translate(${x} ${y})` }, panel);
  });
  return { parts, width: across * width, height: Math.ceil(panels.length / across) * height };
}

function panelParts(chart, panel, [left, top, right, bottom]) {
  const along = chart.logarithmic ? Math.log10 : (value) => value;
  const range = (values) => {
    const [low, high] = [
      values.reduce((a, b) => Math.min(a, b)),
      values.reduce((a, b) => Math.max(a, b)),
    ];
    const margin = 0.05 * (high - low) || 0.5;
    return [low - margin, high + margin];
  };
  const across = range(panel.series.flatMap((series) => series.x.map(along)));
  const up = range(panel.series.flatMap((series) => series.y.map(along)));
  const x = (value) =>
    (left + ((right - left) * (along(value) - across[0])) / (across[1] - across[0])).toFixed(1);
  const y = (value) =>
    (bottom - ((bottom - top) * (along(value) - up[0])) / (up[1] - up[0])).toFixed(1);
  const powers = [0, 1, 2, 3, 4, 5].flatMap((power) => [10 ** power, 3 * 10 ** power]);
  const marks = ([low, high]) =>
    chart.logarithmic
      ? powers.filter((tick) => along(tick) >= low && along(tick) <= high)
      : ticks(low, high);
  return [
    line(`M${left} ${top}V${bottom}H${right}`, "#333"),
    marks(across).map((tick) => [
      line(`M${x(tick)} ${bottom}v3`, "#333"),
      words(x(tick), bottom + 11, brief(tick), MIDDLE),
    ]),
    marks(up).map((tick) => [
      line(`M${left} ${y(tick)}h-3`, "#333"),
      words(left - 5, Number(y(tick)), brief(tick), END),
    ]),
    wrapped(chart.x_axis, right - left + 20).map((text, row) =>
      words((left + right) / 2, bottom + 25 + ROW * row, text, MIDDLE),
    ),
    upright(8, (top + bottom) / 2, chart.y_axis),
    panel.series.map((series) => {
      const points = series.x.map((value, place) => [x(value), y(series.y[place])]);
      if (series.joined)
        return [
          line(`M${points.join("L")}`, series.colour),
          dot(...points[0], series.colour, true, 1),
        ];
      return svg(
        "g",
        { class: "points", fill: series.colour, "fill-opacity": 0.85 },
        points.map(([cx, cy]) => svg("circle", { cx, cy, r: 2.8 })),
      );
    }),
  ];
}

function plotParts(chart, room) {
  const [least, most, left] = chart.logarithmic ? [260, 600, 52] : [200, 300, 50];
  const { across, width } = panelGrid(chart.panels.length, room, least, most);
  const headings = panelHeadings(chart.panels, width - left);
  const bottom = headings.top + (chart.logarithmic ? 192 : width - 48);
  const panels = chart.panels.map((panel, place) => [
    headings.parts(place, left),
    panelParts(chart, panel, [left, headings.top, width - 10, bottom]),
  ]);
  const titleLines = wrapped(chart.x_axis, width - left + 10).length;
  return tiled(panels, across, width, bottom + 23 + ROW * titleLines);
}

function diagramParts({ columns, edges }, room) {
  const arcs = edges.some(([one, , other]) => one === other);
  const rows = Math.max(...columns.map((column) => column.nodes.length));
  const narrow = !arcs && room < 600;
  const [top, height] = [narrow ? 22 + ROW : 22, rows * (arcs ? ROW + 1 : ROW + 6)];
  const reach = arcs
    ? Math.min(60 + 7 * rows, columns.length > 1 ? room / 2 - 125 : room - 140, 260)
    : 0;
  const sides = arcs ? Math.min(columns.length, 2) : 0;
  const longest = arcs
    ? Math.max((room - sides * reach - 52) / columns.length - 14, 70)
    : clamp((room - 170) / 2, 90, 300);
  const headings = columns.map(({ heading }) => (narrow ? heading.split(" ") : [heading]));
  const widths = columns.map(
    (column, place) =>
      widest(
        [...headings[place].map((text) => `${text}_`), ...column.nodes.map((node) => node.text)],
        longest,
      ) + 14,
  );
  const gap = arcs
    ? 40
    : clamp((room - sum(widths) - 12) / Math.max(columns.length - 1, 1), 16, 230);
  const lefts = widths.map((_, place) => 6 + reach + sum(widths.slice(0, place)) + gap * place);
  // Dots are on the side of the arcs, or else towards the middle column.
  const flipped = columns.map((_, place) => columns.length > 1 && place === (arcs ? 1 : 0));
  const dots = lefts.map((left, place) => left + (flipped[place] ? widths[place] : 0));
  const y = (column, node) => top + ((node + 0.5) * height) / columns[column].nodes.length;
  const end = (column, node, right) =>
    dots[column] +
    (right === flipped[column]
      ? 0
      : (right ? 1 : -1) * (13 + widest([columns[column].nodes[node].text], longest)));
  const curves = edges.map(([one, a, other, b, weight]) => {
    const [from, to, size] = [y(one, a), y(other, b), Math.abs(weight ?? 0.4)];
    const bulge = dots[one] + (flipped[one] ? 1.3 : -1.3) * reach * ((to - from) / height) ** 0.7;
    const [leaves, arrives] = [lefts[other] - gap, lefts[other]];
    const middle = leaves + gap / 2;
    const d =
      one === other
        ? `M${dots[one]} ${from}C${bulge} ${from} ${bulge} ${to} ${dots[one]} ${to}`
        : `M${end(one, a, true)} ${from}H${leaves}C${middle} ${from} ${middle} ${to} ${arrives} ${to}H${end(other, b, false)}`;
    if (weight === null) return line(d, "#777", { class: "host", "stroke-dasharray": "3 2" });
    const style = {
      class: "edge",
      "stroke-width": (arcs ? 1.8 : 3.4) * size,
      opacity: one === other ? 0.6 * size : 0.7,
    };
    return fill(line(d, outline.colours[weight > 0 ? "together" : "opposed"], style), {}, [
      svg("title", {}, fixed(weight)),
    ]);
  });
  const nodes = columns.map((column, place) => {
    const [x, anchor] = flipped[place] ? [dots[place] - 9, END] : [dots[place] + 9, {}];
    return [
      headings[place].map((text, row) => words(x, 8 + ROW * row, text, { ...anchor, ...BOLD })),
      column.nodes.map((node, row) =>
        linked(
          node,
          svg(
            "g",
            { class: "node" },
            dot(dots[place], y(place, row), node.colour, node.filled),
            words(x, y(place, row), node.text, anchor, longest),
          ),
        ),
      ),
    ];
  });
  return {
    parts: [curves, nodes],
    width: lefts.at(-1) + widths.at(-1) + (sides > 1 ? reach : 0) + 6,
    height: top + height,
  };
}
