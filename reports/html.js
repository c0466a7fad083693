"use strict";

// Each section holds its rows as JSON, in the form that appendHTMLRow describes.
// Only one page of them is in the document, and data only ever becomes text nodes.
const pageRows = 100, printedRows = 5000, mostChoices = 100, mostFilters = 6;
const marks = ["", "differs", "explained", "remark"], numberFlag = 4;
// These columns always get a filter. Ages are chosen by the least number of days.
const ownerHeadings = ["Owner", "owner"], ageHeadings = ["Age (days)", "Age", "age"], leastAges = [1, 8, 31, 91];
const count = n => n.toLocaleString("en-US");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) node.append(child);
  return node;
}

// places has, by the name of one of many tables, the element with its differences and what prepares that.
const places = new Map();

function link(name) {
  const place = places.get(name);
  if (!place) return name;
  const follow = event => {
    event.preventDefault();
    place.prepare?.();
    place.node.scrollIntoView();
  };
  return element("a", {href: "#", onclick: follow}, name);
}

class Grid {
  constructor(section) {
    this.isIndex = section.classList.contains("index");
    const chunks = [...section.querySelectorAll("script")];
    this.rows = chunks.flatMap(chunk => JSON.parse(chunk.textContent));
    chunks.forEach(chunk => chunk.remove());
    this.columns = this.rows.shift().slice(0, -1);
    if (this.rows.length === 0) {
      section.append(element("p", {className: "status"}, "None."));
      return;
    }
    this.tableColumn = section.classList.contains("stacked") ? this.columns.indexOf("Table") : -1;
    this.shown = this.rows;
    this.page = 0;
    this.numeric = this.columns.map((_, c) => this.allNumbers(c));
    section.append(this.tools(), element("div", {className: "grid"}, this.table()));
    addEventListener("beforeprint", () => this.draw(0, printedRows));
    addEventListener("afterprint", () => this.turn(0));
    this.turn(0);
    this.tableFilter?.values.forEach((name, i) => {
      if (!places.has(name)) places.set(name, {node: section, prepare: () => this.showTable(i)});
    });
  }

  showTable(i) {
    this.search.value = "";
    this.filters.forEach(f => { f.select.selectedIndex = 0; });
    this.tableFilter.select.selectedIndex = i + 1;
    this.filter();
  }

  flags(row, c) { return Number(row[this.columns.length][c]); }

  mark(row, c) { return marks[this.flags(row, c) % numberFlag]; }

  allNumbers(c) {
    const isNumber = row => this.flags(row, c) >= numberFlag;
    return this.rows.some(isNumber) && this.rows.every(row => isNumber(row) || row[c] === "" || this.mark(row, c) === "remark");
  }

  tools() {
    let waiting;
    const soon = () => { clearTimeout(waiting); waiting = setTimeout(() => this.filter(), 120); };
    this.search = element("input", {type: "search", placeholder: "Search", ariaLabel: "Search", oninput: soon, onchange: () => this.filter()});
    // Columns such as the verdict come last, and are the ones most worth a filter.
    const offered = this.columns.map((_, c) => c !== this.tableColumn && this.chooser(c)).filter(Boolean);
    this.filters = offered.filter((f, i) => i >= offered.length - mostFilters || [...ownerHeadings, ...ageHeadings].includes(this.columns[f.c]));
    if (this.tableColumn >= 0) {
      const counts = new Map();
      for (const {[this.tableColumn]: name} of this.rows) counts.set(name, (counts.get(name) ?? 0) + 1);
      this.tableFilter = this.menu(this.tableColumn, counts);
      this.filters.unshift(this.tableFilter);
    }
    this.status = element("span", {className: "status", role: "status"});
    this.back = element("button", {onclick: () => this.turn(-1)}, "Previous");
    this.next = element("button", {onclick: () => this.turn(1)}, "Next");
    return element("div", {className: "tools"}, this.search, ...this.filters.map(f => f.select), this.status, this.back, this.next);
  }

  // chooser returns a filter for a column of text in which a few values repeat.
  chooser(c) {
    if (this.numeric[c]) return ageHeadings.includes(this.columns[c]) ? this.ageMenu(c) : null;
    const counts = new Map();
    for (const row of this.rows) {
      if (!this.isIndex && ["differs", "explained"].includes(this.mark(row, c))) return null;
      if (counts.set(row[c], (counts.get(row[c]) ?? 0) + 1).size > mostChoices) return null;
    }
    if (counts.size < 2 || counts.size === this.rows.length && !ownerHeadings.includes(this.columns[c])) return null;
    return this.menu(c, counts);
  }

