// Several samples side by side: which classes are compared, by which measure, and in which views.

const ROW_CHOICES = [30, 60, 120, 240];
const FEWEST_TELLING_CLASSES = 6;
const EVERY_DEPTH = "all";
const MOST_SAMPLES_BESIDE_DIFFERENCES = 4;
const POINTING_HINT = "Click a cell for its proteins, or a class for its subclasses.";

/** Each takes its `amounts` from runs.py, and may divide them by one of their sums. */
const MEASURES = [
  { key: "abundance-share", name: "Share of abundance", amounts: "abundances", per: "total" },
  { key: "abundance", name: "Abundance", amounts: "abundances" },
  { key: "called", name: "Share of classified proteins", amounts: "proteins", per: "classified" },
  { key: "queries", name: "Share of all proteins", amounts: "proteins", per: "total" },
  { key: "count", name: "Number of proteins", amounts: "proteins" },
];

function formatOf({ per }) {
  const plain = (value) => (value >= 100 ? d3.format(",.0f") : d3.format(".3~r"))(value);
  const share = (value) => d3.format(!value ? ".0%" : value < 0.01 ? ".2p" : ".1%")(value);
  return (value) => (Number.isNaN(value) ? "–" : per ? share(value) : plain(value));
}

/** Each class with its value in each sample. NaN is a value that is not known, and is not 0. */
function measured(classes, data, { amounts, per }) {
  return classes.map((of) => {
    const values = data[amounts].map(
      (column) => (column?.byClass[of.number] ?? NaN) / (per ? column?.[per] : 1),
    );
    return { of, values, mean: d3.mean(values), spread: d3.deviation(values) ?? 0 };
  });
}

function drawUnlike(differences, runs) {
  const values = (own) =>
    d3
      .groups(runs, (_, at) => cellText(own[at]) || "not set")
      .map(([value, same]) => {
        const numbers = same.map((run) => run.number).join(", ");
        return `${value} in ${same.length > 1 ? "runs" : "run"} ${numbers}`;
      });
  const items = Object.entries(differences).map(([name, own]) =>
    element("li", {}, `${name}: ${values(own).join("; ")}`),
  );
  const warning = "These runs were made differently, so a difference need not lie in the samples.";
  fill(byId("unlike"), warning, element("ul", {}, items)).hidden = !items.length;
}

/** Offer the depths that have classes below `within`, and return the chosen one. */
function chosenDepth(below, { depth, within, find }) {
  const sizes = d3.sort(
    d3.rollup(
      below,
      (same) => same.length,
      (each) => each.depth,
    ),
    ([at]) => at,
  );
  const named = ([at, size]) => option(at, `${at}: ${counted(size, "class", "classes")}`);
  fill(byId("depth"), sizes.map(named), option(EVERY_DEPTH, "All"));
  // The top of a scheme may be too coarse to tell anything: GO has three classes there.
  const telling = within ? sizes[0] : sizes.find(([, size]) => size >= FEWEST_TELLING_CLASSES);
  const usual = find ? EVERY_DEPTH : (telling ?? sizes[0])?.[0];
  return selected(byId("depth"), depth, usual ?? EVERY_DEPTH);
}

