// Classes by samples as a clustered heat map.

const TREE_SIZE = 50;
const COLUMN_WIDTHS = { narrowest: 2, named: 12, numbered: 44, level: 90, widest: 130 };
const LONGEST_SAMPLE_NAME = 170; // pixels
const SHADES = 41;
const MOST_FOLD = 4;
const MISSING = "#d9dde2";

/** Values as colours. `position(value, row)` is from 0 to 1; `ticks` name some positions. */
function colouring(rows, relative, format) {
  if (relative) {
    const position = d3.scaleLog([1 / MOST_FOLD, MOST_FOLD], [0, 1]).clamp(true);
    return {
      position: (value, { mean }) => position(mean ? Math.max(value / mean, 1 / MOST_FOLD) : 1),
      paint: (at) => d3.interpolateRdBu(0.92 - 0.84 * at),
      ticks: [`1/${MOST_FOLD} or less`, "the class's mean", `${MOST_FOLD} times or more`],
    };
  }
  // The square root keeps the small classes visible beside the largest.
  const position = d3.scaleSqrt([0, d3.max(rows, (row) => d3.max(row.values)) || 1], [0, 1]);
  const ticks = [0, 0.5, 1].map((at) => format(position.invert(at)));
  return { position, paint: d3.interpolateYlGnBu, ticks };
}

function addColourBar(svg, { paint, ticks }, left) {
  const width = 5 * SHADES;
  for (const shade of d3.range(SHADES)) {
    addBox(svg, left + 5 * shade, 0, 5.5, 9).attr("fill", paint(shade / (SHADES - 1)));
  }
  ticks.forEach((text, at) => {
    addLines(svg, [text], left + (at * width) / 2, 17).attr("text-anchor", "middle");
  });
}

/** `along(leaf)` is a leaf's place, and `point(place, height)` the SVG for a height up to 1. */
function addTree(svg, tree, along, point) {
  const strokes = [];
  const height = (node) => node.height / (tree.height || 1);
  function place(node) {
    if (!node.children.length) return along(node.leaves[0]);
    const [a, b] = node.children.map((child) => ({ at: place(child), height: height(child) }));
    const corners = [a, { ...a, height: height(node) }, { ...b, height: height(node) }, b];
    strokes.push(`M${corners.map((each) => point(each.at, each.height)).join("L")}`);
    return (a.at + b.at) / 2;
  }
  place(tree);
  svg.append("path").attr("d", strokes.join("")).attr("fill", "none").attr("stroke", "#8793a1");
}

/** The rows and the columns in their trees' order. Classes go by pattern, whatever their size. */
function clusteredMatrix(rows, samples) {
  const columnTree = clustered(d3.transpose(rows.map((row) => row.values)));
  const rowTree = clustered(rows.map(({ values, mean }) => values.map((v) => v / (mean || 1))));
  return {
    ...{ rowTree, columnTree },
    rows: rowTree.leaves.map((at) => ({ ...rows[at], at })),
    columns: columnTree.leaves.map((at) => ({ ...samples[at], at })),
  };
}

function sizeOf({ queries, called }) {
  return [counted(queries, "protein"), `${percent(called, queries)} classified`];
}

/** Where everything goes. A row is as high as its name needs. */
function heatMapLayout(matrix, width, nameAll, keyEnd) {
  const { narrowest, named, level, widest } = COLUMN_WIDTHS;
  const longest = d3.max(matrix.rows, (row) => widthOf(fullName(row.of)));
  const left = Math.ceil(Math.min(longest, (matrix.columns.length > 8 ? 0.3 : 0.5) * width)) + 8;
  const fitting = (width - left - TREE_SIZE - 4) / matrix.columns.length;
  const step = Math.min(Math.max(fitting, nameAll ? named : narrowest), widest);
  const isLevel = step >= level;
  const nameOf = (sample) =>
    isLevel
      ? [sample.name, ...sizeOf(sample)].flatMap((text) => wrapped(text, step - 6, 3))
      : [shortened(sample.name, LONGEST_SAMPLE_NAME)];
  const columns = matrix.columns.map((column, at) => {
    return { ...column, x: left + at * step, lines: step >= named ? nameOf(column) : [] };
  });
  const namesHeight = d3.max(columns, ({ lines }) =>
    isLevel ? lines.length * LINE_HEIGHT : widthOf(lines[0] ?? ""),
  );
  const namesTop = keyEnd + TREE_SIZE + 4;
  const top = namesTop + namesHeight + (columns.some((each) => each.group) ? 16 : 4);
  let bottom = top;
  const rows = matrix.rows.map((row) => {
    const lines = wrapped(fullName(row.of), left - 8);
    const height = lines.length * LINE_HEIGHT + 5;
    return { ...row, lines, height, y: (bottom += height) - height };
  });
  const right = left + step * columns.length;
  return { rows, columns, step, isLevel, left, right, namesTop, namesHeight, top, bottom };
}