  ageMenu(c) {
    const passes = (cell, value) => parseInt(cell) >= parseInt(value);
    const counts = new Map(leastAges.map(days => `${days} or more`)
      .map(value => [value, this.rows.filter(row => passes(row[c], value)).length]).filter(([, n]) => n > 0));
    return counts.size > 0 ? this.menu(c, counts, passes) : null;
  }

  menu(c, counts, passes = (cell, value) => cell === value) {
    const values = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
    const options = values.map(value => new Option(`${value.slice(0, 60) || "(empty)"} (${count(counts.get(value))})`));
    const select = element("select", {ariaLabel: this.columns[c], onchange: () => this.filter()}, new Option(`${this.columns[c]}: all`), ...options);
    return {c, select, values, passes};
  }

  table() {
    this.headers = this.columns.map((name, c) =>
      element("th", {className: this.numeric[c] ? "number" : "", scope: "col"}, element("button", {onclick: () => this.sort(c)}, name)));
    this.body = element("tbody");
    return element("table", {}, element("thead", {}, element("tr", {}, ...this.headers)), this.body);
  }

  filter() {
    const terms = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = this.filters.filter(f => f.select.classList.toggle("chosen", f.select.selectedIndex > 0))
      .map(f => ({c: f.c, passes: f.passes, value: f.values[f.select.selectedIndex - 1]}));
    const matches = row => {
      row.text ??= row.slice(0, this.columns.length).join("\n").toLowerCase();
      return terms.every(term => row.text.includes(term));
    };
    this.shown = this.rows.filter(row => chosen.every(f => f.passes(row[f.c], f.value)) && (terms.length === 0 || matches(row)));
    // A printout has no controls, so the status says what they were set to.
    this.filtered = [...terms.map(term => `"${term}"`), ...chosen.map(f => `${this.columns[f.c]} = ${f.value}`)].join(", ");
    this.page = 0;
    this.turn(0);
  }

  sortKey(row, c) {
    const at = row.indexOf(c, this.columns.length);
    const text = at < 0 ? row[c] : row[at + 1];
    return this.flags(row, c) >= numberFlag ? Number(text) : text.toLowerCase();
  }

  // sort puts numbers before text, and empty cells last, in either direction.
  sort(c) {
    const direction = this.headers[c].ariaSort === "ascending" ? -1 : 1;
    this.headers.forEach(header => { header.ariaSort = null; });
    this.headers[c].ariaSort = direction > 0 ? "ascending" : "descending";
    const rank = key => typeof key === "number" ? 0 : key === "" ? 2 : 1;
    this.rows = this.rows.map(row => ({row, key: this.sortKey(row, c)}))
      .sort((a, b) => rank(a.key) - rank(b.key) || direction * ((a.key > b.key) - (a.key < b.key)))
      .map(item => item.row);
    this.filter();
  }

  turn(pages) {
    this.page += pages;
    this.back.disabled = this.page === 0;
    this.next.disabled = (this.page + 1) * pageRows >= this.shown.length;
    this.back.hidden = this.next.hidden = this.rows.length <= pageRows;
    this.draw(this.page * pageRows, pageRows);
    this.body.closest(".grid").scrollTop = 0;
  }

  draw(from, most) {
    const rows = this.shown.slice(from, from + most);
    this.body.replaceChildren(...rows.map(row => element("tr", {}, ...this.columns.map((_, c) => this.cell(row, c)))));
    const total = `${count(this.shown.length)} ${this.shown.length === 1 ? "row" : "rows"}`;
    this.status.textContent = (rows.length < this.shown.length ? `${count(from + 1)}–${count(from + rows.length)} of ${total}` : total) +
      (this.filtered ? `, filtered from ${count(this.rows.length)} by ${this.filtered}` : "");
  }

  cell(row, c) {
    const classes = [this.mark(row, c), this.numeric[c] && "number", row[c].length > 40 && "long"];
    return element("td", {className: classes.filter(Boolean).join(" ")}, this.isIndex && c === 0 ? link(row[c]) : row[c]);
  }
}

for (const node of document.querySelectorAll("article")) places.set(node.querySelector("h1").textContent, {node});
// The lists of tables come last, once the places that they lead to are known.
for (const section of document.querySelectorAll("section:not(.index)")) new Grid(section);
for (const section of document.querySelectorAll("section.index")) new Grid(section);
for (const cell of document.querySelectorAll("nav td:first-child")) cell.replaceChildren(link(cell.textContent));
