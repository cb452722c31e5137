// The charts above a run's table. Each shows the whole run, and a click on it sets a filter.

const LIST_LINES = 24; // beside the rings; a class with its bar takes two

/** A labelled bar that can be clicked. */
function tallyLine({ name, title = "", count, largest, all, fill, chosen = false, onclick }) {
  const bar = element("span.fill");
  Object.assign(bar.style, { width: percent(count, largest), background: fill });
  return element(
    "button",
    { onclick, title, ariaPressed: String(chosen) },
    element("span.name", {}, name),
    element("span.count", {}, whole(count)),
    element("span.percent", {}, percent(count, all)),
    bar,
  );
}

function drawClasses(run, path, choose) {
  const chosen = path.at(-1);
  byId("sunburst").replaceChildren(sunburst(path, run.queries, choose));
  byId("trail").replaceChildren(
    ...path.map((each, at) =>
      element(
        "button",
        { disabled: each === chosen, onclick: () => choose(path.slice(0, at + 1)) },
        each.label,
      ),
    ),
  );
  const line = (way, fill) =>
    tallyLine({
      name: className(way.at(-1)),
      title: fullName(way.at(-1)),
      count: way.at(-1).total,
      largest: chosen.children[0].total,
      all: run.queries,
      fill,
      onclick: () => choose(way),
    });
  // A short list has room for the largest classes of the level below.
  const spare = Math.floor(LIST_LINES / chosen.children.length) - 2;
  const lines = chosen.children.flatMap((each, rank) => [
    line([...path, each], colour(rank)),
    ...each.children
      .slice(0, spare > 1 ? spare : 0)
      .map((child) => Object.assign(line([...path, each, child]), { className: "minor" })),
  ]);
  const notes = [];
  if (chosen.direct) notes.push(`${counted(chosen.direct, "protein")} in no narrower class.`);
  if (!run.called) notes.push("No protein was classified.");
  byId("subclasses").replaceChildren(...lines, ...notes.map((n) => element("p.hint", {}, n)));
  byId("subclasses").scrollTop = 0;
}

const CLASSIFIED = "classified";

function drawOutcomes(run, chosen, choose) {
  byId("share").replaceChildren(
    element("strong", {}, percent(run.called, run.queries)),
    ` of ${counted(run.queries, "protein")}`,
  );
  byId("outcomes").replaceChildren(
    ...[[CLASSIFIED, run.called], ...run.reasons].map(([name, count]) =>
      tallyLine({
        name,
        count,
        largest: run.queries,
        all: run.queries,
        fill: name === CLASSIFIED ? ACCENT : GREY,
        chosen: name === chosen,
        onclick: () => choose(name === chosen ? null : name),
      }),
    ),
  );
}

/** The bins of confidence, as `_tallies` in runs.py counts them. */
function confidenceBins({ confidences }) {
  const size = confidences.length;
  return confidences.map((calls, number) => ({
    calls,
    from: number / size,
    to: (number + 1) / size,
    label: `confidence ${(number / size).toFixed(2)}–${((number + 1) / size).toFixed(2)}`,
    holds: (confidence) => Math.min(Math.floor(confidence * size), size - 1) === number,
  }));
}

function confidenceChart(bins, threshold, chosen, choose, width) {
  const shown = bins.filter((bin) => bin.to > threshold || bin.calls);
  const span = { x1: "from", x2: "to" };
  const chart = plot({
    width,
    height: 190,
    marginTop: 22,
    marginBottom: 22,
    marginLeft: 48,
    marginRight: 12,
    x: { label: null, ticks: 5 },
    y: { label: "calls", labelArrow: false, grid: true, ticks: 4, tickFormat: whole },
    marks: [
      Plot.rectY(shown, {
        ...span,
        y: "calls",
        inset: 0.5,
        fill: (bin) => (!chosen || bin === chosen ? ACCENT : GREY),
      }),
      Plot.ruleY([0]),
      // Full-height targets, so that a low bar is as easy to click as a high one.
      Plot.rect(shown, {
        ...span,
        fill: "transparent",
        className: "targets",
        title: (bin) => `${counted(bin.calls, "call")} of ${bin.label}`,
      }),
    ],
  });
  d3.select(chart)
    .selectAll(".targets rect")
    .on("click", (_, at) => choose(shown[at] === chosen ? null : shown[at]));
  return chart;
}
