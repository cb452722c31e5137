// Text in charts, which SVG does not wrap by itself.

const LABEL_FAMILY = "Arial, Helvetica, sans-serif";
const LABEL_SIZE = 11;
const LINE_HEIGHT = 12;

const ruler = element("canvas").getContext("2d");
ruler.font = `${LABEL_SIZE}px ${LABEL_FAMILY}`;
const widthOf = (text) => ruler.measureText(text).width;

function shortened(text, width) {
  if (widthOf(text) <= width) return text;
  const letters = [...text].slice(0, width / 2); // no letter is narrower than 2 pixels
  while (letters.length && widthOf(`${letters.join("")}…`) > width) letters.pop();
  return `${letters.join("")}…`;
}

/** Lines that break after a space, a hyphen or an underscore. */
function wrapped(text, width, mostLines = Infinity) {
  const lines = [];
  for (const word of text.split(/(?<=[\s_-])/)) {
    const fits = lines.length && widthOf((lines.at(-1) + word).trimEnd()) <= width;
    lines.push(fits || lines.length === mostLines ? lines.pop() + word : word);
  }
  return lines.map((line) => shortened(line.trimEnd(), width));
}

/** Add a text of several lines, centred on the height `y`. */
function addLines(parent, lines, x, y) {
  const text = parent.append("text").attr("dominant-baseline", "central");
  text
    .selectAll("tspan")
    .data(lines)
    .join("tspan")
    .attr("x", x)
    .attr("y", (_, at) => y + (at - (lines.length - 1) / 2) * LINE_HEIGHT)
    .text((line) => line);
  return text;
}

/** Add a key of `[name, colour]` pairs from the height `top` down. Returns where it ends. */
function addKey(parent, entries, top, width) {
  let [x, y] = [0, top];
  for (const [name, paint] of entries) {
    const text = shortened(name, width - 14);
    if (x && x + 14 + widthOf(text) > width) [x, y] = [0, y + 16];
    addBox(parent, x, y, 10, 10).attr("fill", paint);
    addLines(parent, [text], x + 14, y + 5);
    x += 28 + widthOf(text);
  }
  return entries.length ? y + 16 : top;
}

function addBox(parent, x, y, width, height) {
  return parent
    .append("rect")
    .attr("x", x)
    .attr("y", y)
    .attr("width", width)
    .attr("height", height);
}
