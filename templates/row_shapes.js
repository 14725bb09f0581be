// Rows that are doubtful by their shape. Each rule is the twin of one in reading/checks/row_shapes.py.
const SHORT_BLOCK = 6; // rows; a longer block is part of the class
const ID_SHAPES = data.idShapes.map(fromPython);

const textIn = (row, columns) => columns.map((at) => row.cells[at]).filter(Boolean).join(" ");
const ownColumns = ({ ids, names }) => [...new Set([...ids, ...names])];
const hasResult = (row, { column }) => !statusOf(row.cells[column]);
const hasId = (row, { ids }) => PATTERNS.partOfAnId.test(textIn(row, ids));
const hasHeadedIds = ({ ids, headings }) => ids.some((column) => saysWho(headings[column]));
const hasHeadedId = (row, layout) => hasHeadedIds(layout) && hasId(row, layout);

// The first rows, for as long as they pass a test.
function takeWhile(rows, test) {
  const end = rows.findIndex((row) => !test(row));
  return end < 0 ? rows : rows.slice(0, end);
}

// The rows at either end of the class that pass a test.
const atTheEnds = (rows, test) => [...new Set([...takeWhile(rows, test), ...takeWhile([...rows].reverse(), test)])];

// Rows with no id and no name, anywhere. In a list that has nothing but ids, that is someone who forgot theirs.
function nameless(rows, layout) {
  const own = ownColumns(layout);
  const used = own.filter((at) => cellsIn(rows, at).length >= rows.length / 2);
  if (!used.length || (used.length === 1 && hasHeadedIds(layout) && layout.ids.includes(used[0]))) return [];
  return rows.filter((row) => !textIn(row, own));
}

// Rows at either end that lack a shape which the ids between them have, such as a digit.
// Amid the class, an empty cell is someone who forgot their id.
function unlikeTheIds(rows, layout) {
  const columns = hasHeadedIds(layout) ? layout.ids : layout.ids.slice(0, 1);
  const whose = (row) => textIn(row, ownColumns(layout));
  return ID_SHAPES.flatMap((shape) => {
    const misfits = (row) => !columns.some((at) => shape.test(row.cells[at] ?? ""));
    const found = atTheEnds(rows, misfits);
    // The same labels can stand amid the class too, under each section.
    const labels = new Set(found.map(whose));
    const between = rows.filter((row) => !labels.has(whose(row)));
    const filled = between.filter((row) => textIn(row, columns));
    return filled.length >= Math.max(0.8 * between.length, 2) && !filled.some(misfits) ? found : [];
  });
}

// With no heading for ids, rows at either end that have just a label where every other row has more.
function bareRows(rows, layout) {
  if (hasHeadedIds(layout)) return [];
  const isBare = (row) => row.cells.filter((cell, at) => cell && at !== layout.column).length < 2;
  const found = new Set(atTheEnds(rows, isBare));
  const rest = rows.filter((row) => !found.has(row) && hasResult(row, layout));
  // A few rows can all have a remark by chance, but everybody has both parts of a name.
  const isTelling = rest.length >= (layout.headings.filter(saysName).length > 1 ? 1 : 2 * found.size);
  return isTelling && !rest.some(isBare) ? [...found].filter((row) => hasResult(row, layout)) : [];
}

// The places of the rows that follow an empty one, unless the whole list is spaced out.
function afterGaps(rows) {
  const places = rows.flatMap((row, i) => (i && row.isAfterGap ? i : []));
  return places.length > Math.max(rows.length / 3, 1) ? [] : places;
}

// Rows after an empty one: a heading over more results, or a few last rows without ids.
function setApart(rows, layout) {
  if (layout.width === 1) return [];
  return afterGaps(rows).flatMap((start) => {
    const first = rows[start];
    const scored = rows.slice(start, start + SHORT_BLOCK).filter((row) => hasResult(row, layout));
    const isHeading = !isEntry(first.cells[layout.column] ?? "") && !hasHeadedId(first, layout) && scored.some((row) => row !== first);
    const isFooter = !hasHeadedIds(layout) && rows.length - start <= Math.min(rows.length / 3, SHORT_BLOCK);
    return [...(isHeading ? [first] : []), ...(isFooter ? scored.filter((row) => wordsOn(row, layout)) : [])];
  });
}
