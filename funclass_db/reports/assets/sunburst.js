// The classes as rings around the chosen one.

const HOLE = 50;
const REACH = 220;
/** The edges of one, two and three rings. */
const RING_EDGES = [
  [HOLE, 190],
  [HOLE, 135, REACH],
  [HOLE, 124, 200, REACH],
];
const NARROWEST_ARC = 0.004; // radians

/** A class's subclasses, and then the slice of its proteins that are in none of them. */
const slicesOf = (parent) => (parent.rest ? [...parent.children, parent.rest] : parent.children);
const sliceColour = (slice, rank) => (slice.restOf ? GREY : colour(rank));

/** A key to the inner ring, for as long as no colour repeats. */
function sunburstKey(middle) {
  return slicesOf(middle)
    .slice(0, PALETTE.length)
    .map((slice, rank) => [`${slice.label} (${whole(slice.total)})`, sliceColour(slice, rank)]);
}

/**
 * The arcs below the last class of `path`. Children may hold more than their parent between them,
 * as a protein can be in several; they then share its arc in proportion.
 */
function arcsBelow(path, ring = 0, from = 0, to = 2 * Math.PI, above = null) {
  const slices = slicesOf(path.at(-1));
  const unit = (to - from) / d3.sum(slices, (each) => each.total);
  return slices.flatMap((each, rank) => {
    const startAngle = from;
    const endAngle = (from += unit * each.total);
    if (endAngle - startAngle < NARROWEST_ARC) return [];
    const paint = above && !each.restOf ? above : sliceColour(each, rank);
    const arc = { path: [...path, each], ring, startAngle, endAngle, paint };
    if (ring + 1 === RING_EDGES.length) return [arc];
    return [arc, ...arcsBelow(arc.path, ring + 1, startAngle, endAngle, paint)];
  });
}

/** A name without the words that it takes from its parent's, which the ring inside shows. */
function ownWords(path) {
  const [parent, { label }] = path.slice(-2);
  const shared = [parent.label, parent.label.split(",")[0]].find((start) =>
    label.startsWith(`${start}, `),
  );
  return shared ? `…${label.slice(shared.length + 2)}` : label;
}

/** A wide arc is labelled along the ring, and a narrow one across it. */
function arcLabel({ path, ring, startAngle, endAngle }, edges) {
  const [inner, outer] = edges.slice(ring);
  const [radius, thickness] = [(inner + outer) / 2, outer - inner];
  const length = (endAngle - startAngle) * radius;
  const along = length > 1.15 * thickness;
  const straight = Math.min(0.88 * length, radius); // longer text would leave the ring
  // An arc is narrowest at its inner edge.
  const across = ((endAngle - startAngle) * (inner + radius)) / 2;
  const [width, height] = along ? [straight, thickness - 20] : [thickness - 5, across];
  const mostLines = Math.min(Math.floor(height / LINE_HEIGHT), 4);
  if (!mostLines || thickness < 3 * LINE_HEIGHT) return [];
  const degrees = ((startAngle + endAngle) * 90) / Math.PI;
  const turn = along ? (degrees > 90 && degrees < 270 ? 180 : 0) : degrees < 180 ? -90 : 90;
  const name = ownWords(path);
  const transform = `rotate(${degrees}) translate(0, ${-radius}) rotate(${turn})`;
  return [{ of: path.at(-1), name, lines: wrapped(name, width, mostLines), transform }];
}

/** A label that is cut is left out if what remains could be read as another arc's name. */
function unambiguous(labels) {
  const squeezed = (text) => text.replaceAll(" ", "");
  return labels.filter(({ of, lines }) => {
    const cut = lines.findIndex((line) => line.endsWith("…"));
    const legible = squeezed(lines.slice(0, cut + 1).join("")).slice(0, -1);
    const isRival = (other) => other.of !== of && squeezed(other.name).startsWith(legible);
    return cut < 0 || !labels.some(isRival);
  });
}

/** The rings around the last class of `path`. If a `marked` slice is given, the others are pale. */
function sunburst(path, marked, queries, choose) {
  const middle = path.at(-1);
  const arcs = arcsBelow(path);
  const edges = RING_EDGES[d3.max(arcs, (arc) => arc.ring) ?? 0];
  const describe = (each) =>
    `${sliceName(each)}\n${counted(each.total, "protein")}, ${percent(each.total, queries)} of all`;
  const shape = d3
    .arc()
    .innerRadius(({ ring }) => edges[ring])
    .outerRadius(({ ring }) => edges[ring + 1]);
  const paleness = (arc) => (marked && arc.path.at(-1) !== marked ? 0.8 : 0.15 + 0.2 * arc.ring);
  const frame = [-REACH, -REACH, 2 * REACH, 2 * REACH];
  const svg = blankChart(frame, `The classes within ${middle.label}`).attr("text-anchor", "middle");

  svg
    .selectAll("path")
    .data(arcs)
    .join("path")
    .attr("d", shape)
    .attr("fill", (arc) => d3.interpolateRgb(arc.paint, "white")(paleness(arc)))
    .attr("stroke", "white")
    .attr("stroke-width", 0.75)
    .on("click", (_, arc) => choose(arc.path))
    .append("title")
    .text((arc) => describe(arc.path.at(-1)));
  for (const { lines, transform } of unambiguous(arcs.flatMap((arc) => arcLabel(arc, edges)))) {
    addLines(svg, lines, 0, 0).attr("transform", transform);
  }

  const centre = svg.append("g").attr("class", "centre");
  centre.append("circle").attr("r", HOLE).attr("fill", "white");
  centre.append("title").text(describe(middle));
  addLines(centre, [whole(middle.total)], 0, -6)
    .attr("font-size", 21)
    .attr("font-weight", 600);
  addLines(centre, [path.length > 1 ? "proteins" : "classified"], 0, 14);
  const back = marked ? path : path.slice(0, -1);
  if (back.length) centre.classed("zoomed", true).on("click", () => choose(back));
  return svg.node();
}
