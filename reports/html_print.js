// What is printed: each summary fitted to its page, and the rows of each grid in tables that fit across one.
const printedRows = 5000,
  printedCells = 100000;
// These are in pixels, and fit both A4 and Letter.
const upright = {width: 700, height: 945},
  sideways = {width: 960},
  characterWidth = 5.9,
  cellPadding = 9;

// bands divides columns that are too many for a page. Each band repeats those that say which row it is.
function bands(grid, rows) {
  const widths = grid.columns.map((column, c) => {
    const word =
      1.1 *
      Math.max(
        column.name.length / 3,
        ...column.name.split(column.name.length > 16 ? /[ _]/ : " ").map(part => part.length),
      );
    const characters = rows.reduce((most, cells) => {
      const {length} = cells[c].textContent;
      return Math.max(
        most,
        cells[c].classList.contains("wraps") ? 16 : length * (cells[c].classList.contains("differs") ? 1.1 : 1),
      );
    }, word);
    return characters * characterWidth + cellPadding;
  });
  const width = columns => columns.reduce((sum, c) => sum + widths[c], 0);
  const lead = [0];
  while (lead.length <= Math.max(...grid.rows.key) && width([...lead, lead.length]) < sideways.width / 2)
    lead.push(lead.length);
  // A table that is a little too wide is better small than in two parts.
  const room = width([...widths.keys()]) < sideways.width * 1.3 ? Infinity : sideways.width;
  const all = [[...lead]];
  for (let c = lead.length; c < widths.length; c++) {
    if (width([...all.at(-1), c]) > room && all.at(-1).length > lead.length) all.push([...lead]);
    all.at(-1).push(c);
  }
  return all.map(columns => ({columns, zoom: Math.min(1, sideways.width / width(columns))}));
}

function printedGrid(grid) {
  const numbers = [...grid.shown.slice(0, Math.min(printedRows, Math.ceil(printedCells / grid.columns.length)))];
  const rows = numbers.map(r => {
    const cells = grid.cells(r);
    grid.rows
      .row(r)
      .cells.forEach((cell, c) => cells[c].classList.toggle("wraps", !cell.number && cell.text.length > 20));
    return cells;
  });
  const parts = bands(grid, rows).flatMap(({columns, zoom}, n, all) => {
    const head = element(
      "tr",
      {},
      ...columns.map(c => asHeading(element("th", {className: grid.headers[c].className}), grid.columns[c].name)),
    );
    const body = rows.map(cells => element("tr", {}, ...columns.map(c => cells[c].cloneNode(true))));
    const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
    table.style.zoom = zoom;
    const part = all.length > 1 ? `; columns, part ${n + 1} of ${all.length}` : "";
    return [element("p", {className: "status"}, grid.describe(0, rows.length) + part), table];
  });
  return element("div", {className: "printed"}, ...parts);
}

// fitFront lays a summary out as on paper, and shrinks it until none of it leaves the page.
function fitFront(front) {
  const page = front.closest("article") || front.matches(".summarised-false") ? sideways : upright;
  front.classList.add("paper");
  const layOut = zoom => {
    front.style.width = `${page.width / zoom}px`;
    for (const table of front.querySelectorAll(".card table")) {
      table.style.zoom = "";
      const room = table.parentNode.clientWidth - 26;
      if (table.offsetWidth > room + 2) table.style.zoom = room / table.offsetWidth;
    }
    return front.offsetHeight * zoom <= (page.height ?? Infinity);
  };
  const usual = 0.78,
    zoom = [usual, 0.74, 0.7, 0.66, 0.62, 0.58].find(layOut) ?? (layOut(usual), usual);
  front.style.zoom = zoom;
}

function clearPrint() {
  for (const node of document.querySelectorAll(".printed")) node.remove();
  for (const node of document.querySelectorAll(".front, .card table")) {
    node.classList.remove("paper");
    node.style.cssText = "";
  }
}

addEventListener("afterprint", clearPrint);
addEventListener("beforeprint", () => {
  clearPrint();
  document.querySelectorAll(".front").forEach(fitFront);
  for (const grid of grids) if (grid.body) grid.section.append(printedGrid(grid));
});
