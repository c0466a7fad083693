// The rows of a section, and which of them a search, filters and an order leave.
// Each stays the line of text that appendHTMLRow describes, until it is drawn.
const marks = ["", "differs", "explained", "remark"],
  numberFlag = 4,
  leastAges = [1, 8, 31, 91];

const linesOf = chunk => chunk.textContent.replaceAll("\f", "<").split("\n");

function cellAt(line, c) {
  let start = 0;
  for (; c > 0; c--) start = line.indexOf("\t", start) + 1;
  return line.slice(start, line.indexOf("\t", start));
}

// plainKey is the same for a key as the terminal prints it, as a table shows it, and as it is typed.
const plainKey = text =>
  text
    .replaceAll("(empty)", "")
    .split("/")
    .map(part => part.replace(/^[ ·]+|[ ·]+$/g, ""))
    .join("/");
const anyCase = text => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");

class Rows {
  constructor(section) {
    const chunks = [...section.querySelectorAll("script.rows")];
    this.lines = chunks.flatMap(linesOf);
    chunks.forEach(chunk => chunk.remove());
    this.columns = JSON.parse(section.querySelector("script.columns").textContent);
    this.columns.forEach(column => {
      column.numeric = column.hasNumbers && !column.hasText;
    });
    this.searched = this.where(column => column.role !== "reference");
    this.key = this.where(column => column.role === "key");
    this.all = new Uint32Array(this.lines.length).map((_, r) => r);
    this.searches = new Map();
  }

  where(test) {
    return this.columns.flatMap((column, c) => (test(column) ? [c] : []));
  }

  // row returns the cells of a row as they are shown, and the number of its record.
  row(r) {
    const parts = this.lines[r].split("\t"),
      flags = parts[this.columns.length];
    const cells = this.columns.map((column, c) => {
      const number = flags[c] >= numberFlag;
      const text = number && column.decimals > 0 ? withDecimals(parts[c], column.decimals) : parts[c];
      return {text, number, mark: marks[flags[c] % numberFlag]};
    });
    return {cells, record: parts[this.columns.length + 1]};
  }

  // find returns the rows that a search finds. It goes by "key", "key in any case" or "words".
  find(text, by) {
    const name = `${by}:${text}`;
    if (!this.searches.has(name)) {
      if (this.searches.size > 5) this.searches.clear();
      this.searches.set(name, by === "words" ? this.withWords(text) : this.withKey(text, by !== "key"));
    }
    return this.searches.get(name);
  }

  // withKey takes a whole key, or its first parts.
  withKey(text, loosely) {
    if (this.key.length === 0) return [];
    const fold = key => (loosely ? plainKey(key).toLowerCase() : plainKey(key));
    const wanted = fold(text),
      hint = anyCase(wanted.split("/").reduce((a, b) => (b.length > a.length ? b : a)));
    return this.all.filter(r => {
      const line = this.lines[r];
      if (!hint.test(line)) return false;
      const parts = this.key.flatMap(c => cellAt(line, c).split(" / "));
      return parts.some((_, n) => fold(parts.slice(0, n + 1).join("/")) === wanted);
    });
  }

  withWords(text) {
    const words = text.split(/\s+/).map(anyCase),
      padded = this.where(column => column.decimals > 0);
    // A gap is found as it is shown, which may have more zeros than the line has.
    const hints = padded.length > 0 ? text.split(/\s+/).map(word => anyCase(word.replace(/\.?0*$/, ""))) : words;
    return this.all.filter(r => {
      if (!hints.every(hint => hint.test(this.lines[r]))) return false;
      const parts = this.lines[r].split("\t");
      for (const c of padded) parts[c] &&= withDecimals(parts[c], this.columns[c].decimals);
      return words.every(word => this.searched.some(c => word.test(parts[c])));
    });
  }

  // choices returns what a column can be filtered by: each has a label, and the places of its values.
  choices(c) {
    const {values, counts, role, numeric} = this.columns[c];
    if (!values) return [];
    const places = [...values.keys()];
    if (role === "age") {
      return leastAges
        .map(days => ({label: `${days} or more`, places: places.filter(i => parseInt(values[i]) >= days)}))
        .filter(choice => choice.places.length > 0);
    }
    if (role !== "filter" && (numeric || values.length < 2 || values.length === this.lines.length)) return [];
    return places.sort((a, b) => counts[b] - counts[a]).map(i => ({label: values[i], places: [i]}));
  }

  // places returns, for each row, the place of its value among those of a column.
  places(c) {
    const column = this.columns[c];
    if (!column.places) {
      const byValue = new Map(column.values.map((value, i) => [value, i]));
      column.places = this.all.map(r => byValue.get(cellAt(this.lines[r], c)));
    }
    return column.places;
  }

  // narrow returns those of some rows that pass the filters. Each filter gets the counts that it
  // would leave of them, by value, with the others as they are.
  narrow(rows, filters) {
    const chosen = filters
      .filter(f => f.choice)
      .map(f => {
        const passes = new Uint8Array(this.columns[f.c].values.length);
        for (const i of f.choice.places) passes[i] = 1;
        return {f, passes, places: this.places(f.c)};
      });
    const left = tests => tests.reduce((kept, {passes, places}) => kept.filter(r => passes[places[r]]), rows);
    const shown = left(chosen);
    for (const f of filters) {
      const counted = f.choice ? left(chosen.filter(other => other.f !== f)) : shown;
      f.counts = this.columns[f.c].counts;
      if (counted.length === this.lines.length) continue;
      const places = this.places(f.c);
      f.counts = f.counts.map(() => 0);
      for (const r of counted) f.counts[places[r]]++;
    }
    return shown;
  }

  sortKey(r, c) {
    const parts = this.lines[r].split("\t"),
      flags = parts[this.columns.length];
    let text = parts[c];
    for (let at = this.columns.length + 2; at < parts.length; at += 2) {
      if (Number(parts[at]) === c) text = parts[at + 1];
    }
    if (flags[c] < numberFlag) return text.toLowerCase();
    return this.columns[c].role === "gap" ? Math.abs(text) : Number(text);
  }

  // sorted puts numbers before text, and empty cells last, in either direction.
  sorted(rows, c, direction) {
    if (this.keys?.c !== c) this.keys = {c, of: []};
    const numbers = [],
      texts = [],
      blanks = [];
    const keys = this.keys.of;
    keys.length = this.lines.length;
    for (const r of rows) {
      const key = (keys[r] ??= this.sortKey(r, c));
      (typeof key === "number" ? numbers : key === "" ? blanks : texts).push(r);
    }
    const byKey = (a, b) => direction * ((keys[a] > keys[b]) - (keys[a] < keys[b]));
    return numbers.sort(byKey).concat(texts.sort(byKey), blanks);
  }
}

function withDecimals(text, decimals) {
  const [whole, fraction = ""] = text.split(".");
  return /^-?[\d,]+(\.\d*)?$/.test(text) ? `${whole}.${fraction.padEnd(decimals, "0")}` : text;
}
