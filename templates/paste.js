// The layout of a paste: its headings, its column of numbers right, and who is who.
// Only what is certain chooses; a hunch asks or stops.
const FEWEST_IN_A_TABLE = 3; // rows of numbers; fewer can be the details of an export
const ONES_OWN = 0.8; // of a column's cells differ, if it holds ids
const MOST_GROUPS = 20; // more different words than this are names, however often each occurs

const columnsUpTo = (width) => Array.from({ length: width }, (_, column) => column);
const filledCells = (row) => row.cells.filter(Boolean);
const cellsIn = (rows, column) => rows.map((row) => row.cells[column]).filter(Boolean);
const countsRows = (figures) => figures.every((cell, i) => whole(cell.replace(/[.)]$/, "")) === i + 1);

// Has the row a known heading? A word that most rows have, such as the role "Student", is none, and
// "Mark" is a name unless it stands in a column of figures.
function namesColumns(row, rows) {
  const isRare = (cell, column) => 2 * rows.filter((other) => other.cells[column] === cell).length <= Math.max(rows.length, 2);
  const headsScores = (cell, column) => saysScore(cell) && rows.some((other) => rightIn(other.cells[column]) !== null);
  return row.cells.some((cell, column) => (saysWho(cell) || headsScores(cell, column)) && isRare(cell, column));
}

// The row that may hold headings: the widest to name a column, or else the first under any titles.
function topRow(filled) {
  const start = filled.slice(0, SEARCH_ROWS);
  const hasNumber = (row) => row.cells.some((cell) => rightIn(cell) !== null);
  const standsAbove = (i) => start.slice(0, i).filter(hasNumber).length < FEWEST_IN_A_TABLE;
  const named = start.filter((row, i) => namesColumns(row, start) && !hasNumber(row) && standsAbove(i));
  const widest = named.sort((a, b) => filledCells(b).length - filledCells(a).length)[0];
  // A title fills only its first cell, and not with a number.
  const spanning = filled.findIndex((row) => row.cells.slice(1).some(Boolean));
  const isUnderTitles = spanning > 0 && !filled.slice(0, spanning).some(hasNumber);
  const first = isUnderTitles ? filled[spanning] : filled[0];
  if (!widest || (widest.number < first.number && filledCells(widest).length === 1)) return first;
  // Headings that number their items, as `Name, 1, 2, 3` does, still come before any second line.
  return widest.number > first.number && first.cells.some(saysWho) ? first : widest;
}

// Whether the top row holds "headings" or an "examinee", or is "unsure". Words above figures aren't
// enough, since `Ava, sick` has that shape too. A known heading is, and so is a word above ids.
function roleOf(top, below) {
  const isWord = (cell) => /\p{L}{3}|^\D*[\p{L}%#]\D*$/u.test(cell) && !statusOf(cell) && !isFigure(cell);
  const headsFigures = (cell, column) => isWord(cell) && below.some((row) => isFigure(row.cells[column]));
  const headsIds = (cell, column) => {
    const ids = cellsIn(below, column).filter(hasDigit);
    const areIds = ids.every((id) => isId(id)) || (column === 0 && top.cells.length > 1 && ids.length > 1 && countsRows(ids));
    return headsFigures(cell, column) && areIds;
  };
  const hasWordAboveFigures = top.cells.some(headsFigures);
  if (namesColumns(top, [top, ...below])) return top.cells.some(isEntry) && !hasWordAboveFigures ? "unsure" : "headings";
  if (top.cells.some(isFigure) || !hasWordAboveFigures) return "examinee";
  return top.cells.some(headsIds) ? "headings" : "unsure";
}

// Each column that holds figures other than ids, with those figures.
function columnsOfFigures(rows, headings, items) {
  const columns = headings.map((_, column) => ({ column, figures: cellsIn(rows, column).filter(isFigure) }));
  const isNumbering = (figure) => isId(figure, items) || /^\d+[.)]$/.test(figure);
  return columns.filter(({ column, figures }) => !saysWho(headings[column]) && !figures.every(isNumbering));
}

// The column of numbers right, or null if the user must say.
function certainColumn(candidates, items) {
  const others = candidates.filter(({ figures }) => !countsRows(figures));
  if (others.length !== 1) return null;
  const [{ column, figures }] = others;
  if (figures.some((figure) => isId(figure, items))) return null;
  // Beside 1, 2, 3, which might be scores, only a column that states the test's length is certain.
  return candidates.length === 1 || figures.some((cell) => parseValue(cell).maximum === items) ? column : null;
}

