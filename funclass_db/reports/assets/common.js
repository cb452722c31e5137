// What both kinds of report share. Text enters a page only as text nodes, never as markup.

const PALETTE = [
  "#4c84c4",
  "#f0a04b",
  "#5bb08c",
  "#e0706d",
  "#9a82c9",
  "#56b6c8",
  "#d9bb4a",
  "#dd8ab8",
  "#93b458",
  "#b08b72",
  "#7d93ad",
  "#c4785a",
];
const ACCENT = "#2f6db3";
const GREY = "#b4bcc6";
const INK = "#1d2733";

const colour = (number) => PALETTE[number % PALETTE.length];
const byId = (id) => document.getElementById(id);
const whole = d3.format(",");
const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
const percent = (part, all) => d3.format(".1%")(all ? part / all : 0);
const isBlank = (value) => [null, undefined, "", NaN].includes(value);

/** An element. `tag` may carry classes, as in "td.number"; absent children are skipped. */
function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes);
  return fill(made, children);
}

/** Replace what a node holds. If that had the focus, the new element with its `key` gets it. */
function fill(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement;
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focused && !focused.isConnected) {
    const stops = [...node.querySelectorAll("button, [tabindex]")];
    (stops.find((each) => each.key === focused.key) ?? stops[0])?.focus({ preventScroll: true });
  }
  return node;
}

/** `work`, which is done again only when its arguments are not those of the last time. */
function whenChanged(work) {
  let last, result;
  return (...given) => {
    if (!last || given.some((each, at) => !Object.is(each, last[at]))) result = work(...given);
    last = given;
    return result;
  };
}

/** The data that `packed` in page.py put into the part with this id. */
async function unpack(id) {
  const binary = atob(byId(`data-${id}`).textContent);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join("; ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "");
}

/** The words of a search. A row must hold them all. */
function searchWords(text = "") {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

const matchingInWords = (text = "") => text.trim() && `matching “${text.trim()}”`;

/** Returns a function that puts `chart(width)` in the container, and keeps it as wide as that. */
function fitted(container) {
  let chart, width;
  const draw = () => {
    width = container.clientWidth;
    if (width && chart) fill(container, chart(width));
  };
  const resized = () => width === container.clientWidth || requestAnimationFrame(draw);
  new ResizeObserver(resized).observe(container);
  return (another) => {
    chart = another;
    draw();
  };
}

/** A chart is styled by its own attributes, so that it looks the same in a file of its own. */
function blankChart(viewBox, label) {
  return d3
    .create("svg")
    .attr("viewBox", viewBox)
    .attr("width", viewBox[2])
    .attr("height", viewBox[3])
    .attr("font-family", LABEL_FAMILY)
    .attr("font-size", LABEL_SIZE)
    .attr("fill", INK)
    .attr("role", "img")
    .attr("aria-label", label);
}

function plot(options) {
  const style = { font: `12px ${LABEL_FAMILY}`, color: INK, overflow: "visible" };
  return Plot.plot({ style, ...options });
}

async function start(build) {
  try {
    await build();
    byId("status").hidden = true;
  } catch (error) {
    byId("status").textContent = `This report cannot be shown: ${error.message}`;
    throw error;
  } finally {
    document.body.removeAttribute("aria-busy");
  }
}
