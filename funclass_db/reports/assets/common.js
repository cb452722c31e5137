// What both kinds of report share. Text enters a page only as text nodes, never as markup.

const PALETTE = [
  "#4c84c4", "#f0a04b", "#5bb08c", "#e0706d", "#9a82c9", "#56b6c8",
  "#d9bb4a", "#dd8ab8", "#93b458", "#b08b72", "#7d93ad", "#c4785a",
];
const ACCENT = "#2f6db3";
const GREY = "#b4bcc6";

const colour = (number) => PALETTE[number % PALETTE.length];
const byId = (id) => document.getElementById(id);
const whole = d3.format(",");
const counted = (number, thing) => `${whole(number)} ${thing}${number === 1 ? "" : "s"}`;
const percent = (part, all) => d3.format(".1%")(all ? part / all : 0);

/** An element. `tag` may carry classes, as in "td.number"; absent children are skipped. */
function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes);
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

/** The data that `packed` in page.py put into the element with this id. */
async function unpack(id) {
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join("; ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? "");
}

/** The words in a search box. A row must hold them all. */
function searchWords(box) {
  return box.value.toLowerCase().split(/\s+/).filter(Boolean);
}

/** Keep a chart as wide as its container. Returns a function that draws it anew. */
function fitted(container, chart) {
  let width = 0;
  const draw = () => {
    width = container.clientWidth;
    if (width) container.replaceChildren(chart(width));
  };
  new ResizeObserver(() => width === container.clientWidth || requestAnimationFrame(draw)).observe(
    container,
  );
  draw();
  return draw;
}

function plot(options) {
  return Plot.plot({ style: { font: "inherit", fontSize: "12px", overflow: "visible" }, ...options });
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
