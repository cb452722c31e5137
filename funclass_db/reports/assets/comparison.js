// Several runs side by side: a table of classes that unfolds, with a column for each run.

const MOST_FOUND_CLASSES = 200;

/** `open(at, classId)` shows the proteins of one run in one class. */
function drawComparison({ runs, classes: listed, totals, madeAlike }, open) {
  const { root, classes } = linkClasses(listed, (number) => ({ totals: totals[number] }));
  const largestFirst = (some) => d3.sort(some, (each) => -d3.sum(each.totals));

  function cell(count, at, heat, classId) {
    if (count === null) return element("td.number", { title: "Not in this run's scheme" }, "–");
    const onclick = () => open(at, classId);
    // Each measure has its own text, and the style sheet shows the chosen one.
    const texts = [
      element("span.of-count", {}, whole(count)),
      element("span.of-queries", {}, percent(count, runs[at].queries)),
      element("span.of-called", {}, percent(count, runs[at].called)),
    ];
    const made = element("td.number", {}, element("button", { onclick, disabled: !count }, texts));
    made.style.background = d3.interpolateRgb("white", "#86b3e3")(heat ** 2);
    return made;
  }

  function line(shown, indent) {
    const shares = shown.totals.map((count, at) => count / (runs[at].queries || 1));
    const name = element("button.fold", { disabled: !shown.children.length }, className(shown));
    name.style.marginLeft = `${1.3 * indent}em`;
    name.ariaExpanded = "false";
    const made = element(
      "tr",
      {},
      element("th", { scope: "row", title: shown.id }, name),
      shown.totals.map((count, at) => cell(count, at, shares[at] / d3.max(shares), shown.id)),
    );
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
    const row = (title, cells) => element("tr", {}, element("th", {}, title), cells);
    const figures = (text) => runs.map((run) => element("td.number", {}, text(run)));
    const heading = ({ input, number, version }) =>
      element("th.number", {}, input, element("div.context", {}, `run ${number}, ${version}`));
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
