// The whole record of a row, from the lines that recordBook describes.
const shapes = JSON.parse(document.querySelector("script.shapes").textContent);
const recordChunks = [...document.querySelectorAll("script.records")];
const dialog = document.body.appendChild(
  element("dialog", {
    onclick: event => {
      if (event.target === dialog) dialog.close();
    },
    // Closing it is a step back, unless a step back closed it.
    onclose: () => {
      if (openedRecord) history.back();
    },
  }),
);
// openedRecord is the number of a grid and of a row in it.
let openedRecord = null;

function readRecord(n) {
  const chunk = recordChunks.findLast(chunk => chunk.dataset.first <= n);
  const [shape, present, ...parts] = linesOf(chunk)[n - chunk.dataset.first].split("\t");
  const {sources, columns} = shapes[shape];
  let start = 0;
  const cells = sources.map((_, s) => {
    if (!((present >> s) & 1))
      return columns.map(column => ({text: column.role === "rejected" ? "" : "missing", mark: "remark"}));
    start += columns.length;
    return columns.map((column, c) => {
      if (!((column.in >> s) & 1)) return {text: "no such column", mark: "remark"};
      const own = parts[start - columns.length + c];
      return {text: (own || parts[c]).slice(1), mark: own ? marks[own[0]] : ""};
    });
  });
  return {sources, columns, cells};
}

// remarkOn says why a column's cells are not marked although they may look different.
function remarkOn(column, cells) {
  if (column.role !== "compared") return column.role === "rejected" ? "" : column.role;
  const values = cells.filter(cell => cell.mark !== "remark");
  if (values.some(cell => cell.mark)) return values.some(cell => cell.mark === "differs") ? "differs" : "explained";
  return values.some(cell => cell.text !== values[0].text) ? "counts as equal" : "";
}

function recordTable(n) {
  const {sources, columns, cells} = readRecord(n),
    roles = sources.map(() => ({role: "data"}));
  const lines = columns.map((column, c) => {
    const own = cells.map(ofSource => ofSource[c]),
      place = firstDifference(own, roles),
      remark = remarkOn(column, own);
    return element(
      "tr",
      {className: ["differs", "explained", "key"].includes(remark) ? "" : "alike"},
      element("th", {scope: "row"}, column.name),
      ...own.map(cell => cellElement(cell, false, place)),
      element("td", {className: "remark"}, remark),
    );
  });
  const head = element("tr", {}, ...["Column", ...sources, ""].map(name => element("th", {scope: "col"}, name)));
  const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...lines));
  if (columns.length < 20 || !table.querySelector(".differs, .explained")) return [table];
  const only = element("input", {
    type: "checkbox",
    onchange: () => table.classList.toggle("only-differing", only.checked),
  });
  return [element("label", {}, only, " Only the columns that differ"), table];
}

function openRecord(which) {
  openedRecord = which;
  if (!which) return dialog.close();
  const grid = grids[which.grid],
    {cells, record} = grid.rows.row(which.r),
    whole = record !== "" && record >= 0;
  const facts = cells.flatMap(({text}, c) => {
    const {name, role} = grid.columns[c];
    const inTable = whole && (role === "data" || role === "key");
    return text === "" || inTable ? [] : [element("dt", {}, name), element("dd", {}, text)];
  });
  const title = grid.rows.key.map(c => cells[c].text || "(empty)").join(" / ") || grid.name;
  const noRoom =
    "This report is too large to hold every whole record. Write it with --full, or filtered, to have this one.";
  dialog.replaceChildren(
    element(
      "div",
      {},
      element(
        "header",
        {},
        element("h2", {}, title),
        button("Close", () => dialog.close()),
      ),
      element("dl", {className: whole ? "paired" : ""}, ...facts),
      ...(whole ? recordTable(Number(record)) : record < 0 ? [element("small", {}, noRoom)] : []),
    ),
  );
  if (!dialog.open) dialog.showModal();
}
