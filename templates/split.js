// From pasted or typed text to rows of cells.
const NAME_AND_NUMBER = /\p{L}\S*( +[-–:=])? +\d|^\d\S* +\p{L}|^\d{4,} +\d/u; // either way round, or an id for the name
// `20`, `20/40` or `20 pts` as a word of a typed line, but not the 40 of `out of 40`.
const TYPED_FIGURE = /(?<=^|\s|\p{L}[,:])(?<!\bof |\/ )(-?\d\S*?(?: ?\/ ?\d+| (?:out )?of \d+| (?:pts?|points?|marks?))?)[,;]?(?=\s|$)/iu;
const MONTH = /^(of )?(jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])/; // as many languages begin them
const SEARCH_ROWS = 20; // for the headings

const isFilled = (row) => row.cells.some(Boolean);

// How often each value occurs.
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// The value that occurs most often; of several, the first.
const commonest = (values) => [...tally(values)].reduce((best, each) => (each[1] > best[1] ? each : best), [undefined, 0])[0];

// What parts the cells. A space stands for a typed list, with lines such as `Ava Lind 20`.
function separatorOf(text) {
  if (text.includes("\t")) return "\t";
  const lines = text.normalize("NFKC").replace(/"[^"]*"/g, '""').split("\n");
  const count = (pattern) => lines.filter((line) => pattern.test(line)).length;
  const typed = lines.filter((line) => NAME_AND_NUMBER.test(line) && !/;|,\S|, *\d/.test(line));
  const alone = count(/^ *\d{1,3}(\.\d+)? *$/);
  // No spreadsheet writes `Ava, 47` with its space, so such a line fits a typed list too.
  const exported = count(/[,;] *\d|\d *[,;]/) - count(/^[^\d,;]+, +\d[^,;]*$/);
  if (typed.length > alone + exported) return " ";
  // `3,0` is a 3 in a single column, but may be an id and a 0. A number by itself on a line shows that
  // there is one column, and so do decimals that are mostly 0, unless a comma parts a word from a cell.
  const hasDecimals = count(/^ *\d{1,3},00? *$/) > count(/^ *\d+,\d*[1-9]\d* *$/);
  if ((alone || hasDecimals) && !count(/\p{L},\S|,\p{L}/u)) return "\t";
  return count(/;/) ? ";" : ",";
}

// Each row has its `cells`, its `text`, and the place where it `starts`.
// A spreadsheet quotes a cell that holds a line break or the separator.
function splitCells(text, separator) {
  const cell = new RegExp(`(?: *"((?:[^"\\t]|"")*)"|([^${separator}\\n]*))(${separator}|\\n|$)`, "g");
  const rows = [];
  let [cells, starts] = [[], 0];
  for (const match of text.matchAll(cell)) {
    const [found, quoted, bare, end] = match;
    cells.push((bare ?? quoted.replaceAll('""', '"').replaceAll("\n", " ")).trim());
    if (end === separator) continue;
    const next = match.index + found.length;
    rows.push({ cells, starts, text: text.slice(starts, next - end.length), number: rows.length + 1 });
    if (!end) break;
    [cells, starts] = [[], next];
  }
  return rows;
}

const isEntry = (cell) => isFigure(cell) || Boolean(cell && statusOf(cell));

// A typed line's cells. Each figure is one, so that `Ava 20 18` isn't read as "Ava 20" with 18 right.
function typedCells(line) {
  const parts = line.normalize("NFKC").split(TYPED_FIGURE);
  // A last word such as `absent` is a cell too. The Na of `Li Na` is no such word.
  const [, name, last = ""] = parts.at(-1).match(/^(.*)\s(\S+)$/) ?? [];
  const marker = last && statusOf(last) && !/^[A-Z][a-z]$/.test(last) ? [last] : [];
  const cells = marker.length ? [...parts.slice(0, -1), name] : parts;
  const withoutPunctuation = (cell) => cell.replace(/^[\s,:=•–-]+(?!\d)|[\s,:=–-]+$/g, "").trim();
  return [...cells.map(withoutPunctuation).filter(Boolean), ...marker];
}

// Gives a typed list its cells. A line is uneven unless its figures stand where most lines have them,
// or it is a pair of headings such as `Name Score`.
function splitTyped(rows) {
  const lines = rows.map((row) => typedCells(row.cells[0]));
  const shapes = lines.map((cells) => cells.flatMap((cell, column) => (isEntry(cell) ? column : [])).join());
  const usual = commonest(shapes.filter(Boolean));
  // "Student 12" and "Student 13" are two names, and not one name with two scores.
  const names = lines.filter((_, i) => shapes[i] === usual).map(([name]) => name);
  if (usual === "1" && names.length > 1 && new Set(names).size === 1) return;
  // In `Ben absent 28 Jan`, the 28 is a date: a month follows it, or a word says that he was away.
  const isRemark = (cell, column) => !isEntry(cell) && (PATTERNS.away.test(tidy(cell)) || (column > 1 && MONTH.test(tidy(cell))));
  rows.forEach((row, i) => {
    row.isUneven = (shapes[i] !== usual || lines[i].some(isRemark)) && lines[i].length > 0;
    if (!row.isUneven && lines[i].length) row.cells = lines[i];
  });
  for (const row of usual === "1" ? rows.slice(0, SEARCH_ROWS) : []) {
    const [who, ...score] = row.text.trim().split(/\s+/);
    if (saysWho(who) && saysScore(score[0])) Object.assign(row, { cells: [who, score.join(" ")], isUneven: false });
  }
}

// Nobody can type a tab here, so a line that is added under pasted rows has spaces between its cells.
function splitAddedLines(rows, width) {
  const first = rows.findIndex((row) => row.cells.length > 1);
  for (const row of rows.slice(first).filter(({ cells }) => cells.length === 1)) {
    const cells = typedCells(row.cells[0]);
    if (cells.length === width) Object.assign(row, { cells, isAdded: true });
  }
}

// The rows, and how many columns they have.
function splitRows(text) {
  const separator = separatorOf(text);
  const rows = splitCells(text, separator === " " ? "\t" : separator);
  if (separator === " ") splitTyped(rows);
  const widths = rows.map(({ cells }) => cells.length).filter((length) => length > 1);
  const width = separator === "," ? (commonest(widths) ?? 1) : widths.reduce((a, b) => Math.max(a, b), 1);
  if (separator !== " " && width > 1) splitAddedLines(rows, width);
  // Names and decimals hold commas too, so a row with one more or less has its columns shifted.
  if (separator === ",") for (const row of rows) row.isUneven = row.cells.length !== width;
  return { rows, width };
}
