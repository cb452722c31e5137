// One sample in detail: its charts and its table, kept in step with the address.

/** Unpack the sample at this position of the report's `contents`. */
async function readSample({ runs, samples, blockSize }, at) {
  const dataId = `sample-${at}`;
  const [listed, data] = await Promise.all([`run-${samples[at].run}`, dataId].map(unpack));
  const counts = new Map(data.counts.map(([number, direct, total]) => [number, { direct, total }]));
  const tree = linkClasses(listed, (number) => counts.get(number));
  tree.root.total = samples[at].called;
  for (const each of [tree.root, ...tree.classes]) {
    each.children.sort((a, b) => b.total - a.total);
    if (each.children.length && each.direct) each.rest = restOf(each);
  }
  const hits = data.hits.map(([accession, name]) => {
    return { accession, name, text: `${accession} ${name}`.toLowerCase() };
  });
  const { confidences, reasons, provenance } = data;
  return {
    ...samples[at],
    ...tree,
    ...{ dataId, blockSize, hits, confidences, reasons, provenance },
    run: runs[samples[at].run],
    proteins: readProteins(data, tree.numbered, hits),
    explained: data.otherHits.length,
  };
}

function drawProvenance(provenance) {
  const fact = ([name, value]) => [
    element("dt", {}, name),
    element(name.endsWith("hash") ? "dd.hash" : "dd", {}, cellText(value) || "–"),
  ];
  const group = ([title, facts]) =>
    element(
      "div",
      {},
      element("h3", {}, title),
      element("dl", {}, Object.entries(facts).map(fact)),
    );
  fill(byId("provenance"), Object.entries(provenance).map(group));
}

function drawShortfall({ queries, proteins, explained }) {
  byId("shortfall").hidden = explained === queries;
  byId("shortfall").textContent =
    `The report cannot hold everything. The charts count all ${whole(queries)} proteins; the` +
    ` table lists the first ${whole(proteins.length)} and explains the first ${whole(explained)}.` +
    " funclass export and funclass explain give the rest.";
}

const filterNames = (filters) => filtersInWords(filters).map((each) => each.name);

function drawFilters(sample, filters, kept, address) {
  const chip = ({ name, undo }) => {
    const onclick = () => address.change(undo).then(() => byId("to-listing").focus());
    return element("button.chip", { title: "Remove this filter", onclick }, name);
  };
  // The search box shows its own words.
  fill(byId("filters"), filtersInWords({ ...filters, search: "" }).map(chip));
  const found = counted(kept, "protein");
  byId("to-listing").textContent = `${found} ↓`;
  byId("selection").textContent = [sample.name, ...filterNames(filters), found].join(" · ");
}

/** `now()` gives the `sample`, the `filters` and the `table` that are shown. */
function addSaveButtons(now) {
  const described = (...phrases) => [now().sample.name, ...phrases].filter(Boolean);
  const middle = () => pathToMiddle(now().filters.slice).at(-1);
  const classes = () => described("classes", middle().id && fullName(middle()));
  const calls = () => described("calls", rangeName(now().filters.range) || "by confidence");
  const proteins = () => described("proteins", ...filterNames(now().filters));
  byId("save-sunburst").append(
    ...pictureButtons(byId("sunburst"), classes, () => sunburstKey(middle())),
    csvButton(() => classRows(now().sample, middle()), classes),
  );
  byId("save-confidence").append(...pictureButtons(byId("confidence"), calls));
  byId("save-proteins").append(csvButton(() => proteinRows(now().table.kept), proteins));
}

const numberIn = (text) => (Number.isFinite(parseFloat(text)) ? parseFloat(text) : null);

/** Returns a function that shows a sample as the address asks. `nameOf(id)` names any class. */
function sampleView(address, nameOf) {
  let sample, filters, table;
  const showConfidence = fitted(byId("confidence"));

  // A protein without a class has no calls, so a reason and a choice of calls undo each other.
  function chooseRange({ from, below }) {
    address.change({ from, below, outcome: null });
  }
  function chooseOutcome(outcome) {
    const undone = outcome && outcome !== CLASSIFIED;
    address.change({
      outcome,
      ...(undone && { class: null, only: null, from: null, below: null }),
    });
  }
  async function choosePath(path) {
    for (const [parent, child] of d3.pairs(path)) child.reachedFrom = parent;
    const slice = path.at(-1);
    const only = slice.restOf ? "yes" : null;
    await address.change({ class: (slice.restOf ?? slice).id, only, outcome: null });
    if (!slice.children.length) goToListing();
  }

  const steps = {
    sample: whenChanged(() => {
      table = new Table(proteinColumns(sample.proteins), sample.proteins, {
        lines: shownLines,
        details: (protein) => explanation(sample, protein),
        onsort: (sort) => address.change({ sort }),
      });
      fill(byId("proteins"), table.node);
      byId("overlap").hidden = d3.sum(sample.confidences) === sample.called;
      for (const id of ["save-sunburst", "save-confidence"]) byId(id).hidden = !sample.called;
      drawShortfall(sample);
      drawProvenance(sample.provenance);
    }),
    slice: whenChanged((_, id, only) => {
      const slice = chosenSlice(sample, id, only, nameOf);
      drawClasses(sample, slice, choosePath);
      return slice;
    }),
    outcome: whenChanged((_, outcome) => drawOutcomes(sample, outcome, chooseOutcome)),
    range: whenChanged((_, from, below) => {
      const range = { from: numberIn(from), below: numberIn(below) };
      showConfidence((width) => confidenceChart(sample, range, chooseRange, width));
      return range;
    }),
    filter: whenChanged(() => table.filter(proteinTest(filters, sample), isFoundByHit)),
    sort: whenChanged((_, sort) => table.sort(sort)),
  };

  addSaveButtons(() => ({ sample, filters, table }));
  byId("to-listing").onclick = goToListing;
  byId("search").addEventListener("input", scrollToListing);

  return (shown, { class: id, only, outcome, from, below, search, sort }) => {
    sample = shown;
    steps.sample(sample);
    steps.outcome(sample, outcome);
    const [slice, range] = [steps.slice(sample, id, only), steps.range(sample, from, below)];
    filters = { slice, outcome, range, search };
    steps.filter(sample, ...Object.values(filters));
    steps.sort(sample, sort);
    drawFilters(sample, filters, table.kept.length, address);
  };
}

/** Bring the table to just under the toolbar, which stays in view and may take several lines. */
function scrollToListing() {
  const toolbar = byId("sample").querySelector(".toolbar");
  scrollBy(0, byId("listing").getBoundingClientRect().top - toolbar.offsetHeight);
}

function goToListing() {
  byId("listing").focus({ preventScroll: true });
  scrollToListing();
}
