// A grid draws one page of a section's rows, with its tools. Data only ever becomes text nodes.
const pageRows = 100,
  mostFilters = 7,
  wrapsAt = 32,
  foldsAt = 120;
const count = n => n.toLocaleString("en-US");
const rowCount = n => `${count(n)} ${n === 1 ? "row" : "rows"}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) node.append(child);
  return node;
}

const button = (label, onclick, className = "") => element("button", {onclick, className}, label);

// asHeading lets a long name break after an underscore, and gives it the width that keeps it to a few lines.
function asHeading(node, name) {
  node.replaceChildren(...name.split(/(?<=_)/).flatMap(part => (name.length > 16 ? [part, element("wbr")] : [part])));
  node.style.minWidth = `${Math.min(name.length / 3, 24)}ch`;
  return node;
}

// firstDifference is where the values that differ in a row stop being alike.
function firstDifference(cells, columns) {
  const texts = cells.filter((cell, c) => columns[c].role === "data" && cell.mark !== "remark").map(cell => cell.text);
  let at = 0;
  while (texts.length > 1 && at < texts[0].length && texts.every(text => text[at] === texts[0][at])) at++;
  return at;
}

// folded shows the part of a long text that is around a place, with a button for all of it.
function folded(text, place) {
  const start = place > foldsAt / 2 ? place - foldsAt / 4 : 0,
    end = start + foldsAt;
  const short = (start > 0 ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
  const shown = element("span", {}, short),
    label = `${count(text.length)} characters`;
  const toggle = button(
    label,
    () => {
      const opens = toggle.textContent === label;
      shown.textContent = opens ? text : short;
      toggle.textContent = opens ? "fold" : label;
    },
    "link",
  );
  return [shown, " ", toggle];
}

function cellElement({text, mark, number}, numeric, place) {
  const classes = [mark, numeric && "number", !number && text.length > wrapsAt && "long"];
  const content = text.length > foldsAt + 20 ? folded(text, place) : [text];
  return element("td", {className: classes.filter(Boolean).join(" ")}, ...content);
}

// A view is all that a reader has set in a grid. chosen has a label by the number of a column.
const plainView = {search: "", inAllCells: false, chosen: {}, sort: null, page: 0};

class Grid {
  constructor(section) {
    this.section = section;
    this.rows = new Rows(section);
    this.columns = this.rows.columns;
    const table = section.closest("article")?.querySelector("h1").textContent;
    this.name = (table ? `${table}: ` : "") + section.querySelector("h2").textContent;
    this.tableColumn = section.classList.contains("stacked") ? this.columns.findIndex(c => c.name === "Table") : -1;
    if (this.rows.lines.length === 0) {
      section.append(element("p", {className: "status"}, "None."));
      return;
    }
    if (this.rows.row(0).record)
      section.querySelector("h2").after(element("small", {className: "hint"}, "Click a row for its whole record."));
    this.elsewhere = element("p", {className: "elsewhere"});
    section.append(this.tools(), this.elsewhere, element("div", {className: "grid"}, this.table()));
  }

  tools() {
    let waiting;
    const search = () => {
      clearTimeout(waiting);
      const text = this.search.value.trim();
      // Going on typing is one step for Back.
      if (text !== this.view.search) this.change({search: text, inAllCells: false}, this.typing);
      this.typing = text !== "";
    };
    this.search = element("input", {
      type: "search",
      placeholder: this.rows.key.length > 0 ? "Search, or type a key" : "Search",
      ariaLabel: "Search",
      oninput: () => {
        clearTimeout(waiting);
        waiting = setTimeout(search, 150);
      },
      onchange: search,
    });
    this.filters = this.columns
      .map((column, c) => ({c, column, choices: this.rows.choices(c)}))
      .filter(f => f.choices.length > (f.column.role === "age" || f.c === this.tableColumn ? 0 : 1));
    // The filters that a role asks for are always there. The others are as many as there is room for.
    const [always, others] = [true, false].map(wanted =>
      this.filters.filter(f => ["filter", "age"].includes(f.column.role) === wanted),
    );
    this.menus = element("span", {className: "menus"});
    this.more = element("select", {
      ariaLabel: "More filters",
      onchange: () => {
        this.offer(this.filters[this.more.value]);
        this.update();
      },
    });
    [...always, ...others.slice(0, Math.max(2, mostFilters - always.length))].forEach(f => this.offer(f));
    this.clear = button("Clear", () => this.change({...plainView, sort: this.view.sort}));
    this.status = element("span", {className: "status", role: "status"});
    this.back = button("Previous", () => this.change({page: this.view.page - 1}));
    this.next = button("Next", () => this.change({page: this.view.page + 1}));
    const paging = element("span", {className: "paging"}, this.status, this.back, this.next);
    return element("div", {className: "tools"}, this.search, this.menus, this.more, this.clear, paging);
  }

  offer(f) {
    const choose = () =>
      this.change({chosen: {...this.view.chosen, [f.c]: f.choices[f.select.selectedIndex - 1]?.label}});
    f.select ??= this.menus.appendChild(
      element(
        "select",
        {ariaLabel: f.column.name, onchange: choose},
        new Option(`${f.column.name}: all`),
        ...f.choices.map(() => new Option()),
      ),
    );
  }

  table() {
    this.headers = this.columns.map((column, c) =>
      element(
        "th",
        {className: column.numeric ? "number" : "", scope: "col"},
        asHeading(
          button("", () => this.sort(c)),
          column.name,
        ),
      ),
    );
    this.body = element("tbody");
    return element("table", {}, element("thead", {}, element("tr", {}, ...this.headers)), this.body);
  }

  // sort starts a gap with the largest, and any other column with the smallest.
  sort(c) {
    const first = this.columns[c].role === "gap" ? -1 : 1;
    this.change({sort: {c, direction: this.view.sort?.c === c ? -this.view.sort.direction : first}});
  }

  // change takes a step that Back undoes.
  change(changes, sameStep = false) {
    this.show({...this.view, page: 0, ...changes});
    remember(sameStep);
  }

  show(view) {
    this.typing = false;
    if (!this.body || JSON.stringify(view) === JSON.stringify(this.view)) return;
    const onlyPage = JSON.stringify({...view, page: 0}) === JSON.stringify({...this.view, page: 0});
    this.view = view;
    if (!onlyPage) this.update();
    this.back.disabled = view.page === 0;
    this.next.disabled = (view.page + 1) * pageRows >= this.shown.length;
    this.back.hidden = this.next.hidden = this.rows.lines.length <= pageRows;
    const from = view.page * pageRows,
      rows = [...this.shown.slice(from, from + pageRows)];
    this.body.replaceChildren(...rows.map(r => this.line(r)));
    this.status.textContent = this.describe(from, rows.length);
    this.body.closest(".grid").scrollTop = 0;
  }

  // update finds the rows of the view, and brings the tools into line with it.
  update() {
    const {search, inAllCells, chosen, sort} = this.view;
    if (this.search.value.trim() !== search) this.search.value = search;
    const hasKey = by => grids.some(grid => grid.rows.find(search, by).length > 0);
    this.by = (search && !inAllCells && ["key", "key in any case"].find(hasKey)) || "words";
    for (const f of this.filters) {
      f.choice = f.choices.find(choice => choice.label === chosen[f.c]);
      if (f.choice) this.offer(f);
    }
    const offered = this.filters.filter(f => f.select);
    this.shown = this.rows.narrow(search ? this.rows.find(search, this.by) : this.rows.all, offered);
    if (sort) this.shown = this.rows.sorted(this.shown, sort.c, sort.direction);
    this.headers.forEach((header, c) => {
      header.ariaSort = sort?.c !== c ? null : sort.direction > 0 ? "ascending" : "descending";
    });
    offered.forEach(f => this.label(f));
    const rest = this.filters.flatMap((f, i) => (f.select ? [] : [new Option(f.column.name, i)]));
    this.more.replaceChildren(new Option("More filters…"), ...rest);
    this.more.hidden = rest.length === 0;
    this.clear.hidden = !search && !this.filters.some(f => f.choice);
    this.elsewhere.replaceChildren(...(search ? this.otherHits() : []));
  }

  label(f) {
    f.choices.forEach((choice, i) => {
      const rows = choice.places.reduce((sum, place) => sum + f.counts[place], 0),
        option = f.select.options[i + 1];
      option.text = `${choice.label.slice(0, 60) || "(empty)"} (${count(rows)})`;
      option.disabled = rows === 0 && choice !== f.choice;
    });
    f.select.selectedIndex = f.choices.indexOf(f.choice) + 1;
    f.select.classList.toggle("chosen", Boolean(f.choice));
  }

  otherHits() {
    const {search, inAllCells} = this.view;
    const links = grids
      .filter(grid => grid !== this)
      .flatMap(grid => {
        const hits = grid.rows.find(search, this.by).length;
        const go = () => {
          grid.change({...plainView, search, inAllCells});
          grid.section.scrollIntoView();
        };
        return hits > 0 ? [button(`${grid.name} (${count(hits)})`, go, "link")] : [];
      });
    const parts = links.length > 0 ? [this.shown.length > 0 ? "Also found in" : "Found in", ...links] : [];
    if (this.by !== "words")
      parts.push(button("Search all cells, not only keys", () => this.change({inAllCells: true}), "link wider"));
    return parts;
  }

  // describe also says what the tools are set to, since a printout has none.
  describe(from, rows) {
    const {search} = this.view,
      total = rowCount(this.shown.length);
    const terms = this.filters.filter(f => f.choice).map(f => `${f.column.name} = ${f.choice.label}`);
    if (search) terms.unshift(this.by === "words" ? `"${search}"` : `the key ${search}`);
    return (
      (rows < this.shown.length ? `${count(from + 1)}–${count(from + rows)} of ${total}` : total) +
      (terms.length > 0 ? `, filtered from ${count(this.rows.lines.length)} by ${terms.join(", ")}` : "")
    );
  }

  cells(r) {
    const {cells} = this.rows.row(r),
      place = firstDifference(cells, this.columns);
    return cells.map((cell, c) =>
      cellElement(cell, this.columns[c].numeric, this.columns[c].role === "data" ? place : 0),
    );
  }

  line(r) {
    const cells = this.cells(r);
    if (this.section.classList.contains("index")) cells[0].replaceChildren(link(cells[0].textContent));
    const open = event => {
      if (event.target.closest("a, button") || String(getSelection())) return;
      event.preventDefault();
      openRecord({grid: grids.indexOf(this), r});
      remember();
    };
    return element(
      "tr",
      {
        tabIndex: 0,
        onclick: open,
        onkeydown: event => {
          if (event.key === "Enter") open(event);
        },
      },
      ...cells,
    );
  }
}
