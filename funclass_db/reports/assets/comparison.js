// Several samples side by side: which classes are compared, and by which measure.

const FEWEST_TELLING_CLASSES = 10;
const EVERY_DEPTH = "all";
const MOST_SAMPLES_BESIDE_DIFFERENCES = 4;

/** Each takes its `amounts` from comparison.py, and may divide them by one of their sums. */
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
  const { rows, total, [per]: sums } = data[amounts];
  const [byClass, none] = [new Map(rows), total.map(() => 0)];
  return classes.map((of) => {
    const own = byClass.get(of.id) ?? none;
    const values = own.map((amount, at) => (amount ?? NaN) / (sums ? sums[at] : 1));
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

/** Offer the depths of some classes, and return the chosen one. */
function chosenDepth(classes, wanted, isZoomed, isSought) {
  const depths = d3.groups(classes, (each) => each.depth).sort(([a], [b]) => a - b);
  const named = ([at, same]) => option(at, `${at}: ${counted(same.length, "class", "classes")}`);
  fill(byId("depth"), depths.map(named), option(EVERY_DEPTH, "All"));
  // The top of a scheme may be too coarse to tell anything: GO has three classes there.
  const telling = depths.find(([, same]) => isZoomed || same.length >= FEWEST_TELLING_CLASSES);
  return selected(byId("depth"), wanted, isSought ? EVERY_DEPTH : telling?.[0]);
}

/**
 * Returns `show(state)`, which draws the comparison as the address asks, and `nameOf(id)`.
 * Its two views share a scope: the rows `atDepth`, the `rows` of those that it `holds`, the
 * `format` of their values, and `phrases` that describe it.
 */
function comparisonView(runs, data, address) {
  const samples = data.columns;
  const { root, classes, withId } = linkClasses(data.classes, () => ({}));
  const measures = MEASURES.filter(({ amounts }) => data[amounts]);
  const handlers = {
    zoom: (of) => address.change({ within: of.id, depth: null, find: null }),
    onsort: (order) => address.change({ order }),
    async open(of, at) {
      const undone = { only: null, outcome: null, from: null, below: null, search: null };
      await address.change({ sample: samples[at].sample + 1, class: of.id, ...undone });
      goToListing();
    },
  };
  const views = [heatMapView(samples, handlers), differencesView(samples, handlers)];

  const rowsAt = whenChanged((depth, measure) => {
    const there = classes.filter((each) => depth === EVERY_DEPTH || each.depth === Number(depth));
    return measured(there, data, measure);
  });

  const scopeOf = whenChanged((measure, within, wantedDepth, find) => {
    const below = withDescendants(within.children);
    const words = searchWords(find);
    const depth = chosenDepth(below.keys(), wantedDepth, within !== root, words.length > 0);
    const holds = ({ of }) => below.has(of) && words.every((word) => of.text.includes(word));
    const phrases = [
      measure.name,
      depth === EVERY_DEPTH ? "all depths" : `depth ${depth}`,
      within !== root && `within ${fullName(within)}`,
      matchingInWords(find),
    ].filter(Boolean);
    const steps = trail(pathTo(within), (path) => handlers.zoom(path.at(-1)));
    fill(byId("within"), steps);
    byId("compared").textContent = phrases.join(" · ");
    const atDepth = rowsAt(depth, measure);
    return { atDepth, holds, rows: atDepth.filter(holds), format: formatOf(measure), phrases };
  });

  function show(state) {
    const key = selected(byId("measure"), state.measure);
    const measure = measures.find((each) => each.key === key);
    const scope = scopeOf(measure, withId.get(state.within) ?? root, state.depth, state.find);
    for (const view of views) view(scope, state);
  }

  const isFew = samples.length <= MOST_SAMPLES_BESIDE_DIFFERENCES;
  byId("measure").append(...measures.map(({ key, name }) => option(key, name)));
  byId("views").classList.toggle("few", isFew);
  byId("columns").hidden = isFew;
  byId("catalogue").hidden = new Set(samples.map((each) => each.sample)).size === samples.length;
  byId("comparison").hidden = false;
  drawUnlike(data.differences, runs);
  return { show, nameOf: (id) => withId.get(id)?.label ?? "" };
}
