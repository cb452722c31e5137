// The table of a sample's proteins, with a line for each call.

const SHOWN_CALLS = 3;

/** Reads the rows of `Proteins` in proteins.py. */
function readProteins({ rows, otherHits }, classes, hits) {
  return rows.map(([name, description, reason, stored], position) => {
    const lines = stored.map(([number, confidence, start, end, partial, hit, identity]) => {
      return { of: classes[number], confidence, start, end, partial, hit: hits[hit], identity };
    });
    const calls = lines[0].of ? lines : [];
    return {
      ...{ position, name, description, reason, lines, calls, matching: calls },
      outcome: calls.length ? CLASSIFIED : reason.split(":")[0],
      text: `${name} ${description} ${reason}`.toLowerCase(),
      hits: [...lines.map((each) => each.hit), ...(otherHits[position] ?? []).map((n) => hits[n])],
    };
  });
}

/** The calls that pass the filters. A protein without a class has one line, for its best hit. */
const linesOf = ({ matching, lines }) => (matching.length ? matching : lines);
const shownLines = (protein) => linesOf(protein).slice(0, SHOWN_CALLS);

/** What places a class: any that the search found above it, its top class, and a name to go by. */
function contextOf(called, foundClasses = []) {
  const [, top, ...below] = pathTo(called);
  const nearestNamed = !called.named && below.findLast((each) => each.named);
  const found = new Set(foundClasses.map((each) => each.get(called)));
  return [...new Set([top, ...found, nearestNamed])]
    .filter((each) => each && each !== called)
    .sort((a, b) => a.depth - b.depth)
    .map((each) => (found.has(each) ? `${each.label} ${each.code}`.trim() : each.label))
    .join(" › ");
}

function classCell(line, protein) {
  if (!line.of) return element("span.unclassified", {}, protein.reason);
  const context = contextOf(line.of, protein.foundClasses);
  const shown = shownLines(protein);
  const more = line === shown.at(-1) ? protein.calls.length - shown.length : 0;
  return [
    element(
      "div.call",
      { title: fullName(line.of) },
      className(line.of),
      context && element("span.context", {}, ` · ${context}`),
    ),
    more > 0 && element("div.context", {}, `and ${more} more`),
  ];
}

function confidenceCell({ of: called, confidence }) {
  if (!called) return "";
  const gauge = element("span.gauge");
  gauge.style.setProperty("--filled", percent(confidence, 1));
  return [gauge, confidence.toFixed(2)];
}

function residuesCell({ start, end, partial }) {
  const title = "A fragment: it lacks much of the protein that it matches";
  return [start && `${start}–${end}`, partial && element("div.partial", { title }, "partial")];
}

function hitCell(line, protein) {
  const { foundHit } = protein;
  const shown = shownLines(protein);
  const isOther = foundHit && line === shown.at(-1) && shown.every(({ hit }) => hit !== foundHit);
  return [
    line.hit.accession,
    line.hit.name && element("span.context", {}, ` ${line.hit.name}`),
    isOther && element("div.context", {}, `also hits ${foundHit.accession} ${foundHit.name}`),
  ];
}

/** A column with a cell for each call, which sorts by the first that is shown. */
function callColumn(title, kind, value, showLine, numeric = false) {
  return { title, kind, numeric, showLine, value: (protein) => value(linesOf(protein)[0]) };
}

function proteinColumns(proteins) {
  const identityCell = ({ identity }) => (identity ? d3.format(".0%")(identity) : "");
  const isDescribed = proteins.some((each) => each.description);
  const isPlaced = proteins.some((each) => each.calls[0]?.start);
  return [
    { title: "Protein", kind: "protein", value: (each) => each.name },
    isDescribed && { title: "Description", kind: "description", value: (each) => each.description },
    callColumn("Class", "class", (line) => line.of?.label, classCell),
    callColumn("Confidence", "confidence", (line) => line.confidence, confidenceCell, true),
    isPlaced && callColumn("Residues", "residues", (line) => line.start, residuesCell, true),
    callColumn("Best hit", "hit", (line) => line.hit.accession, hitCell),
    callColumn("Identity", "identity", (line) => line.identity, identityCell, true),
  ].filter(Boolean);
}

/** The proteins for a CSV file: a row for each call that passes the filters. */
function proteinRows(proteins) {
  const rows = proteins.flatMap((protein) =>
    linesOf(protein).map(({ of: called, confidence, hit, identity, start, end, partial }) => [
      ...[protein.name, protein.description, called?.id, called?.label, confidence, protein.reason],
      ...[hit.accession, identity, start, end, partial, hit.name],
    ]),
  );
  const titles = "query description class name confidence reason best_hit identity";
  return [`${titles} start end partial hit_name`.split(" "), ...rows];
}
