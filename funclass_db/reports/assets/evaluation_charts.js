// The charts of an evaluation, each drawn from the rows of one table.

const MOST_CONFUSIONS = 12;
const SHARE = { domain: [0, 1], grid: true, ticks: 5, labelArrow: false };
const FRAME = { height: 330, marginTop: 28, marginBottom: 44, marginLeft: 44 };
const tip = { format: { stroke: false, fill: false } };

const having = (rows, ...keys) => rows.filter((row) => keys.every((key) => !isBlank(row[key])));
const distinct = (rows, key) => [...new Set(rows.map((row) => row[key]))];
const coloured = (domain) => ({ domain, range: domain.map((_, at) => colour(at)) });

function curveChart(rows, color, width) {
  const points = having(rows, "coverage", "precision");
  const place = { x: "coverage", y: "precision" };
  const channels = { candidate: "candidate", threshold: "threshold", recall: "recall" };
  return plot({
    ...FRAME,
    width,
    color: { ...color, legend: true },
    x: { ...SHARE, labelAnchor: "center" },
    y: SHARE,
    marks: [
      Plot.line(points, { ...place, stroke: "candidate", strokeWidth: 2 }),
      Plot.dot(points, { ...place, fill: "candidate", r: 1.8, channels, tip }),
    ],
  });
}

function calibrationChart(rows, color, width) {
  const bins = having(rows, "confidence", "right");
  const place = { x: "confidence", y: "right" };
  const channels = { candidate: "candidate" };
  return plot({
    ...FRAME,
    width,
    color: { ...color, legend: true },
    x: { ...SHARE, labelAnchor: "center" },
    y: { ...SHARE, label: "share right" },
    r: { range: [2, 9] },
    marks: [
      Plot.line(
        [
          [0, 0],
          [1, 1],
        ],
        { stroke: GREY, strokeDasharray: "4 4" },
      ),
      Plot.line(bins, { ...place, stroke: "candidate" }),
      Plot.dot(bins, { ...place, fill: "candidate", r: "count", stroke: "white", channels, tip }),
    ],
  });
}

function identityChart(rows, color, width) {
  const bars = { fx: "identity", x: "candidate", y: "hF", fill: "candidate" };
  return plot({
    ...FRAME,
    width,
    color: { ...color, legend: true },
    fx: { domain: distinct(rows, "identity"), axis: "bottom", label: "identity" },
    x: { domain: color.domain, axis: null },
    y: SHARE,
    marks: [
      Plot.barY(having(rows, "hF"), { ...bars, channels: { proteins: "proteins" }, tip }),
      Plot.ruleY([0]),
    ],
  });
}

function confusionList(rows, color, _, nameOf) {
  const lists = d3.groups(rows, (row) => row.candidate);
  const each = Math.max(3, Math.floor(MOST_CONFUSIONS / lists.length));
  const largest = d3.max(rows, (row) => row.count);
  const line = (row) => {
    const bar = element("span.fill");
    const background = colour(color.domain.indexOf(row.candidate));
    Object.assign(bar.style, { width: percent(row.count, largest), background });
    return element(
      "div",
      { title: `${row.true} → ${row.called}` },
      element("span.name", {}, nameOf(row.true)),
      element("span.name", {}, `→ ${nameOf(row.called)}`),
      element("span.count", {}, whole(row.count)),
      bar,
    );
  };
  return element(
    "div.tally.confusions",
    {},
    lists.flatMap(([candidate, own]) => [
      lists.length > 1 && element("h3", {}, candidate),
      ...own.slice(0, each).map(line),
    ]),
  );
}

function twelveWayChart(rows, _, width) {
  const variant = (row) =>
    [row.feature_selection && "feature selection", row.weighted_interpro && "weighted InterPro"]
      .filter(Boolean)
      .join(" and ") || (row.feature_selection === null ? "another method" : "plain");
  const bars = having(rows, "error").map((row) => ({
    ...row,
    variant: variant(row),
    way: `${row.learner}, ${variant(row)}`,
    term: `${row.term} ${row.name}`,
  }));
  const ways = distinct(bars, "way");
  const means = d3
    .groups(bars, (bar) => bar.way)
    .map(([, own]) => ({ ...own[0], error: d3.mean(own, (bar) => bar.error) }));
  const place = { y: "way", x: "error" };
  return plot({
    width,
    height: 24 * ways.length + 50,
    marginLeft: Math.min(300, width / 2),
    marginBottom: 44,
    color: coloured(distinct(bars, "learner")),
    x: { grid: true, percent: true, label: "error (%)", labelArrow: false },
    y: { domain: ways, label: null, tickSize: 0 },
    marks: [
      Plot.barX(means, { ...place, fill: "learner", fillOpacity: 0.55 }),
      Plot.dot(bars, { ...place, fill: "learner", r: 2.5, channels: { term: "term" }, tip }),
      Plot.ruleX([0]),
    ],
  });
}

const CHARTS = {
  curve: {
    title: "Precision against coverage",
    hint: "Each point is one threshold. A lower one classifies more proteins, less precisely.",
    draw: curveChart,
  },
  calibration: {
    title: "Calibration",
    hint: "On the dashed line, a confidence is the chance of being right; below, it is too high.",
    draw: calibrationChart,
  },
  identity: {
    title: "Accuracy by identity of the nearest instance",
    hint: "The further a protein is from every instance, the harder it is to classify.",
    draw: identityChart,
  },
  confusions: {
    title: "Commonest confusions",
    hint: "The true class, the class called in its place, and how often.",
    draw: confusionList,
    isList: true,
  },
  twelveWay: {
    title: "Error of each learner and variant",
    hint: "A dot is one term, and a bar is the mean of the terms.",
    draw: twelveWayChart,
    namesItsBars: true,
  },
};
