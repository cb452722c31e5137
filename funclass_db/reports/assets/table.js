// Sortable tables. Only one page of rows is ever in the document, however many there are.

const E_VALUE = /^\d\.\d+e[+-]\d+$/;

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const isBlank = (value) => value === null || value === undefined || value === "";

class Table {
  /**
   * A column has a `title` and a `value(row)` to sort by, and may have `show(row)` and `numeric`.
   * With `details(row)`, a click on a row opens what it gives below the row.
   */
  constructor(columns, rows, { pageSize = 25, details = null } = {}) {
    Object.assign(this, { columns, pageSize, details, rows: [...rows], order: null });
    this.headings = columns.map((column) =>
      element(
        column.numeric ? "th.number" : "th",
        { scope: "col" },
        element("button", { onclick: () => this.sortBy(column) }, column.title),
      ),
    );
    this.body = element("tbody");
    this.pager = element("div.pager");
    const head = element("thead", {}, element("tr", {}, this.headings));
    const table = element(details ? "table.listing" : "table", {}, head, this.body);
    this.node = element("div", {}, element("div.scrolling", {}, table), this.pager);
    this.filter(() => true);
  }

  filter(keep) {
    this.keep = keep;
    this.kept = this.rows.filter(keep);
    // A value may depend on the filter. Rows that are in order already take only one pass.
    if (this.order) this.kept.sort(this.order);
    this.turnTo(0);
  }

  sortBy(column) {
    const heading = this.headings[this.columns.indexOf(column)];
    const falling = heading.ariaSort ? heading.ariaSort === "ascending" : column.numeric;
    for (const each of this.headings) each.ariaSort = null;
    heading.ariaSort = falling ? "descending" : "ascending";
    const compare = column.numeric ? d3.ascending : inNaturalOrder;
    this.order = (first, second) => {
      const [a, b] = [column.value(first), column.value(second)];
      if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
      return falling ? compare(b, a) : compare(a, b);
    };
    this.rows.sort(this.order);
    this.filter(this.keep);
  }

  turnTo(first) {
    const { kept, pageSize } = this;
    const last = Math.min(first + pageSize, kept.length);
    this.body.replaceChildren(...kept.slice(first, last).map((row) => this.line(row)));
    const turn = (title, to, disabled) =>
      element("button.plain", { disabled, onclick: () => this.turnTo(to) }, title);
    const place = `${whole(first + 1)}–${whole(last)} of ${whole(kept.length)}`;
    this.pager.hidden = this.rows.length <= pageSize && kept.length > 0;
    this.pager.replaceChildren(
      element("span", { role: "status" }, kept.length ? place : "Nothing matches"),
      turn("Previous", first - pageSize, first === 0),
      turn("Next", last, last === kept.length),
    );
  }

  line(row) {
    const cells = this.columns.map(({ numeric, show, value }) =>
      element(numeric ? "td.number" : "td", {}, show ? show(row) : cellText(value(row))),
    );
    const line = element("tr", {}, cells);
    if (this.details) this.makeOpenable(line, row);
    return line;
  }

  makeOpenable(line, row) {
    let opened = null;
    const toggle = async () => {
      line.ariaExpanded = String(!opened);
      if (opened) {
        opened.remove();
        opened = null;
      } else {
        const cell = element("td", { colSpan: this.columns.length });
        line.after((opened = element("tr.details", {}, cell)));
        cell.append(await this.details(row));
      }
    };
    Object.assign(line, {
      tabIndex: 0,
      ariaExpanded: "false",
      onclick: () => getSelection().isCollapsed && toggle(), // not when selecting text to copy
      onkeydown: (event) => event.key === "Enter" && toggle(),
    });
  }
}

/** A table of any rows of plain values. Each column's numbers get the same decimals. */
function plainTable(titles, rows, pageSize) {
  const columns = titles.map((title, at) => {
    const values = rows.map((row) => row[at]).filter((value) => !isBlank(value));
    const numeric = values.length > 0 && values.every((value) => typeof value === "number");
    if (values.length && values.every((value) => E_VALUE.test(value))) {
      const value = (row) => (isBlank(row[at]) ? null : Number(row[at]));
      return { title, numeric: true, show: (row) => row[at], value };
    }
    if (!numeric) return { title, value: (row) => cellText(row[at]) };
    const decimals = [0, 2].find((n) => values.every((v) => +v.toFixed(n) === v)) ?? 3;
    const format = d3.format(`,.${decimals}f`);
    const show = (row) => (isBlank(row[at]) ? "" : format(row[at]));
    return { title, numeric, show, value: (row) => row[at] };
  });
  return new Table(columns, rows, { pageSize });
}
