// Several runs side by side: a table of classes that unfolds, with a column for each run.

const MOST_FOUND_CLASSES = 200;

/** `open(at, classId)` shows the proteins of one run in one class. */
function drawComparison({ runs, classes: listed, totals, madeAlike }, open) {
  const { root, classes } = linkClasses(listed, (number) => ({ totals: totals[number] }));
  const largestFirst = (some) => d3.sort(some, (each) => -d3.sum(each.totals));

  /** A class's cells. Each holds all the measures, and the style sheet shows the chosen one. */
  function cells({ id, totals }) {
    const measures = ["count", "queries", "called"].map((measure) => {
      const isCount = measure === "count";
      const values = totals.map((count, at) => count / (isCount ? 1 : runs[at][measure] || 1));
      const largest = d3.max(values) || 1;
      return values.map((value) => {
        const made = element(`span.of-${measure}`, {}, isCount ? whole(value) : percent(value, 1));
        made.style.setProperty("--filled", percent(value, largest));
        return made;
      });
    });
    return totals.map((count, at) => {
      if (count === null) return element("td", { title: "Not in this run's scheme" }, "–");
      const link = { onclick: () => open(at, id), disabled: !count };
      return element("td.measured", {}, element("button", link, measures.map((each) => each[at])));
    });
  }

  function line(shown, indent) {
    const name = element("button.fold", { disabled: !shown.children.length }, className(shown));
    name.style.marginLeft = `${1.3 * indent}em`;
    name.ariaExpanded = "false";
    const heading = element("th", { scope: "row", title: shown.id }, name);
    const made = element("tr", {}, heading, cells(shown));
    made.dataset.indent = indent;
    name.onclick = () => {
      const unfolding = name.ariaExpanded === "false";
      name.ariaExpanded = String(unfolding);
      while (made.nextSibling?.dataset.indent > indent) made.nextSibling.remove();
      if (unfolding) {
        made.after(...largestFirst(shown.children).map((child) => line(child, indent + 1)));
      }
    };
    return made;
  }

  function draw() {
    const words = searchWords(byId("class-search"));
    const found = words.length
      ? classes.filter((each) => words.every((word) => each.text.includes(word)))
      : root.children;
    const shown = largestFirst(found).slice(0, words.length ? MOST_FOUND_CLASSES : undefined);
    const row = (title, others) => element("tr", {}, element("th", {}, title), others);
    const figures = (text) => runs.map((run) => element("td", {}, text(run)));
    const heading = ({ input, number, version }) =>
      element("th", {}, input, element("div.context", {}, `run ${number}, ${version}`));
    const left = found.length - shown.length;
    byId("matrix").replaceChildren(
      element(
        "table",
        {},
        element("thead", {}, row("Class", runs.map(heading))),
        element(
          "tbody.totals",
          {},
          row("Proteins", figures((run) => whole(run.queries))),
          row("Classified", figures((run) => percent(run.called, run.queries))),
        ),
        element("tbody", {}, shown.map((each) => line(each, 0))),
        left > 0 && element("caption.hint", {}, `And ${whole(left)} smaller classes`),
      ),
    );
  }

  const showMeasure = () => (byId("matrix").dataset.measure = byId("measure").value);
  byId("measure").onchange = showMeasure;
  byId("class-search").oninput = draw;
  byId("unlike").hidden = madeAlike;
  byId("comparison").hidden = false;
  showMeasure();
  draw();
}
