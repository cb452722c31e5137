// The report on an evaluation: the level to trust, the weak classes, the charts and every table.

const ROWS_A_PAGE = 16;
const HEADLINE = ["levels", "weakest", "summary"];

function chartCard({ title, hint, draw, isList, namesItsBars }, table, color, nameOf, heading) {
  const frame = element("div", { id: table.role });
  const key = () => (namesItsBars ? [] : d3.zip(color.domain, color.range));
  const buttons = !isList && pictureButtons(frame, () => [heading, title], key);
  const bar = element("div.bar", {}, element("h2", {}, title), element("span.saving", {}, buttons));
  byId("charts").append(element("section.card", {}, bar, frame, element("p.hint", {}, hint)));
  return () => fitted(frame)((width) => draw(table.rows, color, width, nameOf));
}

function advice({ role, rows }, setup) {
  if (role === "weakest") return element("p.hint", {}, `At the level ${setup.get("accuracy")}.`);
  if (role !== "levels") return null;
  return d3
    .groups(rows, (row) => row.candidate)
    .map(([candidate, own]) => element("p.verdict", {}, `${candidate}: `, levelToTrust(own)));
}

function tableCard(shown, setup, heading) {
  const { title, role, columns, rows } = shown;
  const values = rows.map((row) => columns.map((column) => row[column]));
  const titles = columns.map((column) => column.replaceAll("_", " "));
  const table = plainTable(titles, values, ROWS_A_PAGE);
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: "Search" });
  const sought = element("span.printed");
  search.oninput = () => {
    const words = searchWords(search.value);
    sought.textContent = matchingInWords(search.value);
    table.filter((row) => words.every((word) => cellText(row).toLowerCase().includes(word)));
  };
  const described = () => [heading, title, sought.textContent].filter(Boolean);
  const save = element(
    "span.saving",
    {},
    csvButton(() => [columns, ...table.kept], described),
  );
  const long = rows.length > ROWS_A_PAGE;
  const size = element("span.context", {}, counted(rows.length, "row"));
  return element(
    "details.card",
    { open: !long || [...HEADLINE, "twelveWay"].includes(role) },
    element("summary", {}, element("h2", {}, title), long && size),
    save,
    element("div.above", {}, advice(shown, setup), long && search, sought),
    table.node,
    definitions(role),
  );
}

start(async () => {
  const tables = await unpack("tables");
  const withRole = d3.index(
    tables.filter((each) => each.role),
    (each) => each.role,
  );
  const rows = tables.flatMap((table) => table.rows);
  const color = coloured(distinct(having(rows, "candidate"), "candidate"));
  const names = new Map(having(rows, "class", "name").map((row) => [row.class, row.name]));
  const nameOf = (id) => {
    const name = names.get(id) ?? "";
    return id.endsWith(name) ? id : `${id} ${name}`;
  };
  const heading = byId("subtitle").textContent.trim();
  const setup = new Map(withRole.get("setup")?.rows.map(({ setting, value }) => [setting, value]));
  for (const [setting, value] of setup) byId("subtitle").append(` · ${setting}: ${value}`);

  const card = (table) => tableCard(table, setup, heading);
  const others = tables.filter(({ role }) => role !== "setup" && !HEADLINE.includes(role));
  fill(byId("headline"), HEADLINE.flatMap((role) => withRole.get(role) ?? []).map(card));
  fill(byId("tables"), others.map(card));
  // A card's width depends on how many there are, so all are placed before any is drawn.
  Object.entries(CHARTS)
    .filter(([role]) => withRole.has(role))
    .map(([role, chart]) => chartCard(chart, withRole.get(role), color, nameOf, heading))
    .forEach((draw) => draw());
});
