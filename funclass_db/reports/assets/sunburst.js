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
const LINE_HEIGHT = 12;

const ruler = Object.assign(element("canvas").getContext("2d"), { font: "11px Arial, sans-serif" });
const widthOf = (text) => ruler.measureText(text).width;

/**
 * The arcs below the last class of `path`. Children may hold more than their parent between them,
 * as a protein can be in several; they then share its arc in proportion.
 */
function arcsBelow(path, ring = 0, from = 0, to = 2 * Math.PI, fill = null) {
  const parent = path.at(-1);
  const unit = (to - from) / (parent.direct + d3.sum(parent.children, (each) => each.total));
  return parent.children.flatMap((each, rank) => {
    const startAngle = from;
    const endAngle = (from += unit * each.total);
    if (endAngle - startAngle < NARROWEST_ARC) return [];
    const arc = { path: [...path, each], ring, startAngle, endAngle, fill: fill ?? colour(rank) };
    if (ring + 1 === RING_EDGES.length) return [arc];
    return [arc, ...arcsBelow(arc.path, ring + 1, startAngle, endAngle, arc.fill)];
  });
}

function wrapped(text, width, mostLines) {
  const lines = [];
  for (const word of text.split(/[\s_]+/)) {
    const fits = lines.length && widthOf(`${lines.at(-1)} ${word}`) <= width;
    if (fits || lines.length === mostLines) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  return lines.map((line) => {
    if (widthOf(line) <= width) return line;
    const letters = [...line].slice(0, width / 2); // no letter is narrower than 2 pixels
    while (letters.length && widthOf(`${letters.join("")}…`) > width) letters.pop();
    return `${letters.join("")}…`;
  });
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
  const mostLines = Math.min(Math.floor(height / LINE_HEIGHT), 3);
  if (!mostLines || thickness < 3 * LINE_HEIGHT) return [];
  const degrees = ((startAngle + endAngle) * 90) / Math.PI;
  const turn = along ? (degrees > 90 && degrees < 270 ? 180 : 0) : degrees < 180 ? -90 : 90;
  const lines = wrapped(path.at(-1).label, width, mostLines);
  return lines.map((text, at) => ({
    text,
    transform: `rotate(${degrees}) translate(0, ${-radius}) rotate(${turn})`,
    y: (at - (lines.length - 1) / 2) * LINE_HEIGHT,
  }));
}

function sunburst(path, queries, choose) {
  const chosen = path.at(-1);
  const arcs = arcsBelow(path);
  const edges = RING_EDGES[d3.max(arcs, (arc) => arc.ring) ?? 0];
  const describe = (each) =>
    `${fullName(each)}\n${counted(each.total, "protein")}, ${percent(each.total, queries)} of all`;
  const shape = d3
    .arc()
    .innerRadius(({ ring }) => edges[ring])
    .outerRadius(({ ring }) => edges[ring + 1]);
  const svg = d3
    .create("svg")
    .attr("viewBox", [-REACH, -REACH, 2 * REACH, 2 * REACH])
    .attr("role", "img")
    .attr("aria-label", `The classes within ${chosen.label}`);

  svg.append("circle").attr("class", "backdrop").attr("r", edges[1]);
  svg
    .selectAll("path")
    .data(arcs)
    .join("path")
    .attr("d", shape)
    .attr("fill", ({ fill, ring }) => d3.interpolateRgb(fill, "white")(0.15 + 0.2 * ring))
    .on("click", (_, arc) => choose(arc.path))
    .append("title")
    .text((arc) => describe(arc.path.at(-1)));
  svg
    .selectAll("text")
    .data(arcs.flatMap((arc) => arcLabel(arc, edges)))
    .join("text")
    .attr("transform", (line) => line.transform)
    .attr("y", (line) => line.y)
    .text((line) => line.text);

  const centre = svg.append("g").attr("class", "centre");
  centre.append("circle").attr("r", HOLE);
  centre.append("title").text(describe(chosen));
  centre.append("text").attr("class", "total").attr("y", -6).text(whole(chosen.total));
  centre.append("text").attr("y", 14).text(path.length > 1 ? "↩ back" : "classified");
  if (path.length > 1) centre.classed("zoomed", true).on("click", () => choose(path.slice(0, -1)));
  return svg.node();
}
