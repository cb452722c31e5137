// Sortable tables. Only one page of rows is ever in the document, however many there are.

const E_VALUE = /^\d\.\d+e[+-]\d+$/;
const MOST_PRINTED_ROWS = 500;

const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

class Table {
  /**
   * A column has a `title` and a `value(row)` to sort by, and may have `show(row)`, `numeric`,
   * `rising` (small numbers first) and a `kind` for the style sheet.
   * With `lines(row)` a row takes several lines, and a column with
   * `showLine(line, row)` has a cell in each. With `details(row)`, a row opens what that gives.
   * `onsort(order)` is told of a click on a heading, in place of `sort`.
   */
  constructor(columns, rows, { pageSize = 25, lines, details, onsort } = {}) {
    Object.assign(this, { columns, pageSize, lines, details, given: rows, keep: () => true });
    this.opened = new Map();
    const sort = onsort ?? ((order) => this.sort(order));
    this.headings = columns.map((column) => {
      const button = element("button", { onclick: () => sort(this.next(column)) }, column.title);
      return element(cellTag("th", column), { scope: "col" }, button);
    });
    this.table = element("table", {}, element("thead", {}, element("tr", {}, this.headings)));
    this.place = element("span", { role: "status" });
    // These stay in the page and enabled, so that they keep the focus.
    const turn = (title, step) => {
      const onclick = ({ target }) => {
        if (!target.ariaDisabled) this.turnTo(this.first + step);
        target.scrollIntoView({ block: "nearest" }); // pages differ in height
      };
      return element("button.plain", { onclick }, title);
    };
    this.turns = [turn("Previous", -pageSize), turn("Next", pageSize)];
    this.pager = element("div.pager", {}, this.place, this.turns);
    this.node = element("div.paged", {}, element("div.scrolling", {}, this.table), this.pager);
    this.node.table = this;
    this.sort();
  }

  /** Until a column is sorted on, the rows for which `isWeak(row)` holds come last. */
  filter(keep, isWeak = () => false) {
    Object.assign(this, { keep, isWeak });
    // A value may depend on the filter. Rows that are in order already take only one pass.
    this.kept = this.rows.filter(keep).sort(this.compare ?? ((a, b) => isWeak(a) - isWeak(b)));
    this.turnTo(0);
  }

  /** The order that a click on this column's heading asks for. */
  next({ title, numeric, rising }) {
    const [up, down] = [title, `-${title}`];
    if (this.order === up) return down;
    return this.order === down || !numeric || rising ? up : down;
  }

  /** `order` is a column's title, after a minus if falling. Any other leaves the rows as given. */
  sort(order) {
    const column = this.columns.find(({ title }) => order === title || order === `-${title}`);
    const falling = order !== column?.title;
    this.headings.forEach((heading, at) => {
      heading.ariaSort =
        this.columns[at] === column ? (falling ? "descending" : "ascending") : null;
    });
    this.order = order;
    this.compare = column && comparing(column, falling);
    this.rows = column ? this.given.toSorted(this.compare) : this.given;
    this.filter(this.keep, this.isWeak);
  }

  turnTo(first) {
    this.first = first;
    this.show(first, this.pageSize);
  }

  /** Paper has no Next button, so it gets every row, or as many as is sane from this page on. */
  showForPrint() {
    this.show(this.kept.length > MOST_PRINTED_ROWS ? this.first : 0, MOST_PRINTED_ROWS);
  }

  show(first, most) {
    const { kept } = this;
    const last = Math.min(first + most, kept.length);
    const bodies = kept.slice(first, last).map((row) => this.body(row));
    for (const old of [...this.table.tBodies]) old.remove();
    this.table.append(...bodies);
    const place = `${whole(first + 1)}–${whole(last)} of ${whole(kept.length)}`;
    this.place.textContent = kept.length ? place : "Nothing matches";
    this.pager.hidden = this.rows.length <= this.pageSize && kept.length > 0;
    [first === 0, last === kept.length].forEach((atEnd, at) => {
      this.turns[at].ariaDisabled = atEnd ? "true" : null;
    });
  }

  body(row) {
    const lines = this.lines?.(row) ?? [row];
    const cells = (line, at) =>
      this.columns.map((column) => {
        const { show, showLine, value } = column;
        const tag = cellTag("td", column);
        if (showLine) return element(tag, {}, showLine(line, row));
        const spanning = { rowSpan: lines.length };
        return at === 0 && element(tag, spanning, show ? show(row) : cellText(value(row)));
      });
    const body = element(
      "tbody",
      {},
      lines.map((line, at) => element("tr", {}, cells(line, at))),
    );
    if (this.details) this.makeOpenable(body, row);
    return body;
  }

  /** The keyboard works through a plain button, so no key needs handling here. */
  makeOpenable(body, row) {
    const ariaLabel = `Explain ${this.columns[0].value(row)}`;
    const button = element("button.opener", { ariaLabel, ariaExpanded: "false" });
    const open = (line) => {
      button.ariaExpanded = "true";
      this.opened.set(row, body.appendChild(line));
    };
    const toggle = async () => {
      if (this.opened.has(row)) {
        button.ariaExpanded = "false";
        this.opened.get(row).remove();
        this.opened.delete(row);
      } else {
        const cell = element("td", { colSpan: this.columns.length });
        open(element("tr.details", {}, cell));
        cell.append(await this.details(row));
      }
    };
    for (const line of body.rows) {
      // Dragging over text to copy it also ends in a click.
      line.addEventListener("click", ({ target }) => {
        if (target === button || getSelection().isCollapsed) toggle();
      });
    }
    body.classList.add("openable");
    body.rows[0].cells[0].prepend(button);
    if (this.opened.has(row)) open(this.opened.get(row));
  }
}

function cellTag(tag, { numeric, kind }) {
  return [tag, numeric && "number", kind].filter(Boolean).join(".");
}

/** Blank values come last either way. */
function comparing({ numeric, value }, falling) {
  const compare = numeric ? d3.ascending : inNaturalOrder;
  return (first, second) => {
    const [a, b] = [value(first), value(second)];
    if (isBlank(a) || isBlank(b)) return isBlank(a) - isBlank(b);
    return falling ? compare(b, a) : compare(a, b);
  };
}

const tablesInPage = () => [...document.querySelectorAll(".paged")].map((node) => node.table);
addEventListener("beforeprint", () => tablesInPage().forEach((each) => each.showForPrint()));
addEventListener("afterprint", () => tablesInPage().forEach((each) => each.turnTo(each.first)));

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
