// The classes that differ most between two samples, or between two groups of samples.

const DIFFERENCES_A_PAGE = 15;

/** What can be compared: each group, then each sample. `members` are positions of samples. */
function comparableSides(samples) {
  const positions = d3.range(samples.length);
  const groups = d3
    .groups(positions, (at) => samples[at].group)
    .filter(([name]) => name)
    .map(([name, members]) => ({ key: `group ${name}`, name, members, isGroup: true }));
  const alone = samples.map(({ name }, at) => ({ key: String(at + 1), name, members: [at] }));
  return { groups, alone };
}

function sideOptions({ groups, alone }) {
  const listed = (label, sides) =>
    sides.length > 0 &&
    element(
      "optgroup",
      { label },
      sides.map(({ key, name }) => option(key, name)),
    );
  return [listed("Groups", groups), listed("Samples", alone)];
}

/** A sample that is set against its own group is taken out of the group. */
function apart(first, second) {
  const without = (side, other) =>
    side.isGroup && !other.isGroup
      ? { ...side, members: side.members.filter((at) => at !== other.members[0]) }
      : side;
  return [without(first, second), without(second, first)];
}

const isTestable = (sides) => sides.every(({ members }) => members.length > 1);

/** The classes that either side has, ranked. Each of the `rows` has its class and its values. */
function rankedDifferences(rows, sides) {
  const known = new Map();
  const found = rows.flatMap(({ of, values }) => {
    const [a, b] = sides.map(({ members }) => members.map((at) => values[at]).filter(isFinite));
    const means = [d3.mean(a), d3.mean(b)];
    if (!a.length || !b.length || !d3.sum(means)) return [];
    const p = isTestable(sides) ? rankSumTest(a, b, known) : undefined;
    return [{ of, means, difference: means[0] - means[1], ratio: means[0] / means[1], p }];
  });
  if (isTestable(sides)) {
    falseDiscoveryRates(found.map((each) => each.p)).forEach((q, at) => (found[at].q = q));
  }
  // Equal chances that were summed in another order differ in their last digits.
  const byChance = ({ p = 1 }) => Number(p.toPrecision(9));
  const ranked = d3.sort(found, byChance, (each) => -Math.abs(each.difference));
  return ranked.map((each, at) => ({ ...each, rank: at + 1 }));
}

function rankingInWords(sides, ranked) {
  if (!isTestable(sides)) {
    return (
      "Ranked by the size of the difference. This is no test: with one sample on a side, nothing" +
      " tells a real difference from chance."
    );
  }
  const [a, b] = sides.map(({ members }) => members.length);
  const least = (a === b ? 2 : 1) / Math.exp(logChoices(a + b, a));
  const clear = ranked.filter(({ q }) => q <= 0.05).length;
  return (
    `Means of ${a} and ${b} samples, ranked by the p of a two-sided Mann–Whitney U test, then by` +
    " the size of the difference. q is the false discovery rate (Benjamini–Hochberg) over the" +
    ` ${counted(ranked.length, "class", "classes")} at this depth; it is 0.05 or less for` +
    ` ${whole(clear)}. The test takes the samples to be independent.` +
    (least > 0.01 ? ` With groups this small, no p can be below ${least.toPrecision(2)}.` : "")
  );
}

/** Bars go both ways from the middle, on one scale for the whole table. */
function differenceCell(difference, largest, format) {
  const bar = element(difference < 0 ? "span.less" : "span.more");
  bar.style.width = percent(Math.abs(difference), 2 * largest);
  const sign = difference > 0 ? "+" : difference < 0 ? "−" : "";
  return [sign + format(Math.abs(difference)), element("span.balance", {}, bar)];
}

function differencesTable(ranked, sides, format, { open, zoom, onsort }) {
  const largest = d3.max(ranked, ({ difference }) => Math.abs(difference));
  const link = (text, onclick) => element("button.link", { onclick }, text);
  const number = (title, value, show) => ({ title, value, show, numeric: true });
  const chance = (key) => {
    const show = (row) => d3.format(row[key] < 0.001 ? ".1e" : ".3f")(row[key]);
    return { ...number(key, (row) => row[key], show), rising: true };
  };
  const side = ({ name, members, isGroup }, at) => {
    const show = ({ of, means }) =>
      isGroup || !means[at]
        ? format(means[at])
        : link(format(means[at]), () => open(of, members[0]));
    return number(name, (row) => row.means[at], show);
  };
  const columns = [
    { ...number("Rank", (row) => row.rank), rising: true },
    {
      title: "Class",
      value: ({ of }) => fullName(of),
      show: ({ of }) => (of.children.length ? link(fullName(of), () => zoom(of)) : fullName(of)),
    },
    ...sides.map(side),
    number(
      "Difference",
      (row) => row.difference,
      (row) => differenceCell(row.difference, largest, format),
    ),
    number(
      "Ratio",
      (row) => row.ratio,
      ({ ratio }) => (ratio === Infinity ? "∞" : d3.format(".3~r")(ratio)),
    ),
    ...(isTestable(sides) ? ["p", "q"].map(chance) : []),
  ];
  return new Table(columns, ranked, { pageSize: DIFFERENCES_A_PAGE, onsort });
}

function differenceRows(ranked, sides) {
  const tested = isTestable(sides) ? ["p", "q"] : [];
  return [
    ["rank", "class", "name", ...sides.map((each) => each.name), "difference", "ratio", ...tested],
    ...ranked.map((row) => [
      ...[row.rank, row.of.id, row.of.label, ...row.means, row.difference],
      ...[isFinite(row.ratio) ? row.ratio : null, ...tested.map((key) => row[key])],
    ]),
  ];
}

/** Returns a function that shows a scope of the comparison as the address asks. */
function differencesView(samples, handlers) {
  const { groups, alone } = comparableSides(samples);
  const lists = [byId("first"), byId("second")];
  let scope, sides, table;

  // All the classes of a depth are tested, so that a search cannot flatter the rate of errors.
  const rank = whenChanged((atDepth, first, second) => {
    sides = apart(first, second);
    const ranked = first === second ? [] : rankedDifferences(atDepth, sides);
    byId("ranking").textContent =
      first === second ? "Choose two that are not the same." : rankingInWords(sides, ranked);
    table = differencesTable(ranked, sides, scope.format, handlers);
    fill(byId("differences"), table.node);
  });
  const filter = whenChanged((shown, holds) => shown.filter(holds));
  const sort = whenChanged((shown, order) => shown.sort(order));

  const described = () => [sides.map((each) => each.name).join(" against "), ...scope.phrases];
  byId("save-differences").append(csvButton(() => differenceRows(table.kept, sides), described));
  for (const list of lists) fill(list, sideOptions({ groups, alone }));

  return (shown, state) => {
    scope = shown;
    const chosen = lists.map((list, at) => {
      const key = selected(list, state[list.name], (groups.length > 1 ? groups : alone)[at].key);
      return [...groups, ...alone].find((each) => each.key === key);
    });
    rank(scope.atDepth, ...chosen);
    filter(table, scope.holds);
    sort(table, state.order);
  };
}
