function tracksParts(chart, room) {
  const labels = widest(
    chart.rows.map((row) => row.label),
    room / 3,
  );
  const [left, step] = [labels + 10, ROW + 5];
  const span = Math.min(room - left - 2, 900);
  const height = chart.rows.length * step;
  const x = (place) => left + (span * place) / chart.width;
  const box = ([from, to], middle, thickness, fill) =>
    svg("rect", {
      x: x(from).toFixed(1),
      y: middle - thickness / 2,
      width: (x(to) - x(from)).toFixed(1),
      height: thickness,
      fill,
    });
  const rows = chart.rows.map(({ label, colour, thin, thick }, place) => {
    const [y, ends] = [(place + 0.5) * step, thin.flat()];
    return [
      words(labels, y, label, END, labels),
      line(`M${x(Math.min(...ends))} ${y}H${x(Math.max(...ends))}`, colour),
      thin.map((exon) => box(exon, y, 8, colour)),
      thick.map((exon) => box(exon, y, 14, colour)),
    ];
  });
  const shades = chart.shaded.map((stretch) => box(stretch, height / 2, height, chart.shade));
  return { parts: [shades, rows], width: left + span + 2, height };
}

// The isoforms and levels of a finding's best events, one at a time.
function eventFigures(finding) {
  const { events } = finding.charts;
  const { nodes, rises } = finding.members.exons;
  const choose = ({ target }) => {
    refill(shown, figures(target.selectedIndex));
    drawFigures();
  };
  const figures = (place) => [
    events[place].isoforms && figure(events[place].isoforms, "isoforms"),
    events[place].levels && figure(events[place].levels, "levels"),
  ];
  const shown = html("div", {}, figures(0));
  const options = events.map((_, place) =>
    html(
      "option",
      {},
      `${place + 1}. ${geneLabel(study.hosts[nodes[place]])}`,
      rises[place] && `: ${rises[place]}`,
    ),
  );
  return html(
    "div",
    { "data-name": "events" },
    html(
      "div",
      { class: "actions choice" },
      html("label", {}, "Draw the event ", html("select", { change: choose }, options)),
      events.length < nodes.length &&
        html(
          "span",
          { class: "hint" },
          `The best ${events.length} of ${count(nodes.length)}. In Python, run.plot draws any.`,
        ),
    ),
    shown,
  );
}
