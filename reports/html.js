// The page as a whole: its grids, the links between its tables, and the steps that Back undoes.
const grids = [...document.querySelectorAll("section:not(.verbatim)")].map(section => new Grid(section));

// places has, by the name of one of many tables, the element with its differences and what prepares that.
const places = new Map(
  [...document.querySelectorAll("article")].map(node => [node.querySelector("h1").textContent, {node}]),
);
for (const grid of grids) {
  for (const name of grid.columns[grid.tableColumn]?.values ?? []) {
    const prepare = () => grid.show({...plainView, chosen: {[grid.tableColumn]: name}});
    if (!places.has(name)) places.set(name, {node: grid.section, prepare});
  }
}

function goTo(node, prepare) {
  return event => {
    event.preventDefault();
    prepare?.();
    remember();
    node.scrollIntoView();
  };
}

function link(name) {
  const place = places.get(name);
  return place ? element("a", {href: "#", onclick: goTo(place.node, place.prepare)}, name) : name;
}

function remember(sameStep = false) {
  const state = {
    views: grids.map(grid => grid.view),
    record: openedRecord,
    rows: grids.map(grid => grid.rows.lines.length).join(),
  };
  history[sameStep ? "replaceState" : "pushState"](state, "");
}

// restore passes over the state of another report, which this one has replaced under the same name.
function restore() {
  const state = history.state?.rows === grids.map(grid => grid.rows.lines.length).join() ? history.state : null;
  grids.forEach((grid, i) => grid.show(state?.views[i] ?? plainView));
  openRecord(state?.record ?? null);
}

addEventListener("popstate", restore);
restore();
for (const cell of document.querySelectorAll("nav td:first-child")) cell.replaceChildren(link(cell.textContent));
for (const back of document.querySelectorAll("article header a")) back.onclick = goTo(document.querySelector("nav"));
