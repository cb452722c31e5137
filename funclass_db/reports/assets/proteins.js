// The table of a run's proteins, and the explanation that each row opens.

const SHOWN_CALLS = 3;
const EVIDENCE_ROWS_A_PAGE = 15;

function readProteins(rows, classes) {
  return rows.map(([name, description, called, reason, hit, identity], position) => {
    const calls = called.map(([number, confidence]) => ({ of: classes[number], confidence }));
    const outcome = calls.length ? CLASSIFIED : reason.split(":")[0];
    const text = `${name} ${description} ${hit} ${reason}`.toLowerCase();
    const matching = calls;
    return { position, name, description, calls, matching, reason, outcome, hit, identity, text };
  });
}

/** A test of proteins against the filters. It notes in `matching` the calls that pass. */
function proteinTest({ path, outcome, bin, words }, classes) {
  const within = path.length > 1 && withDescendants([path.at(-1)]);
  const passes = (call) => (!within || within.has(call.of)) && (!bin || bin.holds(call.confidence));
  const sought = words.map((word) => ({
    word,
    named: withDescendants(classes.filter((each) => each.text.includes(word))),
  }));
  return (protein) => {
    const { calls, text } = protein;
    if (outcome && protein.outcome !== outcome) return false;
    protein.matching = within || bin ? calls.filter(passes) : calls;
    if ((within || bin) && !protein.matching.length) return false;
    return sought.every(
      ({ word, named }) => text.includes(word) || calls.some((call) => named.has(call.of)),
    );
  };
}

/** A class in context: its top class and, if it has no name, its nearest named ancestor. */
function callLine({ of: called }) {
  const [, top, ...below] = pathTo(called);
  const nearestNamed = called.named ? null : below.findLast((each) => each.named);
  const context = [top !== called && top, nearestNamed].filter(Boolean);
  const hint = context.map((each) => each.label).join(" › ");
  return element(
    "div.call",
    { title: `${fullName(called)}\n${hint}` },
    className(called),
    hint && element("span.context", {}, ` · ${hint}`),
  );
}

function classCell({ calls, matching, reason }) {
  if (!calls.length) return element("span.unclassified", {}, reason);
  const shown = matching.slice(0, SHOWN_CALLS);
  const more = calls.length - shown.length;
  return [...shown.map(callLine), more > 0 && element("div.context", {}, `and ${more} more`)];
}

function confidenceCell({ matching }) {
  return matching.slice(0, SHOWN_CALLS).map(({ confidence }) => {
    const gauge = element("span.gauge");
    gauge.style.setProperty("--filled", percent(confidence, 1));
    return element("div", {}, gauge, confidence.toFixed(2));
  });
}

const PROTEIN_COLUMNS = [
  { title: "Protein", value: (each) => each.name },
  { title: "Description", value: (each) => each.description },
  { title: "Class", value: (each) => each.matching[0]?.of.label, show: classCell },
  {
    title: "Confidence",
    numeric: true,
    value: (each) => each.matching[0]?.confidence,
    show: confidenceCell,
  },
  { title: "Best hit", value: (each) => each.hit },
  {
    title: "Identity",
    numeric: true,
    value: (each) => each.identity,
    show: ({ identity }) => (identity ? d3.format(".0%")(identity) : ""),
  },
];

/** Undoes `_without_repeats` in proteins.py for a range of rows. */
function storedRows(columns, first, length) {
  const [keys] = columns;
  const ranks = new Map([...new Set(keys)].map((key, rank) => [key, rank]));
  return d3
    .range(first, first + length)
    .map((at) => columns.map((each) => each[each.length < keys.length ? ranks.get(keys[at]) : at]));
}

/** Where a table gives a class by its code alone, add its name. */
function nameClasses(titles, rows, classes) {
  const at = titles.indexOf("class");
  if (at < 0 || titles.includes("name")) return;
  for (const row of rows) {
    const named = classes.find((each) => each.code === row[at]);
    if (named?.code) row[at] = fullName(named);
  }
}

/** Undoes `_by_column` in proteins.py for one protein. */
async function explanation(run, { position }) {
  if (position >= run.explained) {
    return element("p", {}, `This report has no room for it: use funclass explain ${run.number}.`);
  }
  const block = await unpack(`${run.dataId}-block-${Math.floor(position / run.blockSize)}`);
  const place = position % run.blockSize;
  const before = block.parts.slice(0, place).flat();
  const tables = block.parts[place].map(([kind, length]) => {
    const [title, titles, columns] = block.kinds[kind];
    const first = d3.sum(before, ([other, rows]) => (other === kind ? rows : 0));
    const rows = storedRows(columns, first, length);
    nameClasses(titles, rows, run.classes);
    const table = plainTable(titles, rows, EVIDENCE_ROWS_A_PAGE);
    return element("div", {}, element("h3", {}, title), table.node);
  });
  return element("div.explanation", {}, element("p", {}, block.summaries[place]), tables);
}

/** Save the proteins in the table, a row for each call that passes the filters. */
function saveProteins(proteins, fileName) {
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const guarded = (text) => (/^[\s']*[=+\-@]/.test(text) ? `'${text}` : text);
  const rows = proteins.flatMap(({ name, description, matching, reason, hit, identity }) =>
    (matching.length ? matching : [{}]).map(({ of: called, confidence }) =>
      [name, description, called?.id, called?.label, confidence, reason, hit, identity]
        .map(cellText)
        .map(guarded),
    ),
  );
  const titles = "query description class name confidence reason best_hit identity".split(" ");
  const file = new Blob([d3.csvFormatRows([titles, ...rows]), "\n"], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: fileName }).click();
}