/** One path for each shade: a page slows down with an element for each of 50,000 cells. */
function addCells(svg, { rows, columns, step }, { position, paint }, format) {
  const paths = new Map();
  const numbers = svg.append("g").attr("class", "numbers").attr("text-anchor", "middle");
  for (const row of rows) {
    for (const { at, x } of columns) {
      const value = row.values[at];
      const shade = Math.round(position(value, row) * (SHADES - 1)) / (SHADES - 1);
      const shown = Number.isNaN(value) ? MISSING : paint(shade);
      const box = `M${x.toFixed(2)},${row.y}h${step.toFixed(2)}v${row.height}H${x.toFixed(2)}z`;
      paths.set(shown, (paths.get(shown) ?? "") + box);
      if (step < COLUMN_WIDTHS.numbered) continue;
      const number = addLines(numbers, [format(value)], x + step / 2, row.y + row.height / 2);
      if (d3.lab(shown).l < 55) number.attr("fill", "white");
    }
  }
  const cells = svg.insert("g", ".numbers").attr("shape-rendering", "crispEdges");
  for (const [shown, path] of paths) cells.append("path").attr("d", path).attr("fill", shown);
}

function addNames(svg, layout, groupColour, zoom) {
  const { rows, columns, step, isLevel, left, namesTop, namesHeight, top } = layout;
  const classNames = svg.append("g").attr("class", "rows").attr("text-anchor", "end");
  for (const { of, lines, y, height } of rows) {
    const name = addLines(classNames, lines, left - 6, y + height / 2);
    if (of.children.length) name.attr("class", "zooms").on("click", () => zoom(of));
  }
  const sampleNames = svg.append("g").attr("class", "columns");
  for (const { group, lines, x } of columns) {
    if (group) addBox(svg, x, top - 12, step + 0.3, 9).attr("fill", groupColour(group));
    if (!lines.length) continue;
    const y = namesTop + (isLevel ? namesHeight / 2 : namesHeight);
    addLines(sampleNames, lines, 0, 0)
      .attr("transform", `translate(${x + step / 2}, ${y}) rotate(${isLevel ? 0 : -90})`)
      .attr("text-anchor", isLevel ? "middle" : "start");
  }
}

/** A cursor that follows the pointer and the arrow keys. A click or Enter opens its cell. */
function addCursor(svg, { rows, columns, step, left, right, top, bottom }, { point, open, zoom }) {
  const cursor = addBox(svg, 0, 0, step, 0).attr("class", "cursor");
  const clamped = (at, all) => Math.max(0, Math.min(at, all.length - 1));
  let [down, across] = [0, 0];
  function moveTo(row, column) {
    [down, across] = [clamped(row, rows), clamped(column, columns)];
    cursor.attr("x", columns[across].x).attr("y", rows[down].y).attr("height", rows[down].height);
    point(rows[down], columns[across]);
  }
  function follow(event) {
    const [x, y] = d3.pointer(event);
    moveTo(
      rows.findLastIndex((row) => row.y <= y),
      Math.floor((x - left) / step),
    );
  }
  const actions = {
    ArrowUp: () => moveTo(down - 1, across),
    ArrowDown: () => moveTo(down + 1, across),
    ArrowLeft: () => moveTo(down, across - 1),
    ArrowRight: () => moveTo(down, across + 1),
    Enter: () => open(rows[down].of, columns[across].at),
    "+": () => rows[down].of.children.length && zoom(rows[down].of),
  };
  addBox(svg, left, top, right - left, bottom - top)
    .attr("class", "cells")
    .attr("fill-opacity", 0)
    .on("pointermove pointerdown", follow)
    .on("click", actions.Enter);
  svg
    .attr("tabindex", 0)
    .attr("role", "application")
    .on("focus", () => moveTo(down, across))
    .on("keydown", (event) => {
      if (!(event.key in actions) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      actions[event.key]();
    });
}

/**
 * Draws what `clusteredMatrix` gives. The `handlers` are `point(row, column)`, `zoom(class)` and
 * `open(class, sample)`.
 */
function heatMap(matrix, { relative, nameAll, format, groupColour }, handlers, width) {
  const svg = blankChart([0, 0, width, 0], "Heat map of classes by sample");
  const colours = colouring(matrix.rows, relative, format);
  addColourBar(svg, colours, 32);
  const groups = groupColour.domain().map((group) => [group, groupColour(group)]);
  const keyEnd = addKey(svg, groups, 30, width);
  const layout = heatMapLayout(matrix, width, nameAll, keyEnd);
  const { rows, columns, step, right, bottom } = layout;

  const [xs, ys] = [[], []];
  for (const { at, x } of columns) xs[at] = x + step / 2;
  for (const { at, y, height } of rows) ys[at] = y + height / 2;
  addTree(
    svg,
    matrix.columnTree,
    (at) => xs[at],
    (x, up) => [x, keyEnd + TREE_SIZE * (1 - up)],
  );
  addTree(
    svg,
    matrix.rowTree,
    (at) => ys[at],
    (y, out) => [right + 2 + TREE_SIZE * out, y],
  );
  addCells(svg, layout, colours, format);
  addNames(svg, layout, groupColour, handlers.zoom);
  addCursor(svg, layout, handlers);
  const size = [Math.floor(Math.max(right + TREE_SIZE + 4, Math.min(width, 300))), bottom + 2];
  return svg
    .attr("viewBox", [0, 0, ...size])
    .attr("width", size[0])
    .attr("height", size[1])
    .node();
}
