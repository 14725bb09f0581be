// What suggests that a column doesn't hold numbers right on this test. The command stops at most of it too.
const FEWEST_AT_CHANCE = 5; // in a smaller class, everyone may really have guessed
const FEWEST_IN_STEPS = 16; // luck makes so many counts all even once in 65,000 classes
const FEWEST_DIFFERENT = 5;
const MOST_TYPOS = 0.1; // of the scores; where more can't be numbers right, the rest are in doubt too
const COUNTS_SOMETHING_ELSE = /\b(incorrect|wrong|errors|mistakes|missed|blanks?|omitted|absences)\b|^(year|age|seat|room|rank|class|group)$/;

const greatestDivisor = (a, b) => (b ? greatestDivisor(b, a % b) : a);

// Each source of a maximum below yields [what states it, the maximum]. `best` is the best number right.
function* inHeadings({ rows, body, column, top }, best) {
  const first = body.find((row) => row.isIn && isFigure(row.cells[column]))?.number ?? 0;
  const last = body.findLast((row) => row.isIn && isFigure(row.cells[column]))?.number ?? 0;
  // A heading amid the class counts too, since it starts another test.
  for (const row of rows.slice(0, last).filter((each) => !isFigure(each.cells[column]) || each.number < top.number)) {
    const isAlone = filledCells(row).length === 1 && !row.cells[column];
    const isTitle = row.number < top.number || isAlone || (row.isUneven && row.number < first);
    // In a title, a percentage is the test's weight.
    const text = isTitle ? filledCells(row).join(" ").replaceAll("%", "") : (row.cells[column] ?? "");
    const [stated, source] = [statedMaximum(text), `The ${isTitle ? "title" : "heading"} “${text}”`];
    if (stated !== null && !(isTitle && stated < best)) yield [source, stated];
    const [length, bracketed] = [figureBy(PATTERNS.length, text), figureBy(PATTERNS.bracketed, text)];
    if (length !== null) yield [source, length];
    // In "Quiz (2)" the figure is no maximum, as someone has more.
    if (!isTitle && stated === null && bracketed !== null && bracketed >= best) yield [source, bracketed];
  }
}

// Under the class or a section, "Max score" is the best that anyone there did. A bare "Max" is a name
// too, so it counts only as the first row.
function* inRows(paste, best) {
  const first = paste.body.find((row) => row.aside !== "title");
  const saysMaximum = (row) => labelOf(row, paste) === "maximum" || (row === first && row.aside && wordsOn(row, paste) === "max");
  for (const row of paste.body.filter((each) => !each.isIn && saysMaximum(each))) {
    const stated = rightIn(row.cells[paste.column]);
    const isUnderSome = paste.body.some((each) => each.isIn && each.number < row.number);
    const isSomebodys = wordsOn(row, paste).includes("max") && isUnderSome && stated <= best;
    if (stated !== null && !isSomebodys) yield [`Row ${nameOf(row)}`, stated];
  }
}

// Columns such as "Max Points" or "Number of questions". One named after the scored column comes first.
function* inColumns({ headings, column }, rows) {
  const own = `${wordsOf(headings[column])} `;
  const isMaximum = (words) => words === "max" || (words !== "points" && data.labels.maximum.includes(words));
  const columnsWhere = (test) => columnsUpTo(headings.length).filter((at) => at !== column && test(wordsOf(headings[at])));
  const named = columnsWhere((words) => words.startsWith(own) && isMaximum(words.slice(own.length)));
  const lengths = columnsWhere((words) => PATTERNS.lengths.test(words));
  for (const at of [...(named.length ? named : columnsWhere(isMaximum)), ...lengths]) {
    for (const stated of new Set(cellsIn(rows, at).map(rightIn))) if (stated !== null) yield [`The column “${headings[at]}”`, stated];
  }
}

// A column that gives the same results as percentages states their maximum too.
function* inPercentages({ headings, candidates, column }, rows, rights) {
  const sum = (figures) => figures.reduce((total, figure) => total + figure, 0);
  if (new Set(rights.filter(Boolean)).size < 2) return;
  for (const at of candidates.filter((each) => each !== column)) {
    if (!rows[0].cells[at]?.includes("%") && statedMaximum(headings[at]) !== PERCENT) continue;
    const figures = rows.map((row) => parseFloat(row.cells[at]?.replace(",", ".")));
    const percents = figures.every((figure) => figure <= 1) ? figures.map((figure) => PERCENT * figure) : figures;
    const most = Math.round((PERCENT * sum(rights)) / sum(percents));
    if (rights.every((right, i) => Math.abs((PERCENT * right) / most - percents[i]) <= 0.51)) yield [`The column “${headingOf(at)}”`, most];
  }
}

// The reason to stop, in words, or else "".
function contradiction(paste, { items, choices }) {
  const cellOf = (row) => row.cells[paste.column];
  const rows = paste.body.filter((row) => row.isIn && !row.isUneven && rightIn(cellOf(row)) !== null);
  const rights = rows.map((row) => rightIn(cellOf(row)));
  const best = rights.reduce((most, right) => (right > items ? most : Math.max(most, right)), 0);
  const stated = [...inHeadings(paste, best), ...inRows(paste, best), ...inColumns(paste, rows), ...inPercentages(paste, rows, rights)];
  const advice = paste.candidates.length > 1 ? "Correct Items, or choose another column." : "Correct Items, or paste the numbers right.";
  const [source, other] = stated.find(([, maximum]) => maximum !== items) ?? [];
  if (source) return `${source} suggests scores out of ${other}, but Items is ${items}. ${advice}`;
  const heading = paste.headings[paste.column];
  if (COUNTS_SOMETHING_ELSE.test(wordsOf(heading))) return `The heading “${heading}” suggests that these aren’t numbers right. Paste the numbers right.`;
  const isNoCount = (cell) => rightIn(cell) > items || /^\d*[.,]\d*[1-9]/.test(cell);
  const odd = paste.body.filter((row) => row.isIn && !row.isUneven && isNoCount(cellOf(row)));
  if (odd.length > Math.max(1, MOST_TYPOS * rights.length)) {
    return `${rowsNamed(odd, 3)} have no whole number from 0 to ${items}, so all these scores may be points or percentages. ${advice}`;
  }
  if (rights.length >= FEWEST_AT_CHANCE && rights.every((right) => right <= (choices ? items / choices : 0))) {
    return `Nobody beats blind guessing: the best has ${best} right of ${items}. ${advice}`;
  }
  if (rights.length >= FEWEST_ALIKE && new Set(rights).size === 1) {
    const remedy = paste.candidates.length > 1 ? "Choose another column." : "Paste the numbers right.";
    return `Everybody has ${rights[0]}, so this column may hold something else, such as the maximum. ${remedy}`;
  }
  const step = rights.reduce(greatestDivisor, 0);
  const isStated = stated.length > 0 || rows.some((row) => parseValue(cellOf(row)).maximum);
  if (!isStated && step > 1 && rights.length >= FEWEST_IN_STEPS && new Set(rights).size >= FEWEST_DIFFERENT) {
    return `Every score is a multiple of ${step}, so these may be points or percentages. Paste the numbers right.`;
  }
  return "";
}
