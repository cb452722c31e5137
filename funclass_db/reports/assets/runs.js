// The report on runs: it opens one at a time, and keeps its charts and its table in step.

async function loadRun(listed, at) {
  const dataId = `run-${at}`;
  const run = { ...listed, dataId, ...(await unpack(dataId)) };
  const { root, classes } = linkClasses(run.classes, (number) => {
    const [direct, total] = run.counts[number];
    return { direct, total };
  });
  Object.assign(root, { direct: 0, total: run.called });
  for (const each of [root, ...classes]) each.children.sort((a, b) => b.total - a.total);
  return { ...run, root, classes, proteins: readProteins(run.proteins, classes) };
}

function drawProvenance(provenance) {
  const fact = ([name, value]) => [
    element("dt", {}, name.replaceAll("_", " ")),
    element(name.endsWith("hash") ? "dd.hash" : "dd", {}, cellText(value) || "–"),
  ];
  byId("provenance").replaceChildren(
    ...Object.entries(provenance).map(([title, facts]) =>
      element("div", {}, element("h3", {}, title), element("dl", {}, facts.flatMap(fact))),
    ),
  );
}

/** Show a run, zoomed in on a class if one is given. */
function drawRun(run, classId) {
  byId("run").replaceChildren(byId("run-template").content.cloneNode(true));
  const first = run.classes.find((each) => each.id === classId);
  const filters = { path: pathTo(first ?? run.root), outcome: null, bin: null, words: [] };
  const bins = confidenceBins(run);
  const table = new Table(PROTEIN_COLUMNS, run.proteins, {
    details: (protein) => explanation(run, protein),
  });
  const drawConfidence = fitted(byId("confidence"), (width) =>
    confidenceChart(bins, run.threshold, filters.bin, chooseBin, width),
  );

  // A protein without a class has no calls, so choosing a reason and choosing calls undo each other.
  function chooseBin(bin) {
    update({ bin, outcome: null });
  }
  function choosePath(path) {
    update({ path, outcome: null });
  }
  function chooseOutcome(outcome) {
    update(outcome ? { outcome, path: [run.root], bin: null } : { outcome });
  }

  function update(changes) {
    const { path, outcome, bin } = Object.assign(filters, changes);
    if ("path" in changes) drawClasses(run, path, choosePath);
    if ("outcome" in changes) drawOutcomes(run, outcome, chooseOutcome);
    if ("bin" in changes) drawConfidence();
    const chip = (text, undo) =>
      element("button.chip", { title: "Remove this filter", onclick: () => update(undo) }, text);
    const chips = [
      path.length > 1 && chip(path.at(-1).label, { path: [run.root] }),
      outcome && chip(outcome, { outcome: null }),
      bin && chip(bin.label, { bin: null }),
    ];
    byId("filters").replaceChildren(...chips.filter(Boolean));
    table.filter(proteinTest(filters, run.classes));
  }

  byId("search").oninput = () => update({ words: searchWords(byId("search")) });
  byId("save").onclick = () => saveProteins(table.kept, `run-${run.number}-proteins.csv`);
  byId("overlap").hidden = d3.sum(run.confidences) === run.called;
  Object.assign(byId("shortfall"), { hidden: !run.shortfall, textContent: run.shortfall });
  byId("proteins").append(table.node);
  drawProvenance(run.provenance);
  update(filters);
}

start(async () => {
  const contents = await unpack("contents");
  const { runs } = contents;
  const choice = byId("run-choice");
  const describe = ({ number, version, method, date }) =>
    `Run ${number} · base ${version} · method ${method} · ${date}`;

  async function open(at, classId = null) {
    choice.selectedIndex = at;
    const run = await loadRun(runs[at], at);
    if (choice.selectedIndex === at) drawRun(run, classId); // unless another was chosen meanwhile
  }

  choice.append(...runs.map((run) => element("option", {}, `${run.input}: ${describe(run)}`)));
  choice.onchange = () => open(choice.selectedIndex);
  if (runs.length === 1) {
    byId("subtitle").textContent = describe(runs[0]);
  } else {
    byId("chooser").hidden = false;
    drawComparison(contents, async (at, classId) => {
      await open(at, classId);
      byId("chooser").scrollIntoView({ behavior: "smooth" });
    });
  }
  await open(0);
});
