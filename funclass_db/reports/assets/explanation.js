// What a protein's row opens: the same sentence, drawing and tables as `funclass explain` prints.

const EVIDENCE_ROWS_A_PAGE = 15;

/** Undoes `_without_repeats` in explanations.py for a range of rows. */
function storedRows(columns, first, length) {
  const [keys] = columns;
  const ranks = new Map([...new Set(keys)].map((key, rank) => [key, rank]));
  return d3
    .range(first, first + length)
    .map((at) => columns.map((each) => each[each.length < keys.length ? ranks.get(keys[at]) : at]));
}

/** Where a table gives a class by its code alone, add its name. */
function nameClasses(titles, rows, withId) {
  const at = titles.indexOf("class");
  if (at < 0 || titles.includes("name")) return;
  for (const row of rows) {
    const named = withId.get(row[at]);
    if (named?.code) row[at] = fullName(named);
  }
}

/** Undoes `_by_column` in explanations.py for one protein. */
async function explanation(sample, { name, position }) {
  if (position >= sample.explained) {
    const command = `funclass explain ${sample.run.number} ${sample.key}${name}`;
    return element("p", {}, `This report has no room for it: use ${command}.`);
  }
  const block = await unpack(`${sample.dataId}-block-${Math.floor(position / sample.blockSize)}`);
  const place = position % sample.blockSize;
  const before = block.parts.slice(0, place).flat();
  const [tracks, ...tables] = block.parts[place].map(([kind, length]) => {
    const [title, titles, columns] = block.kinds[kind];
    const first = d3.sum(before, ([other, rows]) => (other === kind ? rows : 0));
    return { title, titles, rows: storedRows(columns, first, length) };
  });
  const table = ({ title, titles, rows }) => {
    nameClasses(titles, rows, sample.withId);
    const { node } = plainTable(titles, rows, EVIDENCE_ROWS_A_PAGE);
    return element("div", {}, element("h3", {}, title), node);
  };
  return element(
    "div.explanation",
    {},
    element("p", {}, block.summaries[place]),
    tracks.rows.length > 0 && drawnProtein(tracks.rows, block.lengths[place], [sample.name, name]),
    tables.map(table),
  );
}
