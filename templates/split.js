// From pasted or typed text to rows of cells.
const isFilled = (row) => row.cells.some(Boolean);

// The value that occurs most often; of several, the first.
function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, each) => (each[1] > best[1] ? each : best), [undefined, 0])[0];
}

// What parts the cells. A space stands for a typed list, with lines such as `Ava Lind 20`.
function separatorOf(text) {
  if (text.includes("\t")) return "\t";
  const lines = text.normalize("NFKC").replace(/"[^"]*"/g, '""').split("\n");
  const count = (pattern) => lines.filter((line) => pattern.test(line)).length;
  const typed = lines.filter((line) => /^\d\S* +\p{L}|\p{L}\S*( +[-–:=])? +\d/u.test(line) && !/;|,\S|, *\d/.test(line));
  const alone = count(/^ *\d{1,3}([.,]\d+)? *$/);
  if (typed.length > alone + count(/[,;] *\d|\d *[,;]/)) return " ";
  // A number by itself on a line shows that there is one column, whose commas are decimal ones.
  if (alone) return "\t";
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
  const figure = /(?<=^|\s|\p{L}[,:])(?<!\bof |\/ )(-?\d\S*?(?: ?\/ ?\d+| (?:out )?of \d+| (?:pts?|points?|marks?))?)[,;]?(?=\s|$)/iu;
  const cells = line.normalize("NFKC").split(figure);
  const [, name, marker] = cells.at(-1).match(/^(.*)\s(\S+)$/) ?? [];
  const hasScore = cells.length > 1 && /\p{L}/u.test(cells.slice(0, -1).join(""));
  const isMarked = marker && statusOf(marker) && !(hasScore && name.trim());
  if (isMarked) cells.pop();
  const bare = cells.concat(isMarked ? name : []).map((cell) => cell.replace(/^[\s,:=–-]+(?!\d)|[\s,:=–-]+$/g, "").trim());
  return bare.filter(Boolean).concat(isMarked ? marker : []);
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
  rows.forEach((row, i) => {
    row.isUneven = shapes[i] !== usual && lines[i].length > 0;
    if (!row.isUneven && lines[i].length) row.cells = lines[i];
    const [who, ...score] = row.text.trim().split(/\s+/);
    if (usual === "1" && saysWho(who) && saysScore(score[0])) Object.assign(row, { cells: [who, score.join(" ")], isUneven: false });
  });
}

// The rows, and how many columns they have.
function splitRows(text) {
  const separator = separatorOf(text);
  const rows = splitCells(text, separator === " " ? "\t" : separator);
  if (separator === " ") splitTyped(rows);
  if (separator !== ",") return { rows, width: rows.reduce((most, { cells }) => Math.max(most, cells.length), 1) };
  // Names and decimals hold commas too, so a row with one more or less has its columns shifted.
  const width = commonest(rows.map(({ cells }) => cells.length).filter((length) => length > 1)) ?? 1;
  for (const row of rows) row.isUneven = row.cells.length !== width;
  return { rows, width };
}
