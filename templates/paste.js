// From pasted text to rows and their layout. Only what is certain chooses; a hunch asks or stops.
const LEAST_ID = 1000; // on a shorter test than this, no number right has four digits
const STATUSES = new Map(Object.entries(data.statuses));

const tidy = (cell) => cell.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
const isFilled = (row) => row.cells.some(Boolean);
const isFigure = (cell = "") => /^[-−+'.,]?\d/.test(tidy(cell));
const statusOf = (cell) => STATUSES.get(tidy(cell));

// A number by itself on a line shows that there is one column, whose commas are decimal ones.
function separatorOf(text) {
  if (text.includes("\t") || /^ *\d{1,3}([.,]\d+)? *$/m.test(text)) return "\t";
  return text.replace(/"[^"]*"/g, "").includes(";") ? ";" : ",";
}

// A spreadsheet quotes a cell that holds a line break or the separator.
function splitCells(text, separator) {
  const cell = new RegExp(`(?: *"((?:[^"\\t]|"")*)"|([^${separator}\\n]*))(${separator}|\\n|$)`, "g");
  const lines = [[]];
  for (const [, quoted, bare, end] of text.replace(/\n$/, "").matchAll(cell)) {
    lines.at(-1).push((bare ?? quoted.replaceAll('""', '"').replaceAll("\n", " ")).trim());
    if (!end) break;
    if (end === "\n") lines.push([]);
  }
  return lines;
}

function usualWidth(lines) {
  const counts = [0, 0];
  for (const { length } of lines) if (length > 1) counts[length] = (counts[length] ?? 0) + 1;
  return Math.max(counts.indexOf(Math.max(...counts.flat())), 1);
}

// A row's `key` finds it again after other rows were edited.
function splitRows(text) {
  const separator = separatorOf(text);
  const lines = splitCells(text, separator);
  // Names and decimals hold commas too, so a row with one more or less has its columns shifted.
  const width = separator === "," ? usualWidth(lines) : lines.reduce((most, { length }) => Math.max(most, length), 1);
  const seen = new Map();
  const rows = lines.map((cells, i) => {
    const line = cells.join("\t");
    seen.set(line, (seen.get(line) ?? 0) + 1);
    const isUneven = separator === "," && cells.length !== width;
    return { cells, isUneven, number: i + 1, key: `${seen.get(line)}\t${line}` };
  });
  return { rows, width };
}

// `28`, `28 points` or `28/40`: the number, and the maximum if it states one.
function parseValue(cell) {
  const [, points = "", maximum] = tidy(cell).match(/^'?([\d.,]+) ?(?:(?:\/|out of|of) ?([\d.,]+)|pts?|points?|marks?)?$/) ?? [];
  return { right: whole(points), maximum: maximum && (whole(maximum) ?? maximum) };
}

// The row that may hold headings. Titles above it fill only their first cell, and not with a number.
function topRow(filled) {
  const spanning = filled.findIndex((row) => row.cells.slice(1).some(Boolean));
  const areTitles = filled.slice(0, spanning).every((row) => parseValue(row.cells[0]).right === null);
  return spanning > 0 && areTitles ? filled[spanning] : filled[0];
}

// Headings are words above figures. `l8` is no word, and `absent` is an examinee's.
function looksLikeHeadings(top, below) {
  const isWord = (cell) => /\p{L}{3}|^\D*[\p{L}%#]\D*$/u.test(cell) && !statusOf(cell);
  const headsFigures = (cell, column) => isWord(cell) && below.some((row) => isFigure(row.cells[column]));
  return !top.cells.some(isFigure) && top.cells.some(headsFigures);
}

const isId = (figure, items = 0) => /^(\d{4}|0\d\d)/.test(figure) && items < LEAST_ID;

// Each column that holds figures other than ids, with those figures.
function columnsOfFigures(body, width, items) {
  const even = body.filter((row) => !row.isUneven);
  const columns = Array.from({ length: width }, (_, column) => ({
    column,
    figures: even.map((row) => row.cells[column]).filter(isFigure),
  }));
  return columns.filter(({ figures }) => !figures.every((figure) => isId(figure, items)));
}

// The column of numbers right, or null if the user must say.
function certainColumn(candidates, items) {
  const countsRows = ({ figures }) => figures.every((cell, i) => whole(cell.replace(/\.$/, "")) === i + 1);
  const others = candidates.filter((each) => !countsRows(each));
  if (others.length !== 1) return null;
  const [{ column, figures }] = others;
  if (figures.some((figure) => isId(figure, items))) return null;
  // Beside 1, 2, 3, which might be scores, only a column that states the test's length is certain.
  return candidates.length === 1 || figures.some((cell) => parseValue(cell).maximum === items) ? column : null;
}

// The list of labels that has this row's only words, if one does.
function labelOf({ cells }, { column, candidates }, items) {
  const holdsNumbers = (at) => at === column || (at > 0 && candidates.includes(at));
  const words = cells.filter((cell, at) => cell && !isFigure(cell) && !holdsNumbers(at));
  const label = words.length === 1 ? tidy(words[0]).replace(/[.:]/g, "").trim() : "";
  const list = Object.keys(data.labels).find((name) => data.labels[name].includes(label));
  // A key has every item right, so with fewer this is someone named Key.
  return list === "key" && (parseValue(cells[column] ?? "").right ?? items) < items ? undefined : list;
}

// Gives `aside`, the reason, to each row that starts unticked. The reason is certain only for a
// label without an id, above or below the class. A key's label may still be a name.
function setAside(body, layout, items) {
  for (const row of body) row.label = labelOf(row, layout, items);
  const idOf = (row) => (layout.column === 0 ? "" : row.cells[0]);
  const hasIds = body.some((row) => !row.label && idOf(row));
  for (const row of body) if (row.label && row.label !== "key") row.aside = "unsure";
  for (const fromOneEnd of [body, [...body].reverse()]) {
    for (const row of fromOneEnd) {
      const lacksId = row.label ? !isFigure(idOf(row)) : hasIds && !idOf(row);
      if (!lacksId) break;
      row.aside = row.label && row.label !== "key" ? row.label : "unsure";
    }
  }
}

// `said` has what the user chose: `isHeaded`, and a `column` of a paste of that `width`.
function readPaste(text, items, said) {
  const { rows, width } = splitRows(text);
  const filled = rows.filter(isFilled);
  const top = topRow(filled);
  const below = filled.slice(filled.indexOf(top) + 1);
  const isHeaded = Boolean(top) && (said.isHeaded ?? looksLikeHeadings(top, below));
  const body = isHeaded ? below : filled;
  const candidates = columnsOfFigures(body, width, items);
  let column = width === 1 ? 0 : certainColumn(candidates, items);
  if (said.width === width) column = said.column;
  const layout = { rows, width, top, isHeaded, column, candidates: candidates.map((each) => each.column) };
  if (column !== null) setAside(body, layout, items);
  const titles = isHeaded ? filled.slice(0, filled.indexOf(top)) : [];
  for (const row of titles) row.aside = "title";
  return { ...layout, body: [...titles, ...body] };
}

// As in "Score /20", "Score (20)" or, in any language, "Note sur 20".
function statedMaximum(heading) {
  const found = heading.match(/(?:(?<!\d)\/|\b[Oo]f|\b[Mm]ax\D{0,5}|\bPts:|[([]|[ (]\p{Ll}{2,3} )\s*(\d{1,3})\b(?![/-]\d| ?(?:min|%))/u);
  return found ? Number(found[1]) : null;
}

// What says that the column doesn't hold numbers right of `items`, or else "".
function contradiction({ rows, body, column }, items) {
  const cellOf = (row) => row.cells[column] ?? "";
  const numbers = body.map((row) => parseValue(cellOf(row)).right).filter((right) => right !== null);
  const firstFigure = body.find((row) => row.aside !== "title" && isFigure(cellOf(row)));
  for (const heading of rows.slice(0, firstFigure ? firstFigure.number - 1 : 0).map(cellOf)) {
    const stated = statedMaximum(heading) ?? items;
    // In "Quiz (2)" the figure is no maximum, as most numbers are over it. A few typos may be.
    const isMaximum = 2 * numbers.filter((right) => right <= stated).length >= numbers.length;
    if (/(?<!\d ?)%/.test(heading) || (stated !== items && isMaximum)) {
      return `The heading “${heading}” doesn’t suggest numbers right of ${items}. Correct Items, choose another column, or change the heading.`;
    }
  }
  const isOtherMaximum = (row) => row.label === "maximum" && !row.isIn && isFigure(cellOf(row)) && parseValue(cellOf(row)).right !== items;
  const row = body.find(isOtherMaximum);
  return row ? `Row ${row.number} gives a maximum of ${cellOf(row)}, but Items is ${items}. Correct Items, or delete that row.` : "";
}

// An examinee's row has a `result`, a `status` such as absent, or a `fault`.
function outcomeOf({ cells, isUneven }, column, test) {
  if (isUneven || column >= cells.length) return { fault: "its columns don’t line up with the other rows’" };
  const cell = cells[column];
  if (statusOf(cell)) return { status: statusOf(cell) };
  const { right, maximum = test.items } = parseValue(cell);
  if (maximum !== test.items) return { fault: `out of ${maximum}, not ${test.items}` };
  const result = resultOf(test, right);
  if (result) return { result };
  const isNameAndNumber = cells.length === 1 && /\p{L}.*\s\d+$/u.test(cell);
  return { fault: isNameAndNumber ? "put a comma between the name and its number" : `not a whole number from 0 to ${test.items}` };
}