const looksLikeAnId = (cell) => /^(\d{4,}|0\d\d|[^\s\d]+\d+|\S+@\S+)$/.test(cell);
const looksLikeAnAnswer = (cell) => /^[a-z*?-]$/i.test(cell);
const looksLikeAName = (cell) => /^[^\s\d@]*\p{L}[^\s\d@]*(\s|$)/u.test(cell);

// The columns of ids and of names: those headed so, or else those that look it. Addresses come last.
function whoIsWho(rows, headings, scored) {
  const used = columnsUpTo(headings.length).filter((column) => column !== scored && rows.some((row) => row.cells[column]));
  const headed = (says) => used.filter((column) => says(headings[column]));
  const [ids, names] = [[], []];
  for (const column of used.filter((column) => !saysWho(headings[column]))) {
    const cells = cellsIn(rows, column);
    const different = new Set(cells).size;
    if (2 * cells.length < rows.length || different <= Math.min(cells.length / 2, MOST_GROUPS)) continue;
    const isMostly = (test) => 2 * cells.filter(test).length >= cells.length;
    if (different >= ONES_OWN * cells.length && isMostly(column === 0 ? hasDigit : looksLikeAnId)) ids.push(column);
    // Past the first two columns, a letter by itself is an answer.
    if (isMostly((cell) => looksLikeAName(cell) && (column < 2 || !looksLikeAnAnswer(cell)))) names.push(column);
  }
  const [headedIds, headedNames] = [[...headed(saysId), ...headed(saysAddress)], headed(saysName)];
  return { ids: headedIds.length ? headedIds : ids, names: headedNames.length ? headedNames : names };
}

// The rows of the class. In a single column, an empty cell is somebody who was absent. The last line
// break ends a row, and a long run of them comes from copying a whole column.
function rowsOfClass(rows, width, above) {
  const below = rows.slice(above, rows.at(-1).text ? undefined : -1);
  const end = below.findLastIndex(isFilled) + 1;
  if (width > 1) return below.filter(isFilled);
  return below.length > 2 * end ? below.slice(0, end) : below;
}

// `said` has what the user chose: whether a row holds `headings`, and a `column` of a paste of that `width`.
function readPaste({ rows: split, width }, items, said) {
  const rows = split.map((row) => ({ ...row })); // each reading notes its own findings on them
  const filled = rows.filter(isFilled);
  if (!filled.length) return { rows: [], body: [], width, headings: [], candidates: [], ids: [], names: [] };
  for (const row of filled) row.isAfterGap = row.number > 1 && !isFilled(rows[row.number - 2]);
  const top = topRow(filled);
  const role = roleOf(top, filled.slice(filled.indexOf(top) + 1).filter((row) => !row.isUneven));
  const isHeaded = said.headings.get(top.number) ?? role === "headings";
  const isTopUnsure = role === "unsure" && !said.headings.has(top.number);
  const headings = columnsUpTo(width).map((column) => (isHeaded && top.cells[column]) || "");
  const titles = isHeaded ? filled.slice(0, filled.indexOf(top)) : [];
  const members = rowsOfClass(rows, width, isHeaded ? top.number : 0);
  const even = members.filter((row) => !row.isUneven && !(isTopUnsure && row === top));
  const candidates = columnsOfFigures(even, headings, items);
  let column = width === 1 ? 0 : certainColumn(candidates, items);
  if (said.width === width) column = said.column;
  const layout = { width, top, isHeaded, headings, column, ...whoIsWho(even, headings, column) };
  layout.candidates = candidates.map((each) => each.column);
  if (column !== null) setAside(members, layout, items);
  if (isTopUnsure) top.aside = "headings";
  for (const row of titles) row.aside = rightIn(row.cells[column]) === null || labelOf(row, layout) ? "title" : "above";
  return { ...layout, rows: rows.slice(0, members.at(-1)?.number ?? top.number), body: [...titles, ...members] };
}

// An examinee's row has a `result`, a `status` such as absent, or a `fault`.
function outcomeOf({ cells, isUneven }, column, test) {
  if (isUneven ? cells.some(Boolean) : column >= cells.length) {
    const isJustWords = cells.length === 1 && !/\d$/.test(cells[0]);
    return { fault: isJustWords ? "no number right on this line" : "its columns don’t line up with the other rows’" };
  }
  const cell = cells[column];
  if (statusOf(cell)) return { status: statusOf(cell) };
  const { right, maximum = test.items } = parseValue(cell);
  if (maximum !== test.items) return { fault: `out of ${maximum}, not ${test.items}` };
  const result = resultOf(test, right);
  if (result) return { result };
  const isNameAndNumber = cells.length === 1 && /\p{L}{2}.*\d/u.test(cell);
  return { fault: isNameAndNumber ? "write a name, a space and the number right" : `not a whole number from 0 to ${test.items}` };
}
