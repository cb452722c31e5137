// A protein drawn from end to end, with a track for each of its calls, domains and hits.

const TRACK_KINDS = {
  class: { title: "Classes", height: 10, score: (confidence) => confidence.toFixed(2) },
  domain: { title: "Domains", height: 10, paint: "#9a82c9", score: () => "" },
  hit: { title: "Hits", height: 6, paint: "#8793a1", score: d3.format(".0%") },
};
const WIDEST_DRAWING = 1000;
const PLACES_WIDTH = 110;

/** A track is a row as `_track_record` in explanations.py makes it. */
function addTrack(svg, [id, name, kind, score, regions], rank, x, top) {
  const { height, paint = colour(rank), score: format } = TRACK_KINDS[kind];
  const [left, right] = x.range();
  const title = wrapped(id.endsWith(name) ? id : `${id} ${name}`, left - 10);
  const inOrder = d3.sort(regions, ([start]) => start);
  const places = inOrder.map((each) => each.join("–")).join(", ");
  const figures = wrapped([format(score), places].filter(Boolean).join(" · "), PLACES_WIDTH - 8, 3);
  const room = Math.max(title.length, figures.length) * LINE_HEIGHT + 3;
  const middle = top + room / 2;
  const track = svg.append("g").attr("class", `track ${kind}`);
  track.append("title").text(`${id}: ${places}`);
  addLines(track, title, left - 10, middle).attr("text-anchor", "end");
  addBox(track, left, middle - 0.5, right - left, 1).attr("fill", "#dde2e8");
  for (const [start, end] of inOrder) {
    const width = Math.max(x(end) - x(start - 1), 1);
    addBox(track, x(start - 1), middle - height / 2, width, height)
      .attr("class", "region")
      .attr("rx", 2)
      .attr("fill", paint);
  }
  addLines(track, figures, right + 8, middle);
  return top + room;
}

function trackChart(tracks, length, available) {
  const width = Math.min(available, WIDEST_DRAWING);
  const svg = blankChart([0, 0, width, 0], "Where the classes, domains and hits lie");
  const x = d3.scaleLinear([0, length], [0.36 * width, width - PLACES_WIDTH]);
  const inner = x.ticks(width / 150).filter((at) => at > 0.05 * length && at < 0.92 * length);
  const ticks = [1, ...inner.filter(Number.isInteger), length];
  const axis = d3.axisTop(x).tickValues(ticks).tickFormat(whole).tickSizeOuter(0);
  svg.append("g").attr("transform", "translate(0, 20)").call(axis);
  let top = 12;
  for (const [kind, own] of d3.group(tracks, ([, , kind]) => kind)) {
    addLines(svg, [TRACK_KINDS[kind].title], x(0) - 10, top + 10)
      .attr("text-anchor", "end")
      .attr("font-weight", "bold");
    top = own.reduce((y, track, rank) => addTrack(svg, track, rank, x, y), top + 17);
  }
  return svg.attr("viewBox", [0, 0, width, top]).attr("height", top).node();
}

function drawnProtein(tracks, length, phrases) {
  const frame = element("div");
  fitted(frame)((width) => trackChart(tracks, length, width));
  const buttons = element(
    "span.saving",
    {},
    pictureButtons(frame, () => phrases),
  );
  const hint = "Beside each track: a class's confidence or a hit's identity, then its residues.";
  return element(
    "div.drawing",
    {},
    frame,
    element("div.bar", {}, element("p.hint", {}, hint), buttons),
  );
}