/** Returns `show(state)`, which draws the comparison as the address asks, and `nameOf(id)`. */
function comparisonView({ runs, samples }, data, address) {
  const { root, classes, withId } = linkClasses(data.classes, (number) => ({ number }));
  const measures = MEASURES.filter(({ amounts }) => data[amounts].some(Boolean));
  const { groups, alone } = comparableSides(samples);
  const groupNames = groups.map((each) => each.name);
  const groupColour = d3.scaleOrdinal(groupNames, PALETTE);
  const showHeatMap = fitted(byId("heatmap"));
  let scope, sides, table;

  const handlers = {
    zoom: (of) => address.change({ within: of.id, depth: null, find: null }),
    onsort: (order) => address.change({ order }),
    async open(of, at) {
      const undone = { only: null, outcome: null, from: null, below: null, search: null };
      await address.change({ sample: at + 1, class: of.id, ...undone });
      goToListing();
    },
    point({ of, values }, sample) {
      const value = formatOf(scope.measure)(values[sample.at]);
      const about = [sample.group, ...sizeOf(sample)].filter(Boolean).join(", ");
      byId("cell").textContent = `${fullName(of)}: ${value} in ${sample.name} (${about})`;
    },
  };

  const steps = {
    atDepth: whenChanged((depth, measure) => {
      const there = classes.filter((each) => depth === EVERY_DEPTH || each.depth === Number(depth));
      return measured(there, data, measure);
    }),
    scope: whenChanged((measure, id, wantedDepth, find) => {
      const within = withId.get(id) ?? root;
      const below = withDescendants(within.children);
      const depth = chosenDepth([...below.keys()], { depth: wantedDepth, within: within.id, find });
      const words = searchWords(find ?? "");
      const holds = ({ of }) => below.has(of) && words.every((word) => of.text.includes(word));
      const phrases = [
        measure.name,
        depth === EVERY_DEPTH ? "all depths" : `depth ${depth}`,
        within.id && `within ${fullName(within)}`,
        words.length > 0 && `matching “${find.trim()}”`,
      ].filter(Boolean);
      fill(
        byId("within"),
        trail(pathTo(within), (path) => handlers.zoom(path.at(-1))),
      );
      byId("compared").textContent = phrases.join(" · ");
      const atDepth = steps.atDepth(depth, measure);
      return { measure, atDepth, holds, phrases, rows: atDepth.filter(holds) };
    }),
    matrix: whenChanged(({ rows }, most) => {
      const shown = d3
        .sort(
          rows,
          (row) => -row.spread,
          (row) => -row.mean,
        )
        .slice(0, most);
      const classesShown = counted(rows.length, "class", "classes");
      byId("selected-rows").textContent =
        shown.length < rows.length ? `The ${most} of ${classesShown} that vary most` : classesShown;
      return shown.length ? clusteredMatrix(shown, samples) : null;
    }),
    heatMap: whenChanged((matrix, relative, nameAll) => {
      const look = { relative, nameAll, groupColour, format: formatOf(scope.measure) };
      const none = () => element("p.hint", {}, "No class matches.");
      byId("cell").textContent = matrix ? POINTING_HINT : "";
      showHeatMap(matrix ? (width) => heatMap(matrix, look, handlers, width) : none);
    }),
    // All the classes of a depth are tested, so that a search cannot flatter the rate of errors.
    ranked: whenChanged((atDepth, first, second) => {
      sides = apart(first, second);
      const ranked = first === second ? [] : rankedDifferences(atDepth, sides);
      byId("ranking").textContent =
        first === second ? "Choose two that are not the same." : rankingInWords(sides, ranked);
      table = differencesTable(ranked, sides, formatOf(scope.measure), handlers);
      fill(byId("differences"), table.node);
      return ranked;
    }),
    filter: whenChanged(() => table.filter(scope.holds)),
    sort: whenChanged((_, order) => table.sort(order)),
  };

  function show(state) {
    const key = selected(byId("measure"), state.measure);
    const measure = measures.find((each) => each.key === key);
    scope = steps.scope(measure, state.within, state.depth, state.find);
    steps.heatMap(
      steps.matrix(scope, selected(byId("rows"), state.rows)),
      selected(byId("colour"), state.colour) === "relative",
      selected(byId("columns"), state.columns) === "named",
    );
    const chosen = ["first", "second"].map((id, at) => {
      const key = selected(byId(id), state[id], (groups.length > 1 ? groups : alone)[at].key);
      return [...groups, ...alone].find((each) => each.key === key);
    });
    const ranked = steps.ranked(scope.atDepth, ...chosen);
    steps.filter(ranked, scope);
    steps.sort(ranked, state.order);
  }

  const matrixShown = () => ["Classes by sample", ...scope.phrases];
  const matrixRows = () => [
    ["class", "name", "depth", ...samples.map((each) => each.name)],
    ...scope.rows.map(({ of, values }) => [of.id, of.label, of.depth, ...values]),
  ];
  const sidesShown = () => [sides.map((each) => each.name).join(" against "), ...scope.phrases];
  fill(
    byId("measure"),
    measures.map(({ key, name }) => option(key, name)),
  );
  fill(
    byId("rows"),
    ROW_CHOICES.map((most) => option(most, `Up to ${most} classes`)),
  );
  for (const id of ["first", "second"]) fill(byId(id), sideOptions({ groups, alone }));
  const pictures = pictureButtons(byId("heatmap"), () => [
    ...matrixShown(),
    byId("selected-rows").textContent,
  ]);
  fill(byId("save-heatmap"), pictures, csvButton(matrixRows, matrixShown));
  fill(
    byId("save-differences"),
    csvButton(() => differenceRows(table.kept, sides), sidesShown),
  );
  drawUnlike(data.differences, runs);
  byId("views").classList.toggle("few", samples.length <= MOST_SAMPLES_BESIDE_DIFFERENCES);
  byId("columns").hidden = samples.length <= MOST_SAMPLES_BESIDE_DIFFERENCES;
  byId("comparison").hidden = false;
  return { show, nameOf: (id) => withId.get(id)?.label ?? "" };
}
