// Charts and tables as files. Each is described by a list of phrases, which give its name.

const LONGEST_FILE_NAME = 200; // bytes
const LARGEST_CANVAS = 16_000; // pixels a side
const PIXELS_A_POINT = 3;
const PICTURE_MARGIN = 16;

function saveFile(blob, phrases, extension) {
  const words = (phrase) => phrase.match(/[\p{L}\p{N}]+(\.\p{N}+)*/gu) ?? [];
  const name = phrases.map((phrase) => words(phrase).join("-")).join("_");
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(LONGEST_FILE_NAME));
  const download = `${name.slice(0, read)}.${extension}`;
  element("a", { href: URL.createObjectURL(blob), download }).click();
}

function saveButton(format, onclick) {
  return element("button.plain", { onclick, ariaLabel: `Save as ${format}` }, format);
}

/** `rows()` gives the titles first, and `described()` the phrases. */
function csvButton(rows, described) {
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const guarded = (text) => (/^[\s']*[=+\-@]/.test(text) ? `'${text}` : text);
  const cell = (value) =>
    isBlank(value) ? "" : typeof value === "number" ? value : guarded(cellText(value));
  return saveButton("CSV", () => {
    const text = d3.csvFormatRows(rows().map((row) => row.map(cell)));
    saveFile(new Blob([text, "\n"], { type: "text/csv" }), described(), "csv");
  });
}

/** The chart on white, under its caption and the key to its colours. */
function picture(chart, caption, key) {
  const { width, height } = chart.viewBox.baseVal;
  const svg = blankChart([0, 0, width, height], caption);
  const lines = wrapped(caption, width);
  addLines(svg, lines, 0, (lines.length * LINE_HEIGHT) / 2);
  const top = addKey(svg, key, lines.length * LINE_HEIGHT + 8, width);
  svg.append(() => chart.cloneNode(true)).attr("y", top);
  svg.selectAll(".cursor").remove();
  const size = [width, top + height].map((side) => Math.ceil(side + 2 * PICTURE_MARGIN));
  const frame = [-PICTURE_MARGIN, -PICTURE_MARGIN, ...size];
  addBox(svg, ...frame)
    .attr("fill", "white")
    .lower();
  svg.attr("viewBox", frame).attr("width", size[0]).attr("height", size[1]);
  // XML allows neither most control characters nor half of a surrogate pair.
  const markup = new XMLSerializer().serializeToString(svg.node());
  return markup.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
}

async function asPng(markup) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const scale = Math.min(PIXELS_A_POINT, LARGEST_CANVAS / Math.max(image.width, image.height));
  const canvas = element("canvas", { width: scale * image.width, height: scale * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** Buttons that save the chart which is then in `container`. `key()` is as `addKey` takes it. */
function pictureButtons(container, described, key = () => []) {
  const button = (format, asBlob) =>
    saveButton(format, async () => {
      const chart = container.querySelector("svg[viewBox]");
      if (!chart) return;
      const phrases = described();
      const markup = picture(chart, phrases.join(" · "), key());
      saveFile(await asBlob(markup), phrases, format.toLowerCase());
    });
  const asSvg = (markup) => new Blob([markup], { type: "image/svg+xml" });
  return [button("SVG", asSvg), button("PNG", asPng)];
}
