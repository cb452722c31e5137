// The charts above a sample's table. Each shows the whole sample, and a click on it sets a filter.

const LIST_LINES = 24; // beside the rings; a class with its bar takes two

/** A labelled bar that can be clicked. */
function tallyLine({ key, name, title = "", count, largest, all, paint, chosen, onclick }) {
  const bar = element("span.fill");
  Object.assign(bar.style, { width: percent(count, largest), background: paint });
  return element(
    "button",
    { key, onclick, title, ariaPressed: String(chosen) },
    element("span.name", {}, name),
    element("span.count", {}, whole(count)),
    element("span.percent", {}, percent(count, all)),
    bar,
  );
}

/** The path to the middle of the rings. A class without subclasses has its parent there. */
function pathToMiddle(chosen) {
  const path = pathTo(chosen);
  return chosen.children.length || path.length === 1 ? path : path.slice(0, -1);
}

function drawClasses(sample, chosen, choose) {
  const path = pathToMiddle(chosen);
  const slices = slicesOf(path.at(-1));
  const marked = chosen === path.at(-1) ? null : chosen;
  const line = (way, paint) =>
    tallyLine({
      key: way.at(-1),
      name: className(way.at(-1)),
      title: sliceName(way.at(-1)),
      count: way.at(-1).total,
      largest: d3.max(slices, (each) => each.total),
      all: sample.queries,
      paint,
      chosen: way.at(-1) === marked,
      onclick: () => choose(way),
    });
  // A short list has room for the largest classes of the level below.
  const spare = Math.floor(LIST_LINES / slices.length) - 2;
  const lines = slices.flatMap((each, rank) => [
    line([...path, each], sliceColour(each, rank)),
    ...each.children
      .slice(0, spare > 1 ? spare : 0)
      .map((child) => Object.assign(line([...path, each, child]), { className: "minor" })),
  ]);
  const none = element("p.hint", {}, "No protein was classified.");
  fill(byId("trail"), trail(pathTo(chosen), choose));
  fill(byId("sunburst"), sample.called > 0 && sunburst(path, marked, sample.queries, choose));
  fill(byId("subclasses"), sample.called ? lines : none);
  if (!marked) byId("subclasses").scrollTop = 0;
}

/** A class and all below it, for a CSV file. */
function classRows({ classes }, top) {
  const within = withDescendants([top]);
  const rows = classes
    .filter((each) => within.has(each))
    .map(({ id, label, depth, total, direct }) => [id, label, depth, total, direct]);
  return [["class", "name", "depth", "proteins", "most_specific"], ...rows];
}

function drawOutcomes(sample, chosen, choose) {
  const share = element("strong", {}, percent(sample.called, sample.queries));
  fill(byId("share"), share, ` of ${counted(sample.queries, "protein")}`);
  fill(
    byId("outcomes"),
    [[CLASSIFIED, sample.called], ...sample.reasons].map(([name, count]) =>
      tallyLine({
        key: name,
        name,
        count,
        largest: sample.queries,
        all: sample.queries,
        paint: name === CLASSIFIED ? ACCENT : GREY,
        chosen: name === chosen,
        onclick: () => choose(name === chosen ? null : name),
      }),
    ),
  );
}

/** The bins of confidence, as proteins.py counts them. The last includes 1. */
function confidenceBins({ confidences, run }) {
  const size = confidences.length;
  return confidences
    .map((calls, number) => {
      const [from, to] = [number / size, (number + 1) / size];
      return { calls, from, to, below: to < 1 ? to : null };
    })
    .filter((bin) => bin.to > run.threshold || bin.calls);
}

function confidenceChart(sample, range, choose, width) {
  if (!sample.called) return element("p.hint", {}, "There are no calls.");
  const bins = confidenceBins(sample);
  const isInRange = (bin) => bin.to > (range.from ?? 0) && bin.from < (range.below ?? Infinity);
  const isTheRange = (bin) => bin.from === range.from && bin.below === range.below;
  const span = { x1: "from", x2: "to" };
  const ticks = d3.ticks(0, d3.max(sample.confidences), 4).filter(Number.isInteger);
  const chart = plot({
    width,
    height: 180,
    marginTop: 22,
    marginBottom: 22,
    marginLeft: 48,
    marginRight: 12,
    x: { label: null, ticks: 5 },
    y: { label: "calls", labelArrow: false, grid: true, ticks, tickFormat: whole },
    marks: [
      Plot.rectY(bins, {
        ...span,
        y: "calls",
        inset: 0.5,
        fill: (bin) => (isInRange(bin) ? ACCENT : GREY),
      }),
      Plot.ruleY([0]),
      // Full-height targets, so that a low bar is as easy to click as a high one.
      Plot.rect(bins, {
        ...span,
        fill: "white",
        fillOpacity: 0,
        className: "targets",
        title: (bin) => `${counted(bin.calls, "call")} of ${rangeName(bin)}`,
      }),
    ],
  });
  d3.select(chart)
    .selectAll(".targets rect")
    .on("click", (_, at) => choose(isTheRange(bins[at]) ? {} : bins[at]));
  return chart;
}
